"""A tariff arranged for pricing: for one address and date, what each range of weight is charged."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from qd_tariff import formula
from qd_tariff.addresses import Destinations, Unplaced, destination_key
from qd_tariff.formula import MONEY_PLACES, WEIGHT_PLACES, whole
from qd_tariff.ladders import Ladder, fee_of
from qd_tariff.rows import Row, Tariff
from qd_text.places.mentions import ALL_OTHERS, EVERYWHERE, place_named
from qd_text.places.spellings import REGIONS
from qd_text.weights import HEAVIEST_GRAMS, show_weight

GRAM: int = 10**WEIGHT_PLACES
HEAVIEST = whole(HEAVIEST_GRAMS, WEIGHT_PLACES)


class Term(NamedTuple):
    """One row's part of a price."""

    row: Row
    # As `formula.charge` takes them after the weight. The base amount includes what is carried.
    numbers: tuple[int, int, int, int]
    # The price at the band's bottom, where it continues the one before.
    carried: int = 0
    previous: "Term | None" = None


class Span(NamedTuple):
    """Weights up to `top` that the same rows price: the freight, then each fee. Or why none does."""

    top: int
    terms: tuple[Term, ...] = ()
    reason: str = ""
    # False where the fault lies with the parcel, so that it says nothing about the tariff.
    is_placed: bool = True


class Schedule:
    """Spans that cover every weight, in rising order."""

    def __init__(self, destination: str, spans: Sequence[Span]) -> None:
        self.destination = destination
        self.spans = spans
        self.tops = [span.top for span in spans]
        self.is_served = any(span.terms for span in spans)

    def span_at(self, weight: int) -> Span:
        return self.spans[bisect_left(self.tops, weight)]

    def cents_at(self, weight: int) -> int | None:
        terms = self.span_at(weight).terms
        return formula.cents(sum(formula.charge(weight, *term.numbers) for term in terms)) if terms else None

    def prices(self) -> list[tuple[int, list[tuple[int, ...]]]]:
        """Equal for two schedules that charge the same, wherever their rows came from."""
        return [(span.top, [term.numbers for term in span.terms]) for span in self.spans]


def no_price(reason: str, *, is_placed: bool = False) -> Schedule:
    return Schedule("", [Span(HEAVIEST, reason=reason, is_placed=is_placed)])


class Schedules:
    """Finds an address's schedule. Addresses that the same rows price share one."""

    def __init__(self, tariff: Tariff) -> None:
        self.tariff = tariff
        self.destinations = Destinations({row.destination for row in tariff.details}, tariff.currency)
        # By fee name, with None for the freight, and then by destination.
        self._rows: dict[str | None, dict[str, list[Row]]] = {None: {}}
        for row in sorted(tariff.details, key=lambda row: row.limit_bottom):
            charge = self._rows.setdefault(fee_of(row), {})
            charge.setdefault(destination_key(row.destination), []).append(row)
        unknown = (name for name in self._rows[None] if place_named(name).kind == "unknown")
        self._region = next((name for name in unknown if re.search(REGIONS, name)), None)
        self._turning_days = turning_days(tariff)
        self.is_dated = bool(self._turning_days)
        self._by_lineage: dict[tuple[tuple[str, ...], date | None], Schedule] = {}
        self._by_rows: dict[tuple[int, ...], Schedule] = {}
        self._refusals: dict[str, Schedule] = {}

    def period(self, on: date | None) -> date | None:
        """The first day of the stretch of time in which the same rows are in force."""
        day = (on or self.tariff.effective_date) if self.is_dated else None
        return day and [date.min, *self._turning_days][bisect_right(self._turning_days, day)]

    def find(self, address: str, on: date | None = None) -> Schedule:
        day = self.period(on)
        try:
            first, *others = (self._for_lineage(one, day) for one in self.destinations.lineages(address))
            if any(other.prices() != first.prices() for other in others):
                raise Unplaced("it names several places, and their prices differ")
        except Unplaced as unplaced:
            return self._refusal(str(unplaced), is_placed=False)
        return first

    def _refusal(self, reason: str, *, is_placed: bool) -> Schedule:
        if reason not in self._refusals:
            self._refusals[reason] = no_price(reason, is_placed=is_placed)
        return self._refusals[reason]

    def _for_lineage(self, lineage: tuple[str, ...], day: date | None) -> Schedule:
        if (lineage, day) not in self._by_lineage:
            freight, *fees = (
                _most_specific(rows, lineage if fee is None else (*lineage, EVERYWHERE), day)
                for fee, rows in self._rows.items()
            )
            if not freight:
                return self._refusal(f"the tariff has no price for {lineage[0]}", is_placed=True)
            if self._region and freight[0].destination == ALL_OTHERS != lineage[0]:
                raise Unplaced(f"it may or may not be in the sheet's {self._region}")
            charges = [freight, *filter(None, fees)]
            key = tuple(id(row) for rows in charges for row in rows)
            if key not in self._by_rows:
                self._by_rows[key] = schedule_of(charges)
            self._by_lineage[lineage, day] = self._by_rows[key]
        return self._by_lineage[lineage, day]


