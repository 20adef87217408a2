"""The straight lines that show on a page: a table's rules, and the edges of its shading."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from qd_sheets.pages.snippets import Rect, around

# In grey levels: the palest stripes that people use differ from white by a little more.
_FAINTEST_EDGE = 8
_IS_EDGE = [0] * _FAINTEST_EDGE + [1] * (256 - _FAINTEST_EDGE)
# Where two rules cross, each has a break as wide as the other.
_CROSSING_PIXELS = 4


class Stroke(NamedTuple):
    """A line at a height and from left to right, or at a distance from the left and downwards."""

    at: float
    start: float
    end: float


class RuledLines(NamedTuple):
    # Each in the order of `at`.
    across: list[Stroke]
    down: list[Stroke]


def strokes_between(strokes: list[Stroke], low: float, high: float) -> list[Stroke]:
    first = bisect_left(strokes, low, key=lambda stroke: stroke.at)
    return strokes[first : bisect_right(strokes, high, first, key=lambda stroke: stroke.at)]


def is_ruled(strokes: list[Stroke], low: float, high: float, passing: float) -> bool:
    """Whether a stroke between `low` and `high` runs past the given point of its own direction."""
    return any(stroke.start <= passing <= stroke.end for stroke in strokes_between(strokes, low, high))


def _joined(strokes: Iterable[Stroke], gap: float) -> Iterator[Stroke]:
    """Strokes of one position, with those that overlap or nearly meet made one."""
    last = None
    for stroke in sorted(strokes, key=lambda stroke: stroke.start):
        if last and stroke.start <= last.end + gap:
            last = last._replace(end=max(last.end, stroke.end))
            continue
        if last:
            yield last
        last = stroke
    if last:
        yield last


def _edges(grey: Image.Image, shortest: float) -> Iterator[Stroke]:
    """The level runs along which the picture turns lighter, or darker."""
    width, height = grey.size
    if height <= 2:
        return
    above, below = grey.crop((0, 0, width, height - 2)), grey.crop((0, 2, width, height))
    run = re.compile(b"\x01" * max(int(shortest), 4) + b"+")
    for change in (ImageChops.subtract(above, below), ImageChops.subtract(below, above)):
        edges = change.point(_IS_EDGE).tobytes()
        for row in range(height - 2):
            start = row * width
            runs = run.finditer(edges, start, start + width)
            if pieces := [Stroke(row + 1.5, found.start() - start, found.end() - start) for found in runs]:
                yield from _joined(pieces, _CROSSING_PIXELS)


def _faint_edges(grey: Image.Image, size: float) -> Iterator[Stroke]:
    """Long edges that the noise of a JPEG breaks up. Smoothing mends them, but also joins letters."""
    return _edges(grey.filter(ImageFilter.BoxBlur((2, 0))), 5 * size)


def _outside_text(strokes: Iterable[Stroke], lettering: Image.Image, longest: float) -> Iterator[Stroke]:
    """The strokes that are no part of a letter and no underline. None of those is longer than `longest`."""
    covered = lettering.tobytes()
    for stroke in strokes:
        start, length = int(stroke.at) * lettering.width, stroke.end - stroke.start
        within = covered.count(1, start + int(stroke.start), start + int(stroke.end))
        if length > longest or within < 0.8 * length:
            yield stroke


def _snapped(strokes: Iterable[Stroke], tolerance: float) -> list[Stroke]:
    """The two edges of a rule, and the two rules of a double one, as a single stroke."""
    groups: list[list[Stroke]] = []
    for stroke in sorted(strokes):
        if groups and stroke.at - groups[-1][0].at <= tolerance:
            groups[-1].append(stroke)
        else:
            groups.append([stroke])
    return [
        stroke._replace(at=(group[0].at + group[-1].at) / 2)
        for group in groups
        for stroke in _joined(group, _CROSSING_PIXELS)
    ]


def find_ruling(image: Image.Image, texts: Iterable[Rect], size: float, is_noisy: bool = False) -> RuledLines:
    """The ruling of a page whose letters are about `size` high, and stand within `texts`."""
    # Grey rules on yellow differ little in lightness, and much in blue.
    grey = image.convert("L", (0.25, 0.35, 0.4, 0))
    lettering = Image.new("L", grey.size)
    pen = ImageDraw.Draw(lettering)
    for rect in texts:
        pen.rectangle(rect, fill=1)
    turn = Image.Transpose.TRANSPOSE
    flat = [*_edges(grey, 1.2 * size), *(_faint_edges(grey, size) if is_noisy else ())]
    across = _outside_text(flat, lettering, grey.width)
    upright = list(_edges(grey.transpose(turn), 0.9 * size))
    clear = list(_outside_text(upright, lettering.transpose(turn), 3 * size))
    if is_noisy:
        clear += _faint_edges(grey.transpose(turn), size)
    tolerance = max(0.45 * size, 5)
    level = [stroke for stroke in _snapped(across, tolerance) if stroke.end - stroke.start > 2 * size]

    def joins_rules(stroke: Stroke, slack: float) -> bool:
        return all(is_ruled(level, end - slack, end + slack, stroke.at) for end in (stroke.start, stroke.end))

    # A short stroke among letters is a rule all the same, if it goes on from a long one and spans its row.
    long = sorted(stroke for stroke in clear if stroke.end - stroke.start > 3 * size)
    clear += [
        one for one in upright if strokes_between(long, one.at - 2, one.at + 2) and joins_rules(one, 2.5)
    ]
    down = _snapped(clear, tolerance)
    return RuledLines(
        level, [one for one in down if one.end - one.start > 2.5 * size or joins_rules(one, tolerance)]
    )


def _meeting(ruling: RuledLines, slack: float) -> Iterator[tuple[set[Stroke], set[Stroke]]]:
    """The sets of strokes that touch each other: those across, and those down."""
    groups: list[tuple[set[Stroke], set[Stroke]]] = []
    for upright in ruling.down:
        crossed = strokes_between(ruling.across, upright.start - slack, upright.end + slack)
        across = {stroke for stroke in crossed if stroke.start - slack <= upright.at <= stroke.end + slack}
        touched = [group for group in groups if not across.isdisjoint(group[0])]
        groups = [group for group in groups if across.isdisjoint(group[0])]
        groups.append((across.union(*(g[0] for g in touched)), {upright}.union(*(g[1] for g in touched))))
    return iter(groups)


def lattices(ruling: RuledLines, size: float) -> Sequence[Rect]:
    """The outlines of the ruled grids: sets of touching strokes, with some inside in both directions."""
    outlines = []
    for across, down in _meeting(ruling, size / 2):
        outline = around(
            [Rect(stroke.start, stroke.at, stroke.end, stroke.at) for stroke in across]
            + [Rect(stroke.at, stroke.start, stroke.at, stroke.end) for stroke in down]
        )
        has_rows = any(outline.top + size < stroke.at < outline.bottom - size for stroke in across)
        has_columns = any(outline.left + size < stroke.at < outline.right - size for stroke in down)
        if has_rows and has_columns:
            outlines.append(outline)
    return outlines
