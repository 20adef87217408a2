"""Long tables (parcels, golden files, bills) as columns of text, from any format."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import polars as pl

from qd_errors import BadInput
from qd_sheets import grids, limits
from qd_sheets.assembly import Assembly
from qd_sheets.cells import Cell, column_letters, column_number
from qd_sheets.finding import names_matching
from qd_sheets.text import TextBook
from qd_sheets.workbook import GLANCE_ROWS, Workbook, open_workbook, refusing
from qd_text.spelling import fold

# How many of a row's folded cells are headers that the caller knows. 0 says that it is not the header.
HeaderScore = Callable[[list[str]], int]


class NoHeader(BadInput):
    """No row looks like the header. The caller can add which columns it needs."""


@dataclass(frozen=True)
class Records:
    worksheet: str
    header_row: int
    # One column of trimmed text for each header. Null is an empty cell; empty rows are left out.
    frame: pl.DataFrame
    # Each line's row number in the file.
    rows: pl.Series

    def column_named(self, text: str) -> str | None:
        names = self.frame.columns
        return text if text in names else next((name for name in names if fold(name) == fold(text)), None)


class _Header(NamedTuple):
    score: int
    worksheet: str
    cells: list[Cell]


def _candidates(book: Workbook, name: str, headers: HeaderScore) -> Iterator[_Header]:
    for _, row in groupby(book.glance(name).cells, lambda cell: cell.row):
        cells = [cell for cell in row if cell.text]
        yield _Header(headers([fold(cell.text) for cell in cells]) if cells else 0, name, cells)


def _find_header(book: Workbook, headers: HeaderScore, worksheet: str | None) -> _Header:
    names = [sheet.name for sheet in book.worksheets if not sheet.hidden]
    if worksheet is not None and not (names := names_matching(worksheet, names)):
        raise BadInput(f"it has no visible worksheet named {worksheet}")
    found = [header for name in names for header in _candidates(book, name, headers) if header.score > 0]
    if not found:
        raise NoHeader(f"none of the first {GLANCE_ROWS} rows is a header with the columns needed")
    best = max(found, key=lambda header: header.score)
    rivals = list(dict.fromkeys(header.worksheet for header in found if header.score == best.score))
    if len(rivals) > 1:
        raise BadInput(f"worksheets {', '.join(rivals)} all hold such a table; name the one to read")
    return best


def _column_names(letters: list[str], header: _Header) -> dict[str, str]:
    titles = {column_letters(cell.column): cell.text for cell in header.cells}
    names: dict[str, str] = {}
    for letter in letters:
        name = titles.get(letter, f"column {letter}")
        while name in names.values():
            name = f"{name} ({letter})"
        names[letter] = name
    return names


def _records(grid: pl.DataFrame, header: _Header) -> Records:
    header_row = header.cells[0].row
    texts = pl.exclude(grids.ROW)
    grid = (
        grid.lazy()
        .filter(pl.col(grids.ROW) > header_row)
        .with_columns(texts.str.strip_chars())
        .with_columns(pl.when(texts != "").then(texts))
        .filter(pl.any_horizontal(texts.is_not_null()))
        .collect()
    )
    titled = {column_letters(cell.column) for cell in header.cells}
    rows = grid.drop_in_place(grids.ROW)
    kept = [column.name for column in grid if column.name in titled or column.count()]
    names = _column_names(sorted(kept, key=column_number), header)
    frame = pl.DataFrame({name: grid[letter] for letter, name in names.items()})
    return Records(header.worksheet, header_row, frame, rows)


def _xlsx_records(book: Workbook, headers: HeaderScore, worksheet: str | None) -> Records:
    import fastexcel

    from qd_sheets.xlsx.book import XlsxBook

    assert isinstance(book.reader, XlsxBook)
    # fastexcel takes a while over the shared texts, and lets other work go on meanwhile.
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(fastexcel.read_excel, book.content())
        header = _find_header(book, headers, worksheet)
        survey = book.reader.survey(header.worksheet)
        grid = grids.value_grid(opening.result(), header.worksheet)
    return _records(grids.completed(grid, survey), header)


def read_records(
    source: Path | bytes, filename: str, *, headers: HeaderScore, worksheet: str | None = None
) -> Records:
    """The table under the best header among the visible worksheets' first rows. Hidden rows are lines too."""
    with open_workbook(source, filename) as book, refusing(filename):
        if book.format == "xlsx":
            return _xlsx_records(book, headers, worksheet)
        header = _find_header(book, headers, worksheet)
        if isinstance(book.reader, TextBook) and not book.reader.is_markdown:
            return _records(grids.delimited_grid(book.reader.text, header.cells[0].row), header)
        assembly = Assembly(header.worksheet, limits.MAX_TABLE_CELLS)
        book.reader.read(assembly)
        return _records(grids.cell_grid(assembly), header)
