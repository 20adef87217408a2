"""Prices in prose, in a table's cell or in a note, with any city's exception."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from qd_reader.completing.questions import Subject
from qd_reader.completing.terms import BandTerms, CitedLabel, Figure, NamedPlace, shape_of
from qd_recipe.sources import CellSource, Sum
from qd_text.grammar import Rule
from qd_text.phrases.prices import ProsePrice, read_prices
from qd_text.phrases.vocabulary import TOPICS, as_label_tokens, label_tokens
from qd_text.places.destinations import read_destination
from qd_text.places.gazetteer import Place
from qd_text.tokens import Token, Tokens, text_of, tokens_in

_PLACES = Rule("place ((list_comma | comma | slash)? place)*")
_AROUND_A_PHRASE = ("open", "close", "comma", "semicolon", "stop", "colon", "line_break")


class CellPhrase(NamedTuple):
    """One price of a cell. With no places it is for those of the cell's entry."""

    places: tuple[NamedPlace, ...]
    bands: tuple[BandTerms, ...]
    fee: str = ""
    # Words on what the price includes, for the small print.
    aside: str = ""


def terms_of(prose: Sequence[ProsePrice], cell: CellSource, subject: Subject) -> tuple[BandTerms, ...]:
    bands = []
    for price in prose:
        labels = {field: CitedLabel(one.label, (cell,), subject) for field, one in price.items()}
        figures = {
            field: Figure(one.amount.value, Sum.of(replace(cell, nth=one.amount.nth)))
            for field, one in price.items()
        }
        bands.append(BandTerms(shape_of(labels), **figures))
    return tuple(bands)


def phrases_in(text: str, cell: CellSource) -> list[CellPhrase]:
    """The prices of `8元/kg+3元(包头、赤峰5元/kg+3元)`. There are none unless every word is understood."""
    tokens = _tokens(text)
    named = list(_PLACES.all(tokens))
    starts = [match.start for match in named]
    pieces = [((), tokens[: starts[0]] if starts else tokens)] + [
        (match.tokens, tokens[match.end : end])
        for match, end in zip(named, [*starts[1:], len(tokens)], strict=False)
    ]
    phrases = []
    for naming, words in pieces:
        if not (trimmed := _trimmed(words)) and not naming:
            continue
        fee = next((token.text for token in trimmed if token.is_a("label_fee")), "")
        prose = read_prices(trimmed)
        if not prose and (fee := fee or next((one.text for one in trimmed if one.is_a("label_added")), "")):
            prose = read_prices([token for token in trimmed if not token.is_a("label_fee", "label_added")])
        if not prose:
            return []
        places = tuple(NamedPlace(place, cell) for token in naming for place in token.places)
        aside = " ".join(part.aside for band in prose for one in band.values() for part in one.label.parts)
        bands = terms_of(prose, cell, Subject(text, (cell.address,)))
        phrases.append(CellPhrase(places, bands, fee, aside.strip()))
    return phrases


def same_as_in(text: str) -> Place | None:
    """The place whose prices 同广东 takes."""
    tokens = list(label_tokens(text))
    if not tokens or not tokens[0].is_a("label_same_as"):
        return None
    while tokens[1:] and tokens[-1].is_a("label_price", "label_filler"):
        tokens.pop()
    read = read_destination(text_of(tuple(tokens[1:])))
    return read.places[0] if read.is_whole and len(read.places) == 1 else None


def _tokens(text: str) -> Tokens:
    with_places = tokens_in(text, topics=TOPICS)
    has_places = any(token.places for token in with_places)
    return as_label_tokens(with_places) if has_places else label_tokens(text, lines=True)


def _trimmed(tokens: Sequence[Token]) -> Tokens:
    """Without the marks that part it from the phrase beside it. A bracket that it opens itself stays."""
    start, end = 0, len(tokens)
    while start < end and tokens[start].is_a(*_AROUND_A_PHRASE):
        start += 1
    while start < end and tokens[end - 1].is_a(*_AROUND_A_PHRASE):
        inner = tokens[start:end]
        if tokens[end - 1].is_a("close") and sum(t.is_a("open") - t.is_a("close") for t in inner) >= 0:
            break
        end -= 1
    return tuple(tokens[start:end])
