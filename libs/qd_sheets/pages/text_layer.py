"""The words of a PDF page, exactly as its text layer holds them."""

import ctypes
import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from qd_sheets.pages.paint import Coat, Paint, identity, paint_of, shows
from qd_sheets.pages.snippets import Rect, Snippet, around

# Fonts often name a character by the radical that looks the same. Unicode maps most of them, but not these.
_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻮⻰⻳⻁\x02\ufffe",
    "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐齿龙龟虎--",
)
_ASCENT, _DESCENT = 0.86, 0.2
# In pixels: the squares by which overlapping glyphs are found.
_TILE = 16

# From a point of the PDF to a pixel of its picture.
ToPixels = Callable[[float, float], tuple[float, float]]


class _Glyph(NamedTuple):
    rect: Rect
    text: str
    size: float
    # Degrees by which it is tilted from the page's main direction.
    turn: int
    follows_space: bool
    # Its place in the order of painting.
    painted: int
    # Its place in the text layer.
    number: int
    struck: bool = False


def _angle(text: pdfium.PdfTextPage, index: int) -> int:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    return round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360


def _sample(text: pdfium.PdfTextPage) -> list[int]:
    """The indexes of some characters from all over the page."""
    count = text.count_chars()
    return [
        i for i in range(0, count, count // 60 + 1) if raw.FPDFText_GetUnicode(text, i) not in (10, 13, 32)
    ]


def main_direction(text: pdfium.PdfTextPage) -> int | None:
    """The rotation of the page, in degrees, at which most of its text is upright; None if it has none."""
    angles = Counter(_angle(text, index) for index in _sample(text))
    return next((angle for angle, _ in angles.most_common() if angle % 90 == 0), None)


def is_readable(text: pdfium.PdfTextPage) -> bool:
    """Whether the page has real text: not a scanner's invisible guess, nor codes that stand for no letter."""

    def is_real(index: int) -> bool:
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index))
        is_letter = unicodedata.category(chr(raw.FPDFText_GetUnicode(text, index)))[0] != "C"
        is_mapped = is_letter and raw.FPDFText_HasUnicodeMapError(text, index) != 1
        return is_mapped and mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE

    sample = _sample(text)
    return sum(map(is_real, sample)) > 0.7 * len(sample)


def plain(text: str) -> str:
    """The text with the usual character for each radical and ligature."""
    return "".join(
        unicodedata.normalize("NFKC", letter) if "⺀" <= letter <= "⿕" or "豈" <= letter <= "ﬆ" else letter
        for letter in text.translate(_RADICALS)
    )


def _in_pixels(to_pixels: ToPixels, left: float, bottom: float, right: float, top: float) -> Rect:
    (x1, y1), (x2, y2) = to_pixels(left, bottom), to_pixels(right, top)
    return Rect(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))


def _glyphs(
    text: pdfium.PdfTextPage, to_pixels: ToPixels, scale: float, rotation: int, paint: Paint
) -> Iterator[_Glyph]:
    handle, box, matrix = text.raw, raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    follows_space = False
    for index in range(text.count_chars()):
        letter = chr(raw.FPDFText_GetUnicode(handle, index))
        if letter.isspace() or (not letter.isprintable() and ord(letter) not in _RADICALS):
            follows_space = True
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d) * scale
        turn = (round(math.degrees(math.atan2(matrix.b, matrix.a))) - rotation) % 360
        rect = _in_pixels(to_pixels, box.left, box.bottom, box.right, box.top)
        if not 0.3 * rect.height < size < 3 * rect.height and not turn:
            # A font that is drawn glyph by glyph may state any size.
            size = rect.height
        if not turn:
            # Fonts differ in how tall they say they are, so the line is measured from the baseline.
            raw.FPDFText_GetCharOrigin(handle, index, x, y)
            baseline = to_pixels(x.value, y.value)[1]
            rect = Rect(rect.left, baseline - _ASCENT * size, rect.right, baseline + _DESCENT * size)
        coat = paint.coats.get(identity(raw.FPDFText_GetTextObject(handle, index)), Coat())
        if size > 0 and coat.shows((box.left + box.right) / 2, (box.bottom + box.top) / 2):
            yield _Glyph(rect, letter, size, turn, follows_space, coat.order, index)
        follows_space = False


