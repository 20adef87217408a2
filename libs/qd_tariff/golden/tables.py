"""A golden file that is a table of parcels and their prices."""

from dataclasses import replace
from decimal import Decimal

import polars as pl

from qd_errors import BadInput
from qd_messages import say
from qd_sheets.columns import TOTAL, numbers, unreadable
from qd_sheets.records import NoHeader, read_records
from qd_tariff.bulk import as_money
from qd_tariff.coverage import prices_tested, untested_terms
from qd_tariff.export import COLUMNS
from qd_tariff.gate import MOST_DIFFERENCES
from qd_tariff.golden.evidence import Evidence, difference
from qd_tariff.parcel_table import ParcelTable, read_parcels
from qd_tariff.parcels import price_table
from qd_tariff.rows import Tariff

# In a table of prices, these say that the parcel is not served.
NO_PRICE = ("/", "-", "—", "n/a", "none", "null", "not served", "面议", "不派送")
# The headers of the right prices, the likeliest first, and the figure that each is compared with.
_RIGHT_PRICES = {"price": "price", "价格": "price", "运费": "price", "freight": "freight"}


def read_table(content: bytes, filename: str, tariff: Tariff) -> ParcelTable | None:
    """The golden file's parcels, or None for a table that `export` wrote."""
    try:
        read_records(content, filename, headers=lambda headers: {*COLUMNS[:5], "sources"} <= {*headers})
    except NoHeader:
        try:
            return _without_totals(read_parcels(content, filename, [tariff]))
        except NoHeader as error:
            raise BadInput(say("golden.no_table", filename=filename)) from error
    return None


def against_table(tariff: Tariff, table: ParcelTable, filename: str) -> Evidence:
    records = table.records
    found = ((records.column_named(header), figure) for header, figure in _RIGHT_PRICES.items())
    header, figure = next((pair for pair in found if pair[0]), (None, ""))
    if header is None:
        raise BadInput(say("golden.no_price_column", filename=filename))
    texts = records.frame[header]
    texts = texts.set(texts.str.to_lowercase().is_in(NO_PRICE).fill_null(False), None)
    right, priced = numbers(texts), price_table(table, tariff)
    for role, name, bad in (
        (say("golden.price"), header, unreadable(texts, right)),
        (say("golden.weight"), table.weight, table.parcels["weight"].is_null()),
    ):
        for index in bad.arg_true().head(1):
            text, row = (records.frame[name][index] or "")[:80], records.rows[index]
            raise BadInput(say("golden.unreadable", filename=filename, role=role, text=text, row=row))
    ours = priced.frame.select(as_money(pl.col(figure))).to_series()
    # Where the right price has more decimals than a cent, either rounding of it agrees.
    agreed = ((right - ours).abs() < Decimal("0.01")).fill_null(right.is_null() & ours.is_null())
    places = table.parcels.select(
        pl.concat_str(pl.col("^(address|postcode)$"), separator=" ", ignore_nulls=True)
    )
    differing = places.with_columns(weight=priced.frame["weight"], ours=ours, right=right).filter(~agreed)
    return Evidence(
        checked=len(agreed),
        differing=len(differing),
        differences=[difference(*line) for line in differing.head(MOST_DIFFERENCES).iter_rows()],
        tested=prices_tested(priced.frame.filter(agreed), priced.spans),
        untested_terms=untested_terms(tariff, table.parcels.filter(agreed)),
        is_own=records.column_named("priced_as") is not None,
    )


def _without_totals(table: ParcelTable) -> ParcelTable:
    records, address = table.records, table.parcels["address"]
    is_labelled = records.frame.select(pl.any_horizontal(pl.all().str.contains(TOTAL))).to_series()
    kept = ~(is_labelled & (address.str.contains(TOTAL) | (address == ""))).fill_null(False)
    records = replace(records, frame=records.frame.filter(kept), rows=records.rows.filter(kept))
    return replace(table, records=records, parcels=table.parcels.filter(kept))
