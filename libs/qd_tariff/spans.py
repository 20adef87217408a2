"""The rows that price one address, laid out over every weight."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from qd_messages import Sentence, say
from qd_tariff import formula
from qd_tariff.formula import MONEY_PLACES, WEIGHT_PLACES, whole
from qd_tariff.ladders import Ladder
from qd_tariff.rows import Row
from qd_text.weights import HEAVIEST_GRAMS, show_weight

GRAM: int = 10**WEIGHT_PLACES
HEAVIEST = whole(HEAVIEST_GRAMS, WEIGHT_PLACES)


class BandTerm(NamedTuple):
    """One row's part of a price."""

    row: Row
    base_weight: int
    # It includes what is carried.
    base_amount: int
    increment_weight: int
    increment_price: int
    # The price at the band's bottom, where it continues the one before.
    carried: int = 0
    previous: "BandTerm | None" = None

    @property
    def numbers(self) -> tuple[int, int, int, int]:
        return self.base_weight, self.base_amount, self.increment_weight, self.increment_price

    def price_at(self, weight: int) -> int:
        return formula.band_price(weight, *self.numbers) if self.increment_price else self.base_amount


class WeightSpan(NamedTuple):
    """Weights up to `top` that the same rows price: the freight, then each fee. Or why none does."""

    top: int
    terms: tuple[BandTerm, ...] = ()
    reason: Sentence | None = None
    # False where the fault lies with the parcel, so that it says nothing about the tariff.
    is_placed: bool = True

    def price_at(self, weight: int) -> int:
        return sum(term.price_at(weight) for term in self.terms)


class Schedule:
    """Spans that cover every weight, in rising order."""

    def __init__(self, destination: str, spans: Sequence[WeightSpan]) -> None:
        self.destination = destination
        self.spans = spans
        self.tops = [span.top for span in spans]
        self.is_served = any(span.terms for span in spans)

    def span_at(self, weight: int) -> WeightSpan:
        return self.spans[bisect_left(self.tops, weight)]

    def prices(self) -> list[tuple[int, list[tuple[int, ...]]]]:
        """A value that is equal for two schedules that charge the same, wherever their rows came from."""
        return [(span.top, [term.numbers for term in span.terms]) for span in self.spans]


def no_price(reason: Sentence, *, is_placed: bool = False) -> Schedule:
    return Schedule("", [WeightSpan(HEAVIEST, reason=reason, is_placed=is_placed)])


def falls(schedule: Schedule) -> list[Row]:
    """The freight rows that start below the price at the top of the band before."""
    return [
        upper.terms[0].row
        for lower, upper in pairwise(schedule.spans)
        if lower.terms
        and upper.terms
        and upper.terms[0].price_at(lower.top + 1) < lower.terms[0].price_at(lower.top)
    ]


def schedule_of(ladders: list[Ladder]) -> Schedule:
    """The schedule of the freight's ladder, which comes first, and those of its fees."""
    schedules = [Schedule(ladder[0].destination, _spans(ladder)) for ladder in ladders]
    if len(schedules) == 1:
        return schedules[0]
    spans = []
    for top in sorted({top for schedule in schedules for top in schedule.tops}):
        parts = [schedule.span_at(top) for schedule in schedules]
        if reason := next((part.reason for part in parts if part.reason), None):
            spans.append(WeightSpan(top, reason=reason))
        else:
            spans.append(WeightSpan(top, tuple(term for part in parts for term in part.terms)))
    return Schedule(schedules[0].destination, spans)


def _spans(ladder: Ladder) -> list[WeightSpan]:
    """One ladder over all weights. Outside its bands the freight has no price, and a fee is not due."""
    name, is_fee = ladder[0].destination, ladder[0].is_strip_fee
    spans = [WeightSpan(0)]
    for row in ladder:
        bottom = _edge(row.limit_bottom)
        top = HEAVIEST if row.limit_top is None else _edge(row.limit_top)
        if bottom < spans[-1].top or top <= bottom:
            return [WeightSpan(HEAVIEST, reason=say("rating.bands_overlap", destination=name))]
        if bottom > spans[-1].top:
            gap = say("rating.no_band_under", destination=name, weight=show_weight(row.limit_bottom))
            spans.append(WeightSpan(bottom, reason=None if is_fee else gap))
        spans.append(_span(row, top, spans[-1]))
    if (last := ladder[-1].limit_top) is not None and spans[-1].top < HEAVIEST:
        too_heavy = say("rating.no_price_above", destination=name, weight=show_weight(last))
        spans.append(WeightSpan(HEAVIEST, reason=None if is_fee else too_heavy))
    return spans[1:]


def _edge(grams: Decimal | None) -> int:
    return min(whole(grams, WEIGHT_PLACES), HEAVIEST) if grams and grams > 0 else 0


def _span(row: Row, top: int, before: WeightSpan) -> WeightSpan:
    if not row.served:
        return WeightSpan(top, reason=_why_not_served(row))
    previous = before.terms[0] if row.continues_previous and before.terms else None
    if not _is_complete(row) or (row.continues_previous and not previous):
        return WeightSpan(top, reason=say("rating.band_incomplete", destination=row.destination))
    carried = previous.price_at(before.top) if previous else 0
    term = BandTerm(
        row,
        _edge(row.base_weight),
        _money(row.base_amount) + carried,
        _edge(row.increment_weight) or HEAVIEST,
        _money(row.increment_price),
        carried,
        previous,
    )
    return WeightSpan(top, (term,))


def _money(amount: Decimal | None) -> int:
    return whole(amount, MONEY_PLACES) if amount else 0


def _why_not_served(row: Row) -> Sentence:
    if row.is_strip_fee:
        reason = say("rating.fee_unstated", fee=row.fee_name)
    else:
        reason = say("rating.not_served", destination=row.destination)
    is_whole_place = not row.limit_bottom and row.limit_top is None
    return reason if is_whole_place else say("rating.at_this_weight", reason=reason)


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
