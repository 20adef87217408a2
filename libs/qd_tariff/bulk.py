"""The prices of a column of parcels. Each distinct address is looked up once; the formula runs on columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import polars as pl

from qd_sheets.columns import NUMBER, numbers, per_value, through_distinct, unreadable
from qd_tariff import formula
from qd_tariff.formula import SIZE_PLACES, WEIGHT_PLACES, whole
from qd_tariff.rating import BAD_SIZE, BAD_WEIGHT
from qd_tariff.schedule import HEAVIEST, Schedule, Schedules, Span, no_price
from qd_text.places.spellings import TO_DISTRICT
from qd_text.weights import HEAVIEST_GRAMS, split_unit, unit_grams

# A term that adds nothing, for spans with fewer fees than others.
_NOTHING = (0, 0, 1, 0)
_MANY = 500
_NUMBER_SCALE: int = 10**NUMBER.scale


@dataclass(frozen=True)
class Priced:
    """Row for row: the charged `weight`, the price in `cents` or null, and the index of its `span`."""

    frame: pl.DataFrame
    spans: list[Span]
    # For each span, the tariff's destination that gave the freight.
    destinations: list[str]


def per_span(values: Sequence[object], dtype: type[pl.DataType] = pl.String) -> pl.Expr:
    """Of one value for each span, that of each row's."""
    return pl.lit(pl.Series(values, dtype=dtype)).gather(pl.col("span"))


