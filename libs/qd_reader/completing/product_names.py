"""What the drafted product is called on its worksheet. A zone chart may have a column under that name."""

from collections.abc import Mapping

from qd_recipe.draft import Recipe, Table
from qd_sheets.cells import Cell, Sheet

_ROWS_OF_TITLES = 3
_LONGEST_TITLE = 80


def product_names(draft: Recipe, sheet: Sheet, dismissed: Mapping[str, str]) -> list[str]:
    """The most telling first: the names in its rows, its headings, its titles, and the worksheet's title.

    A cell that is dismissed as anything but a heading is another product's, and so is left out.
    """
    tables = [table for table in draft.tables if not table.worksheet][:1]
    in_rows = [text for table in tables for text in table.only.values() if isinstance(text, str)]
    spots = (area.spot for area, reason in draft.dismissed.items() if reason == "heading")
    headings = [sheet.at(spot.top, spot.left) for spot in spots if not spot.worksheet]
    titles = [cell for table in tables for cell in _titles(table, sheet)]
    first = next((cell for cell in sheet.cells if cell.text), None)
    cells = filter(None, [*headings, *titles, first])
    return [*in_rows, *(cell.text for cell in cells if dismissed.get(cell.address, "heading") == "heading")]


def _titles(table: Table, sheet: Sheet) -> list[Cell]:
    """The short texts just above the table, the nearest first."""
    top, left, *_ = (table.header or table.body).spot
    rows = range(top - 1, max(top - 1 - _ROWS_OF_TITLES, 0), -1)
    cells = (sheet.at(row, column) for row in rows for column in (left, left + 1))
    return [cell for cell in cells if cell and len(cell.text) <= _LONGEST_TITLE]
