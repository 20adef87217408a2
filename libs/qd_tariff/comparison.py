"""Finds the prices that moved between two tariffs, and judges which moves look like mistakes."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction

from qd_tariff import formula
from qd_tariff.addresses import destination_key
from qd_tariff.formula import MONEY_PLACES, WEIGHT_PLACES, decimal
from qd_tariff.ladders import fee_of
from qd_tariff.moves import Move
from qd_tariff.probes import Stretch, addresses, stretches
from qd_tariff.rows import Row, Tariff
from qd_tariff.schedule import Schedules, turning_days
from qd_tariff.spans import GRAM, Schedule, Term, falls
from qd_tariff.wording import show_band
from qd_text.places.mentions import ALL_OTHERS, place_named
from qd_text.weights import show_number

# A flat price seldom doubles or halves in a month. One with a further rate may, with a change of zone.
FLAT_JUMP, STEPPED_JUMP = 2, 3
NUMBER_JUMP = 5
# Ten times a number that also moved in the ordinary way.
SLIPS = ((7, 14), (70, 140), (700, 1400))

# The identities of the new and old rows that a move is between.
Rows = tuple[int, ...]


class Comparison:
    def __init__(self, old: Tariff, new: Tariff) -> None:
        self._old, self._new = Schedules(old), Schedules(new)
        self._addresses = addresses(old, new)
        later = [day for day in turning_days(old, new) if day > (new.effective_date or date.min)]
        self._days = [None, *later]

    def added(self) -> list[str]:
        return self._only_in(self._new, self._old)

    def removed(self) -> list[str]:
        return self._only_in(self._old, self._new)

    def moves(self) -> list[Move]:
        """One for each pair of rows, however many addresses, days and bands of other charges it reaches."""
        found: dict[Rows, Move] = {}
        for address in self._addresses:
            for day in self._days:
                old, new = self._old.find(address, day).schedule, self._new.find(address, day).schedule
                for rows, move in _moves(old, new) if old.is_served and new.is_served else ():
                    if rows not in found or (move.suspicious and not found[rows].suspicious):
                        found[rows] = move.model_copy(update={"on": day})
        return list(found.values())

    def _only_in(self, one: Schedules, other: Schedules) -> list[str]:
        """Destinations that lose their price, or fall to a wider destination's different one."""
        names = []
        for address in self._addresses:
            mine, theirs = one.find(address).schedule, other.find(address).schedule
            if mine.is_served and _is_own(mine.destination, address):
                widened = not _is_own(theirs.destination, address) and any(_moves(mine, theirs))
                if widened or not theirs.is_served:
                    names.append(address)
        return names


def _is_own(destination: str, address: str) -> bool:
    return destination_key(destination) == destination_key(address)


def _moves(old: Schedule, new: Schedule) -> Iterator[tuple[Rows, Move]]:
    if old.prices() == new.prices():
        return
    fell = {row.limit_bottom for row in falls(new)} - {row.limit_bottom for row in falls(old)}
    for stretch in stretches(old, new):
        before, after = (
            {fee_of(term.row): term for term in span.terms} for span in (stretch.one, stretch.other)
        )
        for fee in before | after if before and after else [None]:
            was, now = before.get(fee), after.get(fee)
            weight = next((at for at in stretch.weights() if _charge(was, at) != _charge(now, at)), None)
            if weight is None:
                continue
            why = _suspicion(stretch, weight, was, now)
            if not why and fee is None and stretch.limits()[0] in fell:
                why = "it is now cheaper than the lighter band"
            rows = [term.row for term in (now, was) if term]
            move = Move(
                destination=max((row.destination for row in rows), key=_exactness),
                fee=fee,
                band=show_band(*(_shared_band(rows) if fee or (was and now) else stretch.limits())),
                weight_g=decimal(weight, WEIGHT_PLACES),
                old=_charge(was, weight),
                new=_charge(now, weight),
                rate=_rate_change(was, now),
                suspicious=why,
            )
            yield tuple(map(id, rows)), move


def _exactness(destination: str) -> int:
    return -1 if destination == ALL_OTHERS else len(place_named(destination).within)


def _shared_band(rows: list[Row]) -> tuple[Decimal, Decimal | None]:
    tops = [row.limit_top for row in rows if row.limit_top is not None]
    return max(row.limit_bottom for row in rows), min(tops, default=None)


def _charge(term: Term | None, weight: int) -> Decimal | None:
    return (
        Decimal(show_number(decimal(formula.band_price(weight, *term.numbers), MONEY_PLACES)))
        if term
        else None
    )


def _rate(term: Term) -> int:
    _, _, increment_weight, increment_price = term.numbers
    return increment_price * 1000 * GRAM // increment_weight


def _rate_change(old: Term | None, new: Term | None) -> str:
    if not old or not new or _rate(old) == _rate(new):
        return ""
    before, after = (show_number(round(decimal(_rate(term), MONEY_PLACES), 4)) for term in (old, new))
    return f"each further kg {before} -> {after}"


def _suspicion(stretch: Stretch, weight: int, old: Term | None, new: Term | None) -> str:
    if not stretch.other.terms:
        return "these weights no longer have a price"
    if not stretch.one.terms:
        return ""
    if old and new:
        if bool(_rate(old)) != bool(_rate(new)) and old.row.increment_weight and new.row.increment_weight:
            return "the further rate went to or from nothing"
        factors = [_factor(_rate(old), _rate(new))]
        if old.numbers[0] == new.numbers[0] or not (_rate(old) or _rate(new)):
            factors.append(_factor(old.numbers[1] - old.carried, new.numbers[1] - new.carried))
        if any(low <= factor <= high for factor in factors for low, high in SLIPS):
            return "a decimal point may have slipped"
        if max(factors) >= NUMBER_JUMP:
            return f"a number changed {NUMBER_JUMP} times or more"
    totals = (
        sum(formula.band_price(weight, *term.numbers) for term in span.terms)
        for span in (stretch.one, stretch.other)
    )
    jump = STEPPED_JUMP if new and _rate(new) else FLAT_JUMP
    return f"the parcel's price changed {jump} times or more" if _factor(*totals) >= jump else ""


def _factor(one: int, other: int) -> Fraction:
    """How many times the larger is the smaller; 1 where either is nothing."""
    low, high = sorted((abs(one), abs(other)))
    return Fraction(high, low) if low else Fraction(1)
