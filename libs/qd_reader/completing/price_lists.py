"""From offers to the price lists of a full recipe: one ladder for each place, fee and period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from qd_messages import say
from qd_reader.completing import questions
from qd_reader.completing.doubts import ask_about_slip, slips_in
from qd_reader.completing.formulas import BandWriter
from qd_reader.completing.inquiry import LAST, Inquiry
from qd_reader.completing.labelling import Labeller
from qd_reader.completing.ladders import ZERO, Clash, Rung, WeightSpan, contested, spans_of
from qd_reader.completing.terms import UNNAMED, BandTerms, CitedWeight, FeeDays, NamedPlace, PlaceOffer
from qd_reader.completing.units import Units
from qd_reader.completing.weights import PlaceWeights
from qd_reader.small_print.interface import WeightRule
from qd_recipe.full import FullBand, PriceList
from qd_recipe.quoting import masked
from qd_recipe.sources import CellSource, Stated
from qd_text.phrases.bands import Bounds
from qd_text.places.gazetteer import is_mainland


class _Ladder(NamedTuple):
    """The offers that give one place its freight, or one of its fees."""

    named: NamedPlace
    fee: Stated[str] | None
    days: FeeDays
    offers: list[PlaceOffer]


class _Unsettled(Exception):
    """A band's edge waits on an answer."""


