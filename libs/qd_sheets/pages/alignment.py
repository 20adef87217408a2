"""Finds text that lines up in rows and columns, where no rules mark a table."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from qd_sheets.pages.phrases import stacks
from qd_sheets.pages.snippets import (
    Snippet,
    TextLine,
    extent,
    interleaves,
    level,
    text_lines,
    usual_size,
)

# In ems: the most white space between two lines of one table.
_WIDEST_LEADING = 3.2


def is_record(line: TextLine) -> bool:
    """Whether the line could be a table's row, and not just the lines of neighbouring paragraphs."""
    return len(line) > 1 and (not all(phrase.is_wordy for phrase in line) or line[-1].has_digit)


def lines_up(line: TextLine, other: TextLine) -> bool:
    """Whether most phrases of the shorter line stand over or under exactly one of the longer."""
    shorter, longer = sorted((line, other), key=len)
    partners = [[one for one in longer if one.rect.shares_columns(phrase.rect)] for phrase in shorter]
    return len({found[0] for found in partners if len(found) == 1}) >= 0.66 * len(shorter)


def are_close(upper: TextLine, lower: TextLine) -> bool:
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
    if len(crossing) > 2 or not all(are_close(*pair) for pair in pairwise(lines[last : index + 1])):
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
    return lines_up(record, line)


def _runs(lines: list[TextLine]) -> Iterator[list[TextLine]]:
    """The stretches of lines that start and end with a record, and whose records line up."""
    records = [
        index
        for index, (above, line) in enumerate(pairwise([[], *lines]))
        if is_record(line) and (any(phrase.has_digit for phrase in line) or not interleaves(line, above))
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


def is_tabular(phrases: Sequence[Snippet]) -> bool:
    """Whether most records hold a value: a number, or something as short as a zone's code."""
    records = [line for line in text_lines(phrases) if len(line) > 1]
    valued = sum(map(_has_value, records))
    sentences = sum(len(phrase.text.split()) > 2 and phrase.text.isascii() for phrase in phrases)
    is_prose = sentences > len(phrases) / 2 and sum(phrase.is_figure for phrase in phrases) < 2
    return not is_prose and valued > 0 and valued >= 0.5 * len(records)


def _keeps_step(side: list[Snippet], other: list[Snippet]) -> bool:
    """Whether the text on one side of a gutter follows the rows of the other."""
    if is_tabular(side):
        side, other = sorted((side, other), key=lambda phrases: len(text_lines(phrases)))
        marks = [[level(line)] for line in text_lines(side) if is_record(line)]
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
            if any(is_tabular(b) and not _keeps_step(a, b) for a, b in ((left, right), (right, left))):
                yield from _side_by_side(left)
                yield from _side_by_side(right)
                return
        reach = max(reach, phrase.rect.right)
    yield ordered


def aligned_groups(phrases: Sequence[Snippet]) -> list[list[Snippet]]:
    """The groups of phrases that may each be a table's body."""
    runs = ([phrase for line in run for phrase in line] for run in _runs(text_lines(phrases)))
    return [group for run in runs for group in _side_by_side(run)]
