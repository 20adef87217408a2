"""What each entry of a table offers to its places: its bands, its fees, and its prices in prose."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from qd_reader.completing.doubts import ask_to_mend
from qd_reader.completing.entries import BandReader
from qd_reader.completing.inquiry import Inquiry
from qd_reader.completing.labelling import Labeller
from qd_reader.completing.naming import Naming
from qd_reader.completing.prose import CellPhrase, phrases_in, same_as_in
from qd_reader.completing.tables import OpenedTable, TableEntry
from qd_reader.completing.terms import BandTerms, CitedWeight, FeeDays, PlaceOffer, Shape
from qd_reader.completing.weight_columns import Locate, UnknownBand, UnreadableCell, is_blank, weight_at
from qd_recipe.sources import NamedSource, Source, Stated
from qd_sheets.cells import Cell

# A fee and its days; the freight has neither.
_Key = tuple[Stated[str] | None, FeeDays]
_FREIGHT: _Key = (None, FeeDays())


class EntryOffers(NamedTuple):
    offers: list[PlaceOffer]
    # By address, the words of its cells that were not understood.
    left_over: dict[str, str]


class OfferReader:
    def __init__(
        self,
        table: OpenedTable,
        about: str,
        labeller: Labeller,
        inquiry: Inquiry,
        days_in: Callable[..., list[FeeDays]],
    ) -> None:
        self._table, self._view, self._about = table, table.view, about
        self._labeller, self._inquiry, self._days_in = labeller, inquiry, days_in
        self._fees = {id(reader): self._fee_of(reader) for reader in table.readers}

    def read(self, entry: TableEntry, naming: Naming) -> EntryOffers:
        locate = partial(self._table.body.locate, entry.priced_row)
        bands: dict[_Key, list[BandTerms]] = {_FREIGHT: []}
        unread: dict[Cell, list[BandReader]] = {}
        for reader in self._table.readers:
            try:
                terms = reader.plain_terms(entry.priced_row) or reader.terms(locate)
                for key in self._keys(reader, terms, locate):
                    bands.setdefault(key, []).append(terms)
            except UnreadableCell as error:
                for cell in self._unread_cells(reader, error, locate):
                    unread.setdefault(cell, []).append(reader)
            except UnknownBand:
                continue
        own = PlaceOffer(naming.places, (), self._about, exceptions=naming.exceptions, in_table=True)
        own = own._replace(limit=self._limit(locate))
        offers: list[PlaceOffer] = []
        left_over = self._unknown_band_words(locate)
        if unread:
            is_all = not any(terms.has_money for terms in bands[_FREIGHT])
            prose = _ProseCells(self._table, own, locate, self._fees, self._inquiry)
            offers = prose.offers(unread, is_all=is_all)
            left_over |= prose.left_over
            if prose.stands_for_the_entry:
                bands[_FREIGHT] = []
        # The entry's own prose is one more of its bands, and not a rival offer.
        for offer in [offer for offer in offers if offer.places is own.places and not offer.same_as]:
            bands.setdefault((offer.fee, offer.days), []).extend(offer.bands)
            offers.remove(offer)
        listed = [
            own._replace(bands=tuple(terms), fee=fee, days=days) for (fee, days), terms in bands.items()
        ]
        is_kept = [
            one for one in listed if one.bands and (not one.fee or any(b.has_money for b in one.bands))
        ]
        return EntryOffers(is_kept + offers, left_over)

    def _fee_of(self, reader: BandReader) -> Stated[str] | None:
        if not reader.slot.fee:
            return None
        sources = next(iter(reader.slot.money.values())).label.sources
        source: Source = sources[-1] if sources else NamedSource("author")
        return Stated(reader.slot.fee, source)

    def _keys(self, reader: BandReader, terms: BandTerms, locate: Locate) -> list[_Key]:
        """A fee's dates are in a cell of their own, or in its header."""
        if not (fee := self._fees[id(reader)]):
            return [_FREIGHT]
        dates = reader.slot.band.dates
        view, cell, _ = locate(self._view.turned(dates.spot)) if dates else (self._view, None, None)
        headers = [cell for column in reader.columns for cell in self._table.header.cells(column)]
        for dated in [cell] if cell and not is_blank(cell) else headers:
            if days := self._days_in(view, dated):
                return [(fee, one) for one in days]
        if cell and not is_blank(cell) and terms.has_money:
            raise UnreadableCell(view, cell)
        return [(fee, FeeDays())]

    def _unread_cells(self, reader: BandReader, error: UnreadableCell, locate: Locate) -> list[Cell]:
        """The band's price cells, to be read as prose. Any other cell that is unreadable is asked about."""
        cells = [
            self._table.body.view.at(self._view.position(error.cell)[0], column) for column in reader.columns
        ]
        if error.view is self._view and error.cell in cells:
            return [cell for cell in dict.fromkeys(cells) if cell and not is_blank(cell)]
        ask_to_mend(self._inquiry, error.view, error.cell)
        return []

    def _limit(self, locate: Locate) -> CitedWeight | None:
        try:
            return (
                weight_at(self._table.limit, "limit", locate, self._labeller) if self._table.limit else None
            )
        except UnreadableCell as error:
            ask_to_mend(self._inquiry, error.view, error.cell)
            return None

    def _unknown_band_words(self, locate: Locate) -> dict[str, str]:
        spots = {
            spot for reader in self._table.readers[:50] for spot in reader.spots.values() if not spot.top
        }
        found = [
            locate(spot) for spot in spots | ({self._table.limit} if self._table.limit else set()) if spot
        ]
        labels = [
            self._labeller.label(view, [cell]) for view, cell, _ in found if cell and not is_blank(cell)
        ]
        return {
            one.subject.cells[0]: words
            for one in labels
            if (words := f"{one.label.unknown} {one.label.parts[0].aside}".strip())
            and not self._labeller.is_restated(one.subject)
        }


