"""Set a new tariff beside the one it would replace, and say whether a person must look first."""

from datetime import date

from qd_notices.notice import Notice
from qd_runtime.messages.commands import Compare
from qd_runtime.messages.replies import Compared
from qd_runtime.runs import Run
from qd_runtime.store import Store
from qd_runtime.tariffs import DAY_SUBMITTED, current_run, tariff_at
from qd_tariff.diff import diff
from qd_tariff.ladders import ladders_of
from qd_tariff.rows import Tariff
from qd_tariff.rules import prices_rise

_RECENT_RUNS = 4


async def compare(store: Store, command: Compare) -> Compared:
    new = await tariff_at(store, command.reading, [])
    assert new and new.effective_date
    day = new.effective_date
    current = await current_run(store, command.account, day)
    taught_by = await store.run(command.asset_run)
    assert taught_by
    earlier = current or taught_by
    lapsing = [notice for notice in earlier.notices if _would_lapse(notice, command, day)]
    old = await tariff_at(store, earlier.round.reading, lapsing)
    assert old
    changes = diff(old, new)
    holds = ["a price moved suspiciously, or a destination was lost"] if changes.needs_review else []
    holds += [f"accepted notice {notice.id} is still in force, and would lapse" for notice in lapsing]
    if changes.added and _falling(new) - _falling(old):
        holds.append("a new destination's price falls as weight rises")
    if taught_by.withdrawn_by:
        holds.append(f"its asset was learned from run {taught_by.run_id[:8]}, which was withdrawn")
    if _disagree(taught_by, earlier):
        holds.append(f"its asset has another pick or answer than the current run, {earlier.run_id[:8]}")
    is_dated = new.sources.get("effective_date") != DAY_SUBMITTED
    if resent := await _sent_before(store, command, current, day, is_dated=is_dated):
        holds.append(resent)
    summary = (
        f"{len(changes.moves)} price changes, {len(changes.added)} added, {len(changes.removed)} removed"
    )
    return Compared(
        against=earlier.run_id, diff=await store.put_record(changes), summary=summary, holds=holds
    )


def _falling(tariff: Tariff) -> set[str]:
    """What was answered for a column, such as its first weight, may not hold for a row that is new."""
    return {charge[0].destination for charge in ladders_of(tariff.details) if any(prices_rise(charge))}


def _disagree(one: Run, other: Run) -> bool:
    """A late promotion or a roll-back can bring back what a person has since settled otherwise."""
    ours, theirs = ({answer.topic: answer.value for answer in run.answers} for run in (one, other))
    return sorted(one.pick) != sorted(other.pick) or any(
        theirs.get(topic, value) != value for topic, value in ours.items()
    )


def _would_lapse(notice: Notice, command: Compare, day: date) -> bool:
    """Only a person can tell whether the new prices have taken the fee in."""
    in_force = any((adjustment.valid_to or date.max) >= day for adjustment in notice.adjustments)
    return notice.state == "accepted" and in_force and notice.id not in command.notices


async def _sent_before(
    store: Store, command: Compare, current: Run | None, day: date, *, is_dated: bool
) -> str:
    """An old sheet would otherwise displace its successor, if it has no date or the same date."""
    account = {"account": command.account.key}
    found = await store.runs({**account, "prices": command.prices}, "settled", limit=1)
    if not found:
        return ""
    same = found[0]
    if same.withdrawn_by:
        return f"it has the prices of run {same.run_id[:8]}, which was withdrawn"
    if is_dated and same.effective != day:
        return ""
    recent = await store.runs(account, "converged", limit=_RECENT_RUNS)
    if any(_succeeds(run, same, day) for run in [*recent, current] if run):
        return f"it has the prices of run {same.run_id[:8]}, which was since replaced"
    return ""


def _succeeds(run: Run, same: Run, day: date) -> bool:
    """Whether `run` came after `same` with other prices, and a tariff from `day` would displace it."""
    displaced = (run.effective or date.min) <= day
    return (
        displaced
        and run.prices != same.prices
        and run.submitted_at > same.submitted_at
        and not run.withdrawn_by
    )
