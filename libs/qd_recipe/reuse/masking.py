"""A cell as a label: what it says, apart from its money and its dates."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.notes import read_note
from qd_recipe.grammar.passages import passage_of
from qd_recipe.grammar.statements import Statement
from qd_recipe.grammar.tokens import Number, Token, numbers_in, tokens_in
from qd_recipe.outcomes import Reading
from qd_recipe.references import Spot
from qd_sheets.cells import Cell
from qd_tariff.records import Record
from qd_text.numbers import parse_number
from qd_text.spelling import fold
from qd_text.weights import show_number

# What else may change in a column: the places that it lists, its codes, or its days in transit.
Varies = Literal["nothing", "places", "codes", "days"]

_NUMBER, _DATE, _PLACES = "#", "<date>", "<places>"
_MONEY_SOURCES = ("base_amount", "increment_price")
# A year or a month alone is no date to price by, but it changes as dates do.
_LOOSE_DATE = re.compile(
    r"(?<![\d.])20[1-4]\d(?:年度?|[-./](?:0?\d|1[0-2])(?![\d.]))|(?:十[一二]?|[一二三四五六七八九])月份?"
    r"|\b(?:january|february|march|april|may|june|july|august|september|october|november|december)\b"
    r"|(?<![\d.])20[2-4]\d(?= (?:rate|price|tariff))|(?:(?<=rates )|(?<=card ))20[2-4]\d$"
    r"|(?<=年)\d\d?[-~至](?=\d\d?月)|第?[一二三四]季度"
)
_PERIOD = re.compile(f"{_DATE}(?: ?[-~至到]? ?{_DATE})*起?")
_SPACE_IN_CHINESE = re.compile("(?<=[一-鿿]) | (?=[一-鿿])")


class Wording(NamedTuple):
    """A text with `#` for each number and a mark for each date."""

    shape: str = ""
    # Each with its place among the cell's numbers, from 1.
    numbers: tuple[tuple[int, Number], ...] = ()
    dates: str = ""
    # Where it says which places a zone has.
    zones: str = ""


class Label(Record):
    shape: str
    # One for each `#`: the number that must stand there, or nothing where it is money.
    numbers: tuple[str, ...] = ()
    # Kept only where they alone tell this label from another.
    dates: str = ""
    # Kept only where an answer rests on which places the zone had.
    zones: str = ""

    @classmethod
    def of(cls, wording: Wording) -> "Label":
        """With its money told by spelling alone, where no reading says what is money."""
        kept = ("" if number.kind in "MN" else show_number(number.value) for _, number in wording.numbers)
        return cls(shape=wording.shape, numbers=tuple(kept))

    def fits(self, wording: Wording) -> bool:
        if (gist(self.shape), len(self.numbers)) != (gist(wording.shape), len(wording.numbers)):
            return False
        pairs = zip(self.numbers, wording.numbers, strict=True)
        same = all(not kept or kept == show_number(number.value) for kept, (_, number) in pairs)
        return same and self.dates in ("", wording.dates) and self.zones in ("", wording.zones)

    def __str__(self) -> str:
        numbers = iter(self.numbers)
        shape = re.sub(f"{_DATE}'*", self.dates or _DATE, self.shape)
        return re.sub(_NUMBER, lambda _: next(numbers, "") or _NUMBER, shape)


@lru_cache(maxsize=1 << 14)
def gist(shape: str) -> str:
    """Less what means nothing: spaces in Chinese, and whether a title gives a month, a start or a period."""
    is_title = words.TITLE.within(shape) and _NUMBER not in shape
    return _SPACE_IN_CHINESE.sub("", _PERIOD.sub(_DATE, shape) if is_title else shape)


def as_members(cell: Cell | None) -> Varies:
    """In a list of zones the places may change, but not the zone that they are listed for."""
    places = read_destination(cell.text).places if cell else ()
    return "nothing" if any(place.kind == "zone" for place in places) else "places"


def wording_of(cell: Cell | None, varies: Varies = "nothing") -> Wording:
    if cell is None:
        return Wording()
    if not (cell.struck or cell.hidden or cell.comment or cell.fault):
        return _wording(cell.text, varies)
    wording = _wording(cell.text, "nothing")
    marks = {"struck out": cell.struck, "comment": cell.comment, "fault": cell.fault}
    said = [f" [{name}: {Label.of(_wording(text, 'nothing'))}]" for name, text in marks.items() if text]
    return wording._replace(shape=wording.shape + "".join(said) + " [hidden]" * cell.hidden)


@lru_cache(maxsize=1 << 14)
def _wording(text: str, varies: Varies) -> Wording:
    if parse_number(text) is not None:
        return Wording(_NUMBER, tuple(enumerate(numbers_in(text), 1)))
    if varies == "codes" and re.fullmatch(r"[a-z0-9-]{1,12}", fold(text)):
        return Wording("<code>")
    if varies == "places" and read_destination(text).is_clear:
        return Wording(_PLACES)
    folded, numbers = fold(text), list(enumerate(numbers_in(text), 1))
    dates = [(token.start, token.end) for token in tokens_in(text) if token.kind == "D"]
    dates += [found.span() for found in _LOOSE_DATE.finditer(folded) if not _is_within(found.start(), dates)]
    loose = [(nth, number) for nth, number in numbers if not _is_within(number.start, dates)]
    marks = [(number.start, number.end, _NUMBER) for _, number in loose]
    for start, end in dates:
        # A recipe counts a date's numbers too, so their count matters where other numbers follow.
        count = sum(start <= number.start < end for _, number in numbers)
        marks.append((start, end, _DATE + "'" * count * any(number.start >= end for _, number in loose)))
    days = " ".join(folded[start:end] for start, end in sorted(dates))
    zones = _zone_lists(text)
    marks += [(places.start, places.end, _PLACES) for places in zones]
    shape = _marked(folded.replace(_NUMBER, "＃"), marks)
    return Wording(shape, tuple(loose), days, " ".join(places.text for places in zones))


def _zone_lists(text: str) -> list[Token]:
    """The places in 一区：江苏、浙江, which may change as those in a table of zones may."""
    if not words.NAMING["zone"].within(fold(text)):
        return []
    notes = (part for part in read_note(passage_of(text, places=True)) if isinstance(part, Statement))
    lists = (note.places for note in notes if note.kind == "zone" and note.places)
    return [places for places in lists if not numbers_in(places.text)]


def _is_within(position: int, spans: Iterable[tuple[int, int]]) -> bool:
    return any(start <= position < end for start, end in spans)


def _marked(text: str, marks: Iterable[tuple[int, int, str]]) -> str:
    parts, at = [], 0
    for start, end, mark in sorted(marks):
        parts += [text[at:start], mark]
        at = end
    return " ".join("".join([*parts, text[at:]]).split())


class Masker:
    """Makes labels of the cells of a sheet that has been read."""

    def __init__(self, reading: Reading, headers: Iterable[Spot]) -> None:
        self._money = set(reading.money)
        self._headers = set(headers)
        tariff = reading.tariff
        sources = [tariff.sources, *(row.sources for row in tariff.details)] if tariff else []
        cited = {text for of_row in sources for name, text in of_row.items() if name not in _MONEY_SOURCES}
        self._weighed = {text.partition("#")[0] for text in cited}
        freight = (row for row in tariff.details if not row.is_strip_fee) if tariff else ()
        self._freight = {row.sources.get(name) for row in freight for name in _MONEY_SOURCES}

    def label(self, cell: Cell | None, varies: Varies = "nothing") -> Label:
        wording = wording_of(cell, varies)
        numbers = (
            ""
            if cell and (self._may_change(cell, nth, number) or (varies == "days" and number.kind in "NQ"))
            else show_number(number.value)
            for nth, number in wording.numbers
        )
        return Label(shape=wording.shape, numbers=tuple(numbers))

    def is_money(self, cell: Cell) -> bool:
        sources = (f"{cell.address}#{nth}" for nth, _ in wording_of(cell).numbers)
        return cell.address in self._money or not self._money.isdisjoint(sources)

    def is_freight(self, cell: Cell) -> bool:
        return cell.address in self._freight

    def _may_change(self, cell: Cell, nth: int, number: Number) -> bool:
        if cell.address in self._money or f"{cell.address}#{nth}" in self._money:
            return True
        is_alone = wording_of(cell).shape == _NUMBER
        # Someone may have ignored a charge only because it was nothing.
        if number.kind == "M":
            return is_alone or bool(number.value)
        if number.kind != "N":
            return number.kind == "L"
        if cell.address in self._weighed or any(spot.holds(cell.row, cell.column) for spot in self._headers):
            return False
        return is_alone or "=" in fold(cell.text) or bool(number.value % 1)