class _ProseCells:
    """An entry's price cells that are no numbers."""

    def __init__(
        self,
        table: OpenedTable,
        own: PlaceOffer,
        locate: Locate,
        fees: dict[int, Stated[str] | None],
        inquiry: Inquiry,
    ) -> None:
        self._view, self._own, self._locate, self._fees, self._inquiry = (
            table.view,
            own,
            locate,
            fees,
            inquiry,
        )
        self.left_over: dict[str, str] = {}
        # Whether they take the place of all its freight, whatever bands they stand under.
        self.stands_for_the_entry = False

    def offers(self, unread: dict[Cell, list[BandReader]], *, is_all: bool) -> list[PlaceOffer]:
        phrases = {cell: phrases_in(cell.text, self._view.source(cell)) for cell in unread}
        freight = [cell for cell, readers in unread.items() if not readers[0].slot.fee]
        if len(freight) > 1 and (joined := _one_formula([phrases[cell] for cell in freight])):
            # 首重15 and 续重12 in two cells are one phrase.
            unread = unread | {freight[0]: [reader for cell in freight for reader in unread[cell]]}
            phrases = {cell: own for cell, own in phrases.items() if cell not in freight} | {
                freight[0]: [joined]
            }
            freight = freight[:1]
        is_alone = is_all and len(freight) == 1
        self.stands_for_the_entry = is_alone
        offers = []
        for cell, own in phrases.items():
            found = list(self._offers(cell, own, unread[cell], is_alone=is_alone and cell in freight))
            if not found:
                ask_to_mend(self._inquiry, self._view, cell)
            offers += found
            if aside := " ".join(phrase.aside for phrase in own).strip():
                self.left_over[self._view.address(cell)] = aside
        return offers

    def _offers(
        self, cell: Cell, phrases: list[CellPhrase], readers: Sequence[BandReader], *, is_alone: bool
    ) -> Iterator[PlaceOffer]:
        band, fee = self._band(readers, is_alone=is_alone), self._fees[id(readers[0])]
        if is_alone and (place := same_as_in(cell.text)):
            yield self._own._replace(same_as=place)
        # An exception for one band alone would leave the city without the others. In the place of one
        # band's price, 每公斤加2元 more likely goes on from the price before than adds to every parcel.
        is_whole = bool(fee) or (is_alone and not band.bounds)
        if not is_whole and any(phrase.places or phrase.fee for phrase in phrases):
            return
        if (
            not fee
            and len(phrases) == 1
            and not phrases[0].fee
            and not self._fits(phrases[0], readers, is_alone=is_alone)
        ):
            return
        first = next(
            (one.shape.first_weight for p in phrases[:1] for one in p.bands if one.shape.first_weight), None
        )
        for phrase in phrases:
            # An exception that names no first weight has the one that it is an exception to.
            shared = Shape(
                first_weight=first or band.first_weight,
                unit=band.unit,
                step=band.step,
                least_weight=band.least_weight,
            )
            bands = [terms._replace(shape=terms.shape.over(shared)) for terms in phrase.bands]
            bands[0] = bands[0]._replace(shape=bands[0].shape.over(Shape(band.bounds, band.bottom, band.top)))
            named = fee or (Stated[str](phrase.fee, self._view.source(cell)) if phrase.fee else None)
            offer = self._own._replace(bands=tuple(bands), fee=named)
            yield offer._replace(places=phrase.places, exceptions=()) if phrase.places else offer

    def _fits(self, phrase: CellPhrase, readers: Sequence[BandReader], *, is_alone: bool) -> bool:
        """Whether the phrase is a whole price, and not one part of a band whose other part is elsewhere."""
        shares_its_band = any(len(set(reader.columns)) > 1 for reader in readers)
        return is_alone or not shares_its_band or len(phrase.bands[0].figures) > 1

    def _band(self, readers: Sequence[BandReader], *, is_alone: bool) -> Shape:
        """The weights that the cell stands for: from the first of its bands to the last."""
        try:
            first, last = (
                reader.banded(self._locate, Shape(unit=reader.shape.unit) if is_alone else reader.shape)
                for reader in (readers[0], readers[-1])
            )
        except (UnreadableCell, UnknownBand):
            return Shape()
        if not (first.bounds and last.bounds):
            return replace(first, bounds=None, bottom=None, top=None) if last is not first else first
        bounds = first.bounds._replace(holds_top=last.bounds.holds_top, lacks_top=last.bounds.lacks_top)
        return replace(first, bounds=bounds, top=last.top)


def _one_formula(cells: Sequence[list[CellPhrase]]) -> CellPhrase | None:
    """The band that two cells make, where one has only a first price and the other only a further rate."""
    if len(cells) != 2 or any(len(own) != 1 or len(own[0].bands) != 1 or own[0].places for own in cells):
        return None
    first, further = (own[0].bands[0] for own in cells)
    if (
        first.figures != [first.first_price]
        or further.figures != [further.step_price]
        or further.shape.bounds
    ):
        return None
    shape = replace(first.shape.over(further.shape), first_label=first.shape.first_label)
    return CellPhrase((), (BandTerms(shape, first_price=first.first_price, step_price=further.step_price),))
