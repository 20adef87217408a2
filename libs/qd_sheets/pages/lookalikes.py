"""Mends what the recognition model is known to misread, by looking at the ink itself."""

import re

import numpy as np

from qd_sheets.pages.snippets import Snippet

_POUNDS = re.compile(r"(?<=[\d/ ])[1I](?=bs?\b)")
_YUAN_AS_Y = re.compile(r"Y(?: ?\d[\d.,]*)?")
_STROKES, _DASHES = frozenset("1lI|7"), frozenset("一_—–.=•·")
# How closely ink follows a line that rises to the right. A slash does; an italic 1 does in part.
_SLASH, _PERHAPS_SLASH = 0.85, 0.65


def _rise(ink: np.ndarray) -> float:
    rows, columns = np.nonzero(ink > ink.max() / 2)
    return -float(np.corrcoef(rows, columns)[0, 1]) if np.ptp(rows) and np.ptp(columns) else 0


def _has_barred_stem(ink: np.ndarray) -> bool:
    """Whether the first letter has a bar across its lower half, as ¥ has and Y has not."""
    stem = ink[len(ink) // 2 :, : max(round(0.7 * len(ink)), 1)]
    return bool((stem > stem.max() / 3).sum(axis=1).max() > 0.55 * stem.shape[1])


def _is_crossed_out(word: Snippet, ink: np.ndarray) -> bool:
    """Whether a level line runs through the word, or through more of it than a digit or a dash could."""
    height, width = ink.shape
    middle = ink[int(0.3 * height) : int(0.7 * height)]
    length = min(width, round(1.1 * height)) if word.text.isascii() else width
    bar = b"\x01" * length
    return length > height > 5 and any(bar in row.tobytes() for row in middle > middle.max() / 2)


def with_pounds(text: str) -> str:
    """The text with a misread `lb` mended: `41b` becomes `4lb`."""
    return _POUNDS.sub("l", text)


def mended(word: Snippet, ink: np.ndarray) -> Snippet:
    """The word as its own ink shows it. A slash means not served, and must never become a price of 1."""
    if not ink.any():
        return word
    if word.text in _STROKES and _rise(ink) > _SLASH:
        return word._replace(text="/", other_reading="")
    if word.text == "1" and _rise(ink) > _PERHAPS_SLASH:
        return word._replace(other_reading="/")
    is_flat = word.rect.height < 0.3 * word.size and 1.2 * word.rect.height < word.rect.width
    if is_flat and (word.text in _STROKES or (word.text in _DASHES and word.rect.width < 0.75 * word.size)):
        return word._replace(text="-", other_reading="")
    if _YUAN_AS_Y.fullmatch(word.text) and _has_barred_stem(ink):
        word = word._replace(text="¥" + word.text[1:])
    if word.has_digit and _is_crossed_out(word, ink):
        return word._replace(other_reading=f"~~{word.text}~~")
    return word