def turning_days(*tariffs: Tariff) -> list[date]:
    """Each day on which a dated row starts or has just ended."""
    rows = [row for tariff in tariffs for row in tariff.details]
    ended = {row.valid_to + timedelta(1) for row in rows if row.valid_to and row.valid_to < date.max}
    return sorted(ended | {row.valid_from for row in rows if row.valid_from})


def _most_specific(rows: dict[str, list[Row]], lineage: tuple[str, ...], day: date | None) -> list[Row]:
    for name in lineage:
        if in_force := [row for row in rows.get(name, ()) if _in_force(row, day)]:
            return in_force
    return []


def _in_force(row: Row, day: date | None) -> bool:
    if not (row.valid_from or row.valid_to):
        return True
    if day is None:
        raise Unplaced(f"the price for {row.destination} depends on the date, and none is given")
    return (row.valid_from or date.min) <= day <= (row.valid_to or date.max)


def falls(schedule: Schedule) -> list[Row]:
    """The freight rows that start below the price at the top of the band before."""
    return [
        upper.terms[0].row
        for lower, upper in pairwise(schedule.spans)
        if lower.terms
        and upper.terms
        and formula.charge(lower.top + 1, *upper.terms[0].numbers)
        < formula.charge(lower.top, *lower.terms[0].numbers)
    ]


def schedule_of(charges: list[Ladder]) -> Schedule:
    """The freight comes first, then each fee."""
    freight, *fees = (Schedule("", _spans(rows)) for rows in charges)
    spans = []
    for top in sorted({top for charge in (freight, *fees) for top in charge.tops}):
        parts = [freight.span_at(top), *(fee.span_at(top) for fee in fees)]
        reason = next((part.reason for part in parts if part.reason), "")
        spans.append(
            Span(top, () if reason else tuple(term for part in parts for term in part.terms), reason)
        )
    return Schedule(charges[0][0].destination, spans)


def _spans(rows: list[Row]) -> list[Span]:
    """One charge over all weights. Outside its bands the freight has no price, and a fee is not due."""
    name, is_fee = rows[0].destination, rows[0].is_strip_fee
    spans = [Span(0)]
    for row in rows:
        bottom = _edge(row.limit_bottom)
        top = HEAVIEST if row.limit_top is None else _edge(row.limit_top)
        if bottom < spans[-1].top or top <= bottom:
            return [Span(HEAVIEST, reason=f"the bands of {name} overlap or run backwards")]
        if bottom > spans[-1].top:
            gap = f"{name} has no band just under {show_weight(row.limit_bottom)}"
            spans.append(Span(bottom, reason="" if is_fee else gap))
        spans.append(_span(row, top, spans[-1]))
    if (last := rows[-1].limit_top) is not None and spans[-1].top < HEAVIEST:
        spans.append(
            Span(HEAVIEST, reason="" if is_fee else f"{name} has no price above {show_weight(last)}")
        )
    return spans[1:]


def _edge(grams: Decimal) -> int:
    return whole(max(min(grams, HEAVIEST_GRAMS), Decimal(0)), WEIGHT_PLACES)


def _span(row: Row, top: int, before: Span) -> Span:
    if not row.served:
        whole_place = not row.limit_bottom and row.limit_top is None
        what = (
            f"{row.fee_name} has no stated price" if row.is_strip_fee else f"{row.destination} is not served"
        )
        return Span(top, reason=what if whole_place else f"{what} at this weight")
    previous = before.terms[0] if row.continues_previous and before.terms else None
    if not _is_complete(row) or (row.continues_previous and not previous):
        return Span(top, reason=f"the band of {row.destination} for this weight is incomplete")
    carried = formula.charge(before.top, *previous.numbers) if previous else 0
    numbers = (
        _edge(row.base_weight or Decimal(0)),
        whole(row.base_amount or Decimal(0), MONEY_PLACES) + carried,
        _edge(row.increment_weight or HEAVIEST_GRAMS),
        whole(row.increment_price or Decimal(0), MONEY_PLACES),
    )
    return Span(top, (Term(row, numbers, carried, previous),))


def _is_complete(row: Row) -> bool:
    if row.base_amount is None or abs(row.base_amount) > formula.LARGEST_AMOUNT:
        return False
    if row.increment_weight is None or row.increment_price is None:
        return row.increment_weight is None and row.increment_price is None
    return (
        row.base_weight is not None
        and row.increment_weight >= formula.SMALLEST_STEP_GRAMS
        and abs(row.increment_price) <= formula.LARGEST_AMOUNT
    )
