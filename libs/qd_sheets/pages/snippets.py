"""Pieces of text with their places on a page. Lengths are in pixels, from the top left."""

import re
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

# A number, with at most a currency or a short unit around it.
_FIGURE = re.compile(r"(?:[A-Z]{0,3} ?[$¥￥€£]?) ?\d[\d.,' ]*(?:元|[€%*]|[A-Z]{3})?")
_WORDY_EMS = 9


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        """The position half way across."""
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        """The position half way down."""
        return (self.top + self.bottom) / 2

    def holds(self, other: "Rect") -> bool:
        """Whether the other's central point lies inside."""
        return self.left <= other.centre <= self.right and self.top <= other.middle <= self.bottom

    def shares_columns(self, other: "Rect") -> bool:
        return self.left < other.right and other.left < self.right


class Snippet(NamedTuple):
    """A word, or the words of one cell on one line."""

    rect: Rect
    text: str
    # The height of its letters: one em.
    size: float
    struck: str = ""
    confidence: float | None = None
    # What a second recognition made of it, where their numbers differ.
    other_reading: str = ""

    @property
    def is_figure(self) -> bool:
        return bool(_FIGURE.fullmatch(self.text or self.struck))

    @property
    def has_digit(self) -> bool:
        return any(map(str.isdigit, self.text + self.struck))

    @property
    def is_wordy(self) -> bool:
        return self.rect.width > _WORDY_EMS * self.size


# Snippets at one height, from left to right.
TextLine = list[Snippet]


def around(rects: Iterable[Rect]) -> Rect:
    """The smallest rectangle that holds them all."""
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def extent(snippets: Iterable[Snippet]) -> Rect:
    return around(snippet.rect for snippet in snippets)


def usual_size(snippets: Iterable[Snippet]) -> float:
    return median(snippet.size for snippet in snippets)


def level(line: Sequence[Snippet]) -> float:
    """The height at which a line runs."""
    return median(snippet.rect.middle for snippet in line)


def text_lines(snippets: Iterable[Snippet]) -> list[TextLine]:
    """The snippets in lines, from the top."""
    lines: list[TextLine] = []
    for snippet in sorted(snippets, key=lambda snippet: snippet.rect.middle):
        usual = lines[-1][len(lines[-1]) // 2] if lines else None
        if usual and snippet.rect.middle - usual.rect.middle < 0.4 * max(snippet.size, usual.size):
            lines[-1].append(snippet)
        else:
            lines.append([snippet])
    return [sorted(line, key=lambda snippet: snippet.rect.left) for line in lines]


def interleaves(line: TextLine, other: TextLine) -> bool:
    """Whether a line stands half a row from the other and in other columns, as a label of two rows does."""
    is_near = bool(other) and abs(level(other) - level(line)) < 1.3 * line[0].size
    return is_near and not any(one.rect.shares_columns(beside.rect) for one in line for beside in other)


def united(parts: Sequence[Snippet], joints: Sequence[str]) -> Snippet:
    """One snippet from several, with a joint between each two texts. It is as doubtful as its worst part."""

    def spliced(texts: Iterable[str]) -> str:
        return "".join(joint + text for joint, text in zip(["", *joints], texts, strict=True)).strip()

    if len(parts) == 1:
        return parts[0]
    is_disputed = any(part.other_reading for part in parts)
    return Snippet(
        extent(parts),
        spliced(part.text for part in parts),
        max(parts, key=lambda part: len(part.text)).size,
        " ".join(part.struck for part in parts if part.struck),
        min((part.confidence for part in parts if part.confidence is not None), default=None),
        spliced(part.other_reading or part.text for part in parts) if is_disputed else "",
    )
