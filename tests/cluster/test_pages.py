"""The `sh` blocks of the pages on services, events, the gateway and the console, typed into a shell."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from deploy import local
from deploy.binaries import program
from deploy.installation import CHECKOUT, USUAL_PORTS, Installation
from tests.gateway.serving import Gateway

UP = "make up; set -a; . ./.env; set +a\n"


def blocks(page):
    text = (CHECKOUT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A checkout that is installed already, with ports of its own."""
    folder = tmp_path_factory.mktemp("a clone")
    shutil.copytree(CHECKOUT / "deploy", folder / "deploy")
    installation = Installation(folder / ".local" / "system")
    for name in USUAL_PORTS:
        installation.claim_port(name)
    for name in ("Makefile", "examples"):
        (folder / name).symlink_to(CHECKOUT / name)
    (folder / ".venv").symlink_to(sys.prefix)
    (folder / ".local" / "servers").symlink_to(program("mongod").parents[1])
    yield folder
    local.down(installation)


def typed(clone, script):
    path = f"{clone / '.venv' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "MAKEFLAGS": "READY= LOCAL=1", "no_proxy": "127.0.0.1"}
    # A run that asks a question exits with 3. Any other failure ends the script.
    strict = "trap 'status=$?; [ $status = 3 ] || exit $status' ERR\n"
    done = subprocess.run(["bash", "-c", strict + script], cwd=clone, env=environment, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


@pytest.mark.servers
@pytest.mark.xdist_group("pages")
class TestOnServers:
    def test_services(self, clone):
        starting, dead_letters = blocks("services.md")
        assert re.search(r"Up at http.*awaiting answers.*Stopped", typed(clone, starting), re.S)
        unreadable = """python - <<'END'
import asyncio, os, nats
async def publish():
    async with await nats.connect(os.environ["QUOTEDISPATCH_PUBLISHER_URL"]) as connection:
        await connection.jetstream().publish("quote.sheet.submitted", b"not JSON")
asyncio.run(publish())
END
until quotedispatch dead-letters list --json | grep -q cause; do sleep 0.1; done
"""
        assert re.search(
            r"^1 .*Invalid JSON.*\nReplayed 1", typed(clone, UP + unreadable + dead_letters), re.M
        )

    def test_events(self, clone):
        [following] = blocks("events.md")
        assert re.search(r" 1 submitted .* questions_asked ", typed(clone, "make up\n" + following), re.S)

    @pytest.mark.skipif(not (shutil.which("curl") or os.environ.get("CI")), reason="needs curl")
    def test_gateway(self, clone):
        submitting, changing, fetching, tokens = blocks("gateway.md")
        tariff = typed(clone, f"{{ {UP}{submitting}{changing} }} >&2\n{fetching}")
        assert "上海" in {row["destination"] for row in json.loads(tariff)["details"]}
        assert re.search(r"read-only  wms\n.*operator   仓库办公室\n.* is revoked", typed(clone, UP + tokens))


def test_console():
    [command] = blocks("console.md")
    path = f"{sys.prefix}/bin{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "BROWSER": "true", "QUOTEDISPATCH_PORT": "0"}
    with subprocess.Popen(
        ["bash", "-c", f"exec {command}"], env=environment, stdout=subprocess.PIPE
    ) as console:
        try:
            with Gateway(*console.stdout.readline().decode().strip().split("/#token=")).client() as client:
                assert client.post("/sign-in").json()["role"] == "operator"
        finally:
            console.send_signal(signal.SIGINT)
    assert console.returncode == 0
