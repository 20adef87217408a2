"""A run's events as server-sent events. FastAPI's own stream logs a fault whenever a client hangs up."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response
from starlette.responses import StreamingResponse

from qd_errors import Unavailable
from qd_gateway.wire import AT_REST
from qd_operations.operations import Operations

MEDIA_TYPE = "text/event-stream"
# A proxy closes a connection that stays silent, and a model may think for minutes.
PING_SECONDS = 15

router = APIRouter(tags=["runs"])


@router.get("/runs/{run}/events", response_class=Response, responses={200: {"content": {MEDIA_TYPE: {}}}})
async def events(
    request: Request,
    run: str,
    after: Annotated[int, Query(ge=0)] = 0,
    last_event_id: Annotated[int, Header(ge=0)] = 0,
    stay: bool = False,
) -> Response:
    """Events past `after` or `Last-Event-ID`. The comment `at rest` says that the run has ended or asks.

    With `stay`, the stream stays open then, and tells what anyone does to the run later.
    """
    operations: Operations = request.app.state.operations
    # Found before the stream starts, while an unknown run can still be a 404.
    found = await operations.store.run_starting(run)
    frames = _frames(operations, found.run_id, max(after, last_event_id), stay)
    return StreamingResponse(
        _until(request.app.state.stopping, frames), media_type=MEDIA_TYPE, headers={"X-Accel-Buffering": "no"}
    )


async def _until(stopping: asyncio.Event, frames: AsyncIterator[str]) -> AsyncIterator[str]:
    """The frames that come before the gateway stops. Its clients then connect again."""
    stopped = asyncio.ensure_future(stopping.wait())
    try:
        while True:
            coming = asyncio.ensure_future(anext(frames, ""))
            await asyncio.wait([coming, stopped], return_when=asyncio.FIRST_COMPLETED)
            if not (coming.done() and coming.result()):
                return
            yield coming.result()
    finally:
        stopped.cancel()
        coming.cancel()


async def _frames(operations: Operations, run_id: str, after: int, stay: bool) -> AsyncIterator[str]:
    # Ending without the last comment tells the client to try again.
    with suppress(Unavailable):
        while True:
            events = operations.events(run_id, after=after, stay=stay)
            with suppress(TimeoutError):
                while event := await asyncio.wait_for(anext(events, None), PING_SECONDS):
                    after = event.seq
                    yield f"id: {after}\ndata: {event.model_dump_json()}\n\n"
                yield f": {AT_REST}\n\n"
                return
            yield ": ping\n\n"
