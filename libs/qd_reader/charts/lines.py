"""What the cells of one entry say: its places and postcodes, and what could not be read of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qd_reader.charts.keys import Span, full_lengths, is_blank_zone, spans_in
from qd_sheets.cells import Cell
from qd_text.lexicon import concepts_in, concepts_of
from qd_text.places.countries import country_misspelled, country_named
from qd_text.places.destinations import (
    DestinationText,
    country_and_postcodes,
    destination_items,
    is_code,
    match_names,
    read_destination,
    resembles,
)
from qd_text.places.gazetteer import Place
from qd_text.places.mentions import place_named
from qd_text.spelling import fold
from qd_text.tokens import tokens_in

# The place of postcodes whose chart does not name it in each row.
HOME = ""


class ChartLine(NamedTuple):
    """A place or a range of postcodes, and its zone. Unlike a `ZoneEntry` it is cheap to make."""

    zone: str | None
    place: str
    span: Span | None
    cell: Cell
    # It counts only where no other line names its place.
    is_fallback: bool = False


class Unread(NamedTuple):
    cell: Cell
    places: Sequence[str] = ()
    # It holds a name that may be any place, so that "all others" is not known either.
    has_unknown_name: bool = False


Finding = ChartLine | Unread


def read_list(cells: Sequence[Cell], zone: str | None) -> Iterator[Finding]:
    for cell in cells:
        spans = spans_in(cell.text)
        if spans and (any(map(str.isdigit, cell.text)) or not read_destination(cell.text).is_whole):
            yield from (ChartLine(zone, HOME, span, cell) for span in spans)
        else:
            yield from read_places([cell], zone)


def with_zeros(lines: Sequence[ChartLine]) -> Sequence[ChartLine]:
    """The lines of one chart, with the zeros that a spreadsheet drops from the start of a postcode."""
    codes_by_place: dict[str, set[str]] = {}
    for line in lines:
        if line.span:
            codes_by_place.setdefault(line.place, set()).update(line.span)
    lengths = {place: full_lengths(codes) for place, codes in codes_by_place.items()}

    def restored(line: ChartLine, first: str, last: str) -> ChartLine:
        length = max(lengths[line.place].get(len(code), len(code)) for code in (first, last))
        if length == len(first) == len(last) or not first.isdecimal():
            return line
        return line._replace(span=(first.zfill(length), last.zfill(length)))

    return [
        restored(line, *line.span)
        if line.span and (lengths[line.place] or len(line.span[0]) != len(line.span[1]))
        else line
        for line in lines
    ]


def with_postcodes(found: Sequence[Finding], start: Cell, end: Cell | None) -> list[Finding]:
    spans = spans_in(start.text)
    if end:
        ends = spans_in(end.text)
        spans = [(spans[0][0], ends[0][1])] if len(spans) == len(ends) == 1 else []
    if not spans or any(
        first.isdecimal() and last.isdecimal() and int(first) > int(last) for first, last in spans
    ):
        if "all_places" in concepts_in(fold(start.text)) or is_blank_zone(start.text):
            return [one for one in found if not isinstance(one, ChartLine) or one.place]
        # Some of the place's postcodes are in this zone, and nobody can say which.
        doubtful = [one._replace(zone=None) for one in found if isinstance(one, ChartLine) and one.place]
        return [*doubtful, Unread(start)]
    spread: list[Finding] = []
    for one in found:
        if isinstance(one, ChartLine):
            spread += [ChartLine(one.zone, one.place, span, start) for span in spans]
        else:
            spread.append(one)
    return spread


def read_places(cells: Sequence[Cell], zone: str | None, *, codes: bool = True) -> list[Finding]:
    """The places of one row, which its cells name once or several times over."""
    cell = cells[0]
    if len(cells) == 1 and (coded := country_and_postcodes(cell.text)) and (spans := spans_in(coded[1])):
        return [ChartLine(zone, coded[0].name, span, cell) for span in spans]
    texts = [one.text for one in cells]
    items = (
        destination_items(cell.text, codes=codes) if len(cells) == 1 else (match_names(texts, codes=codes),)
    )
    found: list[Finding] = []
    for item in items:
        if codes and (country := _country_meant(item, texts)):
            found.append(ChartLine(zone, country.name, None, cell, is_fallback=True))
            continue
        if _only_qualifies(item.remark, cells):
            item = item._replace(remark="")
        found += _lines_of(item, zone, cell)
        if codes and any(len(name) > 3 or place_named(name).kind == "unknown" for name in item.unknown):
            found.append(Unread(cell, has_unknown_name=True))
        if item.remark:
            about = [place.name for place in item.places]
            found += (Unread(one, about) for one in cells if read_destination(one.text, codes=codes).remark)
    return found


def _country_meant(item: DestinationText, texts: Sequence[str]) -> Place | None:
    """The country of a row that is not wholly its name. It counts where no other row names that country.

    The name is misspelled, says `Spain - rest of country`, or disagrees with its code.
    """
    head, _, rest = fold(texts[0]).partition(" - ")
    if rest and "rest_of_country" in concepts_of(rest):
        return country_named(head)
    if item.places or item.remark or len(item.unknown) != 1:
        return None
    return _country_beside_code(texts) if len(texts) > 1 else country_misspelled(fold(item.unknown[0]))


def _country_beside_code(texts: Sequence[str]) -> Place | None:
    """The code's country if the name lists it; or else the name's, since carriers make up codes."""
    code, name, *others = sorted(texts, key=len)
    coded, named = read_destination(code), read_destination(name)
    if others or not (is_code(fold(code)) and coded.is_whole and named.is_whole):
        return None
    if coded.places[0] in named.places:
        return coded.places[0]
    is_plain = len(named.places) == 1 and not resembles(name, coded.places[0])
    return named.places[0] if is_plain else None


def _lines_of(item: DestinationText, zone: str | None, cell: Cell) -> Iterator[ChartLine]:
    given = None if item.remark and withholds(item.remark) else zone
    # Portugal (Azores) takes nothing from a line for Portugal itself.
    is_a_part = given != zone and "no_zone" not in concepts_in(item.remark)
    places = (place for place in item.places if place.kind != "zone")
    yield from (ChartLine(given, place.name, None, cell, is_fallback=is_a_part) for place in places)
    for name in item.unknown:
        # A known name is among these where the row's other names disagree with it.
        is_disputed = len(name) > 3 and place_named(name).kind != "unknown"
        yield ChartLine(None if is_disputed else given, name, None, cell, is_fallback=is_disputed)
    yield from (ChartLine(None, place.name, None, cell, is_fallback=True) for place in item.exceptions)


def _only_qualifies(remark: str, cells: Sequence[Cell]) -> bool:
    """Whether the brackets are part of a name, as in 圣马藤岛(荷属安地列斯), that another cell settles."""
    concepts = concepts_in(remark)
    return len(cells) > 1 and "name_qualifier" in concepts and "no_zone" not in concepts


def withholds(remark: str) -> bool:
    """Whether a remark leaves its entry without a price. One about a limit bears on few parcels."""
    is_about_a_limit = any(token.is_a("weight", "length") for token in tokens_in(remark))
    return "no_zone" in concepts_in(fold(remark)) or not is_about_a_limit
