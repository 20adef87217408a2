"""The country that a whole text names, in any word order and in the main languages."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from qd_text.places.gazetteer import Place, gazetteer
from qd_text.places.spellings import listed

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f.'’]")
_SAME_WORDS = {"st": "saint", "rep": "republic", "dem": "democratic", "is": "islands", "island": "islands"}
_EMPTY_WORDS = frozenset({"the", "of", "and"})
_DOUBLED = re.compile(r"([a-z])\1")
_LONGEST_NAME = 70
_SHORTEST_LOOSE_NAME = 6


def country_named(folded: str) -> Place | None:
    """The country with this name, such as `korea, rep. of` or `deutschland`."""
    if not 3 <= len(folded) <= _LONGEST_NAME or folded[0] >= "\u2e80" or folded[0].isdigit():
        return None
    key = name_key(folded)
    # Yemen, Rep. of
    plain = " ".join(word for word in key.split() if word != "republic")
    codes = english_names().get(key) or english_names().get(plain) or translated_names().get(key)
    return gazetteer().codes[min(codes).lower()] if codes and len(codes) == 1 else None


def country_misspelled(folded: str) -> Place | None:
    """The one country whose name differs from this only in doubled letters or a last s: `morroco`."""
    key = _loose_key(name_key(folded))
    codes = _loose_names().get(key) if len(key) >= _SHORTEST_LOOSE_NAME else None
    return gazetteer().codes[min(codes).lower()] if codes and len(codes) == 1 else None


def _loose_key(key: str) -> str:
    return _DOUBLED.sub(r"\1", key).removesuffix("s")


@cache
def _loose_names() -> dict[str, set[str]]:
    codes: dict[str, set[str]] = defaultdict(set)
    for key, own in english_names().items():
        codes[_loose_key(key)] |= own
    return dict(codes)


def name_key(name: str) -> str:
    """A name's words in alphabetical order, without accents, marks or abbreviations."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFD", name.lower().replace("st.", "st ")))
    words = (_SAME_WORDS.get(word, word) for word in _WORD.findall(plain) if word not in _EMPTY_WORDS)
    return " ".join(sorted(words))


@cache
def english_names() -> dict[str, set[str]]:
    """The codes of the countries with each English or Chinese name, by its `name_key`."""
    return _by_key(gazetteer().country_names)


@cache
def translated_names() -> dict[str, set[str]]:
    return _by_key(listed("country_translations.txt")) | _by_key(listed("country_short_names.txt"))


def _by_key(names: Mapping[str, Sequence[str]]) -> dict[str, set[str]]:
    codes: dict[str, set[str]] = defaultdict(set)
    for code, spellings in names.items():
        for spelling in spellings:
            codes[name_key(spelling)].add(code)
    return dict(codes)
