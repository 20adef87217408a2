"""The places that an unknown name may have been meant for. They are offered, and never assumed."""

from difflib import get_close_matches
from functools import cache

from qd_text.places.countries import english_names, name_key
from qd_text.places.gazetteer import Place, gazetteer
from qd_text.places.mentions import find_places
from qd_text.spelling import fold

_MOST_OFFERED = 3
# One character of two, as 新彊 has of 新疆; three letters of four.
_LEAST_LIKENESS_IN_CHINESE, _LEAST_LIKENESS = 0.5, 0.75


def near_misses(name: str) -> list[Place]:
    """The provinces and countries that are spelled most like this, and then any that it holds."""
    folded = fold(name)[:60]
    held = [place for mention in find_places(folded) for place in mention.places]
    alike = []
    for text in dict.fromkeys((folded, folded.partition("(")[0])):
        key = name_key(text)
        least = _LEAST_LIKENESS if key.isascii() else _LEAST_LIKENESS_IN_CHINESE
        alike += [_places_by_key()[match] for match in get_close_matches(key, _places_by_key(), 9, least)]
    # One character in common says little, and a province is then the likelier.
    is_short_chinese = len(folded) <= 3 and not folded.isascii()
    if is_short_chinese:
        alike = [place for place in alike if place.kind == "province" and place.name[0] == folded[0]] or alike
    return list(dict.fromkeys([*alike, *held]))[:_MOST_OFFERED]


@cache
def _places_by_key() -> dict[str, Place]:
    countries = {key: gazetteer().codes[min(codes).lower()] for key, codes in english_names().items()}
    return countries | gazetteer().provinces
