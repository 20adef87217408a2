"""From offers to the tariff's rows."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from qd_recipe.applying.edges import KISS, Overlap, Span, Stated, contested, edge_of, spans_of
from qd_recipe.applying.formulas import Priced, falling_bands, price_band
from qd_recipe.applying.placing import placed_offers
from qd_recipe.applying.weights import Scales
from qd_recipe.applying.workings import Days, Offer, Workings
from qd_recipe.asking import LAST
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds
from qd_recipe.grammar.phrases import Charge
from qd_recipe.grammar.tokens import Token
from qd_recipe.topics import wording
from qd_tariff.rows import Row
from qd_tariff.wording import show_some
from qd_text.places.gazetteer import Place

Key = tuple[Place, str | None, Days]


class Waiting(Exception):
    """A band's edge waits on an answer."""


def rows_of(workings: Workings) -> list[Row]:
    by_place = _by_place(workings)
    kinds = {place.kind for place, _, _ in by_place if place.name != "China"}
    is_domestic = "country" not in kinds and bool(kinds - {"zone", "unknown"}) and workings.is_chinese
    scales = {key: Scales(workings, key[0], offers, is_domestic) for key, offers in by_place.items()}
    laid: dict[Key, list[Span]] = {}
    twice = []
    for key, scale in scales.items():
        try:
            laid[key] = _spans(scale, _without_repeats(scale.offers))
        except Overlap:
            twice.append(key)
        except Waiting:
            laid[key] = []
    laid |= _priced_twice(workings, {key: scales[key] for key in twice})
    order = sorted((key for key in scales if key in laid), key=lambda key: key[1] is not None)
    return [row for key in order for row in _rows(scales[key], key, laid[key])]


def _by_place(workings: Workings) -> dict[Key, list[Offer]]:
    offers = placed_offers(workings)
    by_place: dict[Key, list[Offer]] = {}
    for offer in offers:
        for place in offer.where.destination.places:
            by_place.setdefault((place, offer.fee, offer.days), []).append(offer)
    # An excepted place must not fall back on the price that it is excepted from.
    for offer in offers:
        for place in offer.where.destination.excepted:
            if (key := (place, offer.fee, offer.days)) not in by_place:
                nothing = Token("M", 0, 0, "", source=workings.convention("excepted"))
                by_place[key] = [offer._replace(charges=(Charge(price=nothing if offer.fee else None),))]
    return by_place


def _without_repeats(offers: Sequence[Offer]) -> list[Offer]:
    """A place may be listed twice at one price, or be left empty in one table and priced elsewhere."""
    unique: dict[object, Offer] = {}
    for offer in offers:
        unique.setdefault(tuple(charge.key for charge in offer.charges) if len(offers) > 1 else (), offer)
    empty, said = list[Offer](), list[Offer]()
    for offer in unique.values():
        is_empty = offer.in_table and not any(charge.has_money for charge in offer.charges)
        (empty if is_empty else said).append(offer)
    is_apart = {offer.about for offer in empty}.isdisjoint(offer.about for offer in said)
    is_whole = not all(offer.charges[0].bounds for offer in empty)
    return said if said and (is_apart or is_whole) else list(unique.values())


def _spans(scales: Scales, offers: Sequence[Offer]) -> list[Span]:
    bands = [
        _stated(scales, Stated(offer, charge, None, None, follows=at > 0 or _goes_on(charge, offers, offer)))
        for offer in offers
        for at, charge in enumerate(offer.charges)
    ]
    bands = _with_edges_settled(scales, _with_flat_starts(bands))
    spans = spans_of(bands, is_fee=offers[0].fee is not None)
    limit = scales.limit(bands[-1])
    if limit and spans[-1].top is None and spans[-1].stated and spans[-1].stated.charge.has_money:
        spans[-1] = spans[-1]._replace(top=limit if limit.grams > spans[-1].bottom.grams else None)
    return spans


def _with_flat_starts(bands: list[Stated]) -> list[Stated]:
    """Below the first band that has a rate, a basic charge with no rate beside it is the whole price."""
    count = next((at for at, band in enumerate(bands) if band.charge.rate), 0)
    for at, band in enumerate(bands[:count]):
        if band.top and band.charge.says(words.BASE):
            labels = tuple(label for label in band.charge.labels if label.role != "rate")
            bands[at] = band._replace(charge=band.charge._replace(labels=labels))
    return bands


