"""Where a table's columns and rows divide: at its rules, and in the white space that they leave undivided."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from qd_sheets.pages.regions import TableRegion
from qd_sheets.pages.ruling import RuledLines, Stroke, is_ruled, strokes_between
from qd_sheets.pages.snippets import Snippet, TextLine, extent, interleaves, level, text_lines, usual_size


class _Gap(NamedTuple):
    """The white space between two neighbours on a line."""

    left: float
    right: float
    # Two numbers are never one cell.
    parts_figures: bool


def _rule_positions(
    strokes: list[Stroke], span: Sequence[float], along: Sequence[float], size: float
) -> list[float]:
    """The positions of the strokes well inside `span` that run for some way within `along`."""
    positions: list[float] = []
    for stroke in strokes_between(strokes, span[0] + 0.6 * size, span[1] - 0.6 * size):
        is_inside = min(stroke.end, along[1]) - max(stroke.start, along[0]) > 0.8 * size
        if is_inside and (not positions or stroke.at - positions[-1] > 0.6 * size):
            positions.append(stroke.at)
    return positions


def _gutters(gaps: list[_Gap], phrases: Sequence[Snippet], least_lines: int) -> Iterator[float]:
    """Positions that divide the gaps, each where it parts the most neighbours and cuts the fewest phrases."""
    lefts = sorted(phrase.rect.left for phrase in phrases)
    rights = sorted(phrase.rect.right for phrase in phrases)
    places = [(before + after) / 2 for before, after in pairwise(sorted({*lefts, *rights}))]
    cuts = {place: bisect_left(lefts, place) - bisect_right(rights, place) for place in places}
    while gaps:
        starts, ends = sorted(gap.left for gap in gaps), sorted(gap.right for gap in gaps)
        parted = {place: bisect_left(starts, place) - bisect_right(ends, place) for place in places}
        useful = [place for place in places if parted[place]]
        best = max(useful, key=lambda place: (parted[place], -cuts[place]))
        divided = [gap for gap in gaps if gap.left < best < gap.right]
        if sum(gap.parts_figures for gap in divided) >= min(least_lines, 2) or len(divided) >= max(
            least_lines, cuts[best]
        ):
            yield best
        gaps = [gap for gap in gaps if not gap.left < best < gap.right]


def _neighbours(lines: list[TextLine]) -> Iterator[TextLine]:
    """Each line's phrases; a label that stands between two rows, together with the row under it."""
    for line, following in pairwise([*lines, []]):
        if interleaves(line, following):
            yield sorted(line + following, key=lambda phrase: phrase.rect.left)
        else:
            yield line


def column_dividers(region: TableRegion, ruling: RuledLines) -> list[float]:
    """The left edge of each column, and the right edge of the last."""
    outline, size = region.outline, usual_size(region.phrases)
    rules = _rule_positions(ruling.down, outline[::2], outline[1::2], size)
    gaps = [
        _Gap(before.rect.right, after.rect.left, before.is_figure and after.is_figure)
        for line in _neighbours(text_lines(region.phrases))
        for before, after in pairwise(line)
        if before.rect.right + 0.01 < after.rect.left
        and bisect_left(rules, before.rect.right - size / 3)
        == bisect_right(rules, after.rect.left + size / 3)
    ]
    gutters = _gutters(gaps, region.phrases, least_lines=3 if len(rules) > 1 else 1)
    return [outline.left, *sorted([*rules, *gutters]), outline.right]


def _leading_lines(lines: list[TextLine], columns: list[float]) -> list[int]:
    """The indexes of the lines that each make a row: those that fill a column of values."""

    def value_columns(line: TextLine) -> set[int]:
        return {bisect_right(columns, phrase.rect.centre) for phrase in line if phrase.is_figure}

    figured = [index for index, line in enumerate(lines) if len(line) > 1 and value_columns(line)]
    most = max(map(len, lines))
    if len(figured) > 1:
        # A row may hold prose or dashes where the others hold numbers.
        is_full = [len(line) > max(1, most / 2) or len(value_columns(line)) > 0 for line in lines]
        is_clear = [
            all(
                abs(level(line) - level(lines[other])) > 0.9 * line[0].size
                for other in figured[near - 1 : near + 1]
            )
            for index, line in enumerate(lines)
            for near in [max(bisect_left(figured, index), 1)]
        ]
        return [i for i in range(figured[0], len(lines)) if i in figured or (is_full[i] and is_clear[i])]
    return [index for index, line in enumerate(lines) if len(line) > 1 and len(line) > most / 2]


