"""A table's phrases put into its rows and columns, with the merges that its rules and alignment show."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from qd_sheets.cells import Merge
from qd_sheets.pages.dividers import column_dividers, row_dividers
from qd_sheets.pages.phrases import cell_text
from qd_sheets.pages.regions import TableRegion
from qd_sheets.pages.ruling import Ruling, is_ruled
from qd_sheets.pages.snippets import Rect, Snippet, extent, text_lines, usual_size

# The phrases of each cell, by the rows and columns that it covers, counted from 0.
Placing = dict[Merge, list[Snippet]]


class PageCell(NamedTuple):
    # Counted from 0 within its table.
    area: Merge
    content: Snippet
    borders: str = ""


class _Lattice(NamedTuple):
    rows: list[float]
    columns: list[float]
    ruling: Ruling
    size: float

    def rect(self, area: Merge) -> Rect:
        rows, columns = self.rows, self.columns
        return Rect(columns[area.left], rows[area.top], columns[area.right + 1], rows[area.bottom + 1])

    def is_ruled_above(self, row: int, column: int) -> bool:
        at, slack = self.rows[row], 0.6 * self.size
        return is_ruled(
            self.ruling.across, at - slack, at + slack, sum(self.columns[column : column + 2]) / 2
        )

    def is_ruled_before(self, row: int, column: int) -> bool:
        at, slack = self.columns[column], 0.6 * self.size
        return is_ruled(self.ruling.down, at - slack, at + slack, sum(self.rows[row : row + 2]) / 2)

    def borders(self, area: Merge) -> str:
        sides = (
            self.is_ruled_above(area.top, area.left),
            self.is_ruled_before(area.top, area.left),
            self.is_ruled_above(area.bottom + 1, area.left),
            self.is_ruled_before(area.top, area.right + 1),
        )
        return "".join(side for side, ruled in zip("tlbr", sides, strict=True) if ruled)


def _slots(area: Merge) -> list[tuple[int, int]]:
    rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
    return [(row, column) for row in rows for column in columns]


def _track(dividers: list[float], position: float) -> int:
    return bisect_right(dividers, position, 1, len(dividers) - 1) - 1


def _placed(phrases: Sequence[Snippet], lattice: _Lattice) -> Placing:
    """Each phrase in the row of its middle, and the columns that it reaches well into and has to itself."""
    starts: dict[int, dict[int, list[Snippet]]] = defaultdict(lambda: defaultdict(list))
    for phrase in phrases:
        margin = phrase.rect.width / 2 if phrase.is_figure else min(phrase.size / 2, phrase.rect.width / 2)
        row = _track(lattice.rows, phrase.rect.middle)
        starts[row][_track(lattice.columns, phrase.rect.left + margin)].append(phrase)
    placing: Placing = {}
    for row, cells in starts.items():
        for left, following in pairwise([*sorted(cells), len(lattice.columns) - 1]):
            reach = max(
                one.rect.centre if one.is_figure else one.rect.right - one.size / 2 for one in cells[left]
            )
            right = max(left, min(_track(lattice.columns, reach), following - 1))
            while right > left and any(lattice.is_ruled_before(row, c + 1) for c in range(left, right)):
                right -= 1
            placing[Merge(row, left, row, right)] = cells[left]
    return placing


def _ruled_dividers(placing: Placing, lattice: _Lattice) -> tuple[set[int], set[int]]:
    """The rows and the columns that start at a rule wherever it matters, so that a break in it is a merge."""
    height, width = len(lattice.rows) - 1, len(lattice.columns) - 1
    rows = {
        row
        for row in range(1, height)
        if sum(lattice.is_ruled_above(row, column) for column in range(width)) >= min(2, width / 2)
    }
    votes = dict.fromkeys(range(1, width), 0)
    ends = {(area.top, area.right + 1) for area in placing}
    for area in placing:
        if (area.top, area.left) in ends:
            votes[area.left] += 1 if lattice.is_ruled_before(area.top, area.left) else -3
    ruled = {c for c in votes if votes[c] >= 0 and any(lattice.is_ruled_before(r, c) for r in range(height))}
    return rows, ruled


def _boxes(placing: Placing, lattice: _Lattice) -> Iterator[Merge]:
    """The rectangles of several slots that breaks in the rules leave open to each other."""
    height, width = len(lattice.rows) - 1, len(lattice.columns) - 1
    rows, columns = _ruled_dividers(placing, lattice)

    def opens_up(row: int, column: int) -> bool:
        return row in rows and not lattice.is_ruled_above(row, column)

    def opens_left(row: int, column: int) -> bool:
        return column in columns and not lattice.is_ruled_before(row, column)

    taken: set[tuple[int, int]] = set()
    for top, left in _slots(Merge(0, 0, height - 1, width - 1)) if rows or columns else ():
        if (top, left) in taken:
            continue
        bottom, right = top, left
        while opens_left(top, right + 1) and (top, right + 1) not in taken:
            right += 1
        while all(opens_up(bottom + 1, column) for column in range(left, right + 1)) and not any(
            lattice.is_ruled_before(bottom + 1, column) for column in range(left + 1, right + 1)
        ):
            bottom += 1
        if (bottom, right) != (top, left):
            taken.update(_slots(Merge(top, left, bottom, right)))
            yield Merge(top, left, bottom, right)


def _is_one_cell(box: Merge, parts: list[Merge], phrases: list[Snippet], lattice: _Lattice) -> bool:
    """Whether a box's phrases are one text. A rule may also be missing because shading hides it."""
    if any(not (box.left <= part.left and part.right <= box.right) for part in parts):
        return False
    if len(parts) > 1:
        pairs = (pair for line in text_lines(phrases) for pair in pairwise(line))
        is_spread = any(
            after.rect.left - before.rect.right > 1.5 * before.size and len(before.text + after.text) > 2
            for before, after in pairs
        )
        return sum(phrase.is_figure for phrase in phrases) < 2 and not is_spread
    if not phrases[0].is_figure:
        return True
    # A price must not spread to an empty neighbour, so it needs a closed box or to stand in the middle.
    rect, text = lattice.rect(box), extent(phrases)
    is_central = (
        abs(rect.centre - text.centre) < lattice.size and abs(rect.middle - text.middle) < lattice.size / 2
    )
    return is_central or lattice.borders(box) == "tlbr"