def _uppermost(glyphs: list[_Glyph]) -> list[_Glyph]:
    """The glyphs in the order of painting, less those that later text is printed over.

    An edited PDF often keeps its old prices under the new, and bold is faked by printing twice.
    """
    near: dict[tuple[float, float], list[_Glyph]] = defaultdict(list)
    kept = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.painted)[::-1]:
        rect = glyph.rect
        if not glyph.turn and any(
            _hides(one, glyph) for one in near[rect.centre // _TILE, rect.middle // _TILE]
        ):
            continue
        kept.append(glyph)
        if not glyph.turn and max(rect.width, rect.height) < 8 * _TILE:
            for column in range(int(rect.left // _TILE), int(rect.right // _TILE) + 1):
                for row in range(int(rect.top // _TILE), int(rect.bottom // _TILE) + 1):
                    near[column, row].append(glyph)
    return kept[::-1]


def _hides(upper: _Glyph, lower: _Glyph) -> bool:
    """Whether one glyph takes another's place. A watermark, which is far larger, does not."""
    if upper.painted == lower.painted or not upper.rect.holds(lower.rect):
        return False
    if upper.text != lower.text and not lower.text.isalnum():
        # Chinese marks are set into each other's empty halves.
        return False
    return upper.size < 1.6 * lower.size and abs(upper.rect.middle - lower.rect.middle) < 0.45 * lower.size


def _with_strikes(glyphs: list[_Glyph], lines: Iterator[Rect]) -> list[_Glyph]:
    """The glyphs, marked where a line runs through their middles and ends with them."""
    at_height: dict[int, list[_Glyph]] = defaultdict(list)
    for glyph in glyphs:
        middle, slack = glyph.rect.middle, 0.22 * glyph.size
        for height in range(round(middle - slack), round(middle + slack) + 1):
            at_height[height].append(glyph)
    struck: set[_Glyph] = set()
    for line in lines:
        crossed = [
            one for one in at_height.get(round(line.middle), ()) if line.left < one.rect.centre < line.right
        ]
        if crossed and line.width < around(one.rect for one in crossed).width + 1.5 * crossed[0].size:
            struck.update(crossed)
    return (
        [glyph._replace(struck=True) if glyph in struck else glyph for glyph in glyphs] if struck else glyphs
    )


def _follows(last: _Glyph, glyph: _Glyph) -> bool:
    """Whether a glyph goes on with the same word, or with the same run of turned text."""
    size = max(last.size, glyph.size)
    if last.turn or glyph.turn:
        distance = math.hypot(glyph.rect.centre - last.rect.centre, glyph.rect.middle - last.rect.middle)
        return last.turn == glyph.turn and distance < 1.6 * size
    is_next = last.rect.left - 0.1 * size <= glyph.rect.left < last.rect.right + 0.18 * size
    return is_next and not glyph.follows_space and abs(glyph.rect.middle - last.rect.middle) < 0.6 * size


def _word(glyphs: list[_Glyph]) -> Snippet:
    main = max(glyphs, key=lambda glyph: glyph.size)
    text = ""
    for index, glyph in enumerate(glyphs):
        is_raised = glyph.size < 0.8 * main.size and glyph.rect.middle < main.rect.middle - 0.1 * main.size
        if glyph.struck:
            continue
        # A footnote's number must not become a digit of the price before it; the 3 of m³ is no footnote.
        if is_raised and glyph.text.isdigit() and not text.endswith("m"):
            text += f"({glyph.text})"
        else:
            text += f" {glyph.text}" if index and glyph.follows_space else glyph.text
    rect = around(glyph.rect for glyph in glyphs)
    if not main.turn:
        rect = rect._replace(top=main.rect.top, bottom=main.rect.bottom)
    return Snippet(rect, plain(text), main.size, plain("".join(one.text for one in glyphs if one.struck)))


def read_words(
    page: pdfium.PdfPage, text: pdfium.PdfTextPage, grey: Image.Image, to_pixels: ToPixels, scale: float
) -> tuple[list[Snippet], list[Snippet]]:
    """The words that show on the page's picture: those that run along or across it, and those at a slant."""
    paint = paint_of(page)
    glyphs = _uppermost(list(_glyphs(text, to_pixels, scale, page.get_rotation(), paint)))
    lines = (_in_pixels(to_pixels, *bounds) for bounds in paint.lines)
    runs: list[list[_Glyph]] = []
    for glyph in _with_strikes(glyphs, (line for line in lines if line.width > 2)):
        if runs and _follows(runs[-1][-1], glyph):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    words = [(_word(run), run[0]) for run in runs]
    upright = [
        word for word, first in words if first.turn % 90 == 0 and shows(word.rect, text, first.number, grey)
    ]
    return upright, [word for word, first in words if first.turn % 90]
