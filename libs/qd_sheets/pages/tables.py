"""A table's phrases as cells in rows and columns."""

from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from qd_sheets.cells import Merge
from qd_sheets.pages.aligned_merges import merged_by_alignment
from qd_sheets.pages.dividers import column_dividers, row_dividers
from qd_sheets.pages.lattice import Lattice, placed
from qd_sheets.pages.phrases import cell_text
from qd_sheets.pages.regions import TableRegion
from qd_sheets.pages.ruled_merges import merged_by_rules
from qd_sheets.pages.ruling import RuledLines
from qd_sheets.pages.snippets import Snippet, usual_size


class PageCell(NamedTuple):
    # Counted from 0 within its table.
    area: Merge
    content: Snippet
    borders: str = ""


def _kept_tracks(spans: list[tuple[int, int]], count: int) -> list[int]:
    """Each row's or column's new number, once those that only continue merged cells are dropped.

    The empty space between two tables under one title stays, as most cells end before it.
    """
    starts = {first for first, _ in spans}
    inside = Counter(track for first, last in spans for track in range(first + 1, last + 1))
    ends = Counter(last + 1 for _, last in spans)
    continued = {track for track in inside if track not in starts and inside[track] >= ends[track]}
    return [total - 1 for total in accumulate(track not in continued for track in range(count))]


def table_cells(region: TableRegion, ruling: RuledLines) -> list[PageCell]:
    columns = column_dividers(region, ruling)
    lattice = Lattice(row_dividers(region, ruling, columns), columns, ruling, usual_size(region.phrases))
    placing = merged_by_rules(placed(region.phrases, lattice), lattice)
    placing = merged_by_alignment(placing, lattice)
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
