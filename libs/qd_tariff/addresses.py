"""Which of a tariff's destinations a parcel's address lies in."""

import re
from collections.abc import Iterable
from functools import lru_cache

from qd_text.places import spellings as words
from qd_text.places.gazetteer import Place, gazetteer
from qd_text.places.mentions import (
    ALL_OTHERS,
    find_places,
    only_meaning,
    part_meant,
    place_named,
    split_places,
)
from qd_text.places.zone_names import zone_named
from qd_text.spelling import fold

_GAP = re.compile(rf"(?:[\s,、/|>·_-]|\(.\)|{words.EMPTY_LEVELS})*")
_SEPARATORS = re.compile(r"(?:[\s,、/|>·_()-]|\(.\))*")
_STREET = re.compile(words.STREETS)
_ROUTE = re.compile(words.ROUTE)
_NOT_THE_PLACE = re.compile(words.NOT_THE_PLACE)
_UNREAD_CITY = re.compile(r"[a-z]|.{2,3}市")
_LONGEST_READ = 120


class Unplaced(Exception):
    """The address gets no price, and this is why."""


def spelling_key(name: str) -> str:
    return "".join(fold(name).split())


def is_mainland(place: Place) -> bool:
    return (
        place.kind in ("province", "city", "district") and place.name not in words.OUTSIDE_MAINLAND.values()
    )


def destination_key(name: str) -> str:
    """The same for every spelling of one destination."""
    place = place_named(name)
    return spelling_key(name) if place.kind == "unknown" else place.name


class Destinations:
    """The destinations of one tariff."""

    def __init__(self, names: Iterable[str], currency: str) -> None:
        places = {place_named(name) for name in names}
        self._unknown = {spelling_key(place.name) for place in places if place.kind == "unknown"}
        self._divided = {name for place in places for name in place.within}
        self.keys = {destination_key(place.name) for place in places}
        self._kinds = {place.kind for place in places}
        abroad = self._kinds & {"country", "zone"}
        self._domestic = any(map(is_mainland, places)) or (not abroad and currency == "CNY")

    def lineages(self, address: str) -> list[tuple[str, ...]]:
        """For each place that the address may be, the destinations that hold it, most specific first."""
        text = fold(address[:_LONGEST_READ])
        if not text:
            raise Unplaced("the destination is empty")
        if (key := "".join(text.split())) in self._unknown:
            return [(key, *self._around(text))]
        if text.isdecimal() and "zone" in self._kinds:
            return [self._lineage(zone_named(text))]
        if located := _locate(text):
            return [self._checked(*located)]
        places, left = split_places(text)
        if places and not left:
            return [self._lineage(place) for place in places]
        if place := gazetteer().codes.get(text):
            return [self._lineage(place)]
        if gazetteer().meanings(text):
            raise Unplaced("more than one place has this name; give its province too")
        raise Unplaced("no known place, and no destination of the tariff, has this name")

    def is_settled_by(self, start: str) -> bool:
        """Whether every address that runs on from this start lies in the same destinations."""
        try:
            located = _locate(fold(start))
        except Unplaced:
            return False
        return bool(located and located[0].kind == "district" and not located[2] and not self._unknown)

    def _around(self, text: str) -> tuple[str, ...]:
        located = _locate(text)
        return (located[0].name, *located[0].within) if located else ()

    def _lineage(self, place: Place) -> tuple[str, ...]:
        if self._domestic:
            covered = is_mainland(place)
        else:
            covered = not is_mainland(place) and (place.kind == "zone") == ("zone" in self._kinds)
        return (place.name, *place.within, *[ALL_OTHERS] * (covered or place.kind == "others"))

    def _checked(self, place: Place, read: str, rest: str) -> tuple[str, ...]:
        """The lineage, unless what is left of the address could change the price."""
        for name in self._unknown:
            if (read + rest).replace(" ", "").startswith(name) and len(name) > len(read.replace(" ", "")):
                return (name, *self._lineage(place))
            if re.search(
                f"{re.escape(name)}(?!{words.STREETS})", read + rest if gazetteer().meanings(name) else rest
            ):
                raise Unplaced(f"it may or may not be the sheet's {name}")
        if rest and place.name in self._divided:
            for _, end, (part, *_) in find_places(rest):
                priced_apart = place.name in part.within and self.keys & {part.name, *part.within[:-1]} - {
                    place.name
                }
                if priced_apart and not _STREET.match(rest, end):
                    raise Unplaced(f"it may or may not be in {part.name}, which is priced apart")
            if place.kind == "province" and _UNREAD_CITY.match(rest):
                raise Unplaced(f"its city is not known, and parts of {place.name} are priced apart")
        return self._lineage(place)


def names_two_places(address: str) -> bool:
    """As 河北省 北京市东燕郊 does."""
    text = fold(address[:_LONGEST_READ])
    try:
        return _locate(text) is None and len(split_places(text)[0]) > 1
    except Unplaced:
        return True


@lru_cache(maxsize=1 << 16)
def _locate(text: str) -> tuple[Place, str, str] | None:
    """The smallest place in China that the address starts with, the text that says so, and the rest."""
    at = len(prefix[0]) if (prefix := re.match(r"(?:中国|china\b)[\s,-]*", text)) else 0
    if not (step := _first_step(text, at)):
        return None
    if _NOT_THE_PLACE.match(text, step[0]) and not _next_step(text, *step):
        return None
    while step:
        at, place = step
        step = _next_step(text, at, place)
    rest = text[_skip(_GAP, text, at) :]
    if place.kind == "district" and text[at : at + 1].isalnum():
        return place, text[:at], rest
    if (route := _ROUTE.match(text, at)) and (onward := _first_step(text, route.end())):
        raise Unplaced(f"it names both {place.name} and {onward[1].name}")
    for end, entries in gazetteer().names_at(text, _skip(_SEPARATORS, text, at)):
        elsewhere = [entry for entry in entries if entry.place.kind in ("province", "city")]
        if not elsewhere or _STREET.match(text, end):
            continue
        if not split_places(text)[1]:
            return None
        if any(entry.full for entry in elsewhere):
            raise Unplaced(f"it names both {place.name} and {elsewhere[0].place.name}")
    return place, text[:at], rest


def _is_street(text: str, end: int) -> bool:
    """南京路 is a street, but 唐山路南区 is a district of 唐山."""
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
        if place and is_sure and (is_full or not _is_street(text, end)):
            return end, place
        # 海南区 is in 内蒙古, so it does not start with 海南.
        if is_full and not text.startswith("域", end):
            return None
    return None


def _next_step(text: str, at: int, whole: Place) -> tuple[int, Place] | None:
    """The next level of the address: a part of the place so far, or that place written again."""
    for start in dict.fromkeys(_skip(gap, text, at) for gap in (_SEPARATORS, _GAP, _ROUTE)):
        for end, entries in gazetteer().names_at(text, start):
            if _is_street(text, end) and not any(entry.full for entry in entries):
                continue
            places = [entry.place for entry in entries]
            part = part_meant([place for place in places if whole.name in place.within])
            if part and not (whole in places and whole.kind == "city"):
                return end, part
            if any(place.name in (whole.name, *whole.within) for place in places):
                return end, whole
    return None
