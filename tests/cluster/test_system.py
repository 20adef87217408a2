"""The services as processes, met as another system meets them: through plain NATS and HTTP."""

import asyncio
import json
import random
import subprocess
import sys
import uuid
import zipfile
from pathlib import Path

import httpx
import pytest

from deploy.installation import CHECKOUT
from deploy.processes import Process, stop
from qd_cluster.cluster import connect
from qd_cluster.streams import ANSWERED, CONFIRMED
from tests.cluster.driving import (
    FIRST_WEIGHT,
    JUNE,
    MAY,
    PLAIN_RECIPE,
    eventually,
    next_event,
    publish,
    replayed,
    run_at,
    settings_of,
    submission,
)
from tests.model_server import ModelServer

pytestmark = pytest.mark.servers

FOUR = ["extractor", "reflector", "main", "auditor"]


async def following(system, log_in, run_id):
    dashboard = await log_in(system, "dashboard")
    events = await dashboard.subscribe(f"quote.events.{run_id}.*")
    await dashboard.flush()
    return events


def output_of(system, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=system.environment, cwd=CHECKOUT, text=True, timeout=60)


async def test_may_converges_on_four_processes_and_waits_across_their_restart(cluster, bare_system, log_in):
    await asyncio.to_thread(bare_system.start, FOUR)
    run_id = await publish(await log_in(bare_system, "publisher"), submission(MAY.read_bytes(), MAY.name))
    [question] = (await run_at(cluster.store, run_id, "awaiting_answers")).questions

    await asyncio.to_thread(stop, map(bare_system.process, FOUR))
    await cluster.nats.jetstream().purge_stream("OBJ_files")
    answers = {"run_id": run_id, "by": "W", "answers": {question.key: FIRST_WEIGHT}}
    await publish(await log_in(bare_system, "operator"), answers, ANSWERED)
    await asyncio.to_thread(bare_system.start, FOUR)

    await run_at(cluster.store, run_id, "converged")
    await asyncio.to_thread(stop, map(bare_system.process, FOUR))
    for name in FOUR:
        entries = [json.loads(line) for line in bare_system.process(name).log.read_text().splitlines()]
        assert {(entry["message"], entry["run_id"]) for entry in entries} >= {
            ("draining", None),
            ("handled", run_id),
        }


async def test_sigterm_lets_a_model_call_finish(cluster, bare_system):
    with ModelServer([PLAIN_RECIPE], delay=1) as model:
        settings = {"QUOTEDISPATCH_EXTRACTOR_MODEL": "llamacpp:any", "QUOTEDISPATCH_BASE_URL": model.url}
        await asyncio.to_thread(bare_system.start, FOUR, **settings)
        run_id = await publish(cluster.nats, submission(extractor="model"))
        await eventually(lambda: model.requests)
        await asyncio.to_thread(stop, [bare_system.process("extractor")])
        assert (await run_at(cluster.store, run_id, "converged")).usage.calls == 1


