"""The parts of a sheet whose entries may come, go and move: table bodies, and rows that are read like them.

An entry is a row, and a lane is a column. Where destinations run across, it is the other way round.
"""

from collections.abc import Iterator
from typing import NamedTuple

from qd_recipe.draft import Recipe, Table
from qd_recipe.headers import Grid
from qd_recipe.references import Spot
from qd_sheets.cells import Cell, Sheet
from qd_text.numbers import parse_number


class Region(NamedTuple):
    # As the entries see it: `top` and `bottom` are entries, `left` and `right` are lanes.
    span: Spot
    across: bool = False

    @property
    def entries(self) -> range:
        return range(self.span.top, self.span.bottom + 1)

    @property
    def lanes(self) -> range:
        return range(self.span.left, self.span.right + 1)

    def turned(self, spot: Spot) -> Spot:
        """From the sheet's view to the entries', or back."""
        return spot.transposed() if self.across else spot

    def position(self, entry: int, lane: int) -> tuple[int, int]:
        return (lane, entry) if self.across else (entry, lane)

    def meets(self, spot: Spot) -> bool:
        other = self.turned(spot)
        return _share_lanes(self.span, other) and _share_lanes(self.span.transposed(), other.transposed())

    def cells(self, sheet: Sheet) -> dict[int, dict[int, Cell]]:
        """By entry and lane. A cell that is merged over several lanes is in the first of them."""
        written = {self.position(cell.row, cell.column) for cell in sheet.cells}
        entries = sorted({entry for entry, lane in written if self.span.holds(entry, lane)})
        found = {
            entry: {lane: sheet.at(*self.position(entry, lane)) for lane in self.lanes} for entry in entries
        }
        return {
            entry: {lane: cell for lane, cell in cells.items() if cell and cell is not cells.get(lane - 1)}
            for entry, cells in found.items()
        }


def regions_of(recipe: Recipe, sheet: Sheet) -> list[Region]:
    bodies = [*map(_body, recipe.tables), *(Region(zones.body.spot) for zones in recipe.zones)]
    across = [region for region in bodies if region.across]
    others = [*_line_rows(recipe, sheet, bodies), *_unpicked(recipe, sheet, bodies)]
    others = [other for other in others if not any(region.meets(other.span) for region in across)]
    regions: list[Region] = []
    grids = {across: Grid(sheet, across) for across in (False, True)}
    for region in sorted(_within(grids[region.across], region) for region in bodies + others):
        while joining := next((known for known in regions if _adjoin(known, region, sheet)), None):
            regions.remove(joining)
            region = Region(_around(joining.span, region.span), region.across)
        regions.append(region)
    return regions


def _within(grid: Grid, region: Region) -> Region:
    """A recipe may give an area far larger than what is written."""
    span = region.span
    bottom, right = min(span.bottom, next(reversed(grid.rows), 0)), min(span.right, grid.width)
    return region._replace(span=span._replace(bottom=max(bottom, span.top), right=max(right, span.left)))


def _body(table: Table) -> Region:
    region = Region(table.body.spot, table.across)
    body, header = region.turned(table.body.spot), region.turned(table.header.spot)
    lanes = [body.left, body.right, header.left, header.right, region.turned(table.destinations.spot).left]
    return Region(body._replace(left=min(lanes), right=max(lanes)), table.across)


def _line_rows(recipe: Recipe, sheet: Sheet, bodies: list[Region]) -> Iterator[Region]:
    """Rows with a destination in one cell and its price in another, which a line reads instead of a table."""
    for line in recipe.lines:
        prices = [spot for amount in line.amounts.values() for spot in amount.spots]
        if not line.destinations or any(body.meets(line.destinations.spot) for body in bodies):
            continue
        row, column = line.destinations.spot[:2]
        beside = [spot.left for spot in prices if sheet.at(row, spot.left) is sheet.at(spot.top, spot.left)]
        if len(columns := {column, *beside}) > 1 or (not prices and sheet.at(row - 1, column)):
            yield Region(Spot(row, min(columns), row, max(columns)))


def _unpicked(recipe: Recipe, sheet: Sheet, bodies: list[Region]) -> Iterator[Region]:
    """The rows of figures in a table that was not picked; its title and header stay where they are."""
    for area, reason in recipe.dismissed.items():
        spot = area.spot
        if reason == "not_picked" and not any(body.meets(spot) for body in bodies):
            inside = [cell for cell in sheet.cells if spot.holds(cell.row, cell.column)]
            if rows := [cell.row for cell in inside if parse_number(cell.text) is not None]:
                yield Region(spot._replace(top=rows[0], bottom=rows[-1]))


def _share_lanes(one: Spot, other: Spot) -> bool:
    return one.left <= other.right and other.left <= one.right


def _around(one: Spot, other: Spot) -> Spot:
    return Spot(*map(min, one[:2], other[:2]), *map(max, one[2:4], other[2:4]))


def _adjoin(one: Region, other: Region, sheet: Sheet) -> bool:
    """With no label between them, nothing could show where one ends on another sheet."""
    if one.across != other.across or not _share_lanes(one.span, other.span):
        return False
    lanes = Region(_around(one.span, other.span)).lanes
    between = range(min(one.span.bottom, other.span.bottom) + 1, max(one.span.top, other.span.top))
    return not any(sheet.at(*one.position(entry, lane)) for entry in between for lane in lanes)
