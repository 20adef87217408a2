"""An account's timeline: which tariff is in force on which days. It is a pure function of the account's runs.

On any day, of the tariffs that stand and have not ended, the one with the latest first day is in force.
Of two with the same first day, the one sent later is.
"""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import Literal

from qd_messages import Sentence, say
from qd_runtime.runs import Run
from qd_tariff.records import Record

# in_force  on some days, past or to come
# replaced  on none, since a later sheet has its days
# revised   a person changed an answer or a date, and another run holds the result
SheetState = Literal["in_force", "replaced", "waiting", "withdrawn", "revised"]

_DAY = timedelta(days=1)


class Period(Record):
    """Days with the same tariff, or with none. The first period has no first day, and the last no last."""

    first_day: date | None
    last_day: date | None
    run_id: str | None = None
    # A gap that lasts until the revision of this run is confirmed.
    awaits_revision_of: str | None = None
    # What a person should know of a price on these days.
    remark: Sentence | None = None

    def holds(self, day: date) -> bool:
        return (self.first_day or date.min) <= day <= (self.last_day or date.max)


class TimelineSheet(Record):
    run_id: str
    filename: str
    state: SheetState
    first_day: date | None
    last_day: date | None
    is_dated: bool
    sent_at: datetime


class Timeline(Record):
    # In order, and every day is in one.
    periods: list[Period]
    # In the order in which they were sent.
    sheets: list[TimelineSheet]

    def period_on(self, day: date) -> Period:
        return next(period for period in self.periods if period.holds(day))


def timeline_of(runs: Sequence[Run]) -> Timeline:
    """The timeline of one account's runs, in which those of a revoked asset are marked as withdrawn."""
    settled = {run.run_id for run in runs if run.confirmation or run.withdrawn_by}
    # A revised tariff keeps its days until its revision is settled, or an older price would return unseen.
    claimants = [run for run in runs if run.claims_days and run.revised_in not in settled]
    periods = list(_periods(claimants))
    in_force = {period.run_id for period in periods}
    sheets = [
        TimelineSheet(
            run_id=run.run_id,
            filename=run.filename,
            state="in_force" if run.run_id in in_force else _state_out_of_force(run, claimants),
            first_day=run.effective,
            last_day=run.ends,
            is_dated=run.is_dated,
            sent_at=run.sent_at,
        )
        for run in sorted(runs, key=lambda run: (run.sent_at, run.submitted_at))
        if not run.is_cancelled
    ]
    return Timeline(periods=periods, sheets=sheets)


def _periods(claimants: list[Run]) -> Iterator[Period]:
    ranked = sorted(claimants, key=lambda run: (run.effective, run.sent_at, run.submitted_at), reverse=True)
    firsts = {run.effective for run in ranked if run.effective}
    edges = sorted(firsts | {run.ends + _DAY for run in ranked if run.ends and run.ends < date.max})
    holders = [next((run for run in ranked if _covers(run, day)), None) for day in edges]
    starts = [next(same) for _, same in groupby(zip(edges, holders, strict=True), lambda pair: id(pair[1]))]
    lasts = [day - _DAY if day > date.min else day for day, _ in starts]
    if starts and (earliest := starts[0][1]) and not earliest.is_dated:
        remark = say("accounts.covers_earlier_days", run=earliest.run_id[:8], day=earliest.effective)
        yield _period(None, lasts[0], earliest, remark)
    else:
        yield _period(None, lasts[0] if lasts else None, None)
    for (first, holder), last in zip(starts, [*lasts[1:], None], strict=False):
        yield _period(first, last, holder)


def _covers(run: Run, day: date) -> bool:
    return (run.effective or date.max) <= day <= (run.ends or date.max)


def _period(first: date | None, last: date | None, run: Run | None, remark: Sentence | None = None) -> Period:
    if run and run.revised_in:
        remark = say("accounts.awaits_revision", run=run.run_id[:8])
        return Period(first_day=first, last_day=last, awaits_revision_of=run.run_id, remark=remark)
    return Period(first_day=first, last_day=last, run_id=run.run_id if run else None, remark=remark)


def _state_out_of_force(run: Run, claimants: list[Run]) -> SheetState:
    if run.revised_in:
        return "revised"
    if run.withdrawn_by:
        return "withdrawn"
    is_overtaken = any(
        other.effective == run.effective and other.sent_at > run.sent_at for other in claimants
    )
    return "replaced" if run.stands or (is_overtaken and not run.revises) else "waiting"
