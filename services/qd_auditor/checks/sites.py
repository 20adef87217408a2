"""Where an amount stands: under which header, and in which entry."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from qd_recipe.draft import Recipe, Table
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.labels import Label, read_label
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.tokens import Token
from qd_recipe.grammar.words import Words
from qd_recipe.headers import Grid, Header
from qd_recipe.kinds import is_number, label_of, stands_for_a_price
from qd_recipe.references import Spot
from qd_sheets.cells import Cell, Sheet
from qd_text.spelling import fold

_MOST_HEADER_ROWS = 3
_WEIGHT_OF = {"first_price": "first_weight", "step_price": "step_weight"}
_PRICE_OF = {"first_weight": "first_price", "step_weight": "step_price"}
_FORMULA = Words(f"{words.FIRST} {words.STEP}")


def is_label(cell: Cell | None) -> bool:
    """Words, where a column of prices would have a number, a price in prose or a `/`."""
    return cell is not None and not stands_for_a_price(cell)


class Heading(Header):
    """A header that knows what has been written under it."""

    def role(self, column: int) -> str:
        """Beside 续费 or 续重价, 续重(kg) or a bare 续重 is the step and not its price. So with 首重."""
        label, after = self.label(column), self.label(column + 1)
        if not label.may_be_a_weight:
            return label.role
        is_priced_next = after.role == label.role and after.text.has(words.PRICE)
        is_priced_next = is_priced_next or (after.role == "price" and not (after.fee or after.bounds))
        is_priced_next = is_priced_next or label.is_weight_of(self.label(column + 2))
        return (
            _WEIGHT_OF[label.role]
            if is_priced_next or (label.unit and not label.per and label.role == "step_price")
            else label.role
        )

    @cached_property
    def with_role(self) -> dict[str, list[int]]:
        columns = defaultdict(list)
        for column in self.columns:
            columns[self.role(column)].append(column)
        return columns

    @cached_property
    def later_labels(self) -> dict[int, list[tuple[int, Cell]]]:
        """By column, the labels of prices further down, each with its row."""
        found = defaultdict(list)
        for cell in self.grid.cells_in(
            self.area._replace(top=self.area.bottom + 1, bottom=max(self.grid.rows))
        ):
            if is_label(cell) and (label := label_of(cell)).is_price and label.rest.is_blank:
                row, column = self.grid.position(cell)
                found[column].append((row, cell))
        return found


@dataclass(frozen=True, eq=False)
class Entry:
    """A row of a table, in the grid's terms. Its `table` is None where only lines read it."""

    header: Heading
    row: int
    table: Table | None

    def at(self, column: int) -> Cell | None:
        return self.header.grid.at(self.row, column)

    @cached_property
    def asides(self) -> list[tuple[Cell, Label]]:
        """Its cells that are no prices, each with its column's label."""
        found = ((self.at(column), self.header.label(column)) for column in self.header.columns)
        return [(cell, over) for cell, over in found if cell and not (over.is_price and is_number(cell))]

    def shown(self, column: int) -> Cell | None:
        """Where merges were lost, an empty cell means the one above it. So does 同上."""
        cells = (self.header.grid.at(row, column) for row in range(self.row, self.header.area.bottom, -1))
        return next((cell for cell in cells if cell and not words.DITTO.fills(fold(cell.text))), None)

    def prose_around(self, cell: Cell) -> list[Cell]:
        """One price may be spread over the columns of flat bands: 首重15 | 续重12."""
        if not passage_in([cell]).has(_FORMULA):
            return [cell]
        flat = (self.at(column) for column in self.header.with_role.get("price", []))
        spread = list(dict.fromkeys(other for other in flat if other and passage_in([other]).has(_FORMULA)))
        return spread if cell in spread else [cell]

    def label_above(self, column: int) -> Cell | None:
        """The nearest label of a price that lies between the header and this entry."""
        found = self.header.later_labels.get(column, [])
        return next((cell for row, cell in reversed(found) if row < self.row), None)

    def weight(self, role: str, near: int) -> Token | None:
        """The weight that this entry has in the nearest column with that role."""
        columns = self.header.with_role.get(_PRICE_OF[role], []) if role in _PRICE_OF else []
        # Under a bare 首重, 1kg is the weight and no price.
        priced = [at for at in columns if self._is_weight(at)]
        for column in sorted(self.header.with_role.get(role, []) + priced, key=lambda at: abs(at - near)):
            label, cell = self.header.label(column), self.at(column)
            if column != near and cell and (token := passage_in([cell]).first("WN")):
                return token._replace(unit=token.unit or (label.unit.unit if label.unit else None))
        return None

    def _is_weight(self, column: int) -> bool:
        return (cell := self.at(column)) is not None and passage_in([cell]).shape == "W"

    def band(self, near: int) -> Label | None:
        """What the entry itself says of its band, in the nearest column on the left that does."""
        before = [column for column in self._bands if column < near]
        return self._bands[max(before or self._bands)] if self._bands else None

    @cached_property
    def _bands(self) -> dict[int, Label]:
        found = {}
        naming = self.header.grid.turned(self.table.destinations.spot) if self.table else Spot(0, 0, 0, 0)
        bands = self.table.bands if self.table else []
        pointed = {self.header.grid.turned(band.band.spot).left for band in bands if band.band}
        for column in set(self.header.columns) - {0 if naming.top else naming.left}:
            over, cell = self.header.label(column), self.at(column)
            may_name = column in pointed or not (over.is_price or over.role in words.WEIGHT_COLUMNS)
            if cell and (over.role == "band" or (may_name and is_label(cell))):
                label = read_label(passage_in([cell]))
                if label.is_price and label.rest.is_blank and over.role not in words.DESCRIBING:
                    found[column] = label._replace(unit=label.unit or over.unit, cells=(cell,))
        return found


