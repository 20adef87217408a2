"""Finding tables. Each starts at a place with a price beside it, under labels that say what prices are."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from qd_recipe.grammar import vocabulary as words
from qd_recipe.headers import Grid, Header
from qd_recipe.kinds import is_amount, is_band, is_number, is_place, label_of, stands_for_a_price
from qd_recipe.reader.extents import NAMES_PLACES, Survey
from qd_recipe.references import Spot
from qd_sheets.cells import Cell, Sheet
from qd_text.spelling import fold

_LONGEST_NAME = 40


@dataclass(frozen=True)
class Block:
    """A table's extent, in its grid's terms. `anchor` is the column at which it was found."""

    grid: Grid
    header: Header
    body: Spot
    anchor: int
    # It has no column of destinations: it is a list of bands.
    is_placeless: bool = False
    # It is one of several sections under one header, each for the same places.
    heading: Cell | None = None

    @property
    def columns(self) -> range:
        return range(self.body.left, self.body.right + 1)

    @cached_property
    def rows(self) -> list[int]:
        return self.grid.rows_in(self.body)

    @cached_property
    def area(self) -> Spot:
        """Header and body together, in the sheet's terms."""
        return self.grid.turned(self.body if self.heading else self.body._replace(top=self.header.area.top))

    def cells(self, column: int) -> list[Cell]:
        """Those with text, less any that runs across the table as a heading does."""
        shown = ((self.grid.at(row, column), self.grid.at(row, self.anchor)) for row in self.rows)
        return [
            cell for cell, own in shown if cell and cell.text and (cell is not own or column == self.anchor)
        ]


def sections_of(block: Block) -> list[Block]:
    """Parts of one table under headings of their own, such as products, where they price the same places."""
    starts = [row for row in block.rows if len(cells := block.grid.rows[row]) == 1 and _is_heading(cells[0])]
    if len(starts) < 2 or starts[0] != block.rows[0] or block.grid.across:
        return [block]
    sections = [
        replace(block, body=block.body._replace(top=top + 1, bottom=end - 1), heading=block.grid.rows[top][0])
        for top, end in pairwise([*starts, block.body.bottom + 1])
        if end > top + 1
    ]
    names = [{cell.text for cell in section.cells(block.anchor)} for section in sections]
    return sections if any(2 * len(one & other) > len(one) for one, other in pairwise(names)) else [block]


def _is_heading(cell: Cell) -> bool:
    return not (is_place(cell) or is_amount(cell) or label_of(cell).is_price)


def find_blocks(sheet: Sheet) -> Iterator[Block]:
    claimed: set[Cell] = set()
    down, across = Grid(sheet), Grid(sheet, across=True)
    for grid, is_placeless in ((down, False), (across, False), (down, True), (across, True)):
        for cell in (cell for cells in grid.rows.values() for cell in cells if cell not in claimed):
            if block := _block_at(Survey(grid, claimed, *grid.position(cell)), cell, is_placeless):
                claimed.update(grid.cells_in(block.header.area), grid.cells_in(block.body))
                yield block


def _block_at(survey: Survey, cell: Cell, is_placeless: bool) -> Block | None:
    grid, row, anchor = survey.grid, survey.row, survey.anchor
    is_inner_number = is_number(cell) and is_number(survey.at(row - 1, anchor))
    if is_inner_number or not survey.has_a_price_near():
        return None
    if not (lowest := survey.lowest_header_row()):
        return None
    corner = survey.label_over(lowest, anchor)
    if not (_starts_bands(cell, corner) if is_placeless else _starts_places(survey, cell, corner)):
        return None
    left, right = survey.sides(lowest)
    columns = range(left, right + 1)
    valued = [c for c in columns if survey.at(row, c) is not cell and stands_for_a_price(survey.at(row, c))]
    if not _are_labels([survey.at(lowest, column) for column in valued], corner):
        return None
    header = Header(grid, Spot(survey.top(lowest, columns, valued), left, lowest, right))
    is_matrix = not is_placeless and _is_matrix_corner(corner, across=grid.across)
    prices = [column for column in columns if column != anchor and _heads_prices(header, column, is_matrix)]
    has_zones_across = grid.across and is_number(cell) and not is_placeless
    if set(prices).isdisjoint(valued) or (
        has_zones_across and not any(header.label(c).bounds for c in prices)
    ):
        return None
    return Block(
        grid, header, Spot(lowest + 1, left, survey.bottom(header, prices), right), anchor, is_placeless
    )


def _are_labels(cells: list[Cell | None], corner: Cell | None) -> bool:
    """Bare numbers head columns only as rising weights. Others are the last prices of a table above."""
    numbers = [
        label.bounds.top.value
        for cell in cells
        if is_number(cell) and (label := label_of(cell)).bounds and label.bounds.top
    ]
    falls = sum(later < earlier for earlier, later in pairwise(numbers))
    is_rising = falls == 0 or (falls < len(numbers) / 3 and len(set(numbers)) * (falls + 1) == len(numbers))
    return not numbers or (is_rising and not is_band(corner) and not is_amount(corner))


def _starts_bands(cell: Cell, corner: Cell | None) -> bool:
    return label_of(corner).role in ("band", "above", "up_to") and (is_band(cell) or is_number(cell))


def _starts_places(survey: Survey, cell: Cell, corner: Cell | None) -> bool:
    role = label_of(corner).role
    if role == "code" and any(is_place(survey.at(survey.row, survey.anchor + step)) for step in (1, 2)):
        return False
    if is_place(cell):
        return label_of(cell).role != "origin" and role not in ("remark", "transit_time", *words.NOT_PRICES)
    if not words.ZONE_LABEL.fills(fold(cell.text)):
        # A name that no list knows, under a label that says it is a place.
        is_name = not (stands_for_a_price(cell) or label_of(cell).is_price or label_of(cell).role == role)
        return is_name and role in NAMES_PLACES and len(cell.text) < _LONGEST_NAME and not survey.grid.across
    names_weight = role in ("band", "up_to") or label_of(corner).text.has(words.NAMING["band"])
    if not survey.grid.across:
        return role in NAMES_PLACES and not names_weight
    is_under_zone = label_of(survey.at(survey.row, survey.anchor - 1)).role == "zone"
    return names_weight or role == "zone" or (is_under_zone and not corner)


def _is_matrix_corner(corner: Cell | None, *, across: bool) -> bool:
    """The corner of a matrix of origins and destinations names its rows first, and then its columns."""
    text = fold(corner.text) if corner else ""
    origin, destination = (words.NAMING[role].pattern.search(text) for role in ("origin", "destination"))
    rows_are_origins = origin is not None and (not destination or origin.start() < destination.start())
    return bool(origin or destination) and ":" not in text and rows_are_origins == across


def _heads_prices(header: Header, column: int, is_matrix: bool) -> bool:
    label, cells = header.label(column), header.cells(column)
    if cells and is_amount(cells[-1]) and not (label.bounds or header.stated(column)):
        return False
    return label.is_price or label.role == "first_weight" or (is_matrix and any(map(is_place, cells[-1:])))
