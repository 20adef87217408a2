"""A file of parcels, priced row for row, with its totals."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import polars as pl

from qd_errors import BadInput
from qd_messages import Sentence, say
from qd_tariff import formula
from qd_tariff.bulk import PricedFrame, price_frame
from qd_tariff.flags import flag_remark, flags_in
from qd_tariff.formula import MONEY_PLACES, decimal, whole
from qd_tariff.parcel_options import ParcelOptions, ParcelTotals, Subtotal
from qd_tariff.parcel_table import ParcelTable, read_parcels
from qd_tariff.rows import Tariff
from qd_tariff.schedule import Schedules
from qd_tariff.settings import parse_figure
from qd_tariff.tariff_choice import TariffInForce, chosen_tariffs

# What is added to each line. The first three stand where programs have always found them.
_ADDED = ("price", "reason", "priced_as", "freight", "left_out", "remark")


class RatedParcels(NamedTuple):
    table: ParcelTable
    # Row for row, the columns to add. Money is in cents.
    prices: pl.DataFrame
    totals: ParcelTotals
    remarks: list[Sentence]


def rate_parcels(
    tariffs: Tariff | Sequence[TariffInForce],
    source: Path | bytes,
    filename: str,
    options: ParcelOptions | None = None,
    *,
    on: date | None = None,
    tariff_by: str | None = None,
) -> RatedParcels:
    """The prices by one tariff, or by the one in force on each line's day for the account in `tariff_by`.

    A line with no date is sent `on` that day. Without that it is the one tariff's first day, or else today.
    """
    options = options or ParcelOptions()
    markups = [parse_figure(text) for text in options.markup]
    every = [tariffs] if isinstance(tariffs, Tariff) else [one.tariff for one in tariffs]
    if len(currencies := sorted({tariff.currency for tariff in every})) > 1:
        raise BadInput(say("pricing.several_currencies", currencies=currencies))
    table = read_parcels(source, filename, every, options)
    accounts = _column(table, tariff_by) if tariff_by else None
    remarks = [*table.remarks, *_flag_remarks(table, every)]
    if isinstance(tariffs, Tariff):
        priced = price_table(table, tariffs, on)
        remarks += _out_of_force(table, tariffs)
    else:
        day = on or date.today()
        parcels = _dated(table, day, dates_matter=True)
        priced = price_frame(chosen_tariffs(parcels, tariffs, accounts), *map(Schedules, every))
        if not on and (undated := table.parcels["date"].null_count() - table.parcels["has_bad_date"].sum()):
            remarks.append(say("pricing.undated_lines", count=undated, day=day))
    prices = priced.frame.select(_ADDED)
    if markups:
        prices = _marked_up(prices, markups)
    return RatedParcels(table, prices, _totals(prices, currencies[0], accounts), remarks)


def price_table(table: ParcelTable, tariff: Tariff, on: date | None = None) -> PricedFrame:
    schedules = Schedules(tariff)
    return price_frame(_dated(table, on, dates_matter=schedules.is_dated), schedules)


def _dated(table: ParcelTable, on: date | None, *, dates_matter: bool) -> pl.DataFrame:
    fault = pl.when(pl.col("has_bad_date") & dates_matter).then(
        pl.lit(say("rating.unreadable_date").worded())
    )
    return table.parcels.with_columns(pl.col("date").fill_null(pl.lit(on, pl.Date)), fault=fault)


def _column(table: ParcelTable, header: str) -> pl.Series:
    if (name := table.records.column_named(header)) is None:
        raise BadInput(say("pricing.no_such_column", header=header, headers=table.records.frame.columns[:40]))
    return table.records.frame[name]


def _flag_remarks(table: ParcelTable, tariffs: Sequence[Tariff]) -> list[Sentence]:
    if "flags" not in table.parcels:
        return []
    cells = table.parcels["flags"].drop_nulls().unique()
    remark = flag_remark(sorted({flag for cell in cells for flag in flags_in(cell)}), *tariffs)
    return [remark] if remark else []


def _out_of_force(table: ParcelTable, tariff: Tariff) -> list[Sentence]:
    first, last = tariff.effective_date or date.min, tariff.end_date or date.max
    count = (~table.parcels["date"].is_between(first, last)).sum()
    return [say("pricing.lines_out_of_force", count=count)] if count else []


def _marked_up(prices: pl.DataFrame, markups: Sequence[tuple[Decimal, bool]]) -> pl.DataFrame:
    """The margin is on the price in cents, so that anyone can work it out again from the cost."""
    total = pl.col("price")
    prices = prices.with_columns(cost=total, price=total.cast(pl.Int128) * formula.CENT)
    for figure, is_percentage in markups:
        if figure < 0:
            raise BadInput(say("pricing.negative_markup"))
        margin = formula.times(total, figure) if is_percentage else whole(figure, MONEY_PLACES)
        prices = prices.with_columns(total + margin)
    return prices.with_columns(formula.cents(total).cast(pl.Int64, strict=False))


def _totals(prices: pl.DataFrame, currency: str, accounts: pl.Series | None) -> ParcelTotals:
    money = pl.col("^(freight|price|cost)$").cast(pl.Int128).sum()
    sums = (pl.len().alias("parcels"), pl.col("price").count().alias("priced"), money)
    by_account = {}
    if accounts is not None:
        groups = prices.group_by(accounts.fill_null("").alias("account")).agg(*sums).sort("account")
        by_account = {line.pop("account"): _subtotal(line) for line in groups.to_dicts()}
    return ParcelTotals(
        **dict(_subtotal(prices.select(*sums).row(0, named=True))),
        currency=currency,
        left_out=dict(sorted(prices["left_out"].drop_nulls().value_counts().rows())),
        by_account=by_account,
    )


def _subtotal(sums: dict[str, int]) -> Subtotal:
    money = {name: decimal(sums[name], 2) for name in ("freight", "price", "cost") if name in sums}
    return Subtotal(parcels=sums["parcels"], priced=sums["priced"], **money)
