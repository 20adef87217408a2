"""Which places each zone has: by the recipe, by another worksheet, or by a person."""

from qd_errors import BadInput
from qd_recipe.applying.cells import places_at, zone_key
from qd_recipe.applying.workings import Where, Workings, source_of
from qd_recipe.asking import KEEP, quoted
from qd_recipe.draft import Zones
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import Destination, read_destination
from qd_recipe.topics import wording
from qd_text.places.gazetteer import Place
from qd_text.places.mentions import place_named
from qd_text.spelling import fold

# The topic of what another worksheet says, which is given anew with every sheet.
FROM_A_WORKSHEET = "worksheet"

Listing = dict[str, tuple[Place, ...]]


def read_zones(workings: Workings, zones: Zones) -> None:
    grid = workings.grids[not zones.zone.spot.left]
    body, zone_at, places_column = (grid.turned(r.spot) for r in (zones.body, zones.zone, zones.places))
    name = None
    for row in grid.rows_in(body):
        name = grid.at(zone_at.top or row, zone_at.left) or name
        cell = grid.at(row, places_column.left)
        if not (name and name.text and cell and cell.text):
            continue
        key, _, listed = fold(cell.text).partition(":") if name is cell else (name.text, "", cell.text)
        if not listed:
            workings.problem(f"{quoted([cell])} does not read as a zone and its places")
            continue
        for where in places_at(workings, cell._replace(text=listed)):
            workings.zones.setdefault(zone_key(key), []).append((where.destination.places, where.source))
        workings.mark((name, cell), "used")
        workings.destination_cells.add(cell.address)


def members_of(workings: Workings, zones: tuple[Place, ...]) -> list[Where]:
    """Where a fee for these zones is due. Nowhere, if it might miss a place or reach one of another zone."""
    listed = {
        name: [Where(Destination(places), source) for places, source in lists]
        for name, lists in workings.zones.items()
    }
    groups, names = listed or workings.grouped, {zone.name for zone in zones}
    if "" in groups or not names <= groups.keys() or any(zone.kind != "zone" for zone in zones):
        return []
    members = [where for name in groups if name in names for where in groups[name]]
    inside = {place for where in members for place in where.destination.places}
    outside = {
        p for name in groups.keys() - names for where in groups[name] for p in where.destination.places
    }
    freight = [offer.where for offer in workings.offers if not offer.fee]
    outside |= {place for where in freight for place in where.destination.places} - inside
    wholes = {place.name for place in inside}
    if any(place.kind == "others" for place in inside) or any(w.destination.excepted for w in members):
        return []
    if any(not wholes.isdisjoint((place.name, *place.within)) for place in outside):
        return []
    by_name = (
        where for where in freight if where.destination.places and {*where.destination.places} <= {*zones}
    )
    return list(dict.fromkeys([*members, *by_name]))


def listing_of(text: str) -> Listing:
    """`一区: 江苏、浙江; 二区: 广东`"""
    listing = {}
    for part in filter(str.strip, fold(text).replace("\n", ";").split(";")):
        zone, _, places = part.partition(":")
        if not read_destination(places).is_clear:
            raise BadInput(f"{part.strip()[:60]!r} is not a zone and its places, such as `一区: 江苏、浙江`")
        listing[zone_key(zone)] = read_destination(places).places
    return listing


def written(listing: Listing) -> str:
    return "; ".join(
        f"{zone}: {'、'.join(place.name for place in places)}" for zone, places in listing.items()
    )


def add_zones_from_elsewhere(workings: Workings) -> None:
    """For a sheet that defines none of its zones. It is asked only if it says that they are elsewhere."""
    if workings.zones:
        return
    answer = workings.answer("zones", FROM_A_WORKSHEET)
    cells = [
        cell for cell in workings.sheet.cells if "区" in cell.text and words.ZONES_ELSEWHERE.within(cell.text)
    ]
    if answer and answer.value:
        workings.convention("zones_on_another_worksheet")
    else:
        answer = workings.ask("zones", wording(cells), quoted(cells[:1]), cells) if cells else None
    if answer and answer.value != KEEP:
        for zone, _, names in (part.partition(": ") for part in answer.value.split("; ")):
            workings.zones[zone] = [(tuple(map(place_named, names.split("、"))), source_of(answer))]
