"""The place in China that an address is in."""

import re
from functools import lru_cache
from typing import NamedTuple

from qd_text.places import spellings as words
from qd_text.places.gazetteer import Place, gazetteer
from qd_text.places.mentions import only_meaning, part_meant, split_places

_GAP = re.compile(rf"(?:[\s,、/|>·_-]|\(.\)|{words.EMPTY_LEVELS})*")
_SEPARATORS = re.compile(r"(?:[\s,、/|>·_()-]|\(.\))*")
_STREET = re.compile(words.STREETS)
_ROUTE = re.compile(words.ROUTE)
_NOT_THE_PLACE = re.compile(words.NOT_THE_PLACE)
# A name, a telephone number or a label, as they stand before an address.
_LEAD_IN = re.compile(r"[^\s,;:\d]{0,8}[\s,;:]*[\d*+ -]{7,20}[\s,;:]*|[^\s,;:]{1,12}[\s,;:]+")
_TOWN = re.compile(r".{2,6}?(?:镇|乡|街道|村)[\s,]*")
_MOST_LEAD_INS = 4
_LONGEST_SHOP_NAME = 10


class Location(NamedTuple):
    place: Place
    # The text that names it, and the text after that.
    read: str
    rest: str
    # Another place that the address names, which leaves it unclear.
    rival: Place | None = None


@lru_cache(maxsize=1 << 16)
def locate(text: str) -> Location | None:
    """The smallest place in China that a folded address starts with."""
    at = len(prefix[0]) if (prefix := re.match(r"(?:中国|china\b)[\s,-]*", text)) else 0
    if not (step := _first_step(text, at)):
        return None
    if _NOT_THE_PLACE.match(text, step[0]) and not _next_step(text, *step):
        return None
    # 海南共和县 is in the prefecture 海南 of 青海.
    namesake = _namesake_holding_next(text, at, *step)
    step = (step[0], namesake) if namesake else step
    first_end = step[0]
    while step:
        at, place = step
        step = _next_step(text, at, place)
    found = Location(place, text[:at], text[_skip(_GAP, text, at) :])
    if place.kind == "district" and text[at : at + 1].isalnum():
        return found
    if (route := _ROUTE.match(text, at)) and (onward := _first_step(text, route.end())):
        return found._replace(rival=onward[1])
    for end, entries in gazetteer().names_at(text, _skip(_SEPARATORS, text, at)):
        elsewhere = [entry for entry in entries if entry.place.kind in ("province", "city")]
        if not elsewhere or _STREET.match(text, end):
            continue
        if not split_places(text)[1]:
            return None
        if any(entry.full for entry in elsewhere):
            return found._replace(rival=elsewhere[0].place)
    return found._replace(rival=_address_after(text, found)) if at == first_end and found.rest else found


def _address_after(text: str, start: Location) -> Place | None:
    """The address elsewhere that follows a shop named after a place, as in 浙江商贸城 湖南长沙."""
    first = start.place
    found = locate_further_on(text) or (None if _is_unmistakable(start) else _address_within(start.rest))
    if not found or not _is_unmistakable(found):
        return None
    is_same = first.name in (found.place.name, *found.place.within) or found.place.name in first.within
    return None if is_same else found.place


def _address_within(text: str) -> Location | None:
    """The first address of two levels that follows the rest of a shop's name with no gap."""
    for start in range(1, min(len(text), _LONGEST_SHOP_NAME)):
        first = _first_step(text, start)
        if first and (second := _next_step(text, *first)):
            return Location(second[1], text[start : second[0]], text[second[0] :])
    return None


def _is_unmistakable(found: Location) -> bool:
    """A lone short name may be a person's or a shop's, so it takes two levels or an official ending."""
    return len(found.read) > 3 or found.read[-1] in "省市"


def locate_further_on(text: str) -> Location | None:
    """The same, for an address that starts with a person's name, a telephone number or its town."""
    at = 0
    for _ in range(_MOST_LEAD_INS):
        if not (lead_in := _TOWN.match(text, at, at + 9) or _LEAD_IN.match(text, at)):
            return None
        at = lead_in.end()
        found = locate(text[at:])
        if found and (_is_unmistakable(found) or not found.rest):
            return found
    return None


def starts_with_addressee(text: str) -> bool:
    """Whether a name and a telephone number come first. The name may also be a place's, as 杨凌 is."""
    return bool(re.match(r"[^\s,;:\d]{2,4}[\s,;:]*1[\d* -]{10}", text))


def _namesake_holding_next(text: str, start: int, end: int, place: Place) -> Place | None:
    if _next_step(text, end, place):
        return None
    for entry in gazetteer().meanings(text[start:end]):
        step = _next_step(text, end, entry.place) if entry.place != place else None
        if step and entry.place.name in step[1].within:
            return entry.place
    return None


def is_street(text: str, end: int) -> bool:
    """Whether the name that ends here is a street's.

    南京路 is a street, but 唐山路南区 is a district of 唐山.
    """
    named = (entry for _, entries in gazetteer().names_at(text, end) for entry in entries)
    return bool(_STREET.match(text, end)) and not any(entry.full for entry in named)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _first_step(text: str, start: int) -> tuple[int, Place] | None:
    for end, entries in gazetteer().names_at(text, start):
        is_full = any(entry.full for entry in entries)
        place = only_meaning(entries, text[start:end])
        if is_full and (place is None or place.kind == "country"):
            return None
        # A county's short name starts too many other words to begin an address.
        is_sure = end == len(text) or any(entry.in_prose for entry in entries)
        if place and is_sure and (is_full or not is_street(text, end)):
            return end, place
        # 海南区 is in 内蒙古, so it does not start with 海南.
        if is_full and not text.startswith("域", end):
            return None
    return None


def _next_step(text: str, at: int, whole: Place) -> tuple[int, Place] | None:
    """The next level of the address: a part of the place so far, or that place written again."""
    for start in dict.fromkeys(_skip(gap, text, at) for gap in (_SEPARATORS, _GAP, _ROUTE)):
        for end, entries in gazetteer().names_at(text, start):
            if is_street(text, end) and not any(entry.full for entry in entries):
                continue
            places = [entry.place for entry in entries]
            part = part_meant([place for place in places if whole.name in place.within])
            if part and not (whole in places and whole.kind == "city"):
                return end, part
            if any(place.name in (whole.name, *whole.within) for place in places):
                return end, whole
    return None
