"""What the servers' adapters do beyond the cases that every store must pass."""

import asyncio
import random
from datetime import UTC, datetime

import pytest
from nats.js.manager import JetStreamManager
from pymongo import AsyncMongoClient

from qd_cluster.cluster import connect
from qd_cluster.history import EXPIRY_SECONDS
from qd_cluster.mongo import MongoDocuments
from qd_cluster.streams import WORK_STREAM
from qd_errors import BadInput, NotFound, TooLarge
from qd_runtime.events import Event
from qd_runtime.messages.commands import Reflect
from qd_runtime.messages.message import decode
from qd_runtime.messages.replies import Failed
from qd_runtime.ports import FORMAT_VERSION, INDEXES
from qd_transport import Message
from tests.cluster.driving import replayed, settings_of

pytestmark = pytest.mark.servers

MEGABYTE = 1024 * 1024


@pytest.fixture
async def database(bare_system):
    async with AsyncMongoClient(bare_system.environment["QUOTEDISPATCH_MONGO_URL"]) as client:
        yield client.get_default_database()


async def test_a_payload_may_be_larger_than_a_document(mongo_documents):
    content = random.Random(1).randbytes(20 * MEGABYTE)
    await mongo_documents.put_payload("large", content)
    assert await mongo_documents.get_payload("large") == content


@pytest.mark.parametrize("excess", [0, MEGABYTE])
async def test_a_record_past_the_document_limit_is_refused_by_name(mongo_documents, excess):
    with pytest.raises(TooLarge, match="16 MB"):
        await mongo_documents.put("runs", "r", 1, {"text": "x" * (16 * MEGABYTE + excess)})


async def test_of_first_writes_that_race_the_latest_version_stays(mongo_documents):
    for key in map(str, range(20)):
        await asyncio.gather(*(mongo_documents.put("rounds", key, n, {"version": n}) for n in (1, 2, 3)))
        assert await mongo_documents.get("rounds", key) == {"version": 3}


async def test_a_write_waits_for_the_journal_of_a_majority(mongo_documents):
    assert mongo_documents._database.runs.write_concern.document == {"w": "majority", "j": True}


async def test_a_later_format_is_refused(mongo_documents, database, bare_system):
    await database.format.update_one({"version": FORMAT_VERSION}, {"$inc": {"version": 1}})
    with pytest.raises(BadInput, match="later release"):
        async with MongoDocuments.connect(bare_system.environment["QUOTEDISPATCH_MONGO_URL"]):
            pass


async def test_each_listed_query_reads_only_what_it_returns(mongo_documents, database):
    queries = [(collection, names) for collection, indexes in INDEXES.items() for names in indexes]
    for number, (collection, (*matched, order)) in enumerate(queries):
        for copy in range(5):
            index = dict.fromkeys(matched, "x") | {order: str(copy)}
            await mongo_documents.put(collection, f"{number}.{copy}", 1, {"index": index})
    await database.command("profile", 2)
    for collection, (*matched, order) in queries:
        assert await mongo_documents.find(collection, dict.fromkeys(matched, "x"), order, limit=1)
    examined = [entry["docsExamined"] async for entry in database.system.profile.find({"op": "query"})]
    assert examined == [1] * len(queries)


async def test_pymongos_own_client_can_take_motors_place(database):
    documents = MongoDocuments(database)
    assert await documents.put("runs", "ab", 1, {"index": {"submitted": "1"}})
    assert not await documents.put("runs", "ab", 1, {})
    assert await documents.find("runs", {}, "submitted", limit=5) == [{"index": {"submitted": "1"}}]
    assert await documents.keys_starting("runs", "a", 5) == ["ab"]


async def test_of_two_appends_at_one_position_one_wins_and_the_session_expires(cluster):
    history, session = cluster.history, str(random.SystemRandom().random())
    rivals = [[Message(role="user", text=text), Message(role="assistant", text=text)] for text in "甲乙"]
    won = await asyncio.gather(*(history.append(session, 0, messages) for messages in rivals))
    assert sorted(won) == [False, True]
    assert await history.load(session) == rivals[won.index(True)]
    assert 0 < await history._redis.ttl(f"quotedispatch:session:{session}") <= EXPIRY_SECONDS


async def test_a_deleted_file_leaves_no_content(cluster):
    await cluster.files.put("bill", b"x" * 100_000)
    for _ in range(2):
        await cluster.files.delete("bill")
    with pytest.raises(NotFound):
        await cluster.files.get("bill")
    assert (await cluster.nats.jetstream().stream_info("OBJ_files")).state.bytes < 1000


async def test_files_come_back_whole(cluster, tmp_path):
    large = tmp_path / "large"
    large.write_bytes(random.Random(2).randbytes(10 * MEGABYTE))
    await cluster.files.put("large", large)
    await cluster.files.put("empty", b"")
    assert await cluster.files.get("large") == large.read_bytes()
    assert await cluster.files.get("empty") == b""


async def test_a_file_that_lost_its_chunks_is_not_found(cluster):
    await cluster.files.put("sheet", b"content")
    await cluster.nats.jetstream().purge_stream("OBJ_files", subject="$O.files.C.>")
    with pytest.raises(NotFound, match="expired"):
        await cluster.files.get("sheet")


async def test_a_changed_retention_takes_effect(cluster, bare_system):
    async with connect(settings_of(bare_system, file_days=2)):
        info = await cluster.nats.jetstream().stream_info("OBJ_files")
    assert info.config.max_age == 2 * 86_400


async def test_services_that_start_together_update_no_stream(bare_system, monkeypatch):
    async def start():
        async with connect(settings_of(bare_system)) as started:
            return len(await started.nats.jetstream().streams_info())

    monkeypatch.setattr(JetStreamManager, "update_stream", lambda *_: pytest.fail("it can crash NATS 2.9"))
    assert await asyncio.gather(*(start() for _ in range(6))) == [6] * 6


async def test_a_repeat_is_not_carried_again(cluster):
    for command_id in ("c1", "c1", "c2"):
        await cluster.bus.send(Reflect(run_id="r", id=command_id, reading="x"))
    assert (await cluster.nats.jetstream().stream_info(WORK_STREAM)).state.messages == 2


async def test_a_command_too_large_to_carry_fails_its_run(cluster):
    await cluster.bus.send(Reflect(run_id="r", id="c1", reading="x" * 9 * MEGABYTE))
    reply = decode((await cluster.nats.jetstream().get_msg(WORK_STREAM, 1)).data)
    cause = "the Reflect message is larger than the limit of 8 MB"
    assert reply == Failed(run_id="r", id="c1", cause=cause, bad_input=True)


async def test_an_event_too_large_to_carry_leaves_no_gap(cluster, bare_system, log_in):
    data = {"text": "x" * 9 * MEGABYTE}
    await cluster.bus.publish(
        Event(run_id="r", seq=1, type="judged", at=datetime.now(UTC), round=1, data=data)
    )
    [event] = await replayed(await log_in(bare_system, "dashboard"), "r")
    assert (event["seq"], event["data"]) == (1, {"too_large": True})
