"""Starting, following, answering and ending runs."""

import json
import uuid
from collections.abc import AsyncGenerator, Mapping, Sequence
from datetime import date
from typing import Literal

from pydantic import JsonValue

from qd_errors import BadInput, NotFound, WrongState
from qd_messages import say
from qd_operations.download import MEDIA_TYPES, Download
from qd_operations.operation import Route, operation
from qd_operations.requesting import Requester
from qd_operations.results import RunResult, RunSummary, SheetView, reading_of, result_of
from qd_operations.review import Review, review_of
from qd_operations.upload import File
from qd_runtime.accounts import Account
from qd_runtime.events import Event
from qd_runtime.messages import requests
from qd_runtime.runs import Run, Status
from qd_runtime.store import sortable
from qd_runtime.tariffs import as_they_stand

MOST_LISTED = 1000


class RunOperations(Requester):
    """`run` is a run's id, or any unambiguous start of it."""

    @operation(Route("POST", "/runs", status=202, account_in_body=True))
    async def submit(
        self,
        sheet: File,
        *,
        account: Account | None = None,
        pick: Sequence[str] = (),
        effective: date | None = None,
        recipe: str | bytes | Mapping[str, object] | None = None,
        extractor: Literal["auto", "model"] = "auto",
        run_id: uuid.UUID | None = None,
    ) -> RunResult:
        """Start a run, and return without waiting for it. The same `run_id` again makes no second run."""
        submitted = requests.SubmitSheet(
            run_id=str(run_id or uuid.uuid4()),
            account=account,
            pick=requests.checked_picks(pick),
            effective=effective,
            recipe=None if recipe is None else await self._stored_recipe(recipe),
            extractor=extractor,
            file=await self._stored(sheet),
        )
        await self._bus.send(submitted)
        return await result_of(self.store, await self._begun(submitted.run_id))

    async def events(self, run: str, *, after: int = 0, stay: bool = False) -> AsyncGenerator[Event, None]:
        """The run's events past `after`, as they happen: until it ends or asks, or with `stay` for ever."""
        run_id = (await self.store.run_starting(run)).run_id

        def has_news(run: Run) -> bool:
            return len(run.events) > after or not (run.pending or stay)

        while True:
            found = await self._until(run_id, has_news)
            for event in found.events[after:]:
                yield event
            if not (found.pending or stay):
                return
            after = max(after, len(found.events))

    @operation(Route("GET", "/runs/{run}"))
    async def show(self, run: str) -> RunResult:
        """A run's result. Until it has converged, `tariff` is a draft."""
        return await result_of(self.store, await self.store.run_starting(run))

    @operation(Route("GET", "/runs", name="list_runs"))
    async def runs(
        self,
        *,
        account: Account | None = None,
        status: Status | Literal["waiting"] | None = None,
        before: str | None = None,
        limit: int = 50,
    ) -> list[RunSummary]:
        """Newest first. `waiting` is those that need an answer or a confirmation; `before` names a run."""
        if not 1 <= limit <= MOST_LISTED:
            raise BadInput(say("operations.limit_range", most=MOST_LISTED))
        where = {"account": account.key} if account else {}
        if status:
            where |= {"waits": "yes"} if status == "waiting" else {"status": status}
        last = await self.store.run_starting(before) if before else None
        below = sortable(last.submitted_at, last.run_id) if last else None
        found = await self.store.runs(where, below=below, limit=limit)
        return [RunSummary.of(each) for each in await as_they_stand(self.store, found)]

    @operation(Route("POST", "/runs/{run}/answers"))
    async def answer(self, run: str, answers: Mapping[str, str], *, by: str = "") -> RunResult:
        """Answer by question key. The run goes on once none is left open."""
        return await self._changed(run, requests.GiveAnswers(answers=dict(answers), by=by))

    @operation(Route("POST", "/runs/{run}/cancel"))
    async def cancel(self, run: str, *, by: str = "") -> RunResult:
        """End a run that is at work or waiting."""
        return await self._changed(run, requests.CancelRun(by=by))

    @operation(Route("POST", "/runs/{run}/resume"))
    async def resume(self, run: str, *, by: str = "") -> RunResult:
        """Take up a run that was interrupted, or whose model or store could not be reached."""
        return await self._changed(run, requests.ResumeRun(by=by))

    @operation(Route("POST", "/runs/{run}/withdraw"))
    async def withdraw(self, run: str, *, by: str) -> RunResult:
        """Stop the run's tariff from being its account's current one."""
        return await self._changed(run, requests.WithdrawRun(by=by))

    @operation(Route("POST", "/runs/{run}/notices/{notice}"))
    async def decide_notice(
        self, run: str, notice: str, *, accept: bool, by: str, restated: str = ""
    ) -> RunResult:
        """Accept a notice as a dated fee, or dismiss it."""
        return await self._changed(
            run, requests.DecideNotice(notice=notice, accept=accept, by=by, restated=restated)
        )

    @operation(Route("GET", "/runs/{run}/review"))
    async def review(self, run: str) -> Review:
        """Each round's verdict, questions, findings and changes."""
        return await review_of(self.store, await self.store.run_starting(run))

    @operation(Route("GET", "/runs/{run}/recipe"))
    async def recipe(self, run: str) -> dict[str, JsonValue]:
        """The recipe that the sheet was read by."""
        found = await self.store.run_starting(run)
        if not found.round.recipe:
            raise WrongState(say("operations.no_recipe", run=found.run_id[:8]))
        recipe: dict[str, JsonValue] = json.loads(await self.store.get_bytes(found.round.recipe))
        return recipe

    @operation(Route("GET", "/runs/{run}/sheet"))
    async def sheet(self, run: str) -> SheetView:
        """The quote's cells and merges, and what became of each cell."""
        found = await self.store.run_starting(run)
        if not found.worksheet:
            raise WrongState(say("operations.no_worksheet", run=found.run_id[:8]))
        sheet, reading = await self.store.get_sheet(found.sheet), await reading_of(self.store, found)
        return SheetView(name=sheet.name, cells=[*sheet.cells], merges=[*sheet.merges], ledger=reading.ledger)

    @operation(Route("GET", "/runs/{run}/notices/{notice}/picture", name="picture"))
    async def picture_file(self, run: str, notice: str) -> Download:
        """A notice's picture."""
        found = await self.store.run_starting(run)
        shown = next((known for known in found.notices if known.id == notice), None)
        if not (shown and found.worksheet and notice in found.worksheet.pictures):
            raise NotFound(say("operations.no_picture", run=found.run_id[:8], notice=notice[:40]))
        ending = (
            shown.media_type.removeprefix("image/") if shown.media_type in MEDIA_TYPES.values() else "bin"
        )
        return Download(await self.store.get_bytes(found.worksheet.pictures[notice]), f"{notice}.{ending}")

    async def _changed(self, run: str, request: requests.Request) -> RunResult:
        changed, _ = await self._request(run, request)
        return await result_of(self.store, changed)

    async def _stored_recipe(self, document: str | bytes | Mapping[str, object]) -> str:
        from qd_recipe.draft import parse_recipe, recipe_json

        return await self.store.put_bytes(recipe_json(parse_recipe(document)).encode())
