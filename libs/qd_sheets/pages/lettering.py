"""Cuts a picture's text into the words of single cells, and reads each number twice."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from PIL import Image, ImageOps

from qd_sheets.pages.engine import find_text, read_lines
from qd_sheets.pages.layout import PrintedPage
from qd_sheets.pages.lookalikes import mended, with_pounds
from qd_sheets.pages.readings import disagreement
from qd_sheets.pages.ruling import RuledLines, find_ruling, is_ruled, strokes_between
from qd_sheets.pages.snippets import Rect, Snippet, usual_size

# The share of a found line's height that its letters take.
_EM_OF_A_BOX = 0.72
# In grey levels from the background.
_FAINTEST_INK = 40
_LEAST_CONFIDENCE = 0.6


def _ink(grey: Image.Image, ruling: RuledLines, size: float) -> np.ndarray:
    """How far each pixel differs from its background, with the rules rubbed out."""
    pixels = np.asarray(grey)
    ink: np.ndarray = cv2.absdiff(pixels, cv2.medianBlur(pixels, min(2 * int(size) + 1, 255)))
    half = max(1.6, size / 10)
    for at, start, end in ruling.across:
        ink[max(round(at - half), 0) : round(at + half), max(int(start) - 2, 0) : int(end) + 2] = 0
    for at, start, end in ruling.down:
        ink[max(int(start) - 2, 0) : int(end) + 2, max(round(at - half), 0) : round(at + half)] = 0
    return ink


def _runs(marked: np.ndarray, gap: float) -> list[tuple[int, int]]:
    """The starts and ends of the marked stretches that more than `gap` divides."""
    places = np.flatnonzero(marked)
    groups = np.split(places, np.flatnonzero(np.diff(places) > gap) + 1) if len(places) else []
    return [(int(group[0]), int(group[-1]) + 1) for group in groups]


def _pieces(box: Rect, ink: np.ndarray, ruling: RuledLines) -> Iterator[Rect]:
    """The inked parts of a found line, divided at rules and wide spaces: it may run over several cells."""
    top, bottom = max(int(box.top), 0), int(box.bottom) + 1
    crossing = strokes_between(ruling.down, box.left, box.right)
    cuts = [int(stroke.at) for stroke in crossing if stroke.start <= box.middle <= stroke.end]
    for left, right in pairwise([max(int(box.left), 0), *cuts, int(box.right) + 1]):
        patch = ink[top:bottom, left:right]
        marked = patch > max(_FAINTEST_INK / 2, patch.max(initial=0) / 3)
        # The loose box may take in the edge of the line above or below.
        bands = _runs(marked.sum(axis=1), max(box.height / 10, 1))
        inner = [band for band in bands if band[1] > 0.25 * box.height and band[0] < 0.8 * box.height]
        if not inner:
            continue
        marked = marked[inner[0][0] : inner[-1][1]]
        for start, end in _runs(marked.sum(axis=0), 0.5 * box.height):
            rows = np.flatnonzero(marked[:, start:end].any(axis=1)) + top + inner[0][0]
            yield Rect(left + start, int(rows[0]), left + end, int(rows[-1]) + 1)


def _strays(ink: np.ndarray, boxes: list[Rect], ruling: RuledLines, size: float) -> Iterator[Rect]:
    """Marks like letters that lie outside every found line. The model overlooks a lone digit or dash."""
    marked = (ink > 1.5 * _FAINTEST_INK).astype(np.uint8)
    for box in boxes:
        marked[max(int(box.top) - 1, 0) : int(box.bottom) + 2, max(int(box.left), 0) : int(box.right) + 1] = 0
    reach = int(size / 4)
    joined = cv2.dilate(marked, np.ones((1, 2 * reach + 1), np.uint8))
    for left, top, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        rect = Rect(left + reach, top, left + width - reach, top + height)
        is_clear = not strokes_between(ruling.across, rect.top - size / 4, rect.bottom + size / 4)
        is_dash = is_clear and height < 0.25 * size < rect.width < 1.2 * size
        if rect.width > 0 and (is_dash or 0.5 * size < height < 1.4 * size):
            yield rect


def _is_sliver_of_rule(rect: Rect, ruling: RuledLines, size: float) -> bool:
    """Whether a mark is what is left of a thick or blurred rule, which would be read as a 1."""
    return rect.width < size / 4 and is_ruled(
        ruling.down, rect.left - size / 5, rect.right + size / 5, rect.middle
    )


def _without_repeats(rects: list[Rect]) -> list[Rect]:
    """The rectangles less each whose middle lies in a larger one: found lines can overlap."""
    ordered = sorted(set(rects), key=lambda rect: (-rect.width * rect.height, rect))
    edges = np.array(ordered).reshape(-1, 4)

    def is_repeat(index: int, rect: Rect) -> bool:
        point, larger = (rect.centre, rect.middle), edges[:index]
        return bool(((larger[:, :2] <= point) & (larger[:, 2:] >= point)).all(axis=1).any())

    return [rect for index, rect in enumerate(ordered) if not is_repeat(index, rect)]


def _cut_out(grey: Image.Image, rect: Rect, size: float, margin: float) -> Image.Image:
    """The text alone, dark on light, with a clean margin of so many ems around it."""
    box = (
        max(rect.left - 1, 0),
        max(rect.top - 1, 0),
        min(rect.right + 1, grey.width),
        min(rect.bottom + 1, grey.height),
    )
    piece = grey.crop(box)
    pixels = np.asarray(piece)
    background = int(np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])))
    if background < pixels.mean():
        piece, background = ImageOps.invert(piece), 255 - background
    height = max(rect.height, 0.7 * size)
    above = round(margin * height + (height - rect.height) / 2)
    return ImageOps.autocontrast(ImageOps.expand(piece, (round(height / 3), above), background))


def _stretched(line: Image.Image) -> Image.Image:
    """The line drawn wider, so that the model meets its points and digits in other places."""
    return line.resize((round(1.4 * 48 * line.width / line.height), 48), Image.Resampling.LANCZOS)


def _em(rect: Rect, text: str) -> float:
    """The height of a word's font, going by its ink, which fills more of it in Chinese."""
    return rect.height * (1.35 if text.isascii() and not set(text) & set("gjpqy()/,") else 1.07)


