"""What a user is shown of a run."""

from datetime import date, datetime
from typing import Any, Self

from qd_notices.notice import Notice
from qd_recipe.outcomes import Assumption, Reading, Use
from qd_recipe.questions import Question
from qd_runtime.accounts import Account, Confirmation
from qd_runtime.rounds import Usage
from qd_runtime.runs import Run, Status
from qd_runtime.store import Store
from qd_runtime.tariffs import as_they_stand, tariff_of
from qd_sheets.cells import Cell, Merge
from qd_tariff.diff import TariffDiff
from qd_tariff.gate import GateReport
from qd_tariff.records import Record
from qd_tariff.rows import Tariff, Violation


class RunSummary(Record):
    run_id: str
    status: Status
    reason: str
    reused: bool
    rounds: int
    model_calls: int
    elapsed_ms: int
    filename: str
    worksheet: str | None
    account: Account | None
    submitted_at: datetime
    effective: date | None
    open_questions: int
    # The asset that it was promoted to.
    asset_version: int | None
    # Why a reused tariff waits for a person before it becomes the account's current one.
    holds: list[str]
    withdrawn_by: str

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(**_summary(run))


class RunResult(RunSummary):
    questions: list[Question]
    assumptions: list[Assumption]
    notices: list[Notice]
    warnings: list[Violation]
    pick: list[str]
    left_out: list[str]
    # Why the account's asset was not reused, if it has one.
    changes: list[str]
    audits: list[str]
    usage: Usage
    picture_calls: int
    confirmation: Confirmation | None
    compared_with: str | None
    diff: TariffDiff | None
    # Some step is still in hand, such as reading a picture.
    working: bool
    bad_input: bool
    resumable: bool
    last_seq: int
    tariff: Tariff | None


class Promotion(Record):
    run_id: str
    promoted: bool
    asset_version: int | None
    report: GateReport | None
    remarks: list[str]


class SheetView(Record):
    """The quote's cells, and what became of each."""

    name: str
    cells: list[Cell]
    merges: list[Merge]
    ledger: dict[str, Use]


async def result_of(store: Store, run: Run) -> RunResult:
    (run,) = await as_they_stand(store, [run])
    reading = await reading_of(store, run)
    comparison = run.comparison
    return RunResult(
        **_summary(run),
        questions=run.questions,
        assumptions=reading.assumptions,
        notices=run.notices,
        warnings=run.round.violations,
        pick=run.pick,
        left_out=run.left_out,
        changes=run.changes,
        audits=[*run.audits],
        usage=run.usage,
        picture_calls=run.picture_usage.calls,
        confirmation=run.confirmation,
        compared_with=comparison.against if comparison else None,
        diff=await store.get_record(TariffDiff, comparison.diff) if comparison else None,
        working=bool(run.pending),
        bad_input=run.bad_input,
        resumable=run.stalled is not None,
        last_seq=len(run.events),
        tariff=await tariff_of(store, run),
    )


async def reading_of(store: Store, run: Run) -> Reading:
    return await store.get_record(Reading, run.round.reading) if run.round.reading else Reading()


def _summary(run: Run) -> dict[str, Any]:
    same = ("run_id", "status", "reason", "reused", "elapsed_ms", "filename", "account", "submitted_at")
    return {name: getattr(run, name) for name in (*same, "effective", "holds", "withdrawn_by")} | {
        "rounds": run.round.number,
        "model_calls": run.usage.calls,
        "worksheet": run.worksheet.name if run.worksheet else None,
        "open_questions": len(run.questions),
        "asset_version": run.promoted_version,
    }
