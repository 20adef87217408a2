"""Priced parcels as a file: the given columns, and then those of the price."""

import io
from typing import Literal

import polars as pl

from qd_messages import say
from qd_tariff.bulk import as_money
from qd_tariff.parcel_table import ParcelTable
from qd_tariff.spreadsheet import SIGNED_NUMBER, STARTS_FORMULA, as_csv_text, check_rows, workbook_bytes
from qd_text.weights import unit_grams, unit_in

_PLAIN_WEIGHT = r"^\d{1,9}(\.\d{1,6})?$"


def priced_file(table: ParcelTable, added: pl.DataFrame, form: Literal["csv", "xlsx"]) -> bytes:
    """The table's columns and then the added ones, in which whole numbers are cents."""
    names = _given_names(table, added)
    lines = table.records.frame.rename(names).hstack(added.with_columns(as_money(pl.col(pl.Int64))))
    return _csv(lines) if form == "csv" else _workbook(lines, names[table.weight])


def _csv(lines: pl.DataFrame) -> bytes:
    texts = lines.select(pl.col(pl.String))
    suspect = texts.lazy().select(pl.all().str.contains(STARTS_FORMULA).any()).collect().row(0)
    cells = pl.selectors.by_name(
        [name for name, found in zip(texts.columns, suspect, strict=True) if found]
    ).as_expr()
    is_formula = cells.str.contains(STARTS_FORMULA) & ~cells.str.contains(SIGNED_NUMBER)
    as_text = pl.when(is_formula).then("'" + cells).otherwise(cells).name.keep()
    lines.lazy().with_columns(as_text).sink_csv(file := io.BytesIO())
    return file.getvalue()


def _workbook(lines: pl.DataFrame, weight: str) -> bytes:
    """The given cells stay text, as a waybill must, but for plain weights."""
    check_rows(len(lines) + 1)
    if lines[weight].str.contains(_PLAIN_WEIGHT).all():
        lines = lines.with_columns(lines[weight].cast(pl.Decimal(38, 6)))
    return workbook_bytes({say("pricing.worksheet").worded(): [lines.columns, *lines.iter_rows()]})


def _given_names(table: ParcelTable, added: pl.DataFrame) -> dict[str, str]:
    """Each given column's name in the output. One that an added column has gets `given_` before it."""
    fixed = {}
    if len(table.destination) == 1 and "destination" not in table.records.frame:
        fixed[table.destination[0]] = "destination"
    if (unit := unit_in(table.weight)) and unit_grams(unit) == 1:
        fixed[table.weight] = "weight_g"
    names: dict[str, str] = {}
    for header in table.records.frame.columns:
        name = fixed.get(header) or as_csv_text(header)
        while name in added or name in names.values():
            name = f"given_{name}"
        names[header] = name
    return names