def _heads_several(phrase: Snippet, below: TextLine, columns: list[float]) -> bool:
    """Whether the phrase reaches over, or stands between, columns that the line below fills one by one."""
    first, last = (bisect_right(columns, edge) for edge in phrase.rect[::2])
    reached = {at for one in below if first <= (at := bisect_right(columns, one.rect.centre)) <= last}
    is_between = any(
        abs(extent(pair).centre - phrase.rect.centre) < phrase.size / 2 for pair in pairwise(below)
    )
    return len(reached) > 1 or (
        is_between and not any(one.rect.left < phrase.rect.centre < one.rect.right for one in below)
    )


def _cuts_between_lines(lines: list[TextLine], columns: list[float], pitch: float) -> Iterator[float]:
    """The heights at which rows divide, among lines with no rule between them."""
    levels = [level(line) for line in lines]
    steps = [lower - upper for upper, lower in pairwise(levels)]
    cut = {index for index, step in enumerate(steps) if step > 0.88 * pitch}
    for index, line in enumerate(lines[:-1]):
        under = [
            below
            for at, below in enumerate(lines[index + 1 : index + 3], index)
            if cut.isdisjoint({index, at})
        ]
        if any(_heads_several(phrase, below, columns) for phrase in line for below in under):
            cut.add(index)
    for upper, lower in pairwise(_leading_lines(lines, columns)):
        if cut.isdisjoint(range(upper, lower)):
            # Of equal steps the last is taken, as a wrapped cell hangs down from its row's first line.
            widest = max(steps[upper:lower])
            cut.add(max(index for index in range(upper, lower) if steps[index] > 0.95 * widest))
    return (levels[index] + steps[index] / 2 for index in sorted(cut))


def _row_pitch(bands: list[list[TextLine]], size: float) -> float:
    """The usual distance between two rows of one line each."""
    steps = [
        level(lower) - level(upper)
        for lines in bands
        for upper, lower in pairwise(lines)
        if len(upper) > 1 and len(lower) > 1 and any(phrase.has_digit for phrase in upper)
    ]
    steps = [step for step in steps if step > size]
    return median(steps) if steps else 1.7 * size


def _holds_rows_of_figures(lines: list[TextLine], columns: list[float]) -> bool:
    """Whether numbers stand under each other in several places, or under a price in words."""
    figures = [phrase for line in lines if len(line) > 1 for phrase in line if phrase.is_figure]
    counts = Counter(bisect_right(columns, phrase.rect.centre) for phrase in figures)
    prose = [phrase for line in lines if len(line) > 1 for phrase in line[1:] if phrase.has_digit]
    has_prose_row = any(
        sum(one.rect.shares_columns(figure.rect) for figure in figures) > 1 for one in prose if one.is_wordy
    )
    return has_prose_row or sum(count - 1 for count in counts.values()) > 1


def _is_wrapped_header(lines: list[TextLine]) -> bool:
    return len(lines) <= 3 and not any(phrase.has_digit for phrase in lines[0])


def _has_tiers(lines: list[TextLine], columns: list[float], ruling: RuledLines) -> bool:
    """Whether a title or a heading stands over several other headings, with no rule to show it."""
    is_boxed = is_ruled(ruling.down, columns[1] - 1, columns[-2] + 1, level(lines[0]))
    has_title = any(level(lower) - level(upper) > 1.9 * upper[0].size for upper, lower in pairwise(lines))
    return not is_boxed and (has_title or any(_heads_several(one, lines[-1], columns) for one in lines[0]))


def row_dividers(region: TableRegion, ruling: RuledLines, columns: list[float]) -> list[float]:
    """The top of each row, and the bottom of the last."""
    outline, size = region.outline, usual_size(region.phrases)
    rules = _rule_positions(ruling.across, outline[1::2], outline[::2], size)
    between: list[list[Snippet]] = [[] for _ in range(len(rules) + 1)]
    for phrase in region.phrases:
        between[bisect_right(rules, phrase.rect.middle)].append(phrase)
    bands = [text_lines(phrases) for phrases in between if phrases]
    records = [sum(len(line) > 1 for line in lines) for lines in bands]
    usual = median([count for count in records if count] or [0])
    is_each_row_ruled = len(bands) > 1 and usual <= (2 if len(bands) > 3 else 1)
    pitch = _row_pitch(bands, size)
    cuts: list[float] = []
    for lines in bands:
        labelled = sum(len(line) > 1 and line[0].rect.centre < columns[1] for line in lines)
        is_long = labelled > 3 and len(_leading_lines(lines, columns)) > 3
        is_one_row = is_each_row_ruled or (len(bands) > 1 and _is_wrapped_header(lines))
        if (
            not is_one_row
            or is_long
            or _has_tiers(lines, columns, ruling)
            or _holds_rows_of_figures(lines, columns)
        ):
            cuts += _cuts_between_lines(lines, columns, pitch)
    return [outline.top, *sorted([*rules, *cuts]), outline.bottom]
