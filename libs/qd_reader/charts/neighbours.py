"""What a price table itself says of zones, in and around the cells of its destinations."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qd_reader.charts.keys import names_its_zone, names_places, spans_in, zone_in
from qd_reader.charts.lines import ChartLine, Finding, read_list
from qd_recipe.sources import CellSource, Stated
from qd_sheets.cells import Cell, Quote, Sheet
from qd_text.numbers import parse_number
from qd_text.places.destinations import country_and_postcodes, read_destination
from qd_text.places.mentions import place_named

_COLUMNS_TO_A_CODE = 2


class Destination(NamedTuple):
    name: str
    # Empty for the product's own.
    worksheet: str
    sheet: Sheet
    cell: Cell


def located(destinations: Sequence[Stated[str]], quote: Quote) -> list[Destination]:
    """The destinations that a cell states, each once for each of its cells."""
    found = []
    for name, source in dict.fromkeys(destinations):
        if not isinstance(source, CellSource) or not (sheet := quote.worksheet(source.worksheet)):
            continue
        if cell := sheet.at(source.row, source.column):
            found.append(Destination(name, source.worksheet, sheet, cell))
    return found


def codes_beside(destination: Destination) -> list[Cell]:
    """The cells next to a destination's name that may be its zone's code, the nearest first."""
    row, column = destination.cell[:2]
    steps = (sign * distance for distance in range(1, _COLUMNS_TO_A_CODE + 1) for sign in (-1, 1))
    cells = (destination.sheet.at(row, column + step) for step in steps)
    return [cell for cell in cells if cell and zone_in(cell.text) and not cell.text.isdecimal()]


def own_postcodes(destination: Destination) -> Iterator[ChartLine]:
    """The line of a destination that is a country and the start of its postcodes, as 奥地利10 is."""
    if place_named(destination.name).kind == "unknown" and (coded := country_and_postcodes(destination.name)):
        for span in spans_in(coded[1]):
            yield ChartLine(destination.name, coded[0].name, span, destination.cell)


def listed_members(
    destination: Destination, others: set[tuple[int, int]]
) -> tuple[list[Cell], list[Finding]]:
    """The cells under, beside or over a zone's name that list its places, and what they say.

    `others` are the positions of all the destinations, which are no members.
    """
    if not (names_its_zone(destination.name) or destination.name.isdecimal()):
        return [], []
    cells = _listing(destination, others, down=1, across=0) or _listing(destination, others, down=0, across=1)
    cells = cells or _heading_over(destination)
    found = list(read_list(cells, destination.name))
    named_in_cell = read_destination(destination.cell.text)
    # A zone that is named BT does not hold Bhutan.
    if named_in_cell.is_whole and any(place.kind == "zone" for place in named_in_cell.places):
        places = (place for place in named_in_cell.places if place.kind != "zone")
        found += (ChartLine(destination.name, place.name, None, destination.cell) for place in places)
    return cells, [one._replace(is_fallback=True) if isinstance(one, ChartLine) else one for one in found]


def _heading_over(destination: Destination) -> list[Cell]:
    """The places over a zone's name, where the zone next to it has others. A title has no such neighbour."""
    row, column = destination.cell[:2]
    over = destination.sheet.at(row - 1, column)
    beside = [
        (destination.sheet.at(row - 1, at), destination.sheet.at(row, at)) for at in (column - 1, column + 1)
    ]
    has_neighbour = any(
        other and zone and other != over and names_places(other.text) and zone_in(zone.text)
        for other, zone in beside
    )
    return [over] if over and has_neighbour and names_places(over.text) else []


def _listing(destination: Destination, others: set[tuple[int, int]], *, down: int, across: int) -> list[Cell]:
    row, column = destination.cell[:2]
    cells: list[Cell] = []
    while (cell := destination.sheet.at(row, column)) and parse_number(
        cell.text if cell != destination.cell else ""
    ) is None:
        if cell != destination.cell and cell not in cells:
            if cell[:2] in others:
                break
            cells.append(cell)
        row, column = row + down, column + across
    return [cell for cell in cells if cell.text and len(cell.text) > 1 and names_places(cell.text)]
