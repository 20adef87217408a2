"""Priced parcels as a file: the given columns, and then those of the price."""

import io

import polars as pl

from qd_errors import TooLarge
from qd_messages import say
from qd_tariff.bulk import as_money
from qd_tariff.parcels import RatedParcels
from qd_tariff.spreadsheet import MOST_ROWS, SIGNED_NUMBER, STARTS_FORMULA, as_csv_text, workbook_bytes
from qd_text.weights import unit_grams, unit_in

_MONEY = pl.col("^(price|freight|cost)$")
_PLAIN_WEIGHT = r"^\d{1,9}(\.\d{1,6})?$"


def parcels_csv(rated: RatedParcels) -> bytes:
    lines = _lines(rated)
    texts = lines.select(pl.col(pl.String))
    suspect = texts.lazy().select(pl.all().str.contains(STARTS_FORMULA).any()).collect().row(0)
    cells = pl.selectors.by_name(
        [name for name, found in zip(texts.columns, suspect, strict=True) if found]
    ).as_expr()
    is_formula = cells.str.contains(STARTS_FORMULA) & ~cells.str.contains(SIGNED_NUMBER)
    as_text = pl.when(is_formula).then("'" + cells).otherwise(cells).name.keep()
    lines.lazy().with_columns(as_text).sink_csv(file := io.BytesIO())
    return file.getvalue()


def parcels_workbook(rated: RatedParcels) -> bytes:
    """The given cells stay text, as a waybill must, but for plain weights."""
    if len(rated.prices) >= MOST_ROWS:
        raise TooLarge(say("export.too_many_rows", most=MOST_ROWS))
    lines, weight = _lines(rated), _given_names(rated)[rated.table.weight]
    if lines[weight].str.contains(_PLAIN_WEIGHT).all():
        lines = lines.with_columns(lines[weight].cast(pl.Decimal(38, 6)))
    return workbook_bytes({say("pricing.worksheet").worded(): [lines.columns, *lines.iter_rows()]})


def _lines(rated: RatedParcels) -> pl.DataFrame:
    given = rated.table.records.frame.rename(_given_names(rated))
    return given.hstack(rated.prices.with_columns(as_money(_MONEY)))


def _given_names(rated: RatedParcels) -> dict[str, str]:
    """Each given column's name in the output. One that an added column has gets `given_` before it."""
    table, fixed = rated.table, {}
    if len(table.destination) == 1 and "destination" not in table.records.frame:
        fixed[table.destination[0]] = "destination"
    if (unit := unit_in(table.weight)) and unit_grams(unit) == 1:
        fixed[table.weight] = "weight_g"
    names: dict[str, str] = {}
    for header in table.records.frame.columns:
        name = fixed.get(header) or as_csv_text(header)
        while name in rated.prices or name in names.values():
            name = f"given_{name}"
        names[header] = name
    return names
