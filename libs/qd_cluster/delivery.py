"""One delivery of one message: handled, tried again later, or given up on."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from nats.aio.msg import Msg
from nats.errors import Error as NatsError

from qd_cluster.cluster import Cluster
from qd_cluster.dead_letters import DeadLetter, bury
from qd_cluster.inbox import request_in
from qd_cluster.logs import current_run
from qd_cluster.outage import Outage
from qd_cluster.streams import INBOX_STREAM, Queue
from qd_errors import BadInput, QuoteDispatchError, Unavailable
from qd_messages import say
from qd_runtime.context import Context, Handler, deliver, give_up
from qd_runtime.messages.commands import Command
from qd_runtime.messages.message import BusMessage, decode

# Deliveries beyond its tries, after which a message is taken to be what kills the processes that get it.
_MOST_CRASHES = 10
_LONGEST_BACKOFF_SECONDS = 300
_OUTAGE_PAUSE_SECONDS = 0.5
_LONGEST_CAUSE = 1000

logger = logging.getLogger(__name__)


class Delivery:
    def __init__(self, cluster: Cluster, handler: Handler, context: Context, queue: Queue, raw: Msg) -> None:
        self._cluster = cluster
        self._handler = handler
        self._context = context
        self._queue = queue
        self._raw = raw
        metadata = raw.metadata
        self._tries = metadata.num_delivered
        # The same for each delivery of this message. The time tells it from one of an earlier stream.
        self._id = f"{queue.name}-{metadata.sequence.stream}-{metadata.timestamp.timestamp():.0f}"
        self._message: BusMessage | None = None

    async def settle(self) -> None:
        heartbeat, started = asyncio.create_task(self._keep_alive()), time.perf_counter()
        try:
            outcome = await self._outcome()
        except Exception:
            logger.exception("the delivery could not be settled, and will be repeated")
            outcome = "unsettled"
        finally:
            heartbeat.cancel()
        self._cluster.metrics.messages.labels(self._queue.name, outcome).inc()
        elapsed_ms = round((time.perf_counter() - started) * 1000)
        details = {
            "queue": self._queue.name,
            "type": self._type,
            "try": self._tries,
            "elapsed_ms": elapsed_ms,
        }
        logger.info(outcome, extra={"details": details})

    @property
    def _type(self) -> str:
        return type(self._message).__name__ if self._message else ""

    async def _outcome(self) -> str:
        settings = self._cluster.settings
        try:
            await _despite_outages(self._handle)
        except Exception as error:
            logger.error("%s", _cause(error), exc_info=not isinstance(error, QuoteDispatchError))
            if not isinstance(error, BadInput) and self._tries < settings.max_tries:
                backoff = min(settings.retry_seconds * 2 ** (self._tries - 1), _LONGEST_BACKOFF_SECONDS)
                await self._raw.nak(backoff)
                return "retried"
            await _despite_outages(partial(self._give_up, error))
            outcome = "dead"
        else:
            outcome = "handled"
        await self._raw.ack()
        return outcome

    async def _handle(self) -> None:
        message = self._message = self._message or await self._read()
        current_run.set(message.run_id)
        if await self._is_stale(message):
            return
        if self._tries > self._cluster.settings.max_tries + _MOST_CRASHES:
            raise Unavailable(
                say("servers.stopped_each_time", service=self._queue.service, message=self._type)
            )
        await deliver(self._handler, self._context, message)

    async def _read(self) -> BusMessage:
        if self._queue.stream == INBOX_STREAM:
            return await request_in(self._cluster, self._queue.subject, self._raw.data, self._id)
        return decode(self._raw.data)

    async def _is_stale(self, message: BusMessage) -> bool:
        """Whether the message is a command that its run no longer waits for.

        The run is looked up only for a repeat, or to save a model call.
        """
        if not (isinstance(message, Command) and (self._tries > 1 or self._queue.slow)):
            return False
        run = await self._cluster.store.run(message.run_id)
        return not (run and any(sent.id == message.id for sent in run.pending))

    async def _give_up(self, error: Exception) -> None:
        letter = DeadLetter(
            at=datetime.now(UTC),
            subject=self._queue.subject,
            run_id=self._message.run_id if self._message else "",
            type=self._type,
            tries=self._tries,
            cause=_cause(error),
        )
        await bury(self._cluster, letter, self._raw.data, self._id)
        if self._message:
            await give_up(self._context, self._message, error)

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(self._cluster.settings.ack_wait_seconds / 4)
            with suppress(NatsError):
                await self._raw.in_progress()


async def _despite_outages(work: Callable[[], Awaitable[None]]) -> None:
    """Does the work, waiting out any outage.

    The message stays in hand meanwhile, so the wait costs it no try.
    """
    while True:
        try:
            return await work()
        except Outage as outage:
            logger.warning("%s; waiting for it", outage)
            await asyncio.sleep(_OUTAGE_PAUSE_SECONDS)


def _cause(error: Exception) -> str:
    return (str(error) if isinstance(error, QuoteDispatchError) else repr(error))[:_LONGEST_CAUSE]
