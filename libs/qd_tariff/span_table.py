"""The spans of many schedules as columns, in which a column of parcels is looked up."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import polars as pl

from qd_tariff import formula
from qd_tariff.spans import Schedule, WeightSpan
from qd_tariff.wording import show_band

# The numbers of a term that adds nothing, for spans with fewer fees than others.
_NOTHING = (0, 0, 1, 0)


def per_span(values: Sequence[object], dtype: type[pl.DataType] = pl.String) -> pl.Expr:
    """Given one value for each span, the value of each row's `span`."""
    return pl.lit(pl.Series(values, dtype=dtype)).gather(pl.col("span"))


class SpanTable:
    def __init__(self, schedules: Iterable[Schedule]) -> None:
        self._indexes = {schedule: index for index, schedule in enumerate(dict.fromkeys(schedules))}
        self.spans: list[WeightSpan] = [span for schedule in self._indexes for span in schedule.spans]
        # The schedules lie end to end on one scale, so that a single search finds every span.
        # The scale counts band edges rather than weights, since small numbers are much quicker to search.
        edges = sorted({span.top for span in self.spans})
        ranks = {top: rank for rank, top in enumerate(edges)}
        tops = [
            at * len(edges) + ranks[top] for schedule, at in self._indexes.items() for top in schedule.tops
        ]
        self._edges, self._tops = pl.Series(edges, dtype=pl.Int128), pl.Series(tops, dtype=pl.Int64)
        deepest = max((len(span.terms) for span in self.spans), default=0)
        self._layers = [self._numbers(layer) for layer in range(max(deepest, 1))]

    def index_of(self, schedule: Schedule) -> int:
        return self._indexes[schedule]

    def span_index(self, weight: pl.Expr) -> pl.Expr:
        """The span of each row, whose `schedule` is from `index_of`."""
        rank = pl.lit(self._edges).search_sorted(weight, side="left")
        on_scale = pl.col("schedule").cast(pl.Int64) * len(self._edges) + rank
        return pl.lit(self._tops).search_sorted(on_scale, side="left")

    def freight(self, weight: pl.Expr) -> pl.Expr:
        return _price(weight, self._layers[0])

    def fees(self, weight: pl.Expr) -> pl.Expr | int:
        return sum(_price(weight, numbers) for numbers in self._layers[1:])

    @cached_property
    def reason(self) -> pl.Expr:
        return per_span([span.reason and span.reason.worded() for span in self.spans])

    @cached_property
    def is_placed(self) -> pl.Expr:
        return per_span([span.is_placed for span in self.spans], pl.Boolean)

    @cached_property
    def destination(self) -> pl.Expr:
        return per_span([schedule.destination or None for schedule in self._indexes for _ in schedule.spans])

    @cached_property
    def band(self) -> pl.Expr:
        rows = (span.terms[0].row if span.terms else None for span in self.spans)
        return per_span([row and show_band(row.limit_bottom, row.limit_top).worded() for row in rows])

    def _numbers(self, layer: int) -> list[pl.Series]:
        """The numbers of each span's term at this depth: the freight is the first, and then each fee."""
        terms = [span.terms[layer].numbers if layer < len(span.terms) else _NOTHING for span in self.spans]
        return [pl.Series(column, dtype=pl.Int128) for column in zip(*terms or [_NOTHING], strict=True)]


def _price(weight: pl.Expr, numbers: list[pl.Series]) -> pl.Expr:
    base_weight, base_amount, increment_weight, increment_price = (
        pl.lit(column).gather(pl.col("span")) for column in numbers
    )
    # A carrier's card has only flat bands, and dividing a million weights would be wasted on it.
    if not (numbers[-1] != 0).any():
        return base_amount
    return formula.band_price(weight, base_weight, base_amount, increment_weight, increment_price)
