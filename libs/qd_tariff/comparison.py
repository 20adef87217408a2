"""Finds the rows' prices that moved between two tariffs, and judges which moves look like mistakes."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from qd_messages import Sentence, say, verbatim
from qd_tariff.addresses import destination_key
from qd_tariff.formula import MONEY_PLACES, WEIGHT_PLACES, decimal, trimmed
from qd_tariff.ladders import fee_of
from qd_tariff.moves import Move
from qd_tariff.probes import SharedRange, addresses, stretches
from qd_tariff.rows import Row, Tariff
from qd_tariff.schedule import Placement, Schedules, turning_days
from qd_tariff.spans import GRAM, BandTerm, Schedule, falls
from qd_tariff.wording import cells_in, show_band
from qd_text.places.mentions import ALL_OTHERS, place_named
from qd_text.weights import show_number

# A flat price seldom doubles or halves in a month. One with a further rate may, with a change of zone.
FLAT_JUMP, STEPPED_JUMP = 2, 3
NUMBER_JUMP = 5
# Ten times a number that also moved in the ordinary way.
SLIPS = ((7, 14), (70, 140), (700, 1400))

_LOST = say("diff.lost_weights")
_RATE_OR_NONE = say("diff.rate_or_none")
_SLIPPED = say("diff.slipped")
_NUMBER_JUMPED = say("diff.number_jumped", times=NUMBER_JUMP)
_NOW_CHEAPER = say("diff.now_cheaper")


class Difference(NamedTuple):
    """A move before it is put into words, which takes too long to do for every row of a large tariff."""

    stretch: SharedRange
    weight: int
    fee: str | None
    old: BandTerm | None
    new: BandTerm | None
    suspicion: Sentence | None
    on: date | None

    def as_move(self) -> Move:
        rows = [term.row for term in (self.new, self.old) if term]
        limits = _shared_band(rows) if self.fee or len(rows) == 2 else self.stretch.limits()
        old, new = (
            term and trimmed(term.price_at(self.weight), MONEY_PLACES) for term in (self.old, self.new)
        )
        return Move(
            destination=max((row.destination for row in rows), key=_exactness),
            fee=self.fee,
            band=show_band(*limits),
            weight_g=trimmed(self.weight, WEIGHT_PLACES),
            on=self.on,
            old=old,
            new=new,
            rate=_rate_change(self.old, self.new),
            suspicious=self.suspicion or verbatim(""),
            cells=_changed_cells(self.old, self.new),
        )


class Comparison:
    def __init__(self, old: Tariff, new: Tariff) -> None:
        old, new = (tariff.model_copy(update={"charges": [], "weighing": []}) for tariff in (old, new))
        self._old, self._new = Schedules(old), Schedules(new)
        self._addresses = addresses(old, new)
        later = [day for day in turning_days(old, new) if day > (new.effective_date or date.min)]
        self._days = [None, *later]

    def added(self) -> list[str]:
        return self._only_in(self._new, self._old)

    def removed(self) -> list[str]:
        return self._only_in(self._old, self._new)

    def differences(self) -> list[Difference]:
        """The differences: one for each pair of rows, however many addresses, days and bands it reaches."""
        pairs: dict[tuple[Schedule, Schedule], date | None] = {}
        for address in self._addresses:
            for day in self._days:
                old, new = self._old.find(address, day).schedule, self._new.find(address, day).schedule
                if old.is_served and new.is_served:
                    pairs.setdefault((old, new), day)
        found: dict[tuple[int, int], Difference] = {}
        for (old, new), day in pairs.items():
            for one in _differences(old, new, day):
                rows = (id(one.old and one.old.row), id(one.new and one.new.row))
                if rows not in found or (one.suspicion and not found[rows].suspicion):
                    found[rows] = one
        return list(found.values())

    def _only_in(self, one: Schedules, other: Schedules) -> list[str]:
        """Destinations that lose their price, or fall to a wider destination's different one."""
        names = []
        for address in self._addresses:
            mine, theirs = one.find(address).schedule, other.find(address).schedule
            if mine.is_served and _is_own(mine.destination, address):
                widened = not _is_own(theirs.destination, address) and any(_differences(mine, theirs, None))
                if widened or not theirs.is_served:
                    names.append(address)
        return names


