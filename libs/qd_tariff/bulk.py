"""The prices of a frame of parcels. The formula runs on whole columns."""

from dataclasses import dataclass
from functools import partial

import polars as pl

from qd_messages import joined, say
from qd_tariff import formula
from qd_tariff.amounts import Measured, amount_of, chargeable_weight, holds
from qd_tariff.breakdown import BAD_SIZE, BAD_TOTAL, BAD_WEIGHT
from qd_tariff.charge_wording import show_name
from qd_tariff.flags import flag_key, flags_in
from qd_tariff.formula import SIZE_PLACES, Truth, whole
from qd_tariff.placements import placements_of
from qd_tariff.provisions import NO_PROVISIONS, Provisions
from qd_tariff.schedule import Placement, Schedules
from qd_tariff.span_table import SpanTable
from qd_tariff.spans import HEAVIEST, WeightSpan

SIDES = ("length", "width", "height")
# What stands between the names in a cell of `left_out`, and between remarks.
BETWEEN = "; "

# Whole columns of 128-bit numbers would spend a third of the time on getting memory.
_BATCH = 1 << 17
_OPTIONAL = {"postcode": pl.String, "date": pl.Date, "flags": pl.String, "fault": pl.String}


@dataclass(frozen=True)
class PricedFrame:
    """Row for row with the parcels.

    `weight` is the chargeable weight. `freight` and `price` are cents, or null. `left_out`, `reason`,
    `remark`, `band` and `priced_as` are text in the current language, or null. `is_placed` is false where
    the fault lies with the parcel, and `span` is an index into `spans`.
    """

    frame: pl.DataFrame
    spans: list[WeightSpan]


def price_frame(parcels: pl.DataFrame, *tariffs: Schedules) -> PricedFrame:
    """The prices of parcels that have an `address`, and a `weight` from `read_weights`.

    They may have a `postcode`, a `date`, `flags`, the three SIDES from `read_sides`, a `fault` that denies
    the row a price, and the index of their `tariff`, which is null where none is in force.
    """
    parcels = _completed(parcels)
    placements, which = placements_of(parcels, tariffs)
    table = SpanTable([placement.schedule for placement in placements])
    schedules = pl.Series([table.index_of(placement.schedule) for placement in placements], dtype=pl.UInt32)
    parcels = parcels.drop("address", "postcode", "date", "fault", "tariff")
    groups = _by_provisions(parcels.with_columns(schedule=schedules.gather(which)), placements, which)
    priced = pl.concat(
        _described(_priced(group.slice(start, _BATCH), table, provisions), table)
        for provisions, group in groups
        for start in range(0, len(group) or 1, _BATCH)
    )
    return PricedFrame(priced.sort("index").drop("index") if len(groups) > 1 else priced, table.spans)


def as_money(cents: pl.Expr) -> pl.Expr:
    # Given a Python Decimal, polars would import numpy.
    return cents.cast(pl.Decimal(38, 0)) * pl.lit("0.01").cast(pl.Decimal(38, 2))


def _completed(parcels: pl.DataFrame) -> pl.DataFrame:
    """The parcels with every optional column but the sides, and with a fault for a bad weight or size."""
    has_sides = SIDES[0] in parcels.columns
    defaults = {name: pl.lit(None, dtype) for name, dtype in _OPTIONAL.items()} | {"tariff": pl.lit(0)}
    parcels = parcels.with_columns(**{name: value for name, value in defaults.items() if name not in parcels})
    weight = pl.col("weight")
    fault = (
        pl.when(weight.is_null())
        .then(pl.lit(say("rating.unreadable_weight").worded()))
        .when((weight <= 0) | (weight > HEAVIEST))
        .then(pl.lit(BAD_WEIGHT.worded()))
    )
    if has_sides:
        is_sound = pl.col(SIDES).is_between(1, whole(formula.LONGEST_SIDE_CM, SIZE_PLACES)).fill_null(False)
        is_bad = ~pl.all_horizontal(is_sound) & pl.any_horizontal(pl.col(SIDES).is_not_null())
        fault = fault.when(is_bad).then(pl.lit(BAD_SIZE.worded()))
    kept = ["address", "weight", "postcode", "date", "flags", "tariff", *(SIDES if has_sides else ())]
    return parcels.select(*kept, pl.col("fault").cast(pl.String).fill_null(fault))


