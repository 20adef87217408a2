"""Reading what a recipe's pointer points at: an amount, a weight, a band or places."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from math import prod

from qd_recipe.applying.workings import Where, Workings, source_of
from qd_recipe.asking import IGNORE, KEEP, quoted
from qd_recipe.draft import Band
from qd_recipe.grammar import qualifiers
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds
from qd_recipe.grammar.destinations import Destination, read_destination
from qd_recipe.grammar.labels import Label, read_label
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.phrases import Charge, charge_of, terms_in
from qd_recipe.grammar.tokens import Token, tokens_in
from qd_recipe.kinds import is_blank
from qd_recipe.references import Amount, Pointer, Spot
from qd_recipe.topics import wording
from qd_sheets.cells import Cell
from qd_text.places.gazetteer import Place
from qd_text.places.spellings import PROVINCES
from qd_text.places.zone_names import zone_named
from qd_text.spelling import fold

_BETWEEN_NAMES = re.compile("[、,，;；/\n]")

# Gives the cell that a spot means for one entry, and the header's label for it.
Locate = Callable[[Spot], tuple[Cell | None, Label]]


class Unreadable(Exception):
    """A cell does not hold what its place in the recipe needs."""

    def __init__(self, cell: Cell, expected: str) -> None:
        super().__init__(f"{quoted([cell])} is not {expected}")
        self.cell = cell


def number_at(cell: Cell | None, nth: int, kinds: str, expected: str) -> Token | None:
    """The n-th number, or else the only one. None for an empty cell."""
    if not cell or is_blank(cell):
        return None
    numbers = [token for token in tokens_in(cell.text) if token.kind not in "UD"]
    if nth:
        numbers = [token for token in numbers if (token.source or "#1") == f"#{nth}"]
    else:
        numbers = [token for token in numbers if token.kind in kinds]
    if len(numbers) != 1 or numbers[0].kind not in kinds:
        raise Unreadable(cell, f"{expected} at #{nth}" if nth else expected)
    return numbers[0]._replace(source=cell.address + numbers[0].source)


def amount_at(workings: Workings, amount: Amount, locate: Locate) -> tuple[Token | None, Label]:
    """The value, with the label of its first part. It is empty if that part is; other empty parts are 0."""
    if len(amount.spots) == 1:
        cell, header = locate(amount.spot)
        token = _factor(cell, amount.spot.nth, is_multiplied=False)
        label = _label_of(workings, cell, token, header, is_pointed=bool(amount.spot.nth))
        workings.read(token, money=True)
        return token, label
    return _sum_at(workings, amount, locate)


def _sum_at(workings: Workings, amount: Amount, locate: Locate) -> tuple[Token | None, Label]:
    terms, label = [], None
    for spots in amount.terms():
        factors = []
        for spot in spots:
            cell, header = locate(spot)
            factors.append(_factor(cell, spot.nth, is_multiplied=len(spots) > 1))
            label = label or _label_of(workings, cell, factors[-1], header, is_pointed=bool(spot.nth))
        if all(factors):
            terms.append([factor for factor in factors if factor])
        elif not terms:
            return None, label or Label()
    workings.read(*(factor for term in terms for factor in term), money=True)
    value = sum((prod((factor.value for factor in term), start=Decimal(1)) for term in terms), Decimal(0))
    source = "+".join("*".join(factor.source for factor in term) for term in terms)
    return terms[0][0]._replace(value=value, source=source), label or Label()


def _factor(cell: Cell | None, nth: int, *, is_multiplied: bool) -> Token | None:
    token = number_at(cell, nth, "MNRW" if is_multiplied else "MNQ" if nth else "MN", "an amount")
    if not token or token.kind != "R":
        return token
    scale = next((scale for sign, scale in words.RATIO_SCALES.items() if token.text.endswith(sign)), 1)
    # 85折 is 8.5折.
    return token._replace(
        value=token.value * scale / (10 if token.text.endswith("折") and token.value > 10 else 1)
    )


def _label_of(
    workings: Workings, cell: Cell | None, token: Token | None, header: Label, *, is_pointed: bool
) -> Label:
    """The header's label, with whatever the words around the amount in its own cell add."""
    if not (cell and token) or "#" not in token.source:
        return header
    terms = terms_in(passage_in([cell]))
    own = next((label for amount, label in terms if amount and amount.source == token.source), Label())
    agrees = _agrees(own, header)
    if (
        not is_pointed
        and header.text.shape
        and not (
            own.rest.without(words.INCLUDING).is_blank
            and agrees
            and len(terms) == 1
            and (header.fee or not own.fee)
        )
    ):
        raise Unreadable(cell, "an amount")
    workings.read(own.first_weight, own.per, *(own.bounds or Bounds())[:2])
    return Label(
        header.role if agrees and header.role else own.role,
        own.bounds or header.bounds,
        own.first_weight
        or (own.per if header.role == "first_price" and agrees else None)
        or header.first_weight,
        own.per or header.per,
        own.unit or header.unit,
        header.text + own.text,
        cells=header.cells,
    )


