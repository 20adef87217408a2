"""The bands of a price that a note, a restatement or a notice gives in prose."""

from collections.abc import Sequence
from typing import NamedTuple

from qd_reader.completing.inquiry import Inquiry
from qd_reader.completing.labelling import Labeller
from qd_reader.completing.price_lists import PriceLister
from qd_reader.completing.prose import terms_of
from qd_reader.completing.questions import Subject
from qd_reader.completing.terms import NamedPlace, PlaceOffer
from qd_reader.completing.units import Units
from qd_reader.small_print.interface import WeightRule
from qd_recipe.figures import cell_at
from qd_recipe.full import FullBand
from qd_recipe.questions import Answer, Question
from qd_recipe.sources import CellSource, Stated
from qd_sheets.cells import Quote
from qd_text.phrases.prices import ProsePrice
from qd_text.places.mentions import ALL_OTHERS, place_named


class ProseBands(NamedTuple):
    # Empty while a question is open, or if the bands overlap.
    bands: list[FullBand]
    questions: list[Question]


def complete_prose(
    prose: Sequence[ProsePrice],
    cell: CellSource,
    places: Sequence[Stated[str]],
    fee: str,
    quote: Quote,
    answers: Sequence[Answer],
    rules: Sequence[WeightRule] = (),
    words: str = "",
) -> ProseBands:
    """The bands that these places share. A question quotes `words`, or else the whole cell."""
    inquiry, own = Inquiry(answers), cell_at(quote, cell)
    subject = Subject(words or (own.text if own else ""), (cell.address,))
    named = tuple(
        NamedPlace(place_named(name), source) for name, source in places or [Stated(ALL_OTHERS, cell)]
    )
    about = " ".join([fee, *(one.place.name for one in named)]).strip()
    offer = PlaceOffer(named, terms_of(prose, cell, subject), about, Stated(fee, cell) if fee else None)
    lister = PriceLister(rules, Units(quote.sheet, [offer], rules, inquiry), Labeller({}, inquiry), inquiry)
    lists, questions = lister.price_lists([offer]), inquiry.questions()
    return ProseBands(lists[0].bands if lists and not questions else [], questions)