@dataclass(frozen=True)
class PriceLister:
    rules: Sequence[WeightRule]
    units: Units
    labeller: Labeller
    inquiry: Inquiry
    # The cells that a person has corrected or confirmed.
    corrected: frozenset[str] = frozenset()

    def price_lists(self, offers: Sequence[PlaceOffer]) -> list[PriceList]:
        """A ladder with an open question is left out."""
        ladders = _ladders(offers)
        places = {ladder.named.place for ladder in ladders.values()}
        is_abroad = any(place.kind == "country" and place.name not in _NOT_ABROAD for place in places)
        is_domestic = (
            not is_abroad
            and any(is_mainland(p) or p.kind == "others" or p == UNNAMED for p in places)
            and self.units.is_chinese
        )
        weights = {
            key: PlaceWeights(one.named.place, self.rules, self.units, self.inquiry, is_domestic)
            for key, one in ladders.items()
        }
        bands: dict[object, list[FullBand] | None] = {}
        twice = []
        for key, ladder in ladders.items():
            try:
                bands[key] = self._bands(weights[key], _without_repeats(ladder.offers))
            except Clash as clash:
                bands[key] = None
                if len({id(rung.offer) for rung in clash.rungs}) > 1:
                    twice.append(key)
                else:
                    self._ask_about_labels(clash, ladder)
        if twice and (answer := self._ask_twice([ladders[key] for key in twice])):
            for key in twice:
                offers_in_turn = ladders[key].offers[:: -1 if answer == LAST else 1]
                bands[key] = self._bands(weights[key], self._without_clashes(weights[key], offers_in_turn))
        if self.units.is_open:
            return []
        lists = _shared([(ladders[key], own) for key, own in bands.items() if own])
        return lists + list(self._taken_over(offers, lists)) + list(self._excepted(offers, ladders))

    def _bands(self, weights: PlaceWeights, offers: Sequence[PlaceOffer]) -> list[FullBand] | None:
        try:
            spans = self._spans(weights, offers)
        except _Unsettled:
            return None
        laid = [span.rung.terms for span in spans if span.rung]
        for at in slips_in(laid):
            own, before = laid[at].price, laid[at - 1].price
            assert own and before
            ask_about_slip(self.inquiry, own, before, self.corrected)
        return BandWriter(weights, spans).bands() if spans else None

    def _spans(self, weights: PlaceWeights, offers: Sequence[PlaceOffer]) -> list[WeightSpan]:
        rungs = [
            _up_to_first_weight(rung, weights)
            if rung.terms.first_price and not rung.terms.step_price
            else rung
            for rung in _with_halves_joined(list(self._rungs(offers)))
        ]
        rungs = [rung for rung in rungs if not _says_nothing(rung)] or rungs[:1]
        rungs = self._with_edges_settled(_with_flat_starts(rungs))
        spans = spans_of(rungs, is_fee=offers[0].fee is not None) if rungs else []
        limits = [self.units.with_unit(offer.limit, offer.bands[0].shape) for offer in offers if offer.limit]
        return (
            _cut_at(spans, max(limits, key=lambda limit: limit.grams))
            if limits and not offers[0].fee
            else spans
        )

    def _rungs(self, offers: Sequence[PlaceOffer]) -> Iterator[Rung]:
        for offer in offers:
            for at, terms in enumerate(offer.bands):
                shape = self.units.resolved(terms.shape)
                # A row that is only 续重, or only a rate per pound, follows the row above it.
                follows = at > 0 or (offer is not offers[0] and not (terms.first_price or terms.price))
                yield Rung(terms if shape is terms.shape else terms._replace(shape=shape), offer, follows)

    def _with_edges_settled(self, rungs: list[Rung]) -> list[Rung]:
        for lower, upper in list(contested(rungs)):
            subject = upper.terms.shape.first_label
            topic = f"edge:{upper.offer.about} {masked(subject.words, numbers=False)}"
            if not (answer := self.inquiry.ask(topic, partial(questions.edge, subject))):
                raise _Unsettled
            if answer.value == LAST:
                shape = replace(lower.terms.shape, bounds=lower.bounds._replace(lacks_top=True))
                rungs[rungs.index(lower)] = lower._replace(terms=lower.terms._replace(shape=shape))
        return rungs

    def _ask_about_labels(self, clash: Clash, ladder: _Ladder) -> None:
        """Two bands of one entry overlap, so one of their labels does not mean what it seems to."""
        subjects = list(dict.fromkeys(rung.terms.shape.first_label for rung in clash.rungs))
        is_open = all("open_slot" in rung.terms.shape.cues for rung in clash.rungs)
        repeats = [(one, int(at > 0 and one.words == subjects[0].words)) for at, one in enumerate(subjects)]
        unasked = [pair for pair in repeats if pair[0].cells and not self.labeller.is_restated(*pair)]
        for subject, repeat in unasked if is_open else ():
            self.labeller.restated(subject, repeat)
        if not (is_open and unasked):
            named = ladder.named
            self.inquiry.object_to(say("completing.overlap", place=named.place.name, source=named.source))

    def _ask_twice(self, ladders: Sequence[_Ladder]) -> str:
        """Which of two prices for one weight holds. The answer is bound to these places alone."""
        entries, cells, names = [], [], []
        for ladder in ladders:
            sources = [
                one.source
                for offer in ladder.offers
                for one in offer.places
                if one.place == ladder.named.place
            ]
            own = list(dict.fromkeys(source.address for source in sources if isinstance(source, CellSource)))
            entries.append(f"{ladder.named.place.name} ({', '.join(own)})")
            cells += own
            # "The last" is another entry once the entries change places.
            order = ",".join(f"{len(offer.places)}{offer.about}" for offer in ladder.offers)
            names.append(f"{ladder.named.place.name}{ladder.fee.value if ladder.fee else ''}[{order}]")
        answer = self.inquiry.ask(
            f"twice:{' '.join(sorted(names))}", partial(questions.twice, entries, cells)
        )
        return answer.value if answer else ""

    def _without_clashes(self, weights: PlaceWeights, offers: Sequence[PlaceOffer]) -> list[PlaceOffer]:
        kept: list[PlaceOffer] = []
        for offer in offers:
            try:
                self._spans(weights, [*kept, offer])
            except (Clash, _Unsettled):
                continue
            kept.append(offer)
        return kept

    def _taken_over(self, offers: Sequence[PlaceOffer], lists: Sequence[PriceList]) -> Iterator[PriceList]:
        """The freight of an entry that says 同广东."""
        for offer in offers:
            if not offer.same_as:
                continue
            names = (offer.same_as.name, *offer.same_as.within)
            found = (one for name in names for one in lists if not one.fee and name in dict(one.places))
            if source := next(found, None):
                yield source.model_copy(update={"places": [named.stated for named in offer.places]})
            elif not self.inquiry.questions():
                self.inquiry.object_to(say("completing.no_prices_to_take", place=offer.same_as.name))

    def _excepted(self, offers: Sequence[PlaceOffer], ladders: dict[object, _Ladder]) -> Iterator[PriceList]:
        """An excepted place must not fall back on the price that it is excepted from."""
        taken = set(ladders) | {
            _key(named, offer) for offer in offers if offer.same_as for named in offer.places
        }
        for offer in offers:
            for named in offer.exceptions:
                if (key := _key(named, offer)) not in taken:
                    taken.add(key)
                    refusal = self.inquiry.assume("excepted")
                    band = FullBand(
                        formula="flat" if offer.fee else "not_served", above=ZERO, refusal=refusal
                    )
                    yield _price_list([named.stated], [band], offer.fee, offer.days)