def _agrees(own: Label, header: Label) -> bool:
    """Whether the words in a price cell only repeat or refine its header's: 6元/1kg under 首重."""
    if own.role == "rate":
        is_weight = own.per is not None and own.per.kind == "W"
        return header.role in ("rate", "step_price") or (header.role == "first_price" and is_weight)
    if own.says_each_parcel and header.role in ("rate", "step_price"):
        return False
    return own.role in ("", header.role) or (own.role == "price" and not own.bounds)


def charge_at(
    workings: Workings, band: Band, amounts: Mapping[str, Amount], locate: Locate, unit: Token | None = None
) -> Charge:
    """`unit` is the table's, for weights whose own labels name none."""
    money = {field: amount_at(workings, amount, locate) for field, amount in amounts.items()}
    named = _band_named(band.band, locate) if band.band else None
    if named and list(money) == ["price"] and named.role in ("first_price", "step_price", "rate"):
        # In a column of bands, a row may be 首重1kg or 续重0.5kg.
        money = {named.role: (money["price"][0], named)}
    charge = charge_of(money, unit)
    if named:
        charge = charge._replace(
            bounds=named.bounds or charge.bounds,
            first_weight=named.first_weight or charge.first_weight,
            unit=named.unit or charge.unit,
            labels=(*charge.labels, named),
        )
    if band.has_weights:
        charge = _with_weights(charge, band, locate)
    workings.read(*charge.weights, charge.least_weight)
    if charge.step_price and charge.step_weight and not (charge.step_price.value or charge.step_weight.value):
        # A system that has no empty cells writes a flat band as a step of 0 at 0.
        return charge._replace(step_price=None, step_weight=None)
    return charge


def _with_weights(charge: Charge, band: Band, locate: Locate) -> Charge:
    above, up_to = _weight(band.above, locate), _weight(band.up_to, locate)
    first = _first_weight(band.first_weight, locate) if band.first_weight else None
    capped = (charge.bounds or Bounds())._replace(top=up_to) if up_to else charge.bounds
    unit_cell = locate(band.unit.spot)[0] if band.unit else None
    return charge._replace(
        bounds=Bounds(above, up_to) if above else capped,
        first_weight=first or charge.first_weight,
        has_own_first_weight=band.first_weight is not None and 0 in band.first_weight.spot[:2],
        step_weight=_weight(band.step_weight, locate),
        least_weight=_weight(band.least_weight, locate),
        unit=(passage_in([unit_cell]).first("UW") if unit_cell else None) or charge.unit,
    )


def _band_named(pointer: Pointer, locate: Locate) -> Label | None:
    cell, header = locate(pointer.spot)
    if not cell or is_blank(cell):
        return None
    label = read_label(passage_in([cell]))
    is_in_column = not (pointer.spot.top and pointer.spot.left)
    if not label.is_price or (is_in_column and not label.rest.is_blank):
        raise Unreadable(cell, "a weight band")
    return label._replace(unit=label.unit or header.unit)


def _weight(pointer: Pointer | None, locate: Locate) -> Token | None:
    if not pointer:
        return None
    cell, header = locate(pointer.spot)
    if cell and words.NO_LIMIT.fills(fold(cell.text)):
        return None
    if cell and not pointer.spot.nth and (per := read_label(passage_in([cell])).per):
        return per
    token = number_at(cell, pointer.spot.nth, "WNQ" if pointer.spot.nth else "WN", "a weight")
    return token._replace(unit=header.unit.unit) if token and not token.unit and header.unit else token


