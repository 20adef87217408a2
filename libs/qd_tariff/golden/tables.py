"""A golden file that is a table of parcels and their prices."""

from dataclasses import replace
from decimal import Decimal

import polars as pl

from qd_errors import BadInput
from qd_sheets.columns import TOTAL, numbers, unreadable
from qd_sheets.records import NoHeader, read_records
from qd_tariff.bulk import as_money
from qd_tariff.coverage import prices_tested
from qd_tariff.export import COLUMNS
from qd_tariff.gate import MOST_DIFFERENCES
from qd_tariff.golden.evidence import Evidence, difference
from qd_tariff.parcels import PRICED_AS, ParcelTable, read_parcels
from qd_tariff.rows import Tariff

# In a table of prices, these say that the parcel is not served.
NO_PRICE = ("/", "-", "—", "n/a", "none", "null", "not served", "面议", "不派送")


def read_table(content: bytes, filename: str) -> ParcelTable | None:
    """None for a table that `export` wrote."""
    try:
        table = read_parcels(content, filename)
    except NoHeader as error:
        try:
            read_records(content, filename, headers=lambda headers: {*COLUMNS[:5], "sources"} <= {*headers})
        except NoHeader:
            raise BadInput(
                f"{filename}: a golden file is a JSON tariff, or a table of destination, weight_g and price"
            ) from error
        return None
    if "price" not in table.headers:
        raise BadInput(f"{filename}: a golden table needs a column headed price")
    return _without_totals(table)


def _without_totals(table: ParcelTable) -> ParcelTable:
    records = table.records
    is_labelled = records.frame.select(pl.any_horizontal(pl.all().str.contains(TOTAL))).to_series()
    is_total = is_labelled & table.column("destination").str.contains(TOTAL).fill_null(True)
    kept = ~is_total.fill_null(False)
    return replace(
        table, records=replace(records, frame=records.frame.filter(kept), rows=records.rows.filter(kept))
    )


def against_table(tariff: Tariff, table: ParcelTable, filename: str) -> Evidence:
    texts = table.column("price")
    texts = texts.set(texts.str.to_lowercase().is_in(NO_PRICE).fill_null(False), None)
    right, priced = numbers(texts), table.price(tariff)
    for role, bad in (("price", unreadable(texts, right)), ("weight", priced.frame["weight"].is_null())):
        for index in bad.arg_true().head(1):
            cell = f"the {role} {(table.column(role)[index] or '')[:80]!r} in row {table.records.rows[index]}"
            raise BadInput(f"{filename}: {cell} is not a number, or could be two")
    ours = priced.frame.select(as_money(pl.col("price"))).to_series()
    # Where the right price has more decimals than a cent, either rounding of it agrees.
    agreed = ((right - ours).abs() < Decimal("0.01")).fill_null(right.is_null() & ours.is_null())
    lines = pl.DataFrame(
        [
            table.column("destination").fill_null("").alias("address"),
            priced.frame["weight"],
            ours,
            right.alias("right"),
        ]
    )
    differing = lines.filter(~agreed)
    differences = [difference(*line) for line in differing.head(MOST_DIFFERENCES).iter_rows()]
    return Evidence(
        len(lines),
        len(differing),
        differences,
        prices_tested(priced.frame.filter(agreed), priced.spans),
        PRICED_AS in table.headers,
    )