def _merged_by_rules(placing: Placing, lattice: _Lattice) -> Placing:
    merged = dict(placing)
    area_at = {slot: area for area in placing for slot in _slots(area)}
    for box in _boxes(placing, lattice):
        parts = sorted({area_at[slot] for slot in _slots(box) if slot in area_at})
        phrases = [phrase for part in parts for phrase in placing[part]]
        if parts and _is_one_cell(box, parts, phrases, lattice):
            for part in parts:
                del merged[part]
            merged[box] = phrases
    return merged


def _centred_spans(
    centres: list[float], tracks: list[tuple[float, float]], first: int, slack: float
) -> list[range]:
    """Runs of tracks from `first` on, each with one of the centres in its middle; none unless all fit."""
    spans: list[range] = []
    for centre in centres:
        misses = {
            last: abs((tracks[first][0] + tracks[last][1]) / 2 - centre) for last in range(first, len(tracks))
        }
        last = min(misses, key=lambda last: misses[last], default=None)
        if last is None or misses[last] > slack:
            return []
        spans.append(range(first, last + 1))
        first = last + 1
    return spans


def _respanned(placing: Placing, areas: list[Merge], spans: list[Merge]) -> Placing:
    """The placing with each of the areas widened to its span, if every span is its own."""
    others = {area: phrases for area, phrases in placing.items() if area not in areas}
    taken = {slot for area in others for slot in _slots(area)}
    if len(spans) != len(areas) or any(slot in taken for span in spans for slot in _slots(span)):
        return placing
    return others | {span: placing[area] for area, span in zip(areas, spans, strict=True)}


