"""A quote's cells as they are stored: `[name, cells, merges]`, then such a list for each other worksheet."""

import json
from typing import Any

from qd_sheets.cells import Cell, Merge, Quote, Sheet

_PLAIN = Cell(0, 0, "")
_ALWAYS_STORED = 3


def packed_quote(quote: Quote) -> bytes:
    return json.dumps([*_packed_sheet(quote.sheet), *map(_packed_sheet, quote.others)]).encode()


def unpacked_quote(content: bytes) -> Quote:
    name, cells, merges, *others = json.loads(content)
    return Quote(_unpacked_sheet(name, cells, merges), tuple(_unpacked_sheet(*other) for other in others))


def _packed_sheet(sheet: Sheet) -> list[object]:
    return [sheet.name, [_packed_cell(cell) for cell in sheet.cells], sheet.merges]


def _packed_cell(cell: Cell) -> tuple[object, ...]:
    """The cell's fields, up to the last one that is not plain."""
    end = _ALWAYS_STORED
    while cell[end:] != _PLAIN[end:]:
        end += 1
    return cell[:end]


def _unpacked_sheet(name: str, cells: list[list[Any]], merges: list[list[int]]) -> Sheet:
    unpacked = (Cell(*fields) for fields in cells)
    # JSON has no tuples, and a cell must stay hashable.
    hashable = (cell._replace(box=tuple(cell.box)) if cell.box else cell for cell in unpacked)  # type: ignore[arg-type]
    return Sheet(name, tuple(hashable), tuple(Merge(*merge) for merge in merges))