_NOT_ABROAD = ("China",)


def _key(named: NamedPlace, offer: PlaceOffer) -> object:
    return named.place.name, offer.fee and offer.fee.value, *(day and day.value for day in offer.days)


def _ladders(offers: Sequence[PlaceOffer]) -> dict[object, _Ladder]:
    ladders: dict[object, _Ladder] = {}
    for offer in offers:
        for named in offer.places if offer.bands else ():
            own = ladders.setdefault(_key(named, offer), _Ladder(named, offer.fee, offer.days, [])).offers
            if not (own and own[-1] is offer):
                own.append(offer)
    return ladders


def _price_list(
    places: list[Stated[str]], bands: list[FullBand], fee: Stated[str] | None, days: FeeDays
) -> PriceList:
    return PriceList(places=places, bands=bands, fee=fee, valid_from=days.first, valid_to=days.last)


def _shared(laid: Sequence[tuple[_Ladder, list[FullBand]]]) -> list[PriceList]:
    """One list for the neighbouring places that have the same bands from the same cells."""
    lists: list[PriceList] = []
    for (ladder, bands), (earlier, _) in zip(laid, [*laid[:1], *laid], strict=False):
        if lists and earlier.offers[0] is ladder.offers[0] and lists[-1].bands == bands:
            lists[-1].places.append(ladder.named.stated)
        else:
            lists.append(_price_list([ladder.named.stated], bands, ladder.fee, ladder.days))
    return lists


def _without_repeats(offers: Sequence[PlaceOffer]) -> Sequence[PlaceOffer]:
    """A place may be listed twice at one price, or be left empty in one entry and priced in another."""
    if len(offers) == 1:
        return offers
    unique = list({tuple(map(_content, offer.bands)): offer for offer in reversed(offers)}.values())
    unique = (
        [offer for offer in offers if any(offer is one for one in unique)]
        if len(unique) < len(offers)
        else list(offers)
    )
    empty = [offer for offer in unique if offer.in_table and not any(band.has_money for band in offer.bands)]
    return (
        [offer for offer in unique if not any(offer is one for one in empty)]
        if _may_drop(empty, unique)
        else unique
    )


def _may_drop(empty: Sequence[PlaceOffer], offers: Sequence[PlaceOffer]) -> bool:
    """An empty row of a ladder stays, as it keeps the row after it from pricing its weights."""
    return (
        len(empty) < len(offers)
        and not any(len(offer.bands) == 1 and offer.bands[0].shape.bounds for offer in empty)
        and not _continue_each_other(empty, offers)
    )


