"""Finds which of a page's phrases belong to a table: inside a ruled grid, or lined up in columns."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from qd_sheets.pages.phrases import stacks
from qd_sheets.pages.ruling import Ruling, is_ruled, lattices
from qd_sheets.pages.snippets import (
    Rect,
    Snippet,
    TextLine,
    around,
    extent,
    interleaves,
    level,
    text_lines,
    usual_size,
)

# In ems: the most white space between two lines of one table.
_WIDEST_LEADING = 3.2


class TableRegion(NamedTuple):
    outline: Rect
    phrases: list[Snippet]


def _is_record(line: TextLine) -> bool:
    """Whether the line could be a table's row, and not just the lines of neighbouring paragraphs."""
    return len(line) > 1 and (not all(phrase.is_wordy for phrase in line) or line[-1].has_digit)


def _lines_up(line: TextLine, other: TextLine) -> bool:
    """Whether most phrases of the shorter line stand over or under exactly one of the longer."""
    shorter, longer = sorted((line, other), key=len)
    partners = [[one for one in longer if one.rect.shares_columns(phrase.rect)] for phrase in shorter]
    return len({found[0] for found in partners if len(found) == 1}) >= 0.66 * len(shorter)


def _are_close(upper: TextLine, lower: TextLine) -> bool:
    return extent(lower).top - extent(upper).bottom < _WIDEST_LEADING * usual_size(upper + lower)


def _is_aligned(phrase: Snippet, line: TextLine) -> bool:
    """Whether the phrase has its left edge, centre or right edge in common with one of the line."""
    own = phrase.rect
    misses = (
        miss
        for one in line
        for miss in (own.left - one.rect.left, own.centre - one.rect.centre, own.right - one.rect.right)
    )
    return min(map(abs, misses)) < phrase.size / 2


def _continues(lines: list[TextLine], last: int, index: int) -> bool:
    """Whether the record at `index` belongs to the same table as the earlier one at `last`."""
    record, between, line = lines[last], lines[last + 1 : index], lines[index]
    crossing = [
        other for other in between if sum(extent(other).shares_columns(one.rect) for one in record) > 1
    ]
    if len(crossing) > 2 or not all(_are_close(*pair) for pair in pairwise(lines[last : index + 1])):
        return False
    earlier = [level(one) for one in lines[max(last - 4, 0) : last + 1] if len(one) > 1]
    pitch = min((lower - upper for upper, lower in pairwise(earlier)), default=math.inf)
    is_set_apart = crossing or level(line) - level(record) > 1.2 * pitch
    if is_set_apart and (len(line) != len(record) or not any(phrase.is_figure for phrase in line[1:])):
        # It may be the header of another table, which shares these columns only if it stands just as they do.
        shorter, longer = sorted((line, record), key=len)
        astray = sum(not _is_aligned(phrase, longer) for phrase in shorter)
        is_prose_row = len(line) < len(record) and astray == 1 and _is_aligned(line[0], record)
        return not astray or is_prose_row
    return _lines_up(record, line)