def _with_edges_settled(scales: Scales, bands: list[Stated]) -> list[Stated]:
    for lower, upper in contested(bands):
        if not (answer := scales.ask("edge", upper)):
            raise Waiting
        if answer.value == LAST and lower.charge.bounds:
            charge = lower.charge._replace(bounds=lower.charge.bounds._replace(lacks_top=True))
            bands[bands.index(lower)] = lower._replace(charge=charge)
    return bands


def _goes_on(charge: Charge, offers: Sequence[Offer], offer: Offer) -> bool:
    """A row that is only 续重 follows the row above it."""
    return offer is not offers[0] and charge.step_price is not None and not charge.first_price


def _stated(scales: Scales, band: Stated) -> Stated:
    charge = band.charge
    bounds = charge.bounds or Bounds()
    edges = []
    for token in (bounds.bottom, bounds.top):
        unit = (token.unit or scales.bare_unit(band, token)) if token else Decimal(1)
        if not unit:
            raise Waiting
        edges.append(edge_of(token, unit))
    band = band._replace(bottom=edges[0], top=edges[1])
    if charge.first_price and not charge.step_price and not band.top:
        # A first price with no further rate prices nothing above its first weight.
        first = scales.first_weight(band)
        if not first:
            raise Waiting
        if first.grams > (band.bottom.weight.grams if band.bottom else 0):
            band = band._replace(
                top=edge_of(Token("W", 0, 0, "", first.grams, Decimal(1), first.source), Decimal(1))
            )
    return band


def _priced_twice(workings: Workings, twice: dict[Key, Scales]) -> dict[Key, list[Span]]:
    """One question for them all. By its answer, each place keeps the offers that do not clash."""
    if not twice:
        return {}
    sources = {
        key: list(dict.fromkeys(offer.where.source for offer in scale.offers)) for key, scale in twice.items()
    }
    if alone := [key for key, scale in twice.items() if _clashes_with_itself(scale)]:
        workings.problem(
            f"the bands of {alone[0][0].name} ({sources[alone[0]][0]}) overlap; read each band once"
        )
        return {}
    about = " ".join(sorted(f"{place.name}{fee or ''}" for place, fee, _ in twice))
    subject = show_some([f"{key[0].name} ({', '.join(cells)})" for key, cells in sources.items()])
    addresses = dict.fromkeys(
        source for cells in sources.values() for source in cells if source[:1].isupper()
    )
    cells = sorted(cell for address in addresses if (cell := workings.sheet.get(address)))
    # "The last" is another entry once the entries change places.
    if len({cell.text for cell in cells}) > 1:
        about += f" in {wording(cells)}"
    answer = workings.ask("twice", about, subject, cells)
    laid: dict[Key, list[Span]] = {}
    for key, scale in twice.items() if answer else ():
        kept: list[Offer] = []
        for offer in scale.offers[:: -1 if answer and answer.value == LAST else 1]:
            try:
                laid[key] = _spans(scale, [*kept, offer])
            except (Overlap, Waiting):
                continue
            kept.append(offer)
    return laid


def _clashes_with_itself(scales: Scales) -> bool:
    try:
        for offer in scales.offers:
            _spans(scales, [offer])
    except Overlap:
        return True
    except Waiting:
        return False
    return False


def _rows(scales: Scales, key: Key, spans: Sequence[Span]) -> Iterator[Row]:
    place, fee, (valid_from, valid_to) = key
    bands: list[Priced] = []
    cells: list[str] = []
    falling = falling_bands(spans)
    for span in spans:
        for priced in price_band(scales, span, bands, falling):
            if bands and not (priced.base_amount or bands[-1].base_amount):
                bands[-1] = bands[-1]._replace(limit_top=priced.limit_top)
            else:
                bands.append(priced)
                cells.append((span.stated.offer if span.stated else scales.offers[0]).where.source)
    if len(bands) == 1 and not bands[0].base_amount:
        bands = [bands[0]._replace(limit_top=None)]
    for priced, cell in zip(bands, cells, strict=True):
        numbers = {
            name: pair for name, pair in zip(Priced._fields, priced, strict=True) if isinstance(pair, tuple)
        }
        sources = {"destination": cell} if cell else {}
        sources.update((name, pair[1]) for name, pair in numbers.items())
        if KISS in sources.values():
            scales.workings.convention("bands_kiss")
        if priced.base_amount or not fee:
            yield Row(
                destination=place.name,
                **{name: pair[0] for name, pair in numbers.items()},
                continues_previous=priced.continues_previous,
                is_strip_fee=fee is not None,
                fee_name=fee,
                valid_from=valid_from,
                valid_to=valid_to,
                served=priced.base_amount is not None,
                sources=sources,
            )