def read_weights(texts: pl.Series, unit: str | None) -> pl.Series:
    """Weights as the formula takes them; null where unreadable. A cell's own unit wins over `unit`."""

    def size_of(stated: str | None) -> int | None:
        return whole(unit_grams(stated), WEIGHT_PLACES) if stated else None

    def read(distinct: pl.Series) -> pl.Series:
        amounts, sizes = numbers(distinct), pl.lit(size_of(unit), pl.Int128)
        if unreadable(distinct, amounts).any():
            amounts = numbers(per_value(distinct, lambda text: split_unit(text)[0], pl.String))
            sizes = pl.lit(per_value(distinct, lambda text: size_of(split_unit(text)[1] or unit), pl.Int128))
        # Anything past the limit stays past it, and cannot overflow.
        most = (int(HEAVIEST_GRAMS) + 1) * _NUMBER_SCALE
        scaled = pl.lit(amounts).to_physical().clip(0, most) * sizes
        return pl.select((scaled + _NUMBER_SCALE // 2) // _NUMBER_SCALE).to_series()

    return through_distinct(texts, read)


def read_sides(texts: pl.Series) -> pl.Series:
    """Centimetres as the formula takes them. What cannot be read is 0, which no parcel may have."""
    sides = pl.lit(numbers(texts)).to_physical() // 10 ** (NUMBER.scale - SIZE_PLACES)
    return pl.select(pl.when(texts.is_not_null()).then(sides.fill_null(0))).to_series()


def as_money(cents: pl.Expr) -> pl.Expr:
    # Given a Python Decimal, polars would import numpy.
    return cents.cast(pl.Decimal(38, 0)) * pl.lit("0.01").cast(pl.Decimal(38, 2))


def price_columns(
    schedules: Schedules,
    addresses: pl.Series,
    weights: pl.Series,
    *,
    days: pl.Series | None = None,
    sides: Sequence[pl.Series] = (),
    faults: pl.Series | None = None,
) -> Priced:
    """`faults` holds a reason for each row that must get no price, and null for the others."""
    frame = _weighed(weights, sides, schedules.tariff.volumetric_divisor)
    faults = frame["fault"] if faults is None else faults.fill_null(frame["fault"])
    found, which = _schedules(schedules, _shortened(addresses.fill_null(""), schedules), days, faults)
    spans = [span for schedule in found for span in schedule.spans]
    prices = (
        frame.select(pl.col("weight").fill_null(1).clip(1, HEAVIEST), schedule=which)
        .with_columns(span=_span_index(found))
        .lazy()
        .select("span", cents=_cents(spans))
    )
    return Priced(
        prices.collect().with_columns(frame["weight"]),
        spans,
        [schedule.destination for schedule in found for _ in schedule.spans],
    )


def _weighed(weights: pl.Series, sides: Sequence[pl.Series], divisor: Decimal | None) -> pl.DataFrame:
    frame = pl.DataFrame({"weight": weights} | {f"side {index}": side for index, side in enumerate(sides)})
    charged = weight = pl.col("weight")
    bad_size = pl.lit(False)
    if sides:
        length, width, height = each = [pl.col(name) for name in frame.columns[1:]]
        longest = whole(formula.LONGEST_SIDE_CM, SIZE_PLACES)
        sized = pl.all_horizontal((side > 0) & (side <= longest) for side in each).fill_null(False)
        bad_size = ~sized & pl.any_horizontal(side.is_not_null() for side in each)
        if divisor and divisor >= 1:
            by_size = formula.charged_weight(
                weight, length, width, height, pl.lit(whole(divisor, SIZE_PLACES))
            )
            charged = pl.when(sized).then(by_size).otherwise(weight)
    fault = (
        pl.when(weight.is_null())
        .then(pl.lit("the weight is empty, is not a number, or could be two"))
        .when((weight <= 0) | (charged > HEAVIEST))
        .then(pl.lit(BAD_WEIGHT))
        .when(bad_size)
        .then(pl.lit(BAD_SIZE))
    )
    return frame.select(weight=charged, fault=fault)


def _shortened(addresses: pl.Series, schedules: Schedules) -> pl.Series:
    """A million street addresses lie in a few thousand districts."""
    if addresses.head(_MANY * 2).n_unique() <= _MANY:
        return addresses
    starts = addresses.str.extract(TO_DISTRICT)
    is_enough = per_value(starts, schedules.destinations.is_settled_by, pl.Boolean)
    return starts.zip_with(is_enough.fill_null(False), addresses)


def _schedules(
    schedules: Schedules, addresses: pl.Series, days: pl.Series | None, faults: pl.Series
) -> tuple[list[Schedule], pl.Series]:
    """The distinct schedules, and each row's index among them."""
    found: dict[Schedule, int] = {}

    def index(schedule: Schedule) -> int:
        return found.setdefault(schedule, len(found))

    def on(day: date | None, texts: pl.Series) -> pl.Series:
        return per_value(texts, lambda address: index(schedules.find(address, day)), pl.UInt32)

    if days is None or not schedules.is_dated:
        which = on(None, addresses)
    else:
        periods = days.replace_strict(
            {day: schedules.period(day) for day in days.unique()}, return_dtype=pl.Date
        )
        which = pl.zeros(len(addresses), pl.UInt32, eager=True)
        for period in periods.unique():
            rows = periods.eq_missing(period).arg_true()
            which.scatter(rows, on(period, addresses.gather(rows)))
    if faults.count():
        which = per_value(faults, lambda reason: index(no_price(reason)), pl.UInt32).fill_null(which)
    return list(found), which


def _span_index(found: list[Schedule]) -> pl.Expr:
    """With the schedules laid end to end on one scale, a single search finds every span.

    The scale counts band edges rather than weights, since small numbers are much quicker to search.
    """
    edges = sorted({top for schedule in found for top in schedule.tops})
    ranks = {top: rank for rank, top in enumerate(edges)}
    tops = [index * len(edges) + ranks[top] for index, schedule in enumerate(found) for top in schedule.tops]
    rank = pl.lit(pl.Series(edges, dtype=pl.Int128)).search_sorted(pl.col("weight"), side="left")
    on_scale = pl.col("schedule").cast(pl.Int64) * len(edges) + rank
    return pl.lit(pl.Series(tops, dtype=pl.Int64)).search_sorted(on_scale, side="left")


def _cents(spans: list[Span]) -> pl.Expr:
    total = pl.lit(0, pl.Int128)
    for layer in range(max((len(span.terms) for span in spans), default=0)):
        terms = [span.terms[layer].numbers if layer < len(span.terms) else _NOTHING for span in spans]
        columns = (per_span(column, pl.Int128) for column in zip(*terms, strict=True))
        total += formula.charge(pl.col("weight"), *columns)
    priced = per_span([bool(span.terms) for span in spans], pl.Boolean)
    return pl.when(priced).then(formula.cents(total))
