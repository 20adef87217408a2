"""Finds which of a page's phrases belong to a table: inside a ruled grid, or lined up in columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from qd_sheets.pages.alignment import aligned_groups, are_close, is_record, is_tabular, lines_up
from qd_sheets.pages.ruling import RuledLines, is_ruled, lattices
from qd_sheets.pages.snippets import (
    Rect,
    Snippet,
    TextLine,
    around,
    extent,
    level,
    text_lines,
    usual_size,
)


class TableRegion(NamedTuple):
    outline: Rect
    phrases: list[Snippet]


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
        if not are_close(line, first) or not (_is_heading(line) or is_part):
            break
        phrases, first = phrases + line, line
    return TableRegion(around([outline, extent(phrases)]), phrases)


def _with_last_lines(region: TableRegion, loose: Sequence[Snippet]) -> TableRegion:
    """The region with the wrapped lines of its last row."""
    outline, phrases, size = region.outline, list(region.phrases), usual_size(region.phrases)
    records = [line for line in text_lines(phrases) if is_record(line)]
    pitch = min((level(lower) - level(upper) for upper, lower in pairwise(records)), default=2 * size)
    last = records[-1]
    below = [one for one in loose if one.rect.middle > outline.bottom and one.rect.shares_columns(outline)]
    for line in text_lines(below):
        if level(line) - level(last) > min(0.9 * pitch, 1.6 * size) or not lines_up(line, records[-1]):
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


def _is_divided_by_rules(records: list[TextLine], ruling: RuledLines) -> bool:
    """Whether rules part most neighbours. Stripes also make lattices, but over part of a table."""
    parted = [
        is_ruled(ruling.down, before.rect.centre, after.rect.centre, after.rect.middle)
        for line in records
        for before, after in pairwise(line)
    ]
    return sum(parted) >= 0.6 * len(parted)


def _ruled_regions(phrases: Sequence[Snippet], ruling: RuledLines) -> Iterator[TableRegion]:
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


def find_regions(phrases: Sequence[Snippet], ruling: RuledLines) -> tuple[list[TableRegion], list[Snippet]]:
    """The page's tables, and the phrases that are in none."""
    ruled = list(_ruled_regions(phrases, ruling))
    loose = _without(phrases, [phrase for region in ruled for phrase in region.phrases])
    regions: list[TableRegion] = []
    for region in ruled:
        regions.append(_with_labels(region, loose))
        loose = _without(loose, regions[-1].phrases)
    parts = aligned_groups(loose)
    bodies = [extent(part) for part in parts if _has_rows_of_values(part)]
    for part in sorted(parts, key=lambda part: -sum(phrase.is_figure for phrase in part)):
        free = _without(part, _without(part, loose))
        outlines = [region.outline for region in regions]
        if not is_tabular(free) or any(extent(free).holds(outline) for outline in outlines):
            continue
        rest = _without(loose, free)
        region = _with_headers(
            _with_last_lines(TableRegion(extent(free), free), rest), rest, outlines + bodies
        )
        is_row_of_figures = sum(phrase.is_figure for phrase in free) >= max(len(free) / 2, 2)
        if is_row_of_figures or sum(map(is_record, text_lines(region.phrases))) > 1:
            regions.append(region)
            loose = _without(loose, region.phrases)
    for index in range(len(ruled)):
        regions[index] = _with_headers(regions[index], loose, [region.outline for region in regions])
        loose = _without(loose, regions[index].phrases)
    return regions, loose
