"""The cells of a table's entries, as its recipe points at them."""

from collections.abc import Iterable, Iterator

from qd_recipe.applying.cells import asked_places, places_at
from qd_recipe.applying.prose import place_with_fee
from qd_recipe.applying.workings import Where, Workings
from qd_recipe.draft import Table
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.labels import Label
from qd_recipe.headers import Header
from qd_recipe.kinds import is_blank, is_struck
from qd_recipe.references import Spot
from qd_sheets.cells import Cell
from qd_text.spelling import fold


class Entries:
    """Rows are visited from the top, since an entry may leave a cell to the one above it."""

    def __init__(self, workings: Workings, table: Table) -> None:
        self.workings, self.table = workings, table
        self.grid = workings.grids[table.across]
        self.body = self.grid.turned(table.body.spot)
        self.header = Header(self.grid, self.grid.turned(table.header.spot))
        self.above: dict[int, Cell] = {}
        self._has_band_column = any(band.band or band.up_to or band.above for band in table.bands)

    def leave(self, row: int, columns: Iterable[int]) -> None:
        self.above.update({column: cell for column in columns if (cell := self.shown(row, column))})

    def whole(self, row: int) -> Iterator[Cell]:
        return self.grid.cells_in(self.body._replace(top=row, bottom=row))

    def shown(self, row: int, column: int) -> Cell | None:
        cell = self.grid.at(row, column)
        return self.above.get(column, cell) if cell and words.DITTO.fills(cell.text.lower()) else cell

    def locate(self, row: int, spot: Spot) -> tuple[Cell | None, Label]:
        """The cell that a spot means for this entry, and the header's label for it."""
        top, column, *_ = self.grid.turned(spot)
        cell = self.shown(top or row, column)
        if top and cell:
            self.workings.pointed.add(cell)
        return cell, self.header.label(column) if not top or self.header.area.holds(top, column) else Label()

    def carried(self, row: int, spot: Spot) -> Cell | None:
        """Where merges were lost, an empty cell means the one above it."""
        return self.locate(row, spot)[0] or self.above.get(self.grid.turned(spot).left)

    def is_wanted(self, row: int) -> bool:
        found = ((self.carried(row, pointer.spot), text) for pointer, text in self.table.only.items())
        return all(cell and fold(cell.text).split() == fold(text).split() for cell, text in found)

    def destination(self, row: int, *, has_prices: bool) -> Cell | None:
        table = self.table
        cell = self.locate(row, table.destinations.spot)[0]
        is_province = is_blank(cell) or (cell is not None and words.WHOLE_PROVINCE.fills(fold(cell.text)))
        if table.within and is_province and not is_struck(cell):
            return self.carried(row, table.within.spot)
        return self.carried(row, table.destinations.spot) if self._has_band_column and has_prices else cell

    def places(self, row: int, cell: Cell) -> list[Where]:
        named = read_destination(cell.text)
        province = self.carried(row, self.table.within.spot) if self.table.within else None
        is_own = province is not None and province is not cell
        # Under its province a name may be clear that alone is not, and 吉林 is the city.
        if province and is_own and (not named.is_clear or named == read_destination(province.text)):
            whole = f"{province.text}{cell.text}"
            cell = cell._replace(text=f"{whole}市" if read_destination(f"{whole}市").is_clear else whole)
        if len(cell.text) == 2 and cell.text.isascii():
            over = self.header.label(self.grid.position(cell)[1]).text
            # Under State, CA is hardly Canada.
            if over.has(words.STATE) and not over.has(words.COUNTRY):
                return asked_places(self.workings, cell)
        if not named.is_clear and (where := place_with_fee(self.workings, cell)):
            return [where]
        return places_at(self.workings, cell, is_title=not self.body.holds(*self.grid.position(cell)))
