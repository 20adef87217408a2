"""Destinations whose meaning depends on the sheet's other entries."""

from collections.abc import Iterator, Sequence

from qd_recipe.applying.cells import asked_places
from qd_recipe.applying.workings import Offer, Workings
from qd_recipe.grammar.destinations import read_destination
from qd_text.places.gazetteer import Place
from qd_text.places.spellings import PROVINCES


def placed_offers(workings: Workings) -> list[Offer]:
    priced = {place for offer in workings.offers if not offer.fee for place in offer.where.destination.places}
    vague = _within_one_province(priced, least=2)
    own: list[Offer] = []
    for offer in workings.offers:
        listed = offer.where.destination.places
        if offer.fee:
            is_in_doubt = offer.in_table and any(_is_lost_zone(workings, place, priced) for place in listed)
        else:
            is_in_doubt = offer.in_table and (_lists_a_namesake(listed) or not vague.isdisjoint(listed))
        source = offer.where.source
        cell = workings.sheet.get(source) if is_in_doubt and source[:1].isupper() else None
        own += [offer._replace(where=where) for where in asked_places(workings, cell)] if cell else [offer]
    return [*own, *_for_members(workings)]


def _lists_a_namesake(listed: Sequence[Place]) -> bool:
    return len(listed) > 1 and any(p.kind == "province" for p in _within_one_province({*listed}, least=1))


def _is_lost_zone(workings: Workings, place: Place, priced: set[Place]) -> bool:
    """A fee for a zone that is neither priced nor defined would be charged on no parcel."""
    return place.kind == "zone" and place not in priced and place.name not in workings.zones


def _within_one_province(priced: set[Place], *, least: int) -> set[Place]:
    """Among 青海's cities alone, 其他地区 may be the rest of 青海, and 海南 is its prefecture."""
    parts = [place for place in priced if place.kind in ("city", "district")]
    provinces = {name for place in parts for name in place.within if name in PROVINCES}
    if len(parts) < least or len(provinces) != 1:
        return set()
    (province,) = provinces
    wider = {place for place in priced if place.kind not in ("city", "district", "unknown")}
    return (
        wider if all(place.kind == "others" or _names_a_city(province, place) for place in wider) else set()
    )


def _names_a_city(province: str, place: Place) -> bool:
    namesakes = (read_destination(f"{province}{place.name}{suffix}") for suffix in "市州")
    return any(named.is_clear and [part.kind for part in named.places] == ["city"] for named in namesakes)


def _for_members(workings: Workings) -> Iterator[Offer]:
    """A table that names only zones is also for the places that another table puts in them."""
    for offer in workings.offers:
        zones = (place.name for place in offer.where.destination.places if place.kind == "zone")
        for zone in zones if offer.in_table and not offer.fee else ():
            members = workings.grouped.get(zone, []) if zone not in workings.zones else []
            yield from (offer._replace(where=where) for where in dict.fromkeys(members))
