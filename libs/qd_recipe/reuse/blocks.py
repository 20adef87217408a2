"""What is learned of a region: what each lane may hold, and which entries must be there again."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from qd_recipe.draft import Recipe, references
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.labels import read_label
from qd_recipe.grammar.passages import passage_in
from qd_recipe.references import Area, Spot
from qd_recipe.reuse.masking import Label, Masker, Varies, Wording, as_members
from qd_recipe.reuse.regions import Region
from qd_sheets.cells import Cell, Sheet
from qd_tariff.records import Record
from qd_text.spelling import fold

_VARIES: dict[str, Varies] = {
    "zone": "places",
    "destination": "places",
    "city": "places",
    "code": "codes",
    "transit_time": "days",
}

Entries = dict[int, dict[int, Cell]]


class Answered(NamedTuple):
    """The notes that took a person's word."""

    cells: set[str]
    # The folded text of those that were restated.
    restated: str


class Lane(Record):
    varies: Varies
    # By shape.
    labels: dict[str, list[Label]]
    # It holds freight, which any entry may stop offering.
    is_freight: bool = False

    def allows(self, wording: Wording) -> bool:
        if self.is_freight and words.NOT_OFFERED.fills(wording.shape):
            return True
        return any(label.fits(wording) for label in self.labels.get(wording.shape, ()))


class Block(Record):
    span: tuple[int, int, int, int]
    across: bool
    lanes: list[Lane]
    # Entries that the recipe or an answer singles out, with a label for each lane. They may only move.
    pinned: dict[int, list[Label]]
    # Any one of the other entries: what the recipe says of it, it says of all of them.
    ordinary: int | None

    @property
    def region(self) -> Region:
        return Region(Spot(*self.span), self.across)


def learn_block(region: Region, recipe: Recipe, sheet: Sheet, masker: Masker, answered: Answered) -> Block:
    entries = region.cells(sheet)
    free = _free_entries(region, entries, recipe, answered)
    lanes = []
    for lane in region.lanes:
        varies = _varies(region, lane, recipe, sheet)
        cells = [entries[entry].get(lane) for entry in free]
        # A flat file leaves empty what a workbook merges. In a price, that would be a different price.
        if any(cell and count > 1 and not masker.is_money(cell) for cell, count in Counter(cells).items()):
            cells.append(None)
        labels: dict[str, list[Label]] = {}
        for label in dict.fromkeys(masker.label(cell, varies) for cell in cells):
            labels.setdefault(label.shape, []).append(label)
        is_freight = any(cell and masker.is_freight(cell) for cell in cells)
        lanes.append(Lane(varies=varies, labels=labels, is_freight=is_freight))
    # A list of zones with no header of its own shares a region with the table over it.
    may_vary = bool(free) and not answered.restated and not recipe.lines
    lists = [zones.body.spot for zones in recipe.zones if may_vary]
    pinned = {
        entry: [
            masker.label(cell, as_members(cell) if _is_listed(cell, lists, answered) else "nothing")
            for cell in map(entries[entry].get, region.lanes)
        ]
        for entry in sorted(entries.keys() - set(free))
    }
    ordinary = free[0] if free else None
    return Block(span=region.span[:4], across=region.across, lanes=lanes, pinned=pinned, ordinary=ordinary)


def _is_listed(cell: Cell | None, lists: list[Spot], answered: Answered) -> bool:
    if not cell or cell.address in answered.cells:
        return False
    return any(spot.holds(cell.row, cell.column) for spot in lists)


def _free_entries(region: Region, entries: Entries, recipe: Recipe, answered: Answered) -> list[int]:
    """Those that the recipe treats alike, and as it treats most."""
    treatments: dict[int, set[Hashable]] = {entry: set() for entry in entries}
    for area, treatment in _treatments(recipe):
        if region.meets(area.spot):
            span = region.turned(area.spot)
            for entry in range(max(span.top, region.span.top), min(span.bottom, region.span.bottom) + 1):
                treatments.get(entry, set()).add((treatment, span.left, span.right))
    tables = [table for table in recipe.tables if region.meets(table.body.spot)]
    readings = {repr(table.model_dump(exclude={"body"})) for table in tables}
    # Where position or a list of cells says which entries a rule covers, a newcomer's rule is unknown.
    if len(readings) > 1 or _cited(region, [line.destinations for line in recipe.lines if line.fee]):
        return []
    if any(_is_group_in(answered.restated, cell) for cells in entries.values() for cell in cells.values()):
        return []
    singled_out = _cited(region, recipe)
    singled_out |= {
        entry for entry, cells in entries.items() if any(c.address in answered.cells for c in cells.values())
    }
    others = {entry: frozenset(found) for entry, found in treatments.items() if entry not in singled_out}
    usual = Counter(others.values()).most_common(1)
    return [entry for entry, found in others.items() if found and found == usual[0][0]]


def _is_group_in(note: str, cell: Cell) -> bool:
    """Whoever restated a note on 偏远 or 三区 listed the places that were in that group then."""
    text = fold(cell.text)
    is_named = len(text) > 1 and text in note and any(map(str.isalpha, text))
    return is_named and all(place.kind == "zone" for place in read_destination(text).places)


def _treatments(recipe: Recipe) -> Iterator[tuple[Area, str]]:
    yield from ((table.body, "table") for table in recipe.tables)
    yield from ((zones.body, f"zones {zones.zone} {zones.places}") for zones in recipe.zones)
    yield from ((area, "note") for area in recipe.notes)
    yield from recipe.dismissed.items()


def _cited(region: Region, part: object) -> set[int]:
    """The entries in which this part of a recipe points at a single cell."""
    spots = [spot for found in references(part) if not isinstance(found, Area) for spot in found.spots]
    return {region.turned(spot).top for spot in spots if spot.top and spot.left and region.meets(spot)}


def _varies(region: Region, lane: int, recipe: Recipe, sheet: Sheet) -> Varies:
    tables = [table for table in recipe.tables if region.meets(table.body.spot)]
    if not tables:
        return "places"
    naming = [pointer for table in tables for pointer in (table.destinations, table.within) if pointer]
    if any(region.turned(pointer.spot).left == lane for pointer in naming):
        return "places"
    header = region.turned(tables[0].header.spot)
    cells = (sheet.at(*region.position(entry, lane)) for entry in range(header.top, header.bottom + 1))
    return _VARIES.get(read_label(passage_in(dict.fromkeys(filter(None, cells)))).role, "nothing")
