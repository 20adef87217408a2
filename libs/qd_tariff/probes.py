"""The addresses and weights at which two tariffs must agree if they give the same prices."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from qd_tariff.addresses import destination_key
from qd_tariff.formula import WEIGHT_PLACES, trimmed, whole
from qd_tariff.provisions import conditions_of, places_of
from qd_tariff.rows import Tariff
from qd_tariff.schedule import Placement
from qd_tariff.spans import GRAM, HEAVIEST, WeightSpan

# Far enough into an open band for a small difference in its rate to reach a cent.
_FAR = 100_000 * GRAM


class SharedRange(NamedTuple):
    """A range of weight in which neither placement changes its rows or charges."""

    bottom: int
    top: int
    one: WeightSpan
    other: WeightSpan

    @property
    def lightest(self) -> int:
        return min(self.top, self.bottom + GRAM)

    def limits(self) -> tuple[Decimal, Decimal | None]:
        top = None if self.top == HEAVIEST else trimmed(self.top, WEIGHT_PLACES)
        return trimmed(self.bottom, WEIGHT_PLACES), top

    def weights(self) -> Iterator[int]:
        """The weights to test, rising: both ends, and both sides of each first weight and first steps."""
        yield self.lightest
        edges = {self.bottom + _FAR if self.top == HEAVIEST else self.top}
        for term in (*self.one.terms, *self.other.terms):
            step = term.increment_weight
            start = term.base_weight + max(0, self.bottom - term.base_weight) // step * step
            edges |= {start, start + step, start + 2 * step}
        around = {weight for edge in edges for weight in (edge, edge + GRAM)}
        yield from sorted(
            weight for weight in around if self.lightest < weight <= min(self.top, HEAVIEST - 1)
        )


def stretches(one: Placement, other: Placement) -> Iterator[SharedRange]:
    """The ranges of weight in which neither placement changes band.

    Edges under a gram apart are one edge: 1lb may be written as 453.6g.
    """
    conditions = [charge.when for placement in (one, other) for charge in placement.provisions.charges]
    bounds = (bound for when in conditions for bound in (when.weight_above, when.weight_up_to) if bound)
    edges = {min(whole(bound, WEIGHT_PLACES), HEAVIEST) for bound in bounds}
    bottom = 0
    for top in sorted({*one.schedule.tops, *other.schedule.tops, *edges}):
        if top - bottom >= GRAM:
            yield SharedRange(bottom, top, one.schedule.span_at(top), other.schedule.span_at(top))
        bottom = top


def addresses(*tariffs: Tariff) -> list[str]:
    """Each place that a row, a charge or a weighing rule names, once."""
    names = dict.fromkeys(row.destination for tariff in tariffs for row in tariff.details)
    others = [place for tariff in tariffs for place in places_of(conditions_of(tariff))]
    return list({destination_key(name): name for name in (*names, *others)}.values())
