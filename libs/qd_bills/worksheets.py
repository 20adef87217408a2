"""The worksheets of a bill's file, and which of them is the main one."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from qd_bills.options import BILL_ROLES, BillHabits, BillOptions
from qd_messages import say
from qd_sheets.cells import Worksheet
from qd_sheets.records import HeaderRow, HeaderScore, LongTables, NoHeader, Records, long_tables
from qd_tariff.column_words import words_of
from qd_tariff.columns import header_score
from qd_text.spelling import fold

_NEEDED = ("destination", "weight", "amount")


@dataclass(frozen=True)
class BillWorksheet:
    records: Records
    # Its own, or that of the worksheet whose lines it goes on with.
    has_header: bool
    # The cells down to the header, by row and column.
    title: dict[int, dict[int, str]]
    is_hidden: bool
    # What all its lines are charged for, as on a worksheet of returns. None for freight.
    charge: str | None

    @property
    def name(self) -> str:
        return self.records.worksheet

    @property
    def headers(self) -> list[str]:
        return list(self.title.get(self.records.header_row, {}).values())


def read_worksheets(
    source: Path | bytes, filename: str, options: BillOptions, habits: BillHabits
) -> list[BillWorksheet]:
    """Every worksheet that is not empty, the main one first."""
    given = options.bill_columns()

    def score(cells: list[str]) -> int:
        named = habits.named_for(cells) | given
        return header_score(*_NEEDED, named={role: named[role] for role in BILL_ROLES if role in named})(
            cells
        )

    try:
        with long_tables(source, filename) as tables:
            main = max(tables.headers(score, options.worksheet), key=lambda header: _rank(header, given))
            sheets = sorted(tables.worksheets, key=lambda sheet: sheet.name != main.worksheet)
            return [_read(tables, sheet, main, score) for sheet in sheets if tables.first_cells(sheet.name)]
    except NoHeader as error:
        raise NoHeader(say("bills.no_header", filename=filename)) from error


def _rank(header: HeaderRow, given: dict[str, list[str]]) -> tuple[int, bool, int]:
    """A key that is higher for the likelier table of freight.

    Of two that rank alike, the earlier is the main one.
    """
    titles = {fold(title) for title in header.titles.values()}
    roles = {words_of(title).role for title in header.titles.values()}
    named = {role for role, headers in given.items() if fold(headers[0]) in titles}
    return len(named), not _charge_of(header), len((roles | named) & {*_NEEDED, "waybill"})


def _read(tables: LongTables, sheet: Worksheet, main: HeaderRow, score: HeaderScore) -> BillWorksheet:
    is_main = sheet.name == main.worksheet
    header = (
        main if is_main else tables.header_carried_to(sheet.name, main) or tables.header_of(sheet.name, score)
    )
    cells = tables.first_cells(sheet.name)
    title: dict[int, dict[int, str]] = {}
    for cell in cells:
        if header and cell.row <= header.row:
            title.setdefault(cell.row, {})[cell.column] = cell.text
    if header and header.row:
        title[header.row] = header.titles
    has_waybills = header and any(words_of(title).role == "waybill" for title in header.titles.values())
    texts = (sheet.name, *(cell.text for cell in cells))
    is_quote = not (is_main or has_waybills) and any(
        "margin_quote" in words_of(text).concepts for text in texts
    )
    return BillWorksheet(
        _nothing_on(sheet.name) if is_quote else tables.records(header or HeaderRow(sheet.name, 0, {})),
        has_header=bool(header) and not is_quote,
        title={} if is_quote else title,
        is_hidden=sheet.hidden,
        charge=_charge_of(header) if header and not is_main else None,
    )


def _nothing_on(worksheet: str) -> Records:
    """An empty table in place of a quote's worksheet, whose amounts are prices and no part of the bill."""
    return Records(worksheet, 0, pl.DataFrame(), pl.Series(dtype=pl.UInt32), {})


def _charge_of(header: HeaderRow) -> str | None:
    """The worksheet's name, or the header of its only amounts, where that names another charge."""
    if words_of(header.worksheet).charge:
        return header.worksheet
    amounts = [title for title in header.titles.values() if words_of(title).role == "amount"]
    return amounts[0] if amounts and all(words_of(title).charge for title in amounts) else None
