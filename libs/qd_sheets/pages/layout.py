"""A page as a worksheet: its tables and paragraphs under each other, in reading order."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qd_sheets.assembly import Assembly, text_cell
from qd_sheets.cells import Merge, column_letters
from qd_sheets.pages.phrases import paragraphs, phrases_of
from qd_sheets.pages.regions import find_regions
from qd_sheets.pages.ruling import RuledLines
from qd_sheets.pages.snippets import Rect, Snippet, extent
from qd_sheets.pages.tables import PageCell, table_cells

_ONE_CELL = Merge(0, 0, 0, 0)


class PrintedPage(NamedTuple):
    """What was found on a page, by reading its text layer or by recognition."""

    width: float
    height: float
    words: list[Snippet]
    ruling: RuledLines
    # Text that runs at a slant, such as a watermark, and so is in no table.
    slanted: Sequence[Snippet] = ()


class _Passage(NamedTuple):
    """A table, or a paragraph as a table of one cell."""

    outline: Rect
    cells: list[PageCell]


def _split(passages: list[_Passage], axis: int) -> list[tuple[float, list[_Passage]]]:
    """The groups that white space divides, across (0) or down (1), each with the gap before it."""
    groups: list[tuple[float, list[_Passage]]] = []
    reach = 0.0
    for passage in sorted(passages, key=lambda passage: passage.outline[axis]):
        start, end = passage.outline[axis::2]
        if groups and start < reach:
            groups[-1][1].append(passage)
        else:
            groups.append((start - reach if groups else 0, [passage]))
        reach = max(reach, end)
    return groups


def _in_reading_order(passages: list[_Passage]) -> list[_Passage]:
    """The passages in reading order: column by column where the page has columns, else from the top."""
    parts = [group for _, group in _split(passages, 0)]
    if len(parts) == 1:
        strips = _split(passages, 1)
        widest, parts = max(gap for gap, _ in strips), []
        for gap, group in strips:
            if not parts or gap >= 0.7 * widest:
                parts.append([])
            parts[-1] += group
    if len(parts) <= 1:
        return sorted(passages, key=lambda passage: passage.outline.top)
    return [passage for part in parts for passage in _in_reading_order(part)]


def _without_spreadsheet_frame(cells: list[PageCell]) -> list[PageCell]:
    """The cells less the column letters and row numbers that a screenshot of a spreadsheet shows."""
    for row in sorted({cell.area.top for cell in cells})[:12]:
        letters = [cell for cell in cells if cell.area.top == row and cell.area.left]
        expected = [cell.content.text.upper() == column_letters(cell.area.left) for cell in letters]
        numbers = [cell.content.text for cell in cells if cell.area.top > row and cell.area.left == 0]
        counted = sum(text == str(number) for number, text in enumerate(numbers, 1))
        has_corner = any(cell.area[:2] == (row, 0) and cell.content.text.isalnum() for cell in cells)
        is_lettered = len(letters) > 1 and sum(expected) > 0.7 * len(letters)
        if is_lettered and counted > 0.7 * len(numbers) and not has_corner and _has_title_row(cells, row + 1):
            return [
                cell._replace(area=Merge(top - row - 1, left - 1, bottom - row - 1, right - 1))
                for cell in cells
                for top, left, bottom, right in [cell.area]
                if top > row and left
            ]
    return cells


def _has_title_row(cells: list[PageCell], row: int) -> bool:
    """Whether the row holds no figure after its first column.

    Under zones A, B, C and beside a weight of 1 stand prices; under a spreadsheet's letters, words.
    """
    return not any(cell.area.top == row and cell.area.left and cell.content.is_figure for cell in cells)


def _passages(page: PrintedPage) -> Iterator[_Passage]:
    if page.words:
        phrases = list(phrases_of(page.words, page.ruling))
        regions, loose = find_regions(phrases, page.ruling)
        tables = [
            _Passage(region.outline, _without_spreadsheet_frame(table_cells(region, page.ruling)))
            for region in regions
        ]
        prose = [_Passage(one.rect, [PageCell(_ONE_CELL, one)]) for one in paragraphs(loose, extent(phrases))]
        yield from _in_reading_order(tables + prose)
    yield from (_Passage(one.rect, [PageCell(_ONE_CELL, one)]) for one in page.slanted)


def _shares(rect: Rect, page: PrintedPage) -> tuple[float, float, float, float]:
    whole = (page.width, page.height) * 2
    left, top, right, bottom = (round(min(max(a / b, 0), 1), 4) for a, b in zip(rect, whole, strict=True))
    return left, top, right, bottom


def lay_out(page: PrintedPage, assembly: Assembly) -> None:
    """Adds the page's cells. Each table and paragraph starts in column A, and an empty row ends a table."""
    first_row = 1
    for passage in _passages(page):
        for area, content, borders in passage.cells:
            merge = Merge(first_row + area.top, area.left + 1, first_row + area.bottom, area.right + 1)
            cell = text_cell(merge.top, merge.left, [(content.text, False), (content.struck, True)])
            assembly.add(
                cell._replace(
                    borders=borders,
                    box=_shares(content.rect, page),
                    confidence=content.confidence,
                    other_reading=content.other_reading,
                )
            )
            if merge[:2] != merge[2:]:
                assembly.merges.append(merge)
        first_row += max((cell.area.bottom for cell in passage.cells), default=0) + 1
        if len(passage.cells) > 1:
            first_row += 1
