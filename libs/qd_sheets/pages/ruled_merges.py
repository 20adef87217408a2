"""The merged cells that breaks in a table's rules show."""

from collections.abc import Iterator
from itertools import pairwise

from qd_sheets.cells import Merge
from qd_sheets.pages.lattice import Lattice, Placing, slots
from qd_sheets.pages.snippets import Snippet, extent, level, text_lines, usual_size


def _ruled_dividers(placing: Placing, lattice: Lattice) -> tuple[set[int], set[int]]:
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


def _boxes(placing: Placing, lattice: Lattice) -> Iterator[Merge]:
    """The rectangles of several slots that breaks in the rules leave open to each other."""
    height, width = len(lattice.rows) - 1, len(lattice.columns) - 1
    rows, columns = _ruled_dividers(placing, lattice)

    def opens_up(row: int, column: int) -> bool:
        return row in rows and not lattice.is_ruled_above(row, column)

    def opens_left(row: int, column: int) -> bool:
        return column in columns and not lattice.is_ruled_before(row, column)

    taken: set[tuple[int, int]] = set()
    for top, left in slots(Merge(0, 0, height - 1, width - 1)) if rows or columns else ():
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
            taken.update(slots(Merge(top, left, bottom, right)))
            yield Merge(top, left, bottom, right)


def _read_as_one(phrases: list[Snippet], is_boxed: bool) -> bool:
    """Whether phrases of several slots stand as closely as the words and lines of one text."""
    lines, size = text_lines(phrases), usual_size(phrases)
    is_spread = any(
        after.rect.left - before.rect.right > size and len(before.text + after.text) > 2
        for line in lines
        for before, after in pairwise(line)
    )
    leading = max((level(lower) - level(upper) for upper, lower in pairwise(lines)), default=0)
    figures = sum(phrase.is_figure for phrase in phrases)
    if is_boxed:
        return not is_spread and figures < 2 and leading < 2.6 * size
    return not is_spread and not figures and leading < 1.6 * size


def _fill_their_rows(parts: list[Merge], phrases: list[Snippet], lattice: Lattice) -> bool:
    """Whether each phrase is short, and stands in the middle of a slot of its own."""
    is_spread_word = all(len(phrase.text) == 1 and phrase.text.isalpha() for phrase in phrases)
    return (
        len(parts) == len(phrases)
        and not is_spread_word
        and all(
            abs(lattice.rect(part).middle - phrase.rect.middle) < lattice.size / 4
            and phrase.rect.width < lattice.rect(part).width - 1.5 * lattice.size
            for part, phrase in zip(parts, phrases, strict=True)
        )
    )


def _is_one_cell(box: Merge, parts: list[Merge], phrases: list[Snippet], lattice: Lattice) -> bool:
    """Whether a box's phrases are one text. A rule may also be missing because shading hides it."""
    if any(not (box.left <= part.left and part.right <= box.right) for part in parts):
        return False
    if len(parts) > 1 and phrases[0].confidence is not None and _fill_their_rows(parts, phrases, lattice):
        # In a picture it is likelier that a faint rule was missed.
        return False
    if len(parts) > 1:
        return _read_as_one(phrases, lattice.borders(box) == "tlbr")
    if not phrases[0].is_figure:
        return True
    # A price must not spread to an empty neighbour, so it needs a closed box or to stand in the middle.
    rect, text = lattice.rect(box), extent(phrases)
    is_central = (
        abs(rect.centre - text.centre) < lattice.size and abs(rect.middle - text.middle) < lattice.size / 2
    )
    return is_central or lattice.borders(box) == "tlbr"


def merged_by_rules(placing: Placing, lattice: Lattice) -> Placing:
    merged = dict(placing)
    area_at = {slot: area for area in placing for slot in slots(area)}
    for box in _boxes(placing, lattice):
        parts = sorted({area_at[slot] for slot in slots(box) if slot in area_at})
        phrases = [phrase for part in parts for phrase in placing[part]]
        if parts and _is_one_cell(box, parts, phrases, lattice):
            for part in parts:
                del merged[part]
            merged[box] = phrases
    return merged