async def test_a_sheet_is_answered_confirmed_and_reused_by_messages_alone(system, log_in):
    publisher, operator = await log_in(system, "publisher"), await log_in(system, "operator")
    account = {"warehouse": uuid.uuid4().hex, "express_type": "E", "site": "S"}
    may, june = (submission(sheet.read_bytes(), sheet.name, **account) for sheet in (MAY, JUNE))
    run_id = may["run_id"]
    events, heard = await following(system, log_in, run_id), await following(system, log_in, run_id)

    await publish(publisher, may)
    await publish(publisher, may)
    [question] = (await next_event(events, "questions_asked"))["data"]["questions"]
    await publish(operator, {"run_id": run_id, "by": "W", "answers": {question["key"]: "heavy"}}, ANSWERED)
    await next_event(events, "refused")
    await publish(
        operator, {"run_id": run_id, "by": "W", "answers": {question["key"]: FIRST_WEIGHT}}, ANSWERED
    )
    await next_event(events, "converged")
    for _ in range(2):
        await publish(operator, {"run_id": run_id, "id": "once", "by": "W"}, CONFIRMED)
    last = await next_event(events, "promoted")

    events = await following(system, log_in, june["run_id"])
    await publish(publisher, june)
    assert (await next_event(events, "converged"))["data"]["reused"]
    live = [json.loads((await heard.next_msg()).data) for _ in range(heard.pending_msgs)]
    assert [event["seq"] for event in live] == list(range(1, last["seq"] + 1))
    assert live == await replayed(await log_in(system, "dashboard"), run_id)

    async with httpx.AsyncClient(trust_env=False) as client:
        metrics = (await client.get(f"http://127.0.0.1:{system.installation.ports['main']}/metrics")).text
    values = dict(line.rsplit(" ", 1) for line in metrics.splitlines() if line.startswith("quotedispatch_"))
    assert float(values['quotedispatch_runs_total{outcome="reused"}']) >= 1
    assert 0 < float(values["quotedispatch_reuse_ratio"]) < 1
    assert 'quotedispatch_queue_depth{queue="submissions"}' in values


async def test_a_malformed_submission_ends_its_run_with_the_cause(system, log_in):
    publisher = await log_in(system, "publisher")
    lost = str(uuid.uuid4())
    for sheet, cause in [
        (submission(content_base64="@@"), "not base64"),
        (submission(None), "either content_base64 or object"),
        (submission(None, run_id=lost, object=lost), "never uploaded"),
        (submission(warehouse="W"), "all three ids"),
        (submission(pick="one"), "pick"),
        (submission(efective="2026-05-01"), "efective"),
        (submission(b"PK\x03\x04", "cut.xlsx"), "cut.xlsx"),
    ]:
        events = await following(system, log_in, sheet["run_id"])
        await publish(publisher, sheet)
        assert cause in (await next_event(events, "not_converged"))["data"]["reason"]


@pytest.mark.parametrize("padding", [0, 10_000_000])
def test_the_examples_submit_and_follow_a_sheet_of_any_size(system, tmp_path, padding):
    sheet = tmp_path / "may.xlsx"
    sheet.write_bytes(MAY.read_bytes())
    with zipfile.ZipFile(sheet, "a") as package:
        package.writestr("padding.bin", random.Random(0).randbytes(padding))
    run_id = output_of(system, "examples/publisher.py", sheet).strip()
    kinds = [line.split()[2] for line in output_of(system, "examples/subscriber.py", run_id).splitlines()]
    assert (kinds[0], kinds[-1]) == ("submitted", "questions_asked")


async def test_the_command_lists_and_replays_dead_letters(system, log_in):
    run_id = str(uuid.uuid4())
    await publish(await log_in(system, "operator"), {"run_id": run_id, "by": "W"}, CONFIRMED)
    command = ("-m", "quotedispatch", "dead-letters")

    def listed():
        found = json.loads(output_of(system, *command, "list", "--json"))
        return [letter for letter in found if letter["run_id"] == run_id]

    [letter] = await eventually(listed)
    assert letter["cause"] == f"no run starts with {run_id!r}"
    assert run_id[:8] in output_of(system, *command, "replay", str(letter["number"]))


async def test_listing_dead_letters_leaves_the_services_retention_alone(bare_system):
    async with connect(settings_of(bare_system, event_days=365)) as cluster:
        await asyncio.to_thread(output_of, bare_system, "-m", "quotedispatch", "dead-letters", "list")
        events = await cluster.nats.jetstream(prefix="history").stream_info("EVENTS")
    assert events.config.max_age == 365 * 86_400


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_password_shows_in_a_log_or_a_command_line(system, servers):
    processes = [*Process.all_in(system.installation.folder), *Process.all_in(servers.folder)]
    shown = "".join(Path(f"/proc/{one.pid}/cmdline").read_text() + one.log.read_text() for one in processes)
    assert "serve\0extractor" in shown
    assert not [name for name, secret in system.installation.secrets.items() if secret in shown]
