"""Places whose meaning depends on the rest of the sheet: zones with members, and namesakes."""

from collections.abc import Iterator, Mapping, Sequence

from qd_reader.completing.naming import Namer
from qd_reader.completing.terms import NamedPlace, PlaceOffer
from qd_recipe.figures import cell_at
from qd_recipe.sources import CellSource, Stated
from qd_sheets.cells import Quote
from qd_text.places.destinations import read_destination
from qd_text.places.gazetteer import Place
from qd_text.places.mentions import place_named

# By a zone's name, the places in it.
Members = Mapping[str, Sequence[Stated[str]]]


def with_members(offers: Sequence[PlaceOffer], members: Members) -> list[PlaceOffer]:
    """Each zone's offers, also for the places in that zone. The zone's own name still prices."""

    def expanded(named: NamedPlace) -> Iterator[NamedPlace]:
        own = members.get(named.place.name, ())
        if not own or named.place.kind == "zone":
            yield named
        yield from (NamedPlace(place_named(name), source) for name, source in own)

    return [
        offer._replace(places=tuple(one for named in offer.places for one in expanded(named)))
        if any(named.place.name in members for named in offer.places)
        else offer
        for offer in offers
    ]


def without_doubtful_names(offers: Sequence[PlaceOffer], quote: Quote, namer: Namer) -> list[PlaceOffer]:
    """Among 青海's cities alone, 其他地区 may be the rest of 青海, and 海南 is its prefecture."""
    priced = {named.place for offer in offers if not offer.fee for named in offer.places}
    vague = _wider_in_one_province(priced, least=2)
    kept = []
    for offer in offers:
        listed = {named.place for named in offer.places}
        namesakes = _wider_in_one_province(listed, least=1) if len(listed) > 1 else {}
        doubts = [vague[place] for place in listed if place in vague]
        doubts += [option for place, option in namesakes.items() if place.kind == "province"]
        source = offer.places[0].source if doubts and offer.in_table and not offer.fee else None
        cell = cell_at(quote, source) if isinstance(source, CellSource) else None
        if not (cell and isinstance(source, CellSource)) or namer.doubt(cell, source, doubts[:1]):
            kept.append(offer)
    return kept


def _wider_in_one_province(places: set[Place], *, least: int) -> dict[Place, str]:
    """Where all the cities are in one province: the wider places, each with what it may mean there."""
    parts = [place for place in places if place.kind in ("city", "district")]
    provinces = {name for place in parts for name in place.within if place_named(name).kind == "province"}
    if len(parts) < least or len(provinces) != 1:
        return {}
    (province,) = provinces
    wider = [place for place in places if place.kind not in ("city", "district", "unknown")]
    meanings = {place: province if place.kind == "others" else _city_in(province, place) for place in wider}
    return meanings if all(meanings.values()) else {}


def _city_in(province: str, place: Place) -> str:
    namesakes = (read_destination(f"{province}{place.name}{ending}") for ending in "市州")
    cities = (read.places for read in namesakes if read.is_whole)
    return next((own[0].name for own in cities if [one.kind for one in own] == ["city"]), "")
