"""A worked example sets no price, and some are plain wrong. But one may show that a formula was misread."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from math import ceil

from qd_recipe.grammar.passages import Passage
from qd_tariff.rows import Row
from qd_text.weights import KILOGRAM

_USUAL_STEPS = (Decimal(1), KILOGRAM / 10, KILOGRAM / 2, KILOGRAM)
_CENT = Decimal("0.01")


def shows_another_formula(example: Passage, rows: Sequence[Row]) -> bool:
    """Whether its total is no row's, but is what a row gives with another step or on the whole weight."""
    if not (total := example.last("MN")):
        return False
    named = {name for token in example.all("P") for p in token.places for name in (p.name, *p.within)}
    freight = [row for row in rows if row.served and not row.is_strip_fee]
    own = [row for row in freight if row.destination in named] or freight
    as_read, otherwise = set[Decimal](), set[Decimal]()
    for weight, row in product(example.all("W"), own):
        if row.limit_bottom < weight.grams <= (row.limit_top or weight.grams):
            first, *others = _totals(row, weight.grams, own)
            as_read.add(first)
            otherwise.update(others)
    is_given, is_other = (
        any(abs(price - total.value) < _CENT for price in prices) for prices in (as_read, otherwise)
    )
    return is_other and not is_given


def _totals(row: Row, grams: Decimal, rows: Sequence[Row]) -> Iterator[Decimal]:
    """The row's own price first."""
    base = row.base_amount or Decimal(0)
    if row.continues_previous:
        before = (r for r in rows if r.destination == row.destination and r.limit_top == row.limit_bottom)
        base += next((next(_totals(lower, row.limit_bottom, rows)) for lower in before), Decimal(0))
    if not (row.increment_weight and row.increment_price):
        yield base
        return
    for start in (row.base_weight or Decimal(0), Decimal(0), row.limit_bottom):
        for step in (row.increment_weight, *_USUAL_STEPS):
            charged = ceil(max(grams - start, Decimal(0)) / step) * step
            yield base + charged * row.increment_price / row.increment_weight