def _runs(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    """The stretches of lines that start and end with a record, and whose records line up."""
    records = [
        index
        for index, (above, line) in enumerate(pairwise([[], *lines]))
        if _is_record(line) and (any(phrase.has_digit for phrase in line) or not interleaves(line, above))
    ]
    start = 0
    while start < len(records):
        first = last = records[start]
        for ahead in range(start + 1, len(records)):
            index = records[ahead]
            if _continues(lines, last, index):
                start, last = ahead, index
            # Up to three odd rows, such as one of prose, may interrupt a table. A new header may not.
            elif ahead - start > 3 or len(lines[index]) >= min(len(lines[last]), 3):
                break
        yield lines[first : last + 1]
        start += 1


def _has_value(line: TextLine) -> bool:
    if any(phrase.is_figure or len(phrase.text) <= 2 for phrase in line[1:]):
        return True
    short = [phrase for phrase in line if not phrase.is_wordy]
    return len(short) >= len(line) / 2 and any(phrase.has_digit for phrase in line[1:])


def _is_tabular(phrases: Sequence[Snippet]) -> bool:
    """Whether most records hold a value: a number, or something as short as a zone's code."""
    records = [line for line in text_lines(phrases) if len(line) > 1]
    valued = sum(map(_has_value, records))
    sentences = sum(len(phrase.text.split()) > 2 and phrase.text.isascii() for phrase in phrases)
    is_prose = sentences > len(phrases) / 2 and sum(phrase.is_figure for phrase in phrases) < 2
    return not is_prose and valued > 0 and valued >= 0.5 * len(records)


def _keeps_step(side: list[Snippet], other: list[Snippet]) -> bool:
    """Whether the text on one side of a gutter follows the rows of the other."""
    if _is_tabular(side):
        side, other = sorted((side, other), key=lambda phrases: len(text_lines(phrases)))
        marks = [[level(line)] for line in text_lines(side) if _is_record(line)]
    elif sum(phrase.is_wordy for phrase in side) > 0.4 * len(side):
        marks = [[stack[0].rect.middle, extent(stack).middle] for stack in stacks(side)]
    else:
        return True
    levels, slack = [level(line) for line in text_lines(other)], 0.25 * usual_size(other)
    in_step = sum(any(abs(mark - row) < slack for mark in choice for row in levels) for choice in marks)
    phrases_in_step = sum(any(abs(one.rect.middle - row) < slack for row in levels) for one in side)
    return in_step >= 0.6 * len(marks) or phrases_in_step >= 0.8 * len(side)


def _side_by_side(phrases: list[Snippet]) -> Iterator[list[Snippet]]:
    """The phrases, split wherever a gutter has a table on one side and unrelated text on the other."""
    ordered = sorted(phrases, key=lambda phrase: phrase.rect.left)
    reach = ordered[0].rect.right
    for index, phrase in enumerate(ordered):
        if phrase.rect.left > reach + phrase.size:
            left, right = ordered[:index], ordered[index:]
            if any(_is_tabular(b) and not _keeps_step(a, b) for a, b in ((left, right), (right, left))):
                yield from _side_by_side(left)
                yield from _side_by_side(right)
                return
        reach = max(reach, phrase.rect.right)
    yield ordered


def _is_heading(line: TextLine) -> bool:
    is_prose = all(phrase.is_wordy for phrase in line) and len(line) < 3
    return len(line) > 1 and not is_prose


def _with_headers(region: TableRegion, loose: Sequence[Snippet], others: Sequence[Rect]) -> TableRegion:
    """The region with the lines of column headings that stand just above it."""
    outline, phrases, size = region.outline, list(region.phrases), usual_size(region.phrases)
    ceiling = max(
        (o.bottom for o in others if o.shares_columns(outline) and o.bottom < outline.top), default=0
    )
    above = [
        one for one in loose if ceiling < one.rect.middle < outline.top and one.rect.shares_columns(outline)
    ]
    lines, first = text_lines(above), text_lines(phrases)[0]
    while lines:
        line = lines.pop()
        rect = extent(line)
        gap = extent(first).top - rect.bottom
        is_narrow = rect.width < outline.width / 2 and line[0].size < 1.15 * size
        # A title stands at the left or in the middle; a heading, over its own columns.
        is_inner = rect.left > outline.left + 3 * size and abs(rect.centre - outline.centre) > size
        is_sandwiched = (
            bool(lines) and _is_heading(lines[-1]) and extent(lines[-1]).bottom > rect.top - size / 2
        )
        is_part = is_narrow and (
            gap < 0 or (is_inner and gap < 1.3 * size) or (is_sandwiched and gap < size / 2)
        )
        if not _are_close(line, first) or not (_is_heading(line) or is_part):
            break
        phrases, first = phrases + line, line
    return TableRegion(around([outline, extent(phrases)]), phrases)


def _with_last_lines(region: TableRegion, loose: Sequence[Snippet]) -> TableRegion:
    """The region with the wrapped lines of its last row."""
    outline, phrases, size = region.outline, list(region.phrases), usual_size(region.phrases)
    records = [line for line in text_lines(phrases) if _is_record(line)]
    pitch = min((level(lower) - level(upper) for upper, lower in pairwise(records)), default=2 * size)
    last = records[-1]
    below = [one for one in loose if one.rect.middle > outline.bottom and one.rect.shares_columns(outline)]
    for line in text_lines(below):
        if level(line) - level(last) > min(0.9 * pitch, 1.6 * size) or not _lines_up(line, records[-1]):
            break
        phrases, last = phrases + line, line
    return TableRegion(extent(phrases), phrases)


def _with_labels(region: TableRegion, loose: Sequence[Snippet]) -> TableRegion:
    """A ruled region with the labels of its rows, where these stand outside its rules."""
    levels, size = [level(line) for line in text_lines(region.phrases)], usual_size(region.phrases)
    outline = region.outline
    beside = Rect(outline.left - 12 * size, outline.top, outline.left, outline.bottom)
    labels = [phrase for phrase in loose if beside.holds(phrase.rect)]
    in_step = [one for one in labels if any(abs(one.rect.middle - row) < size / 4 for row in levels)]
    if len(in_step) < max(0.7 * len(levels), 0.8 * len(labels)):
        return region
    return TableRegion(around([outline, extent(labels)]), region.phrases + labels)


def _is_divided_by_rules(records: list[TextLine], ruling: Ruling) -> bool:
    """Whether rules part most neighbours. Stripes also make lattices, but over part of a table."""
    parted = [
        is_ruled(ruling.down, before.rect.centre, after.rect.centre, after.rect.middle)
        for line in records
        for before, after in pairwise(line)
    ]
    return sum(parted) >= 0.6 * len(parted)


def _ruled_regions(phrases: Sequence[Snippet], ruling: Ruling) -> Iterator[TableRegion]:
    left = list(phrases)
    for outline in sorted(lattices(ruling, usual_size(phrases)), key=lambda rect: rect.width * rect.height):
        inside = [phrase for phrase in left if outline.holds(phrase.rect)]
        records = [line for line in text_lines(inside) if len(line) > 1]
        # A ruled header over an unruled body is found with that body.
        has_body = len(records) > 3 or (len(records) > 1 and any(one.is_figure for one in records[-1]))
        if has_body and _is_divided_by_rules(records, ruling):
            left = _without(left, inside)
            yield TableRegion(outline, inside)


def _has_rows_of_values(phrases: Sequence[Snippet]) -> bool:
    return len(text_lines(phrases)) > 1 and sum(phrase.is_figure for phrase in phrases) > 1


def _without(phrases: Sequence[Snippet], taken: Sequence[Snippet]) -> list[Snippet]:
    unwanted = set(taken)
    return [phrase for phrase in phrases if phrase not in unwanted]


def find_regions(phrases: Sequence[Snippet], ruling: Ruling) -> tuple[list[TableRegion], list[Snippet]]:
    """The page's tables, and the phrases that are in none."""
    ruled = list(_ruled_regions(phrases, ruling))
    loose = _without(phrases, [phrase for region in ruled for phrase in region.phrases])
    regions: list[TableRegion] = []
    for region in ruled:
        regions.append(_with_labels(region, loose))
        loose = _without(loose, regions[-1].phrases)
    runs = [[phrase for line in run for phrase in line] for run in _runs(text_lines(loose))]
    parts = [part for run in runs for part in _side_by_side(run)]
    bodies = [extent(part) for part in parts if _has_rows_of_values(part)]
    for part in sorted(parts, key=lambda part: -sum(phrase.is_figure for phrase in part)):
        free = _without(part, _without(part, loose))
        outlines = [region.outline for region in regions]
        if not _is_tabular(free) or any(extent(free).holds(outline) for outline in outlines):
            continue
        rest = _without(loose, free)
        region = _with_headers(
            _with_last_lines(TableRegion(extent(free), free), rest), rest, outlines + bodies
        )
        if sum(map(_is_record, text_lines(region.phrases))) > 1:
            regions.append(region)
            loose = _without(loose, region.phrases)
    for index in range(len(ruled)):
        regions[index] = _with_headers(regions[index], loose, [region.outline for region in regions])
        loose = _without(loose, regions[index].phrases)
    return regions, loose