def _with_centred_headings(placing: Placing, lattice: _Lattice, body: int) -> Placing:
    """Where no rule shows it, a heading covers the columns that it is centred over."""
    tracks = list(pairwise(lattice.columns))
    for row in range(body - 1):
        if any(lattice.is_ruled_before(row, column) for column in range(1, len(tracks))):
            continue
        below = {area.left for area in placing if area.top == row + 1}
        areas = sorted(area for area in placing if area.top == row and below & {area.left, area.right})
        # The headings of the columns of labels come first, and cover one column each.
        for skipped in range(len(areas)):
            groups = areas[skipped:]
            centres = [extent(placing[area]).centre for area in groups]
            choices = (_centred_spans(centres, tracks, first, 1.5 * lattice.size) for first in sorted(below))
            if spans := next((one for one in choices if one and below >= {c for s in one for c in s}), []):
                placing = _respanned(placing, groups, [Merge(row, s[0], row, s[-1]) for s in spans])
                break
    return placing


def _with_centred_labels(placing: Placing, lattice: _Lattice, body: int) -> Placing:
    """Where no rule shows it, a label covers the rows that it is centred beside."""
    height = len(lattice.rows) - 1
    tracks = list(pairwise(lattice.rows))
    for column in range(len(lattice.columns) - 1):
        starts = [
            body,
            *(row for row in range(body + 1, height) if lattice.is_ruled_above(row, column)),
            height,
        ]
        in_column = sorted(area for area in placing if area.left == area.right == column)
        for first, end in pairwise(starts):
            areas = in_column[bisect_left(in_column, (first,)) : bisect_left(in_column, (end,))]
            if not 0 < len(areas) < end - first or any(placing[area][0].is_figure for area in areas):
                continue
            middles = [extent(placing[area]).middle for area in areas]
            spans = _centred_spans(middles, tracks[:end], first, 0.45 * lattice.size)
            if spans and spans[-1].stop == end:
                placing = _respanned(placing, areas, [Merge(s[0], column, s[-1], column) for s in spans])
    return placing


def _first_body_row(placing: Placing) -> int:
    return min((area.top for area, found in placing.items() if area.left and found[0].is_figure), default=1)


def _kept_tracks(spans: list[tuple[int, int]], count: int) -> list[int]:
    """Each row's or column's new number, once those that only continue merged cells are dropped.

    The empty space between two tables under one title stays, as most cells end before it.
    """
    starts = {first for first, _ in spans}
    inside = Counter(track for first, last in spans for track in range(first + 1, last + 1))
    ends = Counter(last + 1 for _, last in spans)
    continued = {track for track in inside if track not in starts and inside[track] >= ends[track]}
    return [total - 1 for total in accumulate(track not in continued for track in range(count))]


def table_cells(region: TableRegion, ruling: Ruling) -> list[PageCell]:
    columns = column_dividers(region, ruling)
    lattice = _Lattice(row_dividers(region, ruling, columns), columns, ruling, usual_size(region.phrases))
    placing = _merged_by_rules(_placed(region.phrases, lattice), lattice)
    body = _first_body_row(placing)
    placing = _with_centred_labels(_with_centred_headings(placing, lattice, body), lattice, body)
    rows = _kept_tracks([(area.top, area.bottom) for area in placing], len(lattice.rows))
    kept = _kept_tracks([(area.left, area.right) for area in placing], len(columns))
    return [
        PageCell(
            Merge(rows[area.top], kept[area.left], rows[area.bottom], kept[area.right]),
            cell_text(phrases, lattice.rect(area).width),
            lattice.borders(area),
        )
        for area, phrases in sorted(placing.items())
    ]
