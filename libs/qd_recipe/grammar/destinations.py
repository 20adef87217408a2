"""What a destination cell names."""

import re
from functools import lru_cache
from typing import NamedTuple

from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.passages import Passage, exception_first, passage_of
from qd_recipe.grammar.words import Words
from qd_text.places.gazetteer import Place
from qd_text.places.mentions import split_places
from qd_text.spelling import fold

_HOLDING = re.compile(r"([^()]+)\(包?[含括]([^()]+)\)")
_EXCEPTED = Words(rf"{words.EXCEPT}(?:(?:上述|以上)(?:地区)?[及和与、])?_?P{words.EXCEPT_AFTER}?的? P_?除外")


class Destination(NamedTuple):
    places: tuple[Place, ...] = ()
    # 深圳 in 广东(除深圳).
    excepted: tuple[Place, ...] = ()
    # Text that is no place.
    rest: str = ""

    @property
    def is_clear(self) -> bool:
        return bool(self.places) and not self.rest


def take_exceptions(text: Passage) -> tuple[tuple[Place, ...], Passage]:
    found, rest = text.take(_EXCEPTED)
    return tuple(place for token in (found.all("P") if found else []) for place in token.places), rest


def _without_gloss(folded: str) -> str:
    """Less a list number, days in transit, or cities that are only said to be in their province."""
    if found := _HOLDING.fullmatch(folded):
        (wholes, _), (parts, rest) = split_places(found[1]), split_places(found[2])
        if not rest and all(any(whole.name in part.within for whole in wholes) for part in parts):
            return found[1]
    return words.GLOSS.pattern.sub("", folded)


@lru_cache(maxsize=1 << 14)
def read_destination(text: str) -> Destination:
    places, rest = split_places(exception_first(fold(text)))
    if places and rest and (plain := _without_gloss(fold(text))) != fold(text):
        return read_destination(plain)
    if rest and not text.isascii() and not (closed_up := split_places("".join(text.split())))[1]:
        places, rest = closed_up
    excepted: tuple[Place, ...] = ()
    if rest and places:
        excepted, others = take_exceptions(passage_of(text, places=True))
        if excepted:
            places, rest = split_places(str(others))
        rest = words.HOME_PROVINCE.pattern.sub("", words.REGIONS.pattern.sub("", rest)).strip(" 内")
    if len(places) == 2 and places[0].kind != "zone" and (route := words.ROUTE.pattern.search(text)):
        rest = route[0]
    elif places and (around := words.AROUND.pattern.search(text)):
        rest = around[0]
    zones = [place for place in places if place.kind == "zone"]
    if zones and rest and fold(text).isascii() and fold(text).startswith("zone"):
        # A carrier's gloss on its zone: Zone 22 Next Day Air AK Metro.
        return Destination(tuple(zones))
    return Destination(tuple(place for place in places if place not in zones) or tuple(zones), excepted, rest)
