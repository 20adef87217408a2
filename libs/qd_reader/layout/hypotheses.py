"""The ways in which a block may be read, each scored by how much of the block it explains."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from qd_reader.layout.blocks import Block
from qd_reader.layout.captions import Caption, caption_of, corner_caption
from qd_reader.layout.columns import BOUND_ROLES, Column, Role, rising_share, with_roles
from qd_reader.layout.destinations import destination_evidence, with_destination
from qd_reader.layout.grid import Grid, columns_of
from qd_reader.layout.kinds import goes_by_weight, is_caption, kind_of, number_in
from qd_reader.layout.marking import marks_in, misfits, with_marks
from qd_recipe.marks import Mark
from qd_sheets.cells import Cell

_SAMPLE = 60
_DEEPEST_NUMBERS = 2
# A reading that scores this much has known destinations and known weights, and leaves nothing to weigh.
_BEYOND_DOUBT = 1.75


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """One reading of a block. Rows and columns are those of `grid`, in which each row is an entry."""

    block: Block
    grid: Grid
    header: range
    # Every row below the header that has an amount or names a place or a band.
    rows: Sequence[int]
    columns: Sequence[Column]
    # From 0 to 1: how sure it is that the entries are destinations, and that the money goes by weight.
    places_evidence: float = 0
    weights_evidence: float = 0
    score: float = 0

    def having(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    @property
    def is_sure(self) -> bool:
        """Whether it is beyond doubt a table of prices."""
        places, weights = self.places_evidence, self.weights_evidence
        is_marked = any(column.is_marked for column in self.columns)
        return (places >= 0.6 and weights >= 0.5) or weights >= 0.9 or is_marked


def hypotheses_of(grid: Grid, block: Block, marks: Sequence[Mark] = ()) -> list[Hypothesis]:
    """The block's readings, the best first."""
    marks = marks_in(block.area, marks)
    found = list(_readings(grid, block, marks))
    best = max(found, key=lambda reading: reading.score)
    if marks or best.score < _BEYOND_DOUBT or any(c.caption.places for c in best.having("money")):
        found += _readings(grid.turned(), block, marks)
    return sorted(found, key=lambda reading: -reading.score)


def _readings(grid: Grid, block: Block, marks: Sequence[Mark]) -> Iterator[Hypothesis]:
    area, amounts = grid.on_sheet(block.area), grid.on_sheet(block.amounts)
    words = range(area.top, amounts.top) if grid.across else block.header
    for depth in range(_DEEPEST_NUMBERS + 1):
        first = amounts.top + depth
        header = range(words.start if words else amounts.top, first if depth or grid.across else words.stop)
        below = range(header.stop if header else first, area.bottom + 1)
        if depth == _DEEPEST_NUMBERS and _is_in_two_units(grid, block, header):
            header = header[:-1]
        reading = _reading(grid, block, header, below, marks)
        handicap = depth * (0.4 if _is_labelled(grid, block) else 0.1) + 2 * misfits(
            grid, header, reading.columns, marks
        )
        yield from (_scored(each, handicap) for each in (reading, *_with_numbers_as_keys(reading)))
        if first >= amounts.bottom or not _may_be_header(grid, block, first) or depth == _DEEPEST_NUMBERS:
            break


def _is_labelled(grid: Grid, block: Block) -> bool:
    """Whether each column of amounts has words of its own over it, and so needs no row of numbers too."""
    columns = columns_of(block.amounts)
    return not grid.across and len(grid.cells_in(block.header[-1:], columns)) == len(columns) > 1


def _is_in_two_units(grid: Grid, block: Block, header: range) -> bool:
    """Whether the last two lines of weights are the same weights, in pounds and in kilograms."""
    corner = range(grid.on_sheet(block.area).left, grid.on_sheet(block.amounts).left)
    units = {caption_of(grid.cells_in([row], corner)).unit for row in header[-2:]}
    return len(units - {None}) == 2


def _may_be_header(grid: Grid, block: Block, row: int) -> bool:
    """Whether a row of amounts may label those below it: weights rise, and no place stands before them."""
    area, amounts = grid.on_sheet(block.area), grid.on_sheet(block.amounts)
    before = grid.cells_in([row], range(area.left, amounts.left))
    if any(kind_of(cell) == "place" and not is_caption(cell) for cell in before[-1:]):
        return False
    cells = grid.cells_in([row], columns_of(amounts))
    if any(kind_of(cell) == "formula" for cell in cells):
        return not (block.header or grid.across)
    numbers = [number for number in map(number_in, cells) if number is not None]
    if row > amounts.top and not any(caption_of([cell]).role for cell in before[-1:]):
        return _are_tops(grid, row, columns_of(amounts))
    return 2 * len(numbers) <= len(cells) or rising_share(numbers[1:]) >= 0.5