def _is_own(destination: str, address: str) -> bool:
    return destination_key(destination) == destination_key(address)


def _differences(old: Schedule, new: Schedule, day: date | None) -> Iterator[Difference]:
    if old.prices() == new.prices():
        return
    fell = {row.limit_bottom for row in falls(new)}
    if fell:
        fell -= {row.limit_bottom for row in falls(old)}
    for stretch in stretches(Placement(old), Placement(new)):
        before = {fee_of(term.row): term for term in stretch.one.terms}
        after = {fee_of(term.row): term for term in stretch.other.terms}
        for fee in before | after if before and after else [None]:
            was, now = before.get(fee), after.get(fee)
            if weight := _first_difference(stretch, was, now):
                suspicion = _suspicion(stretch, weight, was, now)
                if not suspicion and fell and fee is None and stretch.limits()[0] in fell:
                    suspicion = _NOW_CHEAPER
                yield Difference(stretch, weight, fee, was, now, suspicion, day)


def _first_difference(stretch: SharedRange, old: BandTerm | None, new: BandTerm | None) -> int | None:
    if not old or not new:
        return stretch.lightest if old or new else None
    if old.numbers == new.numbers:
        return None
    return next(
        (weight for weight in stretch.weights() if old.price_at(weight) != new.price_at(weight)), None
    )


def _exactness(destination: str) -> int:
    return -1 if destination == ALL_OTHERS else len(place_named(destination).within)


def _shared_band(rows: list[Row]) -> tuple[Decimal, Decimal | None]:
    tops = [row.limit_top for row in rows if row.limit_top is not None]
    return max(row.limit_bottom for row in rows), min(tops, default=None)


def _changed_cells(old: BandTerm | None, new: BandTerm | None) -> list[str]:
    sources = new.row.sources if new else {}
    return cells_in(
        sources[field]
        for field in ("base_amount", "increment_price")
        if new and field in sources and getattr(new.row, field) != getattr(old and old.row, field, None)
    )


def _rate(term: BandTerm) -> int:
    """The price of each further kilogram."""
    return term.increment_price and term.increment_price * 1000 * GRAM // term.increment_weight


def _rate_change(old: BandTerm | None, new: BandTerm | None) -> Sentence:
    if not old or not new or _rate(old) == _rate(new):
        return verbatim("")
    before, after = (show_number(round(decimal(_rate(term), MONEY_PLACES), 4)) for term in (old, new))
    return say("diff.further_rate", old=before, new=after)


def _suspicion(
    stretch: SharedRange, weight: int, old: BandTerm | None, new: BandTerm | None
) -> Sentence | None:
    if not stretch.other.terms:
        return _LOST
    if not stretch.one.terms:
        return None
    if old and new and (suspicion := _odd_number(old, new)):
        return suspicion
    jump = STEPPED_JUMP if new and new.increment_price else FLAT_JUMP
    has_jumped = _factor(stretch.one.price_at(weight), stretch.other.price_at(weight)) >= jump
    return _price_jumped(jump) if has_jumped else None


def _odd_number(old: BandTerm, new: BandTerm) -> Sentence | None:
    old_rate, new_rate = _rate(old), _rate(new)
    if bool(old_rate) != bool(new_rate) and old.row.increment_weight and new.row.increment_weight:
        return _RATE_OR_NONE
    factors = [_factor(old_rate, new_rate)]
    if old.base_weight == new.base_weight or not (old_rate or new_rate):
        factors.append(_factor(old.base_amount - old.carried, new.base_amount - new.carried))
    if max(factors) < NUMBER_JUMP:
        return None
    has_slipped = any(low <= factor <= high for factor in factors for low, high in SLIPS)
    return _SLIPPED if has_slipped else _NUMBER_JUMPED


@cache
def _price_jumped(times: int) -> Sentence:
    return say("diff.price_jumped", times=times)


def _factor(one: int, other: int) -> float:
    """How many times the larger is the smaller; 1 where either is nothing."""
    return max(abs(one / other), abs(other / one)) if one and other else 1
