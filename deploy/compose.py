"""The whole system in containers, by `docker-compose.yml`."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from deploy.installation import CHECKOUT, USUAL_PORTS, DeployError, Installation, write_private

_PROJECT = "quotedispatch"
_PROMPTS, _PAYLOADS = "QUOTEDISPATCH_PROMPTS", "QUOTEDISPATCH_DUMP_PAYLOADS"
_LOOPBACK = re.compile(r"(?<=[/@])(?:localhost|127\.0\.0\.1|\[::1\])(?=[:/]|$)")


def docker_runs() -> bool:
    checks = (["docker", "compose", "version"], ["docker", "info"])
    return bool(shutil.which("docker")) and not any(
        subprocess.run(check, capture_output=True).returncode for check in checks
    )


def prepare(installation: Installation, settings: Mapping[str, str]) -> None:
    listing = ["docker", "compose", "--project-name", _PROJECT, "ps", "--services", "--status", "running"]
    running = subprocess.run(listing, capture_output=True, text=True).stdout.split()
    for name, usual in USUAL_PORTS.items():
        if name not in running or name not in installation.ports:
            installation.claim_port(name, usual)
    lines = (f"{name}={value}\n" for name, value in in_containers(settings).items())
    write_private(_settings_file(installation), "".join(lines))


def in_containers(settings: Mapping[str, str]) -> dict[str, str]:
    """The settings as a container must have them: it has its own folders, and its own loopback."""
    folders = {_PROMPTS: "/prompts", _PAYLOADS: "/payloads"}
    inside = {name: _LOOPBACK.sub("host.docker.internal", value) for name, value in settings.items()}
    inside |= {name: folder for name, folder in folders.items() if settings.get(name)}
    if any(name.upper().endswith("_PROXY") for name in settings):
        inside["NO_PROXY"] = ",".join(
            filter(None, [settings.get("NO_PROXY"), "host.docker.internal,127.0.0.1"])
        )
    return inside


def variables(installation: Installation, settings: Mapping[str, str]) -> dict[str, str]:
    """What the Compose file reads from `.env`, so that `docker compose` then works by itself."""
    ports = {f"{name.upper()}_PORT": str(installation.ports[name]) for name in USUAL_PORTS}
    return {
        **installation.secrets,
        **ports,
        "PROMPTS_FOLDER": shlex.quote(
            str(Path(settings.get(_PROMPTS) or CHECKOUT / "prompts/qd_prompts").resolve())
        ),
        "SERVICE_SETTINGS": shlex.quote(str(_settings_file(installation))),
    }


def up(env_file: Path, extractors: int) -> None:
    _compose(env_file, "up", "--build", "--detach", "--wait", "--scale", f"extractor={extractors}")


def down(env_file: Path) -> None:
    if env_file.exists():
        _compose(env_file, "down")


def _settings_file(installation: Installation) -> Path:
    return installation.folder / "services.env"


def _compose(env_file: Path, *arguments: str) -> None:
    if subprocess.run(["docker", "compose", "--env-file", env_file, *arguments], cwd=CHECKOUT).returncode:
        raise DeployError(f"docker compose {arguments[0]} failed; see `docker compose logs`")