class Sites:
    """A recipe is believed only as to where its headers are. What they say is read afresh."""

    def __init__(self, recipe: Recipe, sheet: Sheet) -> None:
        self._grids = {across: Grid(sheet, across) for across in (False, True)}
        self.rows = self._grids[False].rows
        self._headers: dict[tuple[bool, Spot], Heading] = {}
        self._entries: dict[tuple[Heading, int], Entry] = {}
        self.tables = [(table, self._header(table.across, table.header.spot)) for table in recipe.tables]

    def entry(self, header: Heading, row: int, table: Table | None) -> Entry:
        return self._entries.setdefault((header, row), Entry(header, row, table))

    def in_table(self, cell: Cell) -> Entry | None:
        for table, header in self.tables:
            if table.body.spot.holds(cell.row, cell.column) or table.header.spot.holds(cell.row, cell.column):
                return self.entry(header, header.grid.position(cell)[0], table)
        return None

    def row_of(self, cell: Cell) -> list[Cell]:
        """The cells of its row that are in no table."""
        return [other for other in self.rows[cell.row] if other.text and not self.in_table(other)]

    def by_position(self, cell: Cell, *, across: bool) -> Entry:
        """For a number that a line reads: its header is the nearest run of labels before it."""
        grid = self._grids[across]
        row, column = grid.position(cell)
        bottom = next((above for above in range(row - 1, 0, -1) if is_label(grid.at(above, column))), 0)
        top = bottom
        while bottom - top + 1 < _MOST_HEADER_ROWS and is_label(above := grid.at(top - 1, column)):
            if above is grid.at(top - 1, 1) and column > 1:
                break
            top -= 1
        return self.entry(self._header(across, grid.turned(Spot(top, 1, bottom, grid.width))), row, None)

    def _header(self, across: bool, area: Spot) -> Heading:
        if (across, area) not in self._headers:
            grid = self._grids[across]
            self._headers[across, area] = Heading(grid, grid.turned(area))
        return self._headers[across, area]
