"""Messages that were given up on, kept until they are replayed or expire."""

import base64
import uuid
from collections.abc import AsyncIterator
from datetime import datetime

from nats.js.api import RawStreamMsg
from nats.js.errors import NotFoundError

from qd_cluster.cluster import Cluster
from qd_cluster.streams import DEAD, DEAD_STREAM, using_nats
from qd_errors import NotFound, WrongState
from qd_messages import say
from qd_runtime.messages.commands import Command
from qd_runtime.messages.message import decode
from qd_runtime.messages.replies import CommandReply, Failed
from qd_runtime.messages.requests import ResumeRun
from qd_tariff.records import Record

_HEADER = "Quote-Dead-Letter"


class DeadLetter(Record):
    # Its place in the stream, by which it is replayed.
    number: int = 0
    at: datetime
    subject: str
    # Both are empty for a message that could not be read.
    run_id: str
    type: str
    tries: int
    cause: str


async def bury(cluster: Cluster, letter: DeadLetter, body: bytes, delivery_id: str) -> None:
    # Encoded, since a cause may quote a sheet and a header is one line of ASCII.
    headers = {
        _HEADER: base64.b64encode(letter.model_dump_json().encode()).decode(),
        "Nats-Msg-Id": delivery_id,
    }
    fits = len(body) + 2 * len(headers[_HEADER]) < cluster.nats.max_payload
    with using_nats():
        await cluster.nats.jetstream().publish(DEAD, body if fits else b"", headers=headers)


async def dead_letters(cluster: Cluster) -> AsyncIterator[DeadLetter]:
    """The dead letters, oldest first."""
    number = 0
    while stored := await _first_from(cluster, number + 1):
        letter = _letter(stored)
        number = letter.number
        yield letter


async def replay(cluster: Cluster, number: int) -> DeadLetter:
    """Resumes the letter's run, or else delivers its message again. The letter then leaves the stream."""
    stored = await _first_from(cluster, number) if number > 0 else None
    if not stored or stored.seq != number:
        raise NotFound(say("servers.no_dead_letter", number=number))
    letter, body, jetstream = _letter(stored), stored.data or b"", cluster.nats.jetstream()
    with using_nats():
        if await _stalled_its_run(cluster, letter, body):
            await cluster.bus.send(ResumeRun(run_id=letter.run_id, id=uuid.uuid4().hex))
        else:
            await jetstream.publish(letter.subject, body)
        await jetstream.delete_msg(DEAD_STREAM, number)
    return letter


async def _stalled_its_run(cluster: Cluster, letter: DeadLetter, body: bytes) -> bool:
    is_ours = letter.type and letter.subject.startswith("quote.work.")
    message = decode(body) if is_ours else None
    if not isinstance(message, Command | CommandReply) or isinstance(message, Failed):
        return False
    run = await cluster.store.run(message.run_id)
    if run and run.stalled and run.stalled.id == message.id:
        return True
    if run and isinstance(message, Command) and all(sent.id != message.id for sent in run.pending):
        raise WrongState(say("servers.run_has_gone_on", run=run.run_id[:8], message=letter.type))
    return False


async def _first_from(cluster: Cluster, number: int) -> RawStreamMsg | None:
    with using_nats():
        try:
            return await cluster.nats.jetstream().get_msg(DEAD_STREAM, number, DEAD, next=True)
        except NotFoundError:
            return None


def _letter(stored: RawStreamMsg) -> DeadLetter:
    letter = DeadLetter.model_validate_json(base64.b64decode((stored.headers or {})[_HEADER]))
    return letter.model_copy(update={"number": stored.seq})
