"""The merged cells that only their text's alignment shows."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
from statistics import median

from qd_sheets.cells import Merge
from qd_sheets.pages.lattice import Lattice, Placing, slots
from qd_sheets.pages.snippets import extent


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
    taken = {slot for area in others for slot in slots(area)}
    if len(spans) != len(areas) or any(slot in taken for span in spans for slot in slots(span)):
        return placing
    return others | {span: placing[area] for area, span in zip(areas, spans, strict=True)}


def _with_centred_headings(placing: Placing, lattice: Lattice, body: int) -> Placing:
    """The placing, with each heading widened to the unruled columns that it is centred over."""
    tracks = list(pairwise(lattice.columns))
    for row in range(body - 1):
        if any(lattice.is_ruled_before(row, column) for column in range(1, len(tracks))):
            continue
        below = {area.left for area in placing if area.top == row + 1}
        areas = sorted(
            area for area in placing if area.top == area.bottom == row and below & {area.left, area.right}
        )
        # The headings of the columns of labels come first, and cover one column each.
        for skipped in range(len(areas)):
            groups = areas[skipped:]
            centres = [extent(placing[area]).centre for area in groups]
            choices = (_centred_spans(centres, tracks, first, 1.5 * lattice.size) for first in sorted(below))
            if spans := next((one for one in choices if one and below >= {c for s in one for c in s}), []):
                placing = _respanned(placing, groups, [Merge(row, s[0], row, s[-1]) for s in spans])
                break
    return placing


def _with_centred_labels(placing: Placing, lattice: Lattice, body: int) -> Placing:
    """The placing, with each label stretched over the unruled rows that it is centred beside."""
    height = len(lattice.rows) - 1
    # The outer rows of an unruled table end with their text, and not half way to a neighbour.
    usual = median(bottom - top for top, bottom in pairwise(lattice.rows))
    *edges, end = lattice.rows
    tracks = list(pairwise([*edges, max(end, edges[-1] + usual)]))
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


def _with_wide_prose(placing: Placing, lattice: Lattice, body: int) -> Placing:
    """The placing, with each price in words widened to the empty, unruled columns that it is centred in."""
    taken = {slot for area in placing for slot in slots(area)}
    widened: Placing = {}
    for area, phrases in placing.items():
        row, rect = area.top, extent(phrases)
        if row >= body and area.bottom == row and area.left and not phrases[0].is_figure:
            left, right = area.left, area.right
            while left > 1 and (row, left - 1) not in taken and not lattice.is_ruled_before(row, left):
                left -= 1
            while (
                right < len(lattice.columns) - 2
                and (row, right + 1) not in taken
                and not lattice.is_ruled_before(row, right + 1)
            ):
                right += 1
            spans = [
                Merge(row, a, row, b)
                for a in range(left, area.left + 1)
                for b in range(area.right, right + 1)
            ]
            centred = [
                span for span in spans if abs(lattice.rect(span).centre - rect.centre) < 1.2 * lattice.size
            ]
            if centred and phrases[0].has_digit and rect.width > 4 * lattice.size:
                area = max(centred, key=lambda span: span.right - span.left)
                taken.update(slots(area))
        widened[area] = phrases
    return widened


def _with_straddling_cells(placing: Placing, lattice: Lattice) -> Placing:
    """The placing, with text that is half way between two unruled rows covering both."""
    taken = {slot for area in placing for slot in slots(area)}
    middles: dict[int, set[float]] = defaultdict(set)
    for area, phrases in placing.items():
        if area.top == area.bottom:
            middles[area.top].add(round(extent(phrases).middle))
    widened: Placing = {}
    for area, phrases in placing.items():
        row, middle, slack = area.top, extent(phrases).middle, lattice.size / 4
        for other in (row - 1, row + 1) if area.top == area.bottom else ():
            span = area._replace(top=min(row, other), bottom=max(row, other))
            is_free = middles[other] and taken.isdisjoint(slots(area._replace(top=other, bottom=other)))
            halves = (
                (own + far) / 2 for own in middles[row] if abs(own - middle) > slack for far in middles[other]
            )
            if (
                is_free
                and not lattice.is_ruled_above(span.bottom, span.left)
                and any(abs(half - middle) < slack for half in halves)
            ):
                area = span
                taken.update(slots(span))
                break
        widened[area] = phrases
    return widened


def _first_body_row(placing: Placing) -> int:
    """The row under the header: the first with a number, or the second with a label if that is sooner."""
    figured = (area.top for area, found in placing.items() if area.left and found[0].is_figure)
    first = max(min(figured, default=1), 1)
    labelled = sorted({area.top for area in placing if area.left == 0})
    return min(first, labelled[1]) if len(labelled) > 1 else first


def merged_by_alignment(placing: Placing, lattice: Lattice) -> Placing:
    body = _first_body_row(placing)
    placing = _with_centred_labels(placing, lattice, body)
    placing = _with_wide_prose(placing, lattice, body)
    placing = _with_straddling_cells(placing, lattice)
    return _with_centred_headings(placing, lattice, body)
