"""Compares two readings of a picture."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby

from qd_sheets.cells import Cell, Sheet

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# Stands for a second reading that saw nothing there.
UNREAD = "?"


def numbers_in(text: str) -> list[str]:
    return _NUMBER.findall(unicodedata.normalize("NFKC", text.replace("，", " ")))


def disagreement(first: str, second: str) -> str:
    """The second reading if its numbers differ from the first's, and otherwise nothing."""
    return "" if numbers_in(first) == numbers_in(second) else second or UNREAD


def _likeness(row: list[str], line: list[str]) -> tuple[int, int]:
    """How many of a row's numbers a line has, and how few others."""
    return len(set(row) & set(line)), -abs(len(row) - len(line))


def _disputes(row: list[Cell], lines: list[tuple[str, list[str]]]) -> Iterator[tuple[Cell, str]]:
    """The cells of a row whose numbers the most similar line of a transcript has otherwise, and as what."""
    owners = [(cell, number) for cell in row for number in numbers_in(cell.text)]
    ours = [number for _, number in owners]
    labels = [cell.text for cell in row if cell.text and not numbers_in(cell.text)]
    _, theirs = max(lines, key=lambda line: (sum(one in line[0] for one in labels), _likeness(ours, line[1])))
    for change, start, end, first, last in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        for index in range(start, end) if change != "equal" else ():
            cell, number = owners[index]
            if end - start == last - first:
                yield cell, cell.text.replace(number, theirs[first + index - start], 1)
            elif cell.text == number or not any(number in numbers for _, numbers in lines):
                # A wrapped or merged cell's numbers may stand on another line of the transcript.
                yield cell, UNREAD


def with_transcript(sheet: Sheet, transcript: str) -> Sheet:
    """The sheet with `other_reading` set wherever a transcript, a line for each row, has another number."""
    lines = [(line, numbers) for line in transcript.splitlines() if (numbers := numbers_in(line))]
    if not lines:
        return sheet
    rows = (list(row) for _, row in groupby(sheet.cells, lambda cell: cell.row))
    others = {cell: other for row in rows for cell, other in _disputes(row, lines)}
    cells = (cell._replace(other_reading=cell.other_reading or others.get(cell, "")) for cell in sheet.cells)
    return replace(sheet, cells=tuple(cells))