def _continue_each_other(empty: Sequence[PlaceOffer], offers: Sequence[PlaceOffer]) -> bool:
    """Whether the other offers' bands are all bare weights that none of the empty ones has."""
    unpriced = {_content(band)[0] for offer in empty for band in offer.bands}
    others = [band for offer in offers if not any(offer is one for one in empty) for band in offer.bands]
    return all(
        band.shape.bounds and band.shape.bounds.is_bare and _content(band)[0] not in unpriced
        for band in others
    )


def _content(terms: BandTerms) -> tuple[object, ...]:
    """Equal for the same band at the same price, in whichever cells."""
    weights = tuple((weight.value, weight.unit) for weight in terms.shape.weights)
    return weights, *(
        figure and figure.value for figure in terms[1:] if not isinstance(figure, type(terms.shape))
    )


def _with_halves_joined(rungs: list[Rung]) -> list[Rung]:
    """A first price and a further rate that name the same band are one, though they are in two entries."""

    def band_of(rung: Rung) -> tuple[object, ...]:
        return tuple(edge and edge.grams for edge in (rung.terms.shape.bottom, rung.terms.shape.top))

    adders = {band_of(rung): rung for rung in rungs if rung.is_adder and rung.terms.shape.bounds}
    joined, taken = [], set()
    for rung in rungs if adders else ():
        is_half = rung.terms.first_price and not rung.terms.step_price and rung.terms.shape.bounds
        if is_half and (adder := adders.pop(band_of(rung), None)):
            taken.add(id(adder))
            shape = replace(rung.terms.shape.over(adder.terms.shape), per=adder.terms.shape.per)
            rung = rung._replace(terms=rung.terms._replace(shape=shape, step_price=adder.terms.step_price))
        joined.append(rung)
    return [rung for rung in joined if id(rung) not in taken] if taken else rungs


def _says_nothing(rung: Rung) -> bool:
    """An empty further rate, with no band of its own, adds nothing to the bands around it."""
    return not rung.terms.shape.bounds and not rung.terms.has_money


def _up_to_first_weight(rung: Rung, weights: PlaceWeights) -> Rung:
    """A first price with no further rate prices nothing above its first weight."""
    shape = rung.terms.shape
    if shape.top and not (
        shape.first_weight and shape.first_weight.grams and "step_price_field" in shape.cues
    ):
        return rung
    if not (first := weights.first_weight(rung)):
        raise _Unsettled
    if first.value <= (shape.bottom.grams if shape.bottom else 0):
        # The first weight lies below the band, so the band has no price without its further rate.
        is_priced = "step_price_field" not in shape.cues
        return rung if is_priced else rung._replace(terms=BandTerms(shape))
    if shape.top and shape.top.grams <= first.value:
        return rung
    top = CitedWeight(first.value, first.value**0, first.source)
    return rung._replace(
        terms=rung.terms._replace(shape=replace(shape, top=top, bounds=shape.bounds or Bounds()))
    )


def _with_flat_starts(rungs: list[Rung]) -> list[Rung]:
    """Below the first band that has a rate, a basic charge with no rate beside it is the whole price."""
    count = next((at for at, rung in enumerate(rungs) if rung.terms.rate), 0)
    for at, rung in enumerate(rungs[:count]):
        shape = rung.terms.shape
        if shape.top and {"base", "rate_field"} <= shape.cues:
            flat = replace(shape, cues=shape.cues - {"rate_field"} | {"each_parcel"})
            rungs[at] = rung._replace(terms=rung.terms._replace(shape=flat))
    return rungs


def _cut_at(spans: Sequence[WeightSpan], limit: CitedWeight) -> list[WeightSpan]:
    if not limit.value:
        return list(spans)
    kept = [span for span in spans if span.bottom.value < limit.grams]
    if kept and (not kept[-1].top or kept[-1].top.value > limit.grams):
        kept[-1] = kept[-1]._replace(top=limit.stated)
    return kept
