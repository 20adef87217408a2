"""What changed around the rows: the currency, weighing, charges and zones."""

from collections.abc import Hashable, Iterator
from decimal import Decimal
from typing import NamedTuple

from qd_messages import Sentence, joined, say
from qd_tariff.charge_wording import show_charge, show_figure, show_postcodes, show_weighing
from qd_tariff.charges import Charge, Postcodes, Weighing
from qd_tariff.provisions import weighing_of
from qd_tariff.rows import Tariff
from qd_tariff.wording import show_some
from qd_text.weights import show_number

# A charge seldom doubles or halves from one sheet to the next.
CHARGE_JUMP = 2


class TermChange(NamedTuple):
    text: Sentence
    needs_review: bool = True


def term_changes(old: Tariff, new: Tariff) -> list[TermChange]:
    """The changes outside the rows. Only a moderate change in a charge's figure needs no review."""
    changes = [*_weighing_changes(old, new), *_charge_changes(old, new), *_zone_changes(old, new)]
    if old.currency != new.currency:
        changes.insert(0, TermChange(say("diff.currency", old=old.currency, new=new.currency)))
    return changes


def _weighing_changes(old: Tariff, new: Tariff) -> Iterator[TermChange]:
    before, after = ({_identity(rule): rule for rule in weighing_of(tariff)} for tariff in (old, new))
    if [*before] == [*after]:
        return
    if not old.weighing and not new.weighing:
        was, now = (_shown(tariff.volumetric_divisor) for tariff in (old, new))
        yield TermChange(say("diff.divisor", old=was, new=now))
    elif before.keys() == after.keys():
        yield TermChange(say("diff.weighing_order"))
    else:
        yield from (
            TermChange(say("diff.gone", what=show_weighing(before[key])))
            for key in before
            if key not in after
        )
        yield from (
            TermChange(say("diff.added", what=show_weighing(after[key])))
            for key in after
            if key not in before
        )


def _charge_changes(old: Tariff, new: Tariff) -> Iterator[TermChange]:
    before, after = ({_identity(charge): charge for charge in tariff.charges} for tariff in (old, new))
    for key in before | after:
        if key not in after:
            yield TermChange(say("diff.gone", what=show_charge(before[key])))
        elif key not in before:
            yield TermChange(say("diff.added", what=show_charge(after[key])))
        elif (was := before[key].figure) != (now := after[key].figure):
            text = say("diff.charge", new=show_charge(after[key]), old=show_figure(before[key]))
            yield TermChange(text, not (was and now and 1 / CHARGE_JUMP < now / was < CHARGE_JUMP))
    if [key for key in before if key in after] != [key for key in after if key in before]:
        yield TermChange(say("diff.charge_order"))


def _zone_changes(old: Tariff, new: Tariff) -> Iterator[TermChange]:
    before, after = ({(one.place, one.postcodes): one.zone for one in tariff.zones} for tariff in (old, new))
    moved = [
        joined([_show_entry(*key), say("diff.from_to", old=_shown(zone), new=_shown(after[key]))])
        for key, zone in before.items()
        if after.get(key, zone) != zone
    ]
    if moved:
        yield TermChange(say("diff.zones_moved", entries=show_some(moved)))
    if gone := [_show_entry(*key) for key in before if key not in after]:
        yield TermChange(say("diff.zones_gone", entries=show_some(gone)))
    if added := [_show_entry(*key) for key in after if key not in before]:
        yield TermChange(say("diff.zones_added", entries=show_some(added)))


def _identity(rule: Charge | Weighing) -> Hashable:
    return rule.model_dump_json(exclude={"sources", "figure"})


def _show_entry(place: str, postcodes: Postcodes | None) -> str:
    return f"{place} {show_postcodes(postcodes)}".strip() if postcodes else place


def _shown(value: Decimal | str | None) -> str:
    if value is None:
        return say("diff.none")
    return show_number(value) if isinstance(value, Decimal) else value
