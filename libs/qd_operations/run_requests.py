"""Every change to a run is a message to main; this sends one and waits for what came of it."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress

from qd_errors import BadInput, Unavailable, WrongState
from qd_messages import say
from qd_operations.operation import Performer
from qd_operations.upload import File, as_upload
from qd_runtime.messages.requests import RunRequest, StoredFile
from qd_runtime.ports import Bus, Files
from qd_runtime.runs import Outcome, Run
from qd_runtime.store import Store

# For main to take up a message, not for the work that follows.
_PATIENCE_SECONDS = 60


class Requester(Performer):
    def __init__(self, store: Store, files: Files, bus: Bus) -> None:
        self.store = store
        self._files = files
        self._bus = bus

    async def _stored(self, file: File) -> StoredFile:
        upload, name = as_upload(file), uuid.uuid4().hex
        await self._files.put(name, upload.source)
        return StoredFile(object=name, filename=upload.filename)

    async def _discard(self, file: StoredFile) -> None:
        # A file that cannot be deleted now still expires.
        with suppress(Unavailable):
            await self._files.delete(file.object)

    async def _request(self, run_start: str, request: RunRequest) -> tuple[Run, Outcome]:
        run_id, request_id = (await self.store.run_starting(run_start)).run_id, uuid.uuid4().hex
        await self._bus.send(request.model_copy(update={"run_id": run_id, "id": request_id}))
        run = await self._outcome(run_id, request_id)
        outcome = run.outcomes[request_id]
        if outcome.refusal:
            raise (WrongState if outcome.wrong_state else BadInput)(outcome.refusal)
        return run, outcome

    async def _outcome(self, run_id: str, request_id: str) -> Run:
        await self._until(run_id, lambda run: run.has_taken(request_id), _PATIENCE_SECONDS)
        return await self._until(run_id, lambda run: request_id in run.outcomes)

    async def _at_rest(self, run_id: str) -> Run:
        await self._begun(run_id)
        return await self._until(run_id, lambda run: not run.pending)

    async def _begun(self, run_id: str) -> Run:
        return await self._until(run_id, lambda _: True, _PATIENCE_SECONDS)

    async def _until(self, run_id: str, reached: Callable[[Run], bool], seconds: float = float("inf")) -> Run:
        deadline = time.monotonic() + seconds
        while not ((run := await self.store.run(run_id)) and reached(run)):
            if time.monotonic() > deadline:
                raise Unavailable(say("operations.not_taken_up", run=run_id))
            await self._bus.await_event(run_id)
        return run
