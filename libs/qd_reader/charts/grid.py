"""A worksheet by columns, which is how a chart is looked at."""

from collections import defaultdict

from qd_sheets.cells import Cell, Sheet

# By row, in rising order.
Column = dict[int, Cell]


def columns_of(sheet: Sheet) -> defaultdict[int, Column]:
    """The cells with text. A merged cell is at every position that it covers."""
    columns: defaultdict[int, Column] = defaultdict(dict)
    for cell in sheet.cells:
        if cell.text:
            columns[cell.column][cell.row] = cell
    spread = set()
    for merge in sheet.merges:
        if anchor := columns[merge.left].get(merge.top):
            for column in range(merge.left, merge.right + 1):
                columns[column].update(dict.fromkeys(range(merge.top, merge.bottom + 1), anchor))
                spread.add(column)
    for column in spread:
        columns[column] = dict(sorted(columns[column].items()))
    return columns


def text_at(column: Column, row: int) -> str:
    cell = column.get(row)
    return cell.text if cell else ""
