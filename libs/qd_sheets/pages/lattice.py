"""A table's rows and columns, and the phrases that stand in each slot."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from qd_sheets.cells import Merge
from qd_sheets.pages.ruling import RuledLines, is_ruled
from qd_sheets.pages.snippets import Rect, Snippet, extent

# The phrases of each cell, by the rows and columns that it covers, counted from 0.
Placing = dict[Merge, list[Snippet]]


class Lattice(NamedTuple):
    rows: list[float]
    columns: list[float]
    ruling: RuledLines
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


def slots(area: Merge) -> list[tuple[int, int]]:
    rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
    return [(row, column) for row in rows for column in columns]


def _track(dividers: list[float], position: float) -> int:
    return bisect_right(dividers, position, 1, len(dividers) - 1) - 1


def _with_wrapped_lines(by_column: dict[int, list[Snippet]]) -> dict[int, list[Snippet]]:
    """A row's phrases by column, with the short last line of a wide sentence moved to where that starts."""
    cells: dict[int, list[Snippet]] = {}
    last: list[Snippet] = []
    for column, phrases in sorted(by_column.items()):
        is_under = any(one.is_wordy and one.rect.right > extent(phrases).right for one in last)
        if is_under and len(phrases) == 1 and not phrases[0].is_figure:
            last += phrases
        else:
            last = cells[column] = list(phrases)
    return cells


def placed(phrases: Sequence[Snippet], lattice: Lattice) -> Placing:
    """Each phrase in the row of its middle, and the columns that it reaches well into and has to itself."""
    starts: dict[int, dict[int, list[Snippet]]] = defaultdict(lambda: defaultdict(list))
    for phrase in phrases:
        margin = phrase.rect.width / 2 if phrase.is_figure else min(phrase.size / 2, phrase.rect.width / 2)
        row = _track(lattice.rows, phrase.rect.middle)
        starts[row][_track(lattice.columns, phrase.rect.left + margin)].append(phrase)
    placing: Placing = {}
    for row, by_column in starts.items():
        cells = _with_wrapped_lines(by_column)
        for left, following in pairwise([*sorted(cells), len(lattice.columns) - 1]):
            reach = max(
                one.rect.centre if one.is_figure else one.rect.right - one.size / 2 for one in cells[left]
            )
            right = max(left, min(_track(lattice.columns, reach), following - 1))
            while right > left and any(lattice.is_ruled_before(row, c + 1) for c in range(left, right)):
                right -= 1
            placing[Merge(row, left, row, right)] = cells[left]
    return placing