def _are_tops(grid: Grid, row: int, columns: range) -> bool:
    """Whether the row's numbers end the bands that those above them start, each before the next."""
    pairs = [(number_in(grid.at(row - 1, column)), number_in(grid.at(row, column))) for column in columns]
    bands = [(bottom, top) for bottom, top in pairs if bottom is not None and top is not None]
    fits = [bottom < top <= following for (bottom, top), (following, _) in pairwise(bands)]
    return 2 * sum(fits) > len(fits) if fits else not grid.across


def _reading(grid: Grid, block: Block, header: range, below: range, marks: Sequence[Mark]) -> Hypothesis:
    amounts = columns_of(grid.on_sheet(block.amounts))
    span = columns_of(grid.on_sheet(block.area))
    headings = {at for at in span if grid.across and _is_heading(grid.turned(), block, at)}
    rows = [row for row in below if _is_entry(grid, block, row, amounts)]
    sample = rows[:: max(1, len(rows) // _SAMPLE)]
    columns = [_column(grid, block, header, sample, at) for at in span if at not in headings]
    columns = with_roles([column for column in columns if not _is_covered(grid, header, sample, column)])
    if grid.across:
        columns = [_as_header_row(column) if column.at in block.header else column for column in columns]
    columns = with_marks(grid, header, columns, marks)
    return Hypothesis(block, grid, header, rows, with_destination(grid, sample, columns) if rows else columns)


def _is_heading(upright: Grid, block: Block, row: int) -> bool:
    """Whether a row of the worksheet is blank, or has only words that speak for the rows below it."""
    if row < block.body.top:
        return False
    cells = upright.cells_in([row], columns_of(block.body))
    if len(cells) != 1 or kind_of(cells[0]) in ("number", "formula"):
        return not cells
    # A band with no prices is one that is not offered, where the next row has a band of its own.
    own, following = caption_of(cells), caption_of(upright.cells_in([row + 1], [cells[0].column]))
    return not (own.band and following.band and not own.unknown and own.role == "price")


def _is_entry(grid: Grid, block: Block, row: int, amounts: range) -> bool:
    span = columns_of(grid.on_sheet(block.area))
    priced = (grid.at(row, column) for column in amounts)
    if any(kind_of(cell) in ("number", "formula", "no_price") for cell in priced):
        return True
    cells = grid.cells_in([row], span)
    keys = [cell for cell in cells if kind_of(cell) == "place" and not is_caption(cell)]
    if grid.across:
        return any(cell.row in block.header and grid.extent(cell).top == row for cell in keys)
    return any(grid.extent(cell).right < amounts.start for cell in keys)


def _column(grid: Grid, block: Block, header: range, sample: Sequence[int], at: int) -> Column:
    labels = grid.cells_in(header, [at])
    area, amounts = grid.on_sheet(block.area), grid.on_sheet(block.amounts)
    own = [cell for cell in labels if grid.extent(cell).left > area.left or at < amounts.left] or labels
    is_corner = at < amounts.left and not grid.across
    caption = corner_caption(own) if is_corner else caption_of(own)
    cells = [cell for cell in grid.cells_in(sample, [at]) if cell not in labels]
    return Column(at, own, caption, cells)


def _is_covered(grid: Grid, header: range, sample: Sequence[int], column: Column) -> bool:
    """Whether the column only shows the merges of the one before it."""
    cells = [*column.header, *column.cells]
    return bool(cells) and all(grid.extent(cell).left < column.at for cell in cells)


def _as_header_row(column: Column) -> Column:
    """The corner of a table that runs across speaks of the weights below it, not of the row beside it."""
    topics = column.caption.topics - {"origin"}
    if column.role in ("transit_time", "code") or not column.cells:
        return column
    if column.share("weight") >= 0.5 and all(caption_of([cell]).is_money for cell in column.cells):
        # Each destination has several columns, such as a first price and a further rate.
        return replace(column, role="band", caption=Caption())
    return replace(column, role="names", caption=Caption(topics=topics))


def _with_numbers_as_keys(reading: Hypothesis) -> Iterator[Hypothesis]:
    """Readings in which the first column of numbers is no money, but zones or weights."""
    keys = [
        c for c in reading.columns if c.role in ("money", "names", *BOUND_ROLES) and c.share("number") > 0.5
    ]
    if not keys or keys[0] is reading.columns[-1] or keys[0].is_marked:
        return
    key = keys[0]
    is_unlabelled = not (key.caption.role or key.caption.band or key.caption.places)
    are_whole = all(number.is_integer() and 0 <= number < 1000 for number in key.numbers)
    has_places = any(column.share("place") > 0.5 for column in reading.having("destination"))
    roles: list[Role] = []
    if are_whole and not has_places and (is_unlabelled or (reading.grid.across and not key.caption.band)):
        roles.append("destination")
    is_ladder = len(key.numbers) > 2 and rising_share(key.numbers) > 0.6
    if is_unlabelled and is_ladder and not reading.grid.across and not reading.having(*BOUND_ROLES):
        roles.append("band")
    for role in roles:
        yield replace(reading, columns=[_beside_key(column, key, role) for column in reading.columns])


def _beside_key(column: Column, key: Column, role: Role) -> Column:
    if column is key:
        return column.as_role(role)
    return column.as_role("remark") if column.role == role == "destination" else column


def _scored(reading: Hypothesis, handicap: float) -> Hypothesis:
    money = [column for column in reading.having("money") if column.kinds]
    if not money or not reading.rows:
        return replace(reading, score=-1 - handicap)
    places, weights = _places_evidence(reading), _weights_evidence(reading, money)
    score = places + weights + _plausibility(reading, money) - handicap - _oddity(reading, money)
    return replace(reading, places_evidence=places, weights_evidence=weights, score=score)


def _places_evidence(reading: Hypothesis) -> float:
    destinations = reading.having("destination")
    if not destinations:
        return 0.05 if reading.grid.across else 0.25
    evidence = destination_evidence(destinations[0])
    if destinations[0].share("number") > 0.5 and reading.grid.across:
        labels = reading.grid.turned().cells_in(reading.block.header, columns_of(reading.block.amounts))
        return 0.8 if "zone" in caption_of(labels).topics else evidence + 0.05
    return evidence


def _weights_evidence(reading: Hypothesis, money: Sequence[Column]) -> float:
    if bounds := reading.having(*BOUND_ROLES):
        captions = [caption_of([cell]) for cell in bounds[0].cells]
        has_bands = 2 * sum(bool(c.band) or (c.prices_a_weight and not c.unknown) for c in captions) > len(
            captions
        )
        is_said = bounds[0].caption.role or bounds[0].is_marked or bounds[0].share("weight") > 0.5
        return 1 if has_bands and is_said else 0.55
    corner = caption_of(reading.grid.cells_in(reading.header, range(reading.columns[0].at, money[0].at)))
    return fmean(_evidence_of(column, corner, is_alone=len(money) == 1) for column in money)


def _evidence_of(column: Column, corner: Caption, *, is_alone: bool) -> float:
    caption = column.caption
    if caption.band and _is_bare(column.header):
        is_said = (caption.unit or corner.unit or corner.role == "weight") and not is_alone
        return 1 if is_said else 0.6
    if 2 * sum(map(goes_by_weight, column.cells)) > len(column.cells):
        return 1 if column.header else 0.6
    if caption.prices_a_weight:
        is_plain = not caption.unknown or any(kind_of(cell) == "weight" for cell in column.header)
        return 1 if is_plain else 0.6
    if caption.role or caption.places:
        return 0.6
    return 0.2 if column.header else 0


def _is_bare(header: Sequence[Cell]) -> bool:
    return bool(header) and kind_of(header[-1]) == "number"


def _plausibility(reading: Hypothesis, money: Sequence[Column]) -> float:
    """Where bare numbers are taken for weights: they rise, prices rise with them, and they are many."""
    ladder = [column for column in money if _is_bare(column.header)]
    if len(ladder) < 2:
        return 0
    tops = [number_in(column.header[-1]) or 0 for column in ladder]
    prices = [number_in(reading.grid.at(reading.rows[0], column.at)) or 0 for column in ladder]
    never_fall = fmean(earlier <= later for earlier, later in pairwise(prices))
    is_longer = len(ladder) > 2 * len(reading.rows)
    has_fractions = not all(float(top).is_integer() for top in tops)
    return 0.4 * (rising_share(tops) + never_fall - 2) + 0.15 * (is_longer or has_fractions)


def _oddity(reading: Hypothesis, money: Sequence[Column]) -> float:
    """What the reading would have to leave unexplained."""
    oddity = 0.0
    for destination in reading.having("destination"):
        first = reading.grid.at(reading.rows[0], destination.at)
        is_header = first is None or (kind_of(first) in ("words", "weight") and is_caption(first))
        oddity += 0.5 * is_header
        if not destination.share("place"):
            oddity += 0.5 * fmean(bool(column.caption.places) for column in money)
    if reading.having(*BOUND_ROLES):
        # Beside a column of weights, prices that are headed by places or by nothing are for destinations.
        oddity += 0.6 * fmean(bool(column.caption.places) or _is_bare(column.header) for column in money)
        are_names = fmean(not (column.caption.role or column.caption.topics) for column in money)
        oddity += 0.3 * (len(money) > 1 and not reading.having("destination")) * are_names
    return oddity