def _by_provisions(
    parcels: pl.DataFrame, placements: list[Placement], which: pl.Series
) -> list[tuple[Provisions, pl.DataFrame]]:
    """The parcels that each set of charges reaches. If there are several, each parcel gets its `index`."""
    distinct = list({placement.provisions: None for placement in placements}) or [NO_PROVISIONS]
    numbers = {provisions: number for number, provisions in enumerate(distinct)}
    if len(distinct) == 1:
        return [(distinct[0], parcels)]
    group = pl.Series("group", [numbers[one.provisions] for one in placements]).gather(which)
    parts = parcels.with_columns(group).with_row_index().partition_by("group")
    return [(distinct[part["group"][0]], part) for part in parts]


def _priced(parcels: pl.DataFrame, table: SpanTable, provisions: Provisions) -> pl.DataFrame:
    """The prices of parcels that the same weighing rules and charges reach."""
    weight, freight, total = pl.col("weight"), pl.col("freight"), pl.col("total")
    sides = (pl.col("longest"), pl.col("second"), pl.col("shortest"))
    parcel = Measured(weight, *sides, partial(_has_flag, parcels["flags"]))
    lines = (
        parcels.lazy()
        .with_columns(**_sorted_sides(parcels))
        .with_columns(weight=chargeable_weight(provisions.weighing, parcel))
        .with_columns(held=weight.fill_null(1).clip(1, HEAVIEST))
        .with_columns(span=table.span_index(pl.col("held")))
        .with_columns(freight=table.freight(pl.col("held")))
        .with_columns(net_freight=freight, total=freight + table.fees(pl.col("held")))
    )
    missing: dict[str, Truth] = {}
    for charge in provisions.charges:
        is_due = holds(charge.when, parcel)
        if charge.figure is None:
            name = show_name(charge.name).worded()
            missing[name] = missing.get(name, False) | is_due
        else:
            amount = amount_of(charge, charge.figure, weight, pl.col("net_freight"), total)
            sums = pl.col("total", "net_freight") if charge.changes_freight else total
            lines = lines.with_columns(formula.choose(is_due, sums + amount, sums))
    # The streaming engine takes twice as long over the search for spans.
    return lines.select(
        pl.col("^(index|weight|span)$"),
        freight=formula.cents(freight),
        price=pl.when(total >= 0).then(formula.cents(total)),
        left_out=_names(missing),
        remark=pl.when(parcel.longest > 0)
        .then(_remark(provisions, True))
        .otherwise(_remark(provisions, False)),
    ).collect(engine="in-memory")


def _sorted_sides(parcels: pl.DataFrame) -> dict[str, pl.Expr]:
    if SIDES[0] not in parcels:
        return dict.fromkeys(("longest", "second", "shortest"), pl.lit(0, pl.Int128))
    sides = pl.col(SIDES).fill_null(0)
    longest, shortest = pl.max_horizontal(sides), pl.min_horizontal(sides)
    return {"longest": longest, "second": pl.sum_horizontal(sides) - longest - shortest, "shortest": shortest}


def _has_flag(cells: pl.Series, flag: str) -> pl.Expr:
    having = [cell for cell in cells.drop_nulls().unique() if flag_key(flag) in map(flag_key, flags_in(cell))]
    return pl.col("flags").is_in(having).fill_null(False)


def _names(missing: dict[str, Truth]) -> pl.Expr:
    """The names whose condition holds, in one cell."""
    if all(is_due is True for is_due in missing.values()):
        return pl.lit(BETWEEN.join(missing) or None, pl.String)
    names = [pl.when(is_due).then(pl.lit(name)) for name, is_due in missing.items()]
    return pl.concat_str(names, separator=BETWEEN, ignore_nulls=True).replace("", None)


def _remark(provisions: Provisions, has_size: bool) -> pl.Expr:
    return pl.lit(joined(provisions.remarks(has_size=has_size), BETWEEN).worded() or None, pl.String)


def _described(priced: pl.DataFrame, table: SpanTable) -> pl.DataFrame:
    """The prices with their texts. A row that has a reason loses its price."""
    is_too_heavy = (pl.col("weight") > HEAVIEST).fill_null(False)
    is_impossible = (pl.col("price") > formula.LARGEST_CENTS).fill_null(True)
    reason = (
        pl.when(table.is_placed & is_too_heavy)
        .then(pl.lit(BAD_WEIGHT.worded()))
        .otherwise(table.reason.fill_null(pl.when(is_impossible).then(pl.lit(BAD_TOTAL.worded()))))
    )
    is_priced = pl.col("reason").is_null()
    return (
        priced.lazy()
        .with_columns(reason=reason)
        .select(
            pl.col("^(index|weight)$"),
            pl.when(is_priced).then(pl.col("freight", "price")).cast(pl.Int64, strict=False),
            pl.when(is_priced).then(pl.col("left_out", "remark")),
            "reason",
            "span",
            band=table.band,
            priced_as=table.destination,
            is_placed=table.is_placed & ~is_too_heavy,
        )
        .collect()
    )