def _first_weight(pointer: Pointer, locate: Locate) -> Token | None:
    """A cell that speaks of a first weight without stating one gives none, which is then asked."""
    cell = locate(pointer.spot)[0]
    if not cell or pointer.spot.nth or not (text := passage_in([cell])).has(words.FIRST):
        return _weight(pointer, locate)
    labels = [label for _, label in terms_in(text)] if text.all("M") else [read_label(text)]
    return next((label.first_weight for label in labels if label.first_weight), None)


def zone_key(text: str) -> str:
    """The same for 一区, Zone 1 and a bare 1."""
    folded, places = fold(text), read_destination(text).places
    if words.ZONE_LABEL.fills(folded):
        return zone_named(folded).name
    return places[0].name if [place.kind for place in places] == ["zone"] else folded


def places_at(workings: Workings, cell: Cell, *, is_title: bool = False) -> list[Where]:
    """A destination cell's places. One that is not clear is asked, and has none until then."""
    named, key = read_destination(cell.text), zone_key(cell.text)
    mentioned = passage_in([cell], places=True).all("P") if is_title else []
    if len(mentioned) == 1 and all(place.kind in ("country", "zone") for place in mentioned[0].places):
        named = Destination(mentioned[0].places)
    is_zone = key != fold(cell.text)
    own = Where(Destination((Place(key, "zone"),)) if is_zone and not named.places else named, cell.address)
    if key in workings.zones:
        defined = [Where(Destination(places), source) for places, source in workings.zones[key]]
        return [own, *defined] if is_zone else defined
    if own.destination.is_clear:
        return [own]
    if not is_title and (countries := _countries(cell.text)):
        return [Where(Destination(countries), cell.address)]
    is_doubtful = _is_vague(cell.text, named) or _is_caught_by_others(workings, cell, named)
    if not is_title and (
        not is_doubtful or (not named.places and qualifiers.UNLISTED.fills(fold(cell.text)))
    ):
        return [_kept(cell)]
    return asked_places(workings, cell)


def asked_places(workings: Workings, cell: Cell) -> list[Where]:
    is_other_provinces = words.OTHER_PROVINCES.fills(fold(cell.text))
    answer = workings.ask(
        "place", wording([cell]), quoted([cell]), [cell], suggested="其他地区" * is_other_provinces
    )
    if not answer or answer.value == IGNORE:
        return []
    return [_kept(cell) if answer.value == KEEP else Where(read_destination(answer.value), source_of(answer))]


def _kept(cell: Cell) -> Where:
    return Where(Destination((_as_spelled(cell.text),)), cell.address)


def _as_spelled(text: str) -> Place:
    return Place(" ".join(text.split()), "unknown")


def _countries(text: str) -> tuple[Place, ...]:
    """A plain list of countries, among which a few that no longer exist keep the sheet's spelling."""
    names = {name: read_destination(name) for name in _BETWEEN_NAMES.split(text) if name.strip()}
    unknown = [name for name, named in names.items() if not named.is_clear]
    known = tuple(place for named in names.values() if named.is_clear for place in named.places)
    is_plain = all(words.FORMER_COUNTRIES.fills(fold(name)) for name in unknown)
    return (*known, *map(_as_spelled, unknown)) if is_plain else ()


def _is_caught_by_others(workings: Workings, cell: Cell, named: Destination) -> bool:
    """If it is a known place misspelled, that place would quietly get the price of all the others."""
    beside = (
        other for other in workings.for_all_others if cell.row == other.row or cell.column == other.column
    )
    return not named.places and any(beside)


def _is_vague(text: str, named: Destination) -> bool:
    """Whether keeping its spelling could leave a known place without its price. 扎伊尔 could not."""
    folded = fold(text)
    if named.places:
        is_one_name = all(place.kind == "country" for place in named.places) and len(named.places) == 1
        return not is_one_name or words.SEPARATOR.within(folded)
    is_a_slip = any(
        len(name) == len(folded) and sum(map(str.__ne__, name, folded)) == 1 for name in PROVINCES
    )
    return is_a_slip or words.VAGUE_PLACE.within(folded) or qualifiers.PART_OF_A_PROVINCE.fills(folded)
