"""The rows of a table's body, and the cell that a pointer means in each."""

from collections.abc import Iterator, Sequence

from qd_reader.completing.headers import TableHeader
from qd_reader.completing.terms import CitedLabel
from qd_reader.completing.views import TableView
from qd_reader.completing.weight_columns import is_blank
from qd_recipe.draft import Table
from qd_recipe.references import Spot
from qd_sheets.cells import Cell, Quote
from qd_text.lexicon import concepts_of
from qd_text.places.destinations import read_destination
from qd_text.spelling import fold, spelling_key

_LONGEST_DITTO = 20
_NO_LABEL = CitedLabel()


def view_of(quote: Quote, worksheet: str, *, across: bool = False) -> TableView | None:
    sheet = quote.worksheet(worksheet)
    return TableView(sheet, "" if sheet is quote.sheet else worksheet, across) if sheet else None


class BodyRows:
    def __init__(self, table: Table, header: TableHeader, quote: Quote) -> None:
        self._table, self._header, self._quote, self.view = table, header, quote, header.view
        self.area = self.view.turned(table.body.spot)
        skipped = [self.view.turned(pointer.spot) for pointer in table.skip]
        left_out = {row for spot in skipped if not spot.left for row in self.view.rows_in(spot)}
        self.skipped = sorted(row for row in left_out if self.area.top <= row <= self.area.bottom)
        self.rows = [row for row in self.view.rows_in(self.area) if row not in left_out]
        self._filled_above: dict[int, dict[int, Cell]] = {}

    def cells(self, row: int) -> Iterator[tuple[int, Cell]]:
        shown = ((column, self.view.at(row, column)) for column in self.view.columns_in(self.area))
        return ((column, cell) for column, cell in shown if cell)

    def shown(self, row: int, column: int) -> Cell | None:
        """The cell at this position, or the one above it that 同上 stands for."""
        cell = self.view.at(row, column)
        return (self.above(row, column) or cell) if cell and _is_ditto(cell.text) else cell

    def above(self, row: int, column: int) -> Cell | None:
        """The nearest cell of the body above this position, other than a ditto."""
        if column not in self._filled_above:
            nearest, last = {}, None
            for own in self.rows:
                if last:
                    nearest[own] = last
                cell = self.view.at(own, column)
                last = cell if cell and not _is_ditto(cell.text) else last
            self._filled_above[column] = nearest
        return self._filled_above[column].get(row)

    def carried(self, row: int, spot: Spot) -> Cell | None:
        """Where merges were lost, an empty cell means the one above it."""
        return self.locate(row, spot)[1] or (None if spot.top else self.above(row, spot.left))

    def locate(self, row: int, spot: Spot) -> tuple[TableView, Cell | None, CitedLabel]:
        """For a spot in the view's terms: its worksheet, its cell in this row, and its column's label."""
        if spot.worksheet and (other := view_of(self._quote, spot.worksheet, across=self.view.across)):
            return other, other.at(spot.top, spot.left), _NO_LABEL
        if spot.top:
            return self.view, self.view.at(spot.top, spot.left), _NO_LABEL
        return self.view, self.shown(row, spot.left), self._header.label(spot.left)

    def is_wanted(self, row: int) -> bool:
        for pointer, texts in self._table.only.items():
            cell = self.carried(row, self.view.turned(pointer.spot))
            wanted = map(spelling_key, [texts] if isinstance(texts, str) else texts)
            if spelling_key(cell.text if cell else "") not in wanted:
                return False
        return True

    def repeats_header(self, row: int, columns: Sequence[int]) -> bool:
        """Whether the row only says again what the header says over these columns and the first."""
        checked = [column for column in (self.area.left, *columns[:3]) if self._header.cells(column)]
        texts = [(self.view.at(row, column), self._header.cells(column)) for column in checked]
        return len(checked) > 1 and all(
            cell and any(cell.text == over.text for over in cells) for cell, cells in texts
        )

    def naming_cells(self, row: int, *, may_carry: bool) -> tuple[list[Cell], Cell | None]:
        """The cells that name the row's places, and the cell of their province if that is another."""
        table = self._table
        if not table.destinations:
            return [], None
        spot = self.view.turned(table.destinations.spot)
        if spot.left < spot.right:
            stacked = (self.view.at(row, column) for column in self.view.columns_in(spot))
            return [cell for cell in dict.fromkeys(stacked) if cell and cell.text], None
        cell = self.locate(row, spot)[1]
        province = self.carried(row, self.view.turned(table.within.spot)) if table.within else None
        if province and not (cell and cell.struck and not cell.text) and _is_whole_province(cell):
            return [province], None
        cell = self.carried(row, spot) if may_carry else cell
        cell = self._country_apart(row, spot, cell) or cell
        return [cell] if cell else [], None if province is cell else province

    def _country_apart(self, row: int, spot: Spot, name: Cell | None) -> Cell | None:
        """Among zones that have their countries beside them, the country of an entry that names no zone."""
        if spot.top or (name and _kinds_in(name)):
            return None
        beside = self.view.at(row, spot.left + 1)
        if not beside or beside is name or _kinds_in(beside) != ["country"]:
            return None
        neighbours = (self.view.at(other, spot.left) for other in (row - 1, row + 1))
        if not any(cell and _kinds_in(cell) == ["zone"] for cell in neighbours):
            return None
        # Where other entries are in that country too, this one is only a part of it.
        others = (self.view.at(other, spot.left + 1) for other in self.rows if other != row)
        return None if any(cell and cell.text == beside.text for cell in others) else beside


def _kinds_in(cell: Cell) -> list[str]:
    return [place.kind for place in read_destination(cell.text).places]


def _is_ditto(text: str) -> bool:
    return len(text) < _LONGEST_DITTO and not text[:1].isdigit() and "ditto" in concepts_of(fold(text))


def _is_whole_province(cell: Cell | None) -> bool:
    return not cell or is_blank(cell) or "whole_province" in concepts_of(fold(cell.text))