def _first_reading(grey: Image.Image, rects: list[Rect], size: float) -> list[Snippet]:
    readings = read_lines([_cut_out(grey, rect, size, 0.15) for rect in rects])
    words = [
        Snippet(rect, with_pounds(text), _em(rect, text), confidence=confidence)
        for rect, (text, confidence) in zip(rects, readings, strict=True)
        if text
    ]
    # Ink tells a font only roughly, and a dash's not at all, so only a clearly larger one is told apart.
    usual = usual_size(words) if words else size
    return [word if word.size > 1.25 * usual else word._replace(size=usual) for word in words]


def _is_sure(word: Snippet) -> bool:
    return (word.confidence or 0) > _LEAST_CONFIDENCE


def _with_second_reading(grey: Image.Image, words: list[Snippet], size: float) -> list[Snippet]:
    # A digit may have been taken for a letter, so very short words are read again too.
    doubted = [word for word in words if word.has_digit or (len(word.text) <= 2 and word.text.isascii())]
    again = read_lines([_stretched(_cut_out(grey, word.rect, size, 0.3)) for word in doubted])
    texts = {word: with_pounds(text) for word, (text, _) in zip(doubted, again, strict=True)}
    return [
        word._replace(other_reading=disagreement(word.text, texts.get(word, word.text))) for word in words
    ]


def _ink_within(rect: Rect, ink: np.ndarray) -> np.ndarray:
    return ink[int(rect.top) : int(rect.bottom), int(rect.left) : int(rect.right)]


def read_lettering(image: Image.Image) -> PrintedPage:
    boxes = list(find_text(image))
    if not boxes:
        return PrintedPage(*image.size, [], RuledLines([], []))
    grey, size = image.convert("L"), _EM_OF_A_BOX * median(box.height for box in boxes)
    # In a tight table the loose boxes reach over the rules.
    cores = [
        box._replace(top=box.top + box.height / 10, bottom=box.bottom - box.height / 10) for box in boxes
    ]
    ruling = find_ruling(image, cores, size, is_noisy=True)
    ink = _ink(grey, ruling, size)
    strays = set(_strays(ink, boxes, ruling, size))
    pieces = [*strays, *(piece for box in boxes for piece in _pieces(box, ink, ruling))]
    rects = _without_repeats([rect for rect in pieces if not _is_sliver_of_rule(rect, ruling, size)])
    read = _with_second_reading(grey, _first_reading(grey, rects, size), size)
    words = [mended(word, _ink_within(word.rect, ink)) for word in read]
    # A doubtful stray is a speck, unless it may be a price.
    kept = [word for word in words if word.rect not in strays or word.has_digit or _is_sure(word)]
    return PrintedPage(*image.size, kept, ruling)
