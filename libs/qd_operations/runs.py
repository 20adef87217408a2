"""Starting, following, answering and ending runs."""

import json
import uuid
from collections.abc import AsyncGenerator, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Literal

from pydantic import JsonValue

from qd_errors import BadInput, NotFound, WrongState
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
from qd_sheets.cells import Picture

MOST_LISTED = 1000


class RunOperations(Requester):
    """`run` is a run's id, or any unambiguous start of it."""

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

    async def events(self, run: str, *, after: int = 0) -> AsyncGenerator[Event, None]:
        """The run's events past `after`, as they happen, until it ends or asks."""
        run_id = (await self.store.run_starting(run)).run_id
        while True:
            found = await self._until(run_id, partial(_has_news, after))
            for event in found.events[after:]:
                yield event
            if not found.pending:
                return
            after = len(found.events)

    async def show(self, run: str) -> RunResult:
        return await result_of(self.store, await self.store.run_starting(run))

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
            raise BadInput(f"the limit is from 1 to {MOST_LISTED}")
        where = {"account": account.key} if account else {}
        if status:
            where |= {"waits": "yes"} if status == "waiting" else {"status": status}
        last = await self.store.run_starting(before) if before else None
        below = sortable(last.submitted_at, last.run_id) if last else None
        found = await self.store.runs(where, below=below, limit=limit)
        return [RunSummary.of(each) for each in await as_they_stand(self.store, found)]

    async def answer(self, run: str, answers: Mapping[str, str], *, by: str = "") -> RunResult:
        """Answer by question key. The run goes on once none is left open."""
        return await self._changed(run, requests.GiveAnswers(answers=dict(answers), by=by))

    async def cancel(self, run: str, *, by: str = "") -> RunResult:
        return await self._changed(run, requests.CancelRun(by=by))

    async def resume(self, run: str, *, by: str = "") -> RunResult:
        """Take up a run that was interrupted, or whose model or store could not be reached."""
        return await self._changed(run, requests.ResumeRun(by=by))

    async def withdraw(self, run: str, *, by: str) -> RunResult:
        """Stop the run's tariff from being its account's current one."""
        return await self._changed(run, requests.WithdrawRun(by=by))

    async def decide_notice(
        self, run: str, notice: str, *, accept: bool, by: str, restated: str = ""
    ) -> RunResult:
        """Accept a notice as a dated fee, or dismiss it."""
        return await self._changed(
            run, requests.DecideNotice(notice=notice, accept=accept, by=by, restated=restated)
        )

    async def review(self, run: str) -> Review:
        """Each round's verdict, questions, findings and changes."""
        return await review_of(self.store, await self.store.run_starting(run))

    async def recipe(self, run: str) -> dict[str, JsonValue]:
        found = await self.store.run_starting(run)
        if not found.round.recipe:
            raise WrongState(f"run {found.run_id[:8]} has no recipe")
        recipe: dict[str, JsonValue] = json.loads(await self.store.get_bytes(found.round.recipe))
        return recipe

    async def sheet(self, run: str) -> SheetView:
        found = await self.store.run_starting(run)
        if not found.worksheet:
            raise WrongState(f"run {found.run_id[:8]} has no worksheet chosen")
        sheet, reading = await self.store.get_sheet(found.sheet), await reading_of(self.store, found)
        return SheetView(name=sheet.name, cells=[*sheet.cells], merges=[*sheet.merges], ledger=reading.ledger)

    async def picture(self, run: str, notice: str) -> Picture:
        found = await self.store.run_starting(run)
        shown = next((known for known in found.notices if known.id == notice), None)
        if not (shown and found.worksheet and notice in found.worksheet.pictures):
            raise NotFound(f"run {found.run_id[:8]} has no picture {notice[:40]!r}")
        return Picture(
            shown.anchor, shown.media_type, await self.store.get_bytes(found.worksheet.pictures[notice])
        )

    async def _changed(self, run: str, request: requests.Request) -> RunResult:
        changed, _ = await self._request(run, request)
        return await result_of(self.store, changed)

    async def _stored_recipe(self, document: str | bytes | Mapping[str, object]) -> str:
        from qd_recipe.draft import parse_recipe, recipe_json

        return await self.store.put_bytes(recipe_json(parse_recipe(document)).encode())


def _has_news(after: int, run: Run) -> bool:
    return len(run.events) > after or not run.pending
