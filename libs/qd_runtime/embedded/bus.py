"""`Bus` in one process: each message is handled as a task of its own."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress

from qd_runtime.events import Event
from qd_runtime.messages.message import BusMessage

_REMEMBERED = 10_000
# Another process may move a run too, and its events do not pass through here.
_LOOK_AGAIN_SECONDS = 0.25


class MemoryBus:
    def __init__(self, receive: Callable[[BusMessage], Awaitable[None]], on_idle: Callable[[], None]) -> None:
        self._receive = receive
        self._on_idle = on_idle
        self._carried: OrderedDict[str, None] = OrderedDict()
        self._tasks: set[asyncio.Future[None]] = set()
        self._news = asyncio.Event()
        self._fault: BaseException | None = None

    async def send(self, message: BusMessage) -> None:
        if message.delivery_id in self._carried:
            return
        self._carried[message.delivery_id] = None
        if len(self._carried) > _REMEMBERED:
            self._carried.popitem(last=False)
        task = asyncio.ensure_future(self._receive(message))
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    async def publish(self, event: Event) -> None:
        self._wake()

    async def await_event(self, run_id: str) -> None:
        """Waits for the run's next event.

        Raises what main could not record in the run itself, such as a fault of the store.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(_LOOK_AGAIN_SECONDS):
                await self._news.wait()
        if fault := self._fault:
            self._fault = None
            raise fault

    async def close(self) -> None:
        """Drop what is in hand. Each run keeps its pending commands, and can be resumed."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Future[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            self._fault = task.exception()
            self._wake()
        if not self._tasks:
            self._on_idle()

    def _wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()
