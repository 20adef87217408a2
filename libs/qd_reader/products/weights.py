"""Roughly which weights some prices are for: enough to tell prices that go on from those that compete."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from qd_reader.layout.captions import Caption, RoughBand, caption_of
from qd_reader.layout.columns import BOUND_ROLES, BlockColumn
from qd_reader.layout.hypothesis import Hypothesis
from qd_text.units import GRAMS

_KILOGRAM = float(GRAMS["kilogram"])
_LARGER_UNITS = {float(GRAMS["gram"]): _KILOGRAM, float(GRAMS["ounce"]): float(GRAMS["pound"])}


def span_of_row(reading: Hypothesis, row: int) -> RoughBand | None:
    """The band in grams that a row's own cells give it."""
    bounds = reading.having(*BOUND_ROLES)
    cells = reading.grid.cells_in([row], [column.at for column in bounds])
    if not cells:
        return None
    caption = caption_of(cells)
    if not caption.band:
        # Rows of first and further prices go together.
        return RoughBand(-row, -row) if caption.role in ("step_price", "rate", "handling") else None
    return caption.band.times(caption.unit or bounds[0].caption.unit or _KILOGRAM)


def in_grams(reading: Hypothesis, money: Sequence[BlockColumn]) -> list[BlockColumn]:
    """The columns with their bands in grams. A bare weight has the corner's unit, or the last stated."""
    corner = caption_of(reading.grid.cells_in(reading.header, range(reading.columns[0].at, money[0].at)))
    stated, heaviest = _KILOGRAM, 0.0
    columns = []
    for before, column in zip([*money[:1], *money], money, strict=False):
        caption = column.caption
        between = caption_of(reading.grid.cells_in(reading.header, range(before.at + 1, column.at)))
        if between.unit and not (between.band or between.is_money):
            # Part of the way down, the weights are headed again in another unit.
            corner = between
        stated = caption.unit or stated
        if caption.band and not caption.unit and caption.band.edge[0] * stated < heaviest:
            # Ounces have become pounds.
            stated = _LARGER_UNITS.get(stated, stated)
        band = caption.band and caption.band.times(caption.unit or corner.unit or stated)
        heaviest = band.edge[0] if band else heaviest
        columns.append(replace(column, caption=caption._replace(band=band)))
    return columns


def reach_of(
    reading: Hypothesis, rows: Sequence[int], money: Sequence[BlockColumn], heading: Caption
) -> RoughBand | None:
    """From the lightest weight that is priced to the heaviest. None for fees and further rates alone."""
    freight = [column.caption for column in money if not column.caption.fee]
    if all(caption.role == "step_price" for caption in freight):
        return None
    is_a_tail = heading.band is None and reading.grid.across and money[0].at > reading.having("money")[0].at
    if is_a_tail and all(caption.role in ("rate", "minimum") and not caption.band for caption in freight):
        return None
    spans = [span for row in rows if (span := span_of_row(reading, row)) and span.edge[0] >= 0]
    spans = spans or [caption.band for caption in freight if caption.band and caption.role != "step_price"]
    if not spans:
        return heading.band.times(heading.unit or _KILOGRAM).as_range() if heading.band else RoughBand(0, inf)
    starts_at_zero = any(caption.role == "first_price" and not caption.band for caption in freight[:1])
    is_open = any(caption.role == "step_price" for caption in freight[-1:]) and not reading.having(
        *BOUND_ROLES
    )
    lightest = 0 if starts_at_zero else min(span.lightest for span in spans)
    return RoughBand(
        lightest, inf if is_open else max(inf if span.up_to is None else span.up_to for span in spans)
    )
