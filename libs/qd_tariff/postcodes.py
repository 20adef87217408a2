"""Postcodes in a form that can be compared: with their zeros, and with B1 apart from B10 and BA1."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from qd_tariff.charges import Postcodes
from qd_text.places.spellings import listed
from qd_text.spelling import fold

# Sorts after every character of a postcode.
PAST_THE_END = "~"

_MARKS = re.compile(r"[^0-9A-Z]")
_LETTERED = re.compile(r"([A-Z]{1,2})(?:(\d\d?)([A-Z]?))?")
_INWARD_CODE = re.compile(r"(?<=[A-Z\d]{2})(?=\d[A-Z][A-Z\d]$)")
_COUNTRY_PREFIX = re.compile(r"[A-Z]{1,2}-(?=\d{3})")
MOST_ZEROS_LOST = 2


def comparable(postcode: str) -> str:
    """A postcode or its start, such that one lies in another exactly when it starts with it."""
    if postcode.isdecimal():
        return postcode
    outward, _, inward = postcode.upper().strip().partition(" ")
    if not (found := _LETTERED.fullmatch(outward)):
        return _MARKS.sub("", postcode.upper())
    area, district, letter = found.groups("")
    start = area.ljust(2) + (district and district.zfill(2)) + letter
    return start.ljust(5) + _MARKS.sub("", inward) if inward else start


def bounds(postcodes: Postcodes) -> tuple[str, str]:
    """The keys of the range's postcodes are from the first of these, and below the second."""
    return comparable(postcodes.first), comparable(postcodes.last) + PAST_THE_END


@lru_cache(maxsize=1 << 17)
def postcode_key(postcode: str, country: str = "", digits: int = 0) -> str:
    """A parcel's postcode, comparable. Lost zeros are restored by its country, or else up to `digits`."""
    if not (postcode.isascii() and postcode.isdecimal()):
        text = fold(postcode).upper().removesuffix(".0")
        text = _COUNTRY_PREFIX.sub("", text)
        if country and re.fullmatch(rf"{country} ?\d{{4,}}", text):
            text = text.removeprefix(country).strip()
        if not text.isdecimal():
            return comparable(text if " " in text or len(text) < 5 else _INWARD_CODE.sub(" ", text))
        postcode = text
    for length in _lengths().get(country, ()) if country else (digits,):
        if 0 <= length - len(postcode) <= MOST_ZEROS_LOST:
            return postcode.zfill(length)
    return postcode


def is_among(postcode: str, ranges: Iterable[Postcodes], country: str = "") -> bool:
    key = postcode_key(postcode, country)
    return any(first <= key < end and len(key) >= len(first) for first, end in map(bounds, ranges))


@cache
def _lengths() -> dict[str, list[int]]:
    lengths: dict[str, list[int]] = {}
    for length, countries in listed("postcode_lengths.txt").items():
        for country in countries:
            lengths.setdefault(country, []).append(int(length))
    return lengths
