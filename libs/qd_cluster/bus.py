"""`Bus` on JetStream."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress

from nats.aio.client import Client
from nats.aio.msg import Msg

from qd_cluster.streams import EVENTS, queue_of, using_nats
from qd_errors import TooLarge
from qd_messages import say
from qd_runtime.events import Event
from qd_runtime.messages.commands import Command
from qd_runtime.messages.message import BusMessage, encode
from qd_runtime.messages.replies import Failed
from qd_sheets.limits import check_size

_HEADER_BYTES = 4096
_WATCHED_RUNS = 1000
# Not every change to a run has an event, and one may pass while NATS is reconnecting.
_LOOK_AGAIN_SECONDS = 0.5


class NatsBus:
    def __init__(self, nats: Client, on_carried: Callable[[BusMessage | Event], None]) -> None:
        """`on_carried` is told of each message and event that was not a repeat."""
        self._nats = nats
        self._jetstream = nats.jetstream()
        self._on_carried = on_carried
        self._listening = False
        self._news: OrderedDict[str, asyncio.Event] = OrderedDict()

    async def send(self, message: BusMessage) -> None:
        try:
            await self._carry(message, queue_of(message).subject, encode(message), message.delivery_id)
        except TooLarge as error:
            if not isinstance(message, Command):
                raise
            # Its run is already saved as waiting for it.
            await self.send(Failed(run_id=message.run_id, id=message.id, cause=str(error), bad_input=True))

    async def publish(self, event: Event) -> None:
        subject, identity = f"{EVENTS}.{event.run_id}.{event.type}", f"{event.run_id}.{event.seq}"
        try:
            await self._carry(event, subject, event.model_dump_json(), identity)
        except TooLarge:
            # The run keeps the whole event. Leaving it out here would make a gap, and block all that follow.
            await self.publish(event.model_copy(update={"data": {"too_large": True}}))

    async def await_event(self, run_id: str) -> None:
        if not self._listening:
            self._listening = True
            await self._nats.subscribe(f"{EVENTS}.>", cb=self._heard)
            return
        news = self._news_of(run_id)
        with suppress(TimeoutError):
            async with asyncio.timeout(_LOOK_AGAIN_SECONDS):
                await news.wait()
        news.clear()

    async def _heard(self, event: Msg) -> None:
        self._news_of(event.subject.split(".")[-2]).set()

    def _news_of(self, run_id: str) -> asyncio.Event:
        """The flag that is set at the run's next event.

        It is kept even while nobody waits, since an event may come between a caller's look and its wait.
        """
        news = self._news[run_id] = self._news.pop(run_id, asyncio.Event())
        if len(self._news) > _WATCHED_RUNS:
            self._news.popitem(last=False)
        return news

    async def _carry(self, item: BusMessage | Event, subject: str, text: str, identity: str) -> None:
        body = text.encode()
        check_size(
            say("servers.message_of_type", type=type(item).__name__),
            len(body) + _HEADER_BYTES,
            self._nats.max_payload,
        )
        with using_nats():
            receipt = await self._jetstream.publish(subject, body, headers={"Nats-Msg-Id": identity})
        if not receipt.duplicate:
            self._on_carried(item)
