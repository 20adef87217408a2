"""A draft's lines: bands outside any table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from qd_messages import say
from qd_reader.completing.days import DayReader
from qd_reader.completing.entries import BandReader
from qd_reader.completing.inquiry import Inquiry
from qd_reader.completing.labelling import Labeller
from qd_reader.completing.naming import Namer, places_in
from qd_reader.completing.rows import view_of
from qd_reader.completing.slots import BandSlot, MoneyColumn
from qd_reader.completing.terms import BandTerms, CitedLabel, FeeDays, NamedPlace, PlaceOffer, Shape
from qd_reader.completing.views import TableView
from qd_reader.completing.weight_columns import UnknownBand, UnreadableCell
from qd_recipe.draft import Line, references
from qd_recipe.quoting import quoted
from qd_recipe.references import Spot
from qd_recipe.sources import NamedSource, Stated
from qd_sheets.cells import Cell, Quote
from qd_text.places.destinations import read_destination
from qd_text.places.gazetteer import Place
from qd_text.places.mentions import EVERYWHERE
from qd_text.spelling import spelling_key
from qd_text.tokens import tokens_in


@dataclass(frozen=True)
class LineReader:
    quote: Quote
    labeller: Labeller
    namer: Namer
    days: DayReader
    inquiry: Inquiry

    def offers(self, lines: Sequence[Line]) -> list[PlaceOffer]:
        """Lines for the same places, fee and days are the bands of one offer."""
        joined: dict[object, PlaceOffer] = {}
        for number, line in enumerate(lines):
            for offer in self._offers(line, number):
                key = (offer.places, line.fee, offer.days)
                earlier = joined.get(key)
                joined[key] = earlier._replace(bands=earlier.bands + offer.bands) if earlier else offer
        return list(joined.values())

    def locate(self, spot: Spot) -> tuple[TableView, Cell | None, CitedLabel]:
        view = view_of(self.quote, spot.worksheet)
        return (
            view or TableView(self.quote.sheet),
            view.at(spot.top, spot.left) if view else None,
            CitedLabel(),
        )

    def _offers(self, line: Line, number: int) -> Iterator[PlaceOffer]:
        spots = [spot for reference in references(line) for spot in reference.spots]
        if empty := [spot for spot in spots if not (cell := self.locate(spot)[1]) or not cell.text]:
            self.inquiry.object_to(say("completing.empty_cell", part=f"lines[{number}]", cell=str(empty[0])))
            return
        try:
            terms, places, periods = self._terms(line), self._places(line), self._periods(line)
        except UnreadableCell as error:
            cell_quoted = quoted(error.cell.text, [error.view.address(error.cell)])
            self.inquiry.object_to(say("completing.does_not_fit", part=f"lines[{number}]", cell=cell_quoted))
            return
        except UnknownBand:
            return
        about = " ".join([line.fee or "", *(named.place.name for named in places)]).strip()
        fee = Stated(line.fee, NamedSource("author", str(spots[0]._replace(nth=0)))) if line.fee else None
        for days in periods:
            yield PlaceOffer(places, (terms,), about, fee, days)

    def _terms(self, line: Line) -> BandTerms:
        money = {
            name: MoneyColumn(amount.signed_terms(), CitedLabel()) for name, amount in line.amounts.items()
        }
        reader = BandReader(
            BandSlot(line, money, line.fee or ""), TableView(self.quote.sheet), {}, self.labeller
        )
        return reader.terms(self.locate) if money else BandTerms(reader.banded(self.locate, Shape()))

    def _periods(self, line: Line) -> list[FeeDays]:
        view, cell, _ = self.locate(line.dates.spot) if line.dates else (None, None, None)
        if not (view and cell):
            return [FeeDays()]
        if not (periods := self.days.days_in(view, cell)):
            raise UnreadableCell(view, cell)
        return periods

    def _places(self, line: Line) -> tuple[NamedPlace, ...]:
        view, cell, _ = self.locate(line.destinations.spot) if line.destinations else (None, None, None)
        if not (view and cell):
            return (NamedPlace(Place(EVERYWHERE, "others"), NamedSource("author")),)
        source = view.source(cell)
        mentioned = [place for token in tokens_in(cell.text) for place in token.places]
        if not line.places:
            is_prose = mentioned and not read_destination(cell.text).is_whole
            return (
                tuple(NamedPlace(one, source) for one in mentioned)
                if is_prose
                else self.namer.name(view, cell).places
            )
        chosen = [
            (name, named)
            for name in line.places
            for named in self.namer.as_stated(name, source) or places_in(name, source)
        ]
        if any(
            spelling_key(name) not in spelling_key(cell.text) and named.place not in mentioned
            for name, named in chosen
        ):
            raise UnreadableCell(view, cell)
        return tuple(named for _, named in chosen)
