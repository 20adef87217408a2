"""A whole worksheet as polars text: a column `row`, and the file's columns by their letters."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

import polars as pl

from qd_errors import BadInput
from qd_messages import say
from qd_sheets import limits
from qd_sheets.assembly import Assembly
from qd_sheets.cells import Cell, Merge, column_letters
from qd_sheets.delimited import separator_of, split_rows
from qd_text.numbers import DOUBTFUL_MARK, decimal_marks, parse_number, respelled

if TYPE_CHECKING:
    from fastexcel import ExcelReader

ROW = "row"

_ROW_TYPE = {ROW: pl.get_index_type()}
_ANY_NUMBER = r"^\D{0,5}\d[\d .,]*\D{0,5}$"
_MARKED_NUMBER = r"^\D{0,5}\d[\d ]*[.,][\d.,]+\D{0,5}$"


def _numbered(grid: pl.DataFrame, first_row: int) -> pl.DataFrame:
    return grid.with_row_index(ROW, first_row)


def _letters(width: int) -> dict[str, type[pl.String]]:
    limits.check_count(say("sheets.table"), width, limits.MAX_TABLE_COLUMNS, say("sheets.columns"))
    return {column_letters(column): pl.String for column in range(1, width + 1)}


def _with_cells(grid: pl.DataFrame, cells: Iterable[Cell]) -> pl.DataFrame:
    """A faulty cell shows its fault, so that it is reported as unreadable and not taken as empty."""
    by_column: dict[int, dict[int, str]] = defaultdict(dict)
    for cell in cells:
        by_column[cell.column][cell.row] = cell.fault or cell.text
    if not by_column:
        return grid
    names = _letters(max(by_column))
    rows = pl.DataFrame({ROW: list({row for texts in by_column.values() for row in texts})}, _ROW_TYPE)
    grid = grid.join(rows, on=ROW, how="full", coalesce=True).sort(ROW)
    grid = grid.with_columns(pl.lit(None, pl.String).alias(name) for name in names if name not in grid)
    return grid.with_columns(
        pl.col(ROW).replace_strict(texts, default=pl.col(name), return_dtype=pl.String).alias(name)
        for column, texts in by_column.items()
        for name in [column_letters(column)]
    )


def completed(grid: pl.DataFrame, found: Assembly) -> pl.DataFrame:
    return _with_commas_settled(_with_merges(_with_cells(grid, found.cells.values()), found.merges))


def cell_grid(found: Assembly) -> pl.DataFrame:
    return completed(pl.DataFrame(schema=_ROW_TYPE), found)


def _with_merges(grid: pl.DataFrame, merges: Iterable[Merge]) -> pl.DataFrame:
    """A name merged down a column belongs to each row. A number does not: it would be counted twice."""
    tall = [merge for merge in merges if merge.bottom > merge.top and column_letters(merge.left) in grid]
    if not tall or grid.is_empty():
        return grid
    rows = grid[ROW]
    starts = rows.search_sorted(pl.Series([merge.top for merge in tall])).to_list()
    ends = rows.search_sorted(pl.Series([merge.bottom for merge in tall]), side="right").to_list()
    limits.check_count(
        say("sheets.table"), sum(ends) - sum(starts), limits.MAX_MERGED_CELLS, say("sheets.merged_cells")
    )
    copies = []
    for merge, start, end in zip(tall, starts, ends, strict=True):
        text = (
            grid.item(start, column_letters(merge.left)) if start < end and rows[start] == merge.top else None
        )
        if text and parse_number(text) is None:
            copies += [Cell(row, merge.left, text) for row in rows[start + 1 : end]]
    return _with_cells(grid, copies)


def value_grid(reader: "ExcelReader", name: str) -> pl.DataFrame:
    # As text from the start: a guessed type would turn 面议 in a column of numbers into null.
    sheet = reader.load_sheet(name, header_row=None, skip_rows=0, dtypes="string", schema_sample_rows=1)
    limits.check_count(say("sheets.table"), sheet.width, limits.MAX_TABLE_COLUMNS, say("sheets.columns"))
    letters = {column.name: column_letters(column.absolute_index + 1) for column in sheet.selected_columns}
    return _numbered(sheet.to_polars().rename(letters), 1)


def delimited_grid(text: str, header_row: int) -> pl.DataFrame:
    """The text's cells, from the header row on."""
    header = next(islice(split_rows(text), header_row - 1, None))
    lines = text.count("\n") or text.count("\r")
    limits.check_count(say("sheets.table"), lines * len(header), limits.MAX_TABLE_CELLS, say("sheets.cells"))
    grid = _regular_grid(text, header_row, header)
    if grid is None:
        grid = _irregular_grid(text, header_row, len(header))
    grid = _numbered(grid, header_row)
    # Where commas separate, a cell can hold one only in quotes.
    may_hold_comma = ('"' if separator_of(text) == "," else ",") in text
    return _with_commas_settled(grid) if may_hold_comma else grid


def _with_commas_settled(grid: pl.DataFrame) -> pl.DataFrame:
    """The grid with its decimal commas made plain.

    Decimal commas in one column tell how to read `3,200` or `3.200` in another.
    """
    has_comma = grid.lazy().select(pl.exclude(ROW).str.contains("[0-9],[0-9]").any()).collect()
    if not any(column.item() for column in has_comma):
        return grid
    columns = [column for column in grid if column.name != ROW]
    numbers = {c.name: set(c.filter(c.str.contains(_MARKED_NUMBER)).unique()) for c in columns}
    # Only a column of numbers that keeps to the comma tells anything; a remark such as 1,2 does not.
    lines = max(column.count() for column in columns) - 1
    filled = [column.name for column in columns if 2 * column.str.contains(_ANY_NUMBER).sum() > lines]
    if not any(decimal_marks(numbers[name]) == {","} for name in filled):
        return grid
    changes = respelled(set().union(*numbers.values()))
    for name, texts in numbers.items():
        if not texts.isdisjoint(changes):
            points = {text: f"{parse_number(text):f}" for text in texts if parse_number(text) is not None}
            points |= {text: changes[text] or text + DOUBTFUL_MARK for text in texts & changes.keys()}
            grid = grid.with_columns(pl.col(name).replace(points))
    return grid


def _regular_grid(text: str, header_row: int, header: list[str]) -> pl.DataFrame | None:
    """The grid as polars reads it; None unless each line is a regularly quoted row that fits the header."""
    separator, content = separator_of(text), text.encode()
    if not separator.isascii() or (b'"' in content and (b'="' in content or b' "' in content)):
        return None
    try:
        grid = pl.read_csv(
            content, has_header=False, separator=separator, skip_lines=header_row - 1, infer_schema=False
        )
    except pl.exceptions.PolarsError:
        return None
    lines = content.count(b"\n") - (header_row - 1)
    if not content.endswith(b"\n"):
        lines += 1
    if grid.height != lines or [(value or "").lstrip(" ") for value in grid.row(0)] != header:
        return None
    return grid.rename(dict(zip(grid.columns, _letters(len(header)), strict=True)))


def _irregular_grid(text: str, header_row: int, width: int) -> pl.DataFrame:
    columns: dict[str, list[str]] = {name: [] for name in _letters(width)}
    for row, values in enumerate(islice(split_rows(text), header_row - 1, None), header_row):
        if any(value.strip() for value in values[width:]):
            raise BadInput(say("sheets.row_too_wide", row=row))
        for column, value in zip(columns.values(), [*values, *[""] * (width - len(values))], strict=False):
            column.append(value)
    return pl.DataFrame(columns, schema=_letters(width))
