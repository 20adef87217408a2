"""Zones that another table defines."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from qd_recipe.applying.cells import zone_key
from qd_recipe.applying.workings import Workings
from qd_recipe.applying.zones import FROM_A_WORKSHEET, read_zones, written
from qd_recipe.asking import topic_of
from qd_recipe.draft import Zones
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.headers import Grid
from qd_recipe.kinds import is_number, label_of
from qd_recipe.questions import Answer
from qd_recipe.reader.blocks import find_blocks
from qd_recipe.reader.choices import Choice
from qd_recipe.reader.columns import columns_of
from qd_recipe.references import Spot
from qd_sheets.cells import Cell, Sheet

# Where a zone's name may stand from its places, nearest first.
_SIDES = (-1, 1, -2, 2, -3, 3)
_LONGEST_LIST = 400


def find_zones(grid: Grid, chosen: Sequence[Choice], free: set[Cell]) -> list[Zones]:
    """`free` are the cells outside every table."""
    columns = (choice.block.cells(choice.columns.destination) for choice in chosen)
    return _defining(grid, _names_of(cell for cells in columns for cell in cells), free)


def zones_from_worksheets(sheet: Sheet, others: Iterable[Sheet]) -> list[Answer]:
    """As an answer, the places of the sheet's zones, if exactly one other worksheet lists every one of them.

    `others` is not touched unless the sheet's destinations are all zones.
    """
    cells = [cell for block in find_blocks(sheet) for cell in block.cells(columns_of(block).destination)]
    names = _names_of(cells)
    if not names or any(zone_key(cell.text) not in names for cell in cells):
        return []
    listings = []
    for other in others:
        workings = Workings(other, [])
        for zones in _defining(workings.grids[False], names, set(other.cells)):
            read_zones(workings, zones)
        if workings.zones.keys() >= names and not (workings.questions or workings.problems):
            listings.append(
                {
                    zone: tuple(p for places, _ in lists for p in places)
                    for zone, lists in workings.zones.items()
                }
            )
    # It is given even when empty, so that last month's listing cannot outlive its worksheet.
    value = written(listings[0]) if len(listings) == 1 else ""
    return [Answer(topic=topic_of("zones", FROM_A_WORKSHEET), kind="destination", value=value)]


def _names_of(cells: Iterable[Cell]) -> set[str]:
    texts = {cell.text for cell in cells}
    return {zone_key(text) for text in texts if all(p.kind == "zone" for p in read_destination(text).places)}


def _defining(grid: Grid, names: set[str], free: set[Cell]) -> list[Zones]:
    lists = [cell for cell in grid.sheet.cells if cell in free and _names_places(cell)] if names else []
    pairs = sorted(pair for cell in lists for pair in _zone_beside(grid, cell, names, free))
    found = []
    for (zone, column), same in groupby(pairs, lambda pair: pair[:2]):
        for _, run in groupby(enumerate(row for *_, row in same), lambda pair: pair[1] - pair[0]):
            rows = [row for _, row in run]
            body = Spot(rows[0], min(column, zone.left), rows[-1], max(column, zone.left))
            fields = {"body": body, "zone": zone, "places": Spot(0, column, 0, column)}
            found.append(Zones.model_validate({name: str(spot) for name, spot in fields.items()}))
    return found


def _names_places(cell: Cell) -> bool:
    places = read_destination(cell.text).places
    return bool(places) and not any(mark in cell.text for mark in ":：") and places[0].kind != "zone"


def _zone_beside(grid: Grid, cell: Cell, names: set[str], free: set[Cell]) -> Iterator[tuple[Spot, int, int]]:
    def is_zone(other: Cell | None) -> bool:
        return other is not None and other in free and zone_key(other.text) in names

    headed = (side for side in _SIDES if is_zone(grid.at(cell.row, cell.column + side)))
    if side := next((side for side in headed if _is_zone_column(grid, cell, side)), 0):
        yield Spot(0, cell.column + side, 0, cell.column + side), cell.column, cell.row
        return
    row = cell.row - 1
    while (
        (above := grid.at(row, cell.column))
        and above in free
        and _names_places(above)
        and cell.row - row < _LONGEST_LIST
    ):
        row -= 1
    if above and is_zone(above):
        yield Spot(above.row, above.column, above.row, above.column), cell.column, cell.row


def _is_zone_column(grid: Grid, cell: Cell, side: int) -> bool:
    """A bare number beside a place is its zone only under a label that says so; it may be a serial number."""
    row, column = cell.row, cell.column + side
    while is_number(grid.at(row, column)) and cell.row - row < _LONGEST_LIST:
        row -= 1
    return row == cell.row or label_of(grid.at(row, column)).role == "zone"
