"""Columns of weights and sizes, read into the whole numbers that the formula takes."""

from decimal import Decimal

import polars as pl

from qd_sheets.columns import NUMBER, numbers, per_value, through_distinct, unreadable
from qd_tariff import formula
from qd_tariff.formula import SIZE_PLACES, WEIGHT_PLACES, whole
from qd_tariff.sizes import CENTIMETRE, parse_side, parse_size
from qd_text.weights import HEAVIEST_GRAMS, split_unit, unit_grams

_NUMBER_SCALE: int = 10**NUMBER.scale
_PLAIN_SIZE = r"^{0}[x×*X]{0}[x×*X]{0}$".format(r"\s*([\d.,]+)\s*")


def read_weights(texts: pl.Series, unit: str | None) -> pl.Series:
    """The weights; null where unreadable. A cell's own unit wins over `unit`."""

    def size_of(stated: str | None) -> int | None:
        return whole(unit_grams(stated), WEIGHT_PLACES) if stated else None

    def read(distinct: pl.Series) -> pl.Series:
        amounts, sizes = numbers(distinct), pl.lit(size_of(unit), pl.Int128)
        if unreadable(distinct, amounts).any():
            amounts = numbers(per_value(distinct, lambda text: split_unit(text)[0], pl.String))
            sizes = pl.lit(per_value(distinct, lambda text: size_of(split_unit(text)[1] or unit), pl.Int128))
        return _scaled(amounts, sizes, int(HEAVIEST_GRAMS))

    # Whole grams, as a WMS writes them, are mostly distinct, and are sooner read as they stand.
    counts = texts.cast(pl.Int32, strict=False)
    if unit and counts.null_count() == texts.null_count():
        return pl.select(pl.lit(counts).cast(pl.Int128) * size_of(unit)).to_series()
    return through_distinct(texts, read)


def read_sides(texts: pl.Series, unit: Decimal = CENTIMETRE) -> pl.Series:
    """One side of each parcel. `unit` is in centimetres. What cannot be read is 0, which no side may be."""

    def read(distinct: pl.Series) -> pl.Series:
        size = pl.lit(whole(unit, SIZE_PLACES), pl.Int128)
        sides = _scaled(numbers(distinct), size, int(formula.LONGEST_SIDE_CM / unit))
        with_units = distinct.set(sides.is_not_null(), None)
        return sides.fill_null(per_value(with_units, lambda text: _whole(parse_side(text, unit)), pl.Int128))

    return through_distinct(texts, read)


def read_sizes(texts: pl.Series, unit: Decimal = CENTIMETRE) -> list[pl.Series]:
    """The three sides of cells such as `40x30x20` or `16 x 12 x 8 in`, as `read_sides` gives them."""

    def sides_of(text: str) -> dict[str, int]:
        return dict(zip("123", map(_whole, parse_size(text, unit) or [None] * 3), strict=True))

    def read(distinct: pl.Series) -> pl.Series:
        plain = distinct.str.extract_groups(_PLAIN_SIZE).struct.unnest()
        others = distinct.set(plain["1"].is_not_null(), None)
        spelled = per_value(others, sides_of, pl.Struct(dict.fromkeys("123", pl.Int128))).struct.unnest()
        return pl.DataFrame(
            [read_sides(side, unit).fill_null(spelled[side.name]) for side in plain]
        ).to_struct()

    return through_distinct(texts, read).struct.unnest().get_columns()


def _scaled(amounts: pl.Series, sizes: pl.Expr, limit: int) -> pl.Series:
    # Anything past the limit stays past it, and cannot overflow.
    scaled = pl.lit(amounts).to_physical().clip(0, (limit + 1) * _NUMBER_SCALE) * sizes
    return pl.select((scaled + _NUMBER_SCALE // 2) // _NUMBER_SCALE).to_series()


def _whole(side: Decimal | None) -> int:
    return whole(min(side, formula.LONGEST_SIDE_CM + 1), SIZE_PLACES) if side else 0
