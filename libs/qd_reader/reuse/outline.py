"""A worksheet's outline, by which a recipe is moved to a sheet whose rows have shifted, come or gone."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import groupby

from qd_reader.reuse.labels import entry_areas, is_within
from qd_reader.reuse.masks import NUMBER, mask
from qd_recipe.draft import Recipe, moved
from qd_recipe.references import Spot
from qd_sheets.cells import Cell, Sheet
from qd_tariff.records import Record


class Stretch(Record):
    """One row of labels, or the rows of entries between two such rows."""

    rows: list[int]
    is_entries: bool
    # A row with one cell is a note, unless entries had only one too.
    has_lone_cells: bool = False
    # Of its words. For entries it has their places too, and so tells whether they are the same ones.
    digest: str


class Outline(Record):
    first_column: int
    stretches: list[Stretch]


class _Unplaceable(Exception):
    """The recipe singles out some of a table's entries, and they are not the same."""


def outline_of(recipe: Recipe, sheet: Sheet) -> Outline:
    areas, rows, first_column = entry_areas(recipe, sheet, is_own=True), _rows_of(sheet), _first_column(sheet)

    destinations = [table.destinations.spot for table in recipe.tables if table.across and table.destinations]

    def is_entry(row: int) -> bool:
        if any(spot.top <= row <= spot.bottom for spot in destinations):
            return False
        return any(is_within(cell, areas) or mask(cell.text) == NUMBER for cell in rows[row])

    stretches = []
    for is_entries, run in groupby(rows, is_entry):
        for members in _unbroken(list(run)) if is_entries else [[row] for row in run]:
            digest = _digest((rows[row] for row in members), first_column, keeps_places=is_entries)
            has_lone_cells = any(len(rows[row]) == 1 for row in members)
            stretches.append(
                Stretch(rows=members, is_entries=is_entries, has_lone_cells=has_lone_cells, digest=digest)
            )
    return Outline(first_column=first_column, stretches=stretches)


def moved_recipe(recipe: Recipe, outline: Outline, sheet: Sheet) -> Recipe | None:
    """The recipe with this sheet's addresses. None where it cannot be said for sure what they are."""
    now = _found(outline, sheet)
    if now is None:
        return None
    shift = _first_column(sheet) - outline.first_column

    def move(spot: Spot) -> Spot:
        if spot.worksheet:
            return spot
        if spot.left:
            spot = spot._replace(left=max(spot.left + shift, 1), right=max(spot.right + shift, 1))
        return _with_rows_moved(spot, outline.stretches, now) if spot.top else spot

    elsewhere = {
        "tables": [table for table in recipe.tables if table.worksheet],
        "charts": [chart for chart in recipe.charts if chart.worksheet],
    }
    here = {name: [part for part in getattr(recipe, name) if not part.worksheet] for name in elsewhere}
    try:
        own = moved(recipe.model_copy(update=here), move)
    except (_Unplaceable, ValueError):
        return None
    return own.model_copy(update={name: getattr(own, name) + parts for name, parts in elsewhere.items()})


def _rows_of(sheet: Sheet) -> dict[int, list[Cell]]:
    return {row: list(cells) for row, cells in groupby(sheet.cells, lambda cell: cell.row)}


def _unbroken(rows: list[int]) -> list[list[int]]:
    """The rows, parted wherever there is an empty one between them."""
    runs: list[list[int]] = []
    for row in rows:
        if runs and runs[-1][-1] == row - 1:
            runs[-1].append(row)
        else:
            runs.append([row])
    return runs


def _first_column(sheet: Sheet) -> int:
    return min((cell.column for cell in sheet.cells), default=1)


def _digest(rows: Iterable[list[Cell]], first_column: int, *, keeps_places: bool) -> str:
    words = [
        [(cell.column - first_column, mask(cell.text, keeps_places=keeps_places)) for cell in row]
        for row in rows
    ]
    return hashlib.sha256(repr(words).encode()).hexdigest()[:16]


def _found(outline: Outline, sheet: Sheet) -> list[Stretch] | None:
    """Each stretch as it is on this sheet. Entries run up to the next row of labels, or empty row."""
    rows, first_column = _rows_of(sheet), _first_column(sheet)
    numbers = list(rows)
    digests = [_digest([cells], first_column, keeps_places=False) for cells in rows.values()]
    found, at = [], 0
    for stretch, following in zip(outline.stretches, [*outline.stretches[1:], None], strict=False):
        if not stretch.is_entries:
            end = at + 1 if digests[at : at + 1] == [stretch.digest] else at
        elif following is None:
            end = len(numbers)
        elif following.is_entries:
            end = at + len(next(iter(_unbroken(numbers[at:])), []))
        else:
            end = digests.index(following.digest, at) if following.digest in digests[at:] else at
        members = numbers[at:end]
        if not members or (not stretch.has_lone_cells and any(len(rows[row]) == 1 for row in members)):
            return None
        digest = _digest((rows[row] for row in members), first_column, keeps_places=stretch.is_entries)
        found.append(Stretch(rows=members, is_entries=stretch.is_entries, digest=digest))
        at = end
    return found if at == len(numbers) else None


def _with_rows_moved(spot: Spot, was: list[Stretch], now: list[Stretch]) -> Spot:
    """The spot from the first to the last written row that it covered."""
    places = [
        (row, number, index) for number, stretch in enumerate(was) for index, row in enumerate(stretch.rows)
    ]
    covered = places[bisect_left(places, (spot.top,)) : bisect_right(places, (spot.bottom + 1,))]
    if not covered:
        raise _Unplaceable

    def row_now(number: int, index: int, end: int) -> int:
        if was[number].digest == now[number].digest:
            return now[number].rows[index]
        if not (spot.top <= was[number].rows[0] and was[number].rows[-1] <= spot.bottom):
            raise _Unplaceable
        return now[number].rows[end]

    return spot._replace(top=row_now(*covered[0][1:], end=0), bottom=row_now(*covered[-1][1:], end=-1))
