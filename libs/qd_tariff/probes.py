"""The addresses, dates and weights at which two tariffs must agree if they give the same prices."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from qd_tariff.addresses import destination_key
from qd_tariff.formula import WEIGHT_PLACES, decimal
from qd_tariff.rows import Tariff
from qd_tariff.spans import GRAM, HEAVIEST, Schedule, Span

# Far enough into an open band for a small difference in its rate to reach a cent.
_FAR = 100_000 * GRAM


class Stretch(NamedTuple):
    """A range of weight in which neither schedule changes rows."""

    bottom: int
    top: int
    one: Span
    other: Span

    def limits(self) -> tuple[Decimal, Decimal | None]:
        return decimal(self.bottom, WEIGHT_PLACES), None if self.top == HEAVIEST else decimal(
            self.top, WEIGHT_PLACES
        )

    def weights(self) -> list[int]:
        """Both ends, and both sides of each first weight and of the first steps."""
        edges = {self.bottom, self.bottom + _FAR if self.top == HEAVIEST else self.top}
        for term in (*self.one.terms, *self.other.terms):
            base_weight, _, step, _ = term.numbers
            start = base_weight + max(0, self.bottom - base_weight) // step * step
            edges |= {start, start + step, start + 2 * step}
        around = {weight for edge in edges for weight in (edge, edge + GRAM)} | {
            min(self.top, self.bottom + GRAM)
        }
        return sorted(weight for weight in around if self.bottom < weight <= min(self.top, HEAVIEST - 1))


def stretches(one: Schedule, other: Schedule) -> Iterator[Stretch]:
    """Edges under a gram apart are one edge: 1lb may be written as 453.6g."""
    bottom = 0
    for top in sorted({*one.tops, *other.tops}):
        if top - bottom >= GRAM:
            yield Stretch(bottom, top, one.span_at(top), other.span_at(top))
        bottom = top


def addresses(*tariffs: Tariff) -> list[str]:
    rows = (row for tariff in tariffs for row in tariff.details)
    return list({destination_key(row.destination): row.destination for row in rows}.values())
