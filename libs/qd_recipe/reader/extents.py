"""How far a table reaches from its first destination: up over its header, to either side, and down."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.headers import Grid, Header
from qd_recipe.kinds import is_amount, is_band, is_number, is_place, is_struck, label_of, stands_for_a_price
from qd_sheets.cells import Cell
from qd_text.spelling import fold

MOST_HEADER_ROWS = 4
# Rows that may lie between a header and its entries, or between two entries.
MOST_ROWS_BETWEEN = 2
NAMES_PLACES = ("destination", "city", "zone")
# Columns that may lie between a destination and its first price.
_WIDEST_GAP = 12
_LONGEST_HEADING = 12


@dataclass(frozen=True)
class Survey:
    """`row` and `anchor` are where the first destination is. Cells of tables already found are not seen."""

    grid: Grid
    claimed: set[Cell]
    row: int
    anchor: int

    def at(self, row: int, column: int) -> Cell | None:
        cell = self.grid.at(row, column)
        return (
            cell if cell and cell not in self.claimed and (cell.text or cell.struck or cell.fault) else None
        )

    def cells(self, row: int, columns: Iterable[int]) -> list[Cell]:
        """Less the one at the anchor, which as a heading may run across them all."""
        own = self.at(row, self.anchor)
        return list(dict.fromkeys(cell for c in columns if (cell := self.at(row, c)) and cell is not own))

    def has_a_price_near(self) -> bool:
        return any(
            map(stands_for_a_price, self.cells(self.row, range(self.anchor - 3, self.anchor + _WIDEST_GAP)))
        )

    def lowest_header_row(self) -> int:
        """The nearest row above with labels over this entry; 0 if another entry comes first."""
        right = self.anchor
        while (
            any(self.at(self.row, right + step) for step in (1, 2, 3))
            and right < self.anchor + _WIDEST_GAP * 4
        ):
            right += 1
        for row in range(self.row - 1, max(self.row - 2 - MOST_ROWS_BETWEEN, 0), -1):
            own = self.at(row, self.anchor)
            beside = self.cells(row, range(self.anchor - 1, right + 1))
            if beside and not (
                is_struck(own) and not any(cell.text for cell in beside if not is_amount(cell))
            ):
                is_entry = (is_place(own) and label_of(own).role not in NAMES_PLACES) or is_number(own)
                return 0 if is_entry and any(map(is_amount, beside)) else row
        return 0

    def label_over(self, lowest: int, column: int) -> Cell | None:
        """An upper label counts only over something, since a title runs on past the table."""
        rows = (
            range(lowest, lowest - 3, -1) if self.at(self.row, column) or column == self.anchor else [lowest]
        )
        if len(rows) == 1 and self.at(lowest - 1, column) is not self.at(lowest - 1, column - 1):
            rows = [lowest, lowest - 1]
        return next(filter(None, (self.at(row, column) for row in rows)), None)

    def sides(self, lowest: int) -> tuple[int, int]:
        left = self.anchor
        while self.at(self.row, left - 1) not in (
            None,
            self.label_over(lowest, left - 1),
        ) and self.label_over(lowest, left - 1):
            left -= 1
        names = {cell.text for c in range(left, self.anchor + 1) if (cell := self.label_over(lowest, c))}
        right, has_prices = self.anchor, False
        for column in range(self.anchor + 1, self.grid.width + 1):
            over, cell = self.label_over(lowest, column), self.at(self.row, column)
            cell, label = cell if cell is not over else None, label_of(over)
            if column > right + 2 or (has_prices and self._starts_another(over, cell, names, column)):
                break
            resumes = cell and (label.is_price or label.role in words.NOT_PRICES)
            if resumes or (column == right + 1 and (cell or self._is_empty_column(over, column))):
                right = column
                has_prices = has_prices or (stands_for_a_price(cell) and label.role not in ("zone", "code"))
        return left, right

    def _starts_another(self, over: Cell | None, cell: Cell | None, names: set[str], column: int) -> bool:
        label = label_of(over)
        if over and over.text in names and not label.is_price:
            return True
        if (
            not cell
            or label.role in (*words.DESCRIBING, "first_weight", "step_weight")
            or stands_for_a_price(cell)
        ):
            return False
        if self.grid.across:
            return is_place(cell) or not label.is_price
        return is_place(cell) and stands_for_a_price(self.at(self.row, column + 1))

    def _is_empty_column(self, over: Cell | None, column: int) -> bool:
        """A label with nothing under it in the first entry. In a turned table it may be a note instead."""
        if not over or not self.grid.across or is_struck(over):
            return over is not None
        label = label_of(over)
        is_heading = (
            label.bounds and not label.text.all("M") and len(label.rest.shape.strip()) < _LONGEST_HEADING
        )
        later = (self.at(self.row + down, column) for down in (1, 2, 3))
        return bool(is_heading) or any(cell is not over and is_number(cell) for cell in later)

    def top(self, lowest: int, columns: range, valued: Sequence[int]) -> int:
        top = lowest
        while top > max(1, lowest + 1 - MOST_HEADER_ROWS) and self._is_header_row(top - 1, columns, valued):
            top -= 1
        return top

    def _is_header_row(self, row: int, columns: range, valued: Sequence[int]) -> bool:
        if any(
            self.at(row, column) and self.at(row, column) is self.at(row + 1, column) for column in columns
        ):
            return True
        cells = list(dict.fromkeys(filter(None, (self.at(row, column) for column in columns))))
        labels = [label_of(cell) for cell in cells]
        is_alone = len(cells) == 1 and self.at(row, columns[0])
        # A numbered line is a note, unless like 二、3公斤以上 it only names a band.
        names_a_band = (
            is_alone and labels[0].role == "price" and labels[0].rest.without(words.LIST_MARK).is_blank
        )
        if not cells or (any(label.text.all("L") for label in labels) and not names_a_band):
            return False
        if is_alone:
            return _is_telling_title(cells[0])
        if any(map(is_place, cells)) and any(map(is_amount, cells)):
            return False
        below = [cell.text for column in valued if (cell := self.at(row + 1, column))]
        tells = (
            label.role in ("band", *words.NOT_PRICES) or (label.is_price and label.rest.is_blank)
            for label in labels
        )
        return len(set(below)) < len(valued) or any(tells)

    def bottom(self, header: Header, prices: Sequence[int]) -> int:
        bottom = row = self.row
        naming = [column for column in header.columns if column not in prices]
        while (row := row + 1) <= bottom + 1 + MOST_ROWS_BETWEEN:
            name = self.at(row, self.anchor)
            # A heading among the labels may be merged over every entry.
            cells = [
                cell for cell in self.cells(row, prices) if not header.area.holds(*self.grid.position(cell))
            ]
            names = list(filter(None, (self.at(row, column) for column in naming)))
            if _is_next_header(name, cells, header.cells(self.anchor), follows_gap=row > bottom + 1):
                break
            if any(map(stands_for_a_price, cells)) and names and not _is_aside(names):
                if row > bottom + 1 and not (any(map(is_place, names)) or is_band(name) or is_struck(name)):
                    break
                bottom = row
            elif name and row == bottom + 1 and not any(map(is_place, cells)):
                is_unpriced = is_struck(name) or read_destination(name.text).is_clear
                bottom = row if is_unpriced and not self._heads_the_next(row) else bottom
        return bottom

    def _heads_the_next(self, row: int) -> bool:
        return label_of(self.at(row + 1, self.anchor)).role in (*NAMES_PLACES, "band")


def _is_telling_title(cell: Cell) -> bool:
    """A title that says what all the prices under it are: 3kg以上, 地区加收, 续重."""
    label = label_of(cell)
    has_band = label.bounds is not None and bool(label.text.all("W"))
    tells = has_band or label.fee or label.role in ("first_price", "step_price", "first_and_step")
    is_short = len("".join(label.rest.shape.split())) < _LONGEST_HEADING and not label.rest.has(cues.ALARMS)
    return bool(tells) and is_short and not label.text.all("M")


def _is_aside(names: Sequence[Cell]) -> bool:
    texts = [fold(cell.text) for cell in names if cell.text and not is_number(cell)]
    return bool(texts) and all(
        words.TOTAL.fills(text) or words.NOTE_HEADING.fills(text.rstrip(":")) for text in texts
    )


def _is_next_header(
    name: Cell | None, cells: Sequence[Cell], corner: Sequence[Cell], *, follows_gap: bool
) -> bool:
    role = "" if is_place(name) else label_of(name).role
    if name and cells and role in (*NAMES_PLACES, "band"):
        return follows_gap or name.text in [cell.text for cell in corner] or not any(map(is_amount, cells))
    if any(map(is_place, cells)) and not any(map(is_amount, cells)):
        return True
    labels = (label_of(cell) for cell in cells if not is_amount(cell))
    has_labels = any(
        label.is_price or label.role in (*NAMES_PLACES, *words.WEIGHT_COLUMNS) for label in labels
    )
    return has_labels and (
        not is_place(name) or follows_gap or not read_destination(name.text if name else "").is_clear
    )
