"""A chart's rows as entries, with what could not be read of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from qd_reader.charts.grid import Column, text_at
from qd_reader.charts.keys import Span, full_lengths, is_blank_zone, spans_in, zone_in
from qd_reader.charts.services import PricedZones
from qd_recipe.charts import Chart
from qd_sheets.cells import Cell
from qd_text.lexicon import concepts_in
from qd_text.places.destinations import (
    DestinationText,
    codes_are_countries,
    country_and_postcodes,
    destination_items,
    match_names,
    read_destination,
)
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


class Layout(NamedTuple):
    """A chart, with the columns that are for the product."""

    chart: Chart
    columns: Mapping[int, Column]
    zone: int
    offered: int = 0

    def heading(self, column: int) -> str:
        return heading_of(self.chart, self.columns[column])

    def postcode_columns(self) -> tuple[Column, Column]:
        """The columns of the postcodes and of their ranges' ends, each empty if the chart has none."""
        first, last = self.chart.postcodes, self.chart.postcodes_to
        return self.columns[first.spot.left] if first else {}, self.columns[last.spot.left] if last else {}


def heading_of(chart: Chart, column: Column) -> str:
    rows = range(chart.header.spot.top, chart.header.spot.bottom + 1) if chart.header else ()
    return " ".join(dict.fromkeys(filter(None, (text_at(column, row) for row in rows))))


def body_rows(chart: Chart, column: Column) -> list[int]:
    top, _, bottom, *_ = chart.body.spot
    return [row for row in column if top <= row <= bottom]


def read_rows(layout: Layout, priced: PricedZones) -> list[Finding]:
    chart, columns = layout.chart, layout.columns
    rows = body_rows(chart, columns[layout.zone])
    zone_cells = [columns[layout.zone][row] for row in rows]
    zone_by_text = {text: priced.named(text) for text in {cell.text for cell in zone_cells}}
    zones = dict(zip(rows, (zone_by_text[cell.text] for cell in zone_cells), strict=True))
    remarks = _remarks(layout)
    zones |= dict.fromkeys(
        _rows_not_offered(layout) | {row for row, cell in remarks if _withholds(cell.text)}
    )
    found = _rows_with_places(layout, zones) if chart.places else _rows_of_postcodes(layout, zones)
    odd = {text for text, zone in zone_by_text.items() if not (zone or zone_in(text) or is_blank_zone(text))}
    odd.discard(layout.heading(layout.zone))
    found += [Unread(cell) for cell in zone_cells if cell.text in odd] if odd else []
    return found + [Unread(cell, _places_of_row(layout, row)) for row, cell in remarks]


def _rows_of_postcodes(layout: Layout, zones: Mapping[int, str | None]) -> list[Finding]:
    """The rows of a chart that names no place. The longest charts are of this kind."""
    starts, ends = layout.postcode_columns()
    heading = heading_of(layout.chart, starts)
    found: list[Finding] = []
    for row in body_rows(layout.chart, starts):
        cell = starts[row]
        if cell.text.isdecimal() and not ends:
            found.append(ChartLine(zones.get(row), HOME, (cell.text, cell.text), cell))
        elif cell.text != heading:
            found += _with_postcodes([ChartLine(zones.get(row), HOME, None, cell)], cell, ends.get(row))
    return found


def _rows_with_places(layout: Layout, zones: Mapping[int, str | None]) -> list[Finding]:
    starts, ends = layout.postcode_columns()
    names = [layout.columns[pointer.spot.left] for pointer in layout.chart.places]
    headings = [heading_of(layout.chart, column) for column in names]
    has_codes = any(map(codes_are_countries, headings))
    rows = sorted({row for column in (*names, starts) for row in body_rows(layout.chart, column)})
    found: list[Finding] = []
    # A place is read once for each of its zones, however many rows of postcodes it has.
    read: dict[tuple[str | None, ...], list[Finding]] = {}
    for row in rows:
        cells = [column[row] for column in names if row in column]
        if not cells:
            found.append(Unread(starts[row]))
        elif cells[0].text in headings:
            continue
        elif row not in starts:
            found += _read_places(cells, zones.get(row), codes=has_codes)
        else:
            key = (zones.get(row), *(cell.text for cell in cells))
            if key not in read:
                read[key] = _read_places(cells, zones.get(row), codes=has_codes)
            found += _with_postcodes(read[key], starts[row], ends.get(row))
    return found


def _places_of_row(layout: Layout, row: int) -> list[str]:
    texts = [text_at(layout.columns[pointer.spot.left], row) for pointer in layout.chart.places]
    return [place.name for place in match_names(texts).places]


def read_list(cells: Sequence[Cell], zone: str | None) -> Iterator[Finding]:
    for cell in cells:
        spans = spans_in(cell.text)
        if spans and (any(map(str.isdigit, cell.text)) or not read_destination(cell.text).is_whole):
            yield from (ChartLine(zone, HOME, span, cell) for span in spans)
        else:
            yield from _read_places([cell], zone)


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


def _with_postcodes(found: Sequence[Finding], start: Cell, end: Cell | None) -> list[Finding]:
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


def _read_places(cells: Sequence[Cell], zone: str | None, *, codes: bool = True) -> list[Finding]:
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
        if _only_qualifies(item.remark, cells):
            item = item._replace(remark="")
        found += _lines_of(item, zone, cell)
        if item.unknown and codes:
            found.append(Unread(cell, has_unknown_name=True))
        if item.remark:
            about = [place.name for place in item.places]
            found += (Unread(one, about) for one in cells if read_destination(one.text, codes=codes).remark)
    return found


def _lines_of(item: DestinationText, zone: str | None, cell: Cell) -> Iterator[ChartLine]:
    given = None if item.remark and _withholds(item.remark) else zone
    yield from (ChartLine(given, place.name, None, cell) for place in item.places if place.kind != "zone")
    for name in item.unknown:
        # A known name is among these where the row's other names disagree with it.
        is_disputed = len(name) > 3 and place_named(name).kind != "unknown"
        yield ChartLine(None if is_disputed else given, name, None, cell)
    yield from (ChartLine(None, place.name, None, cell, is_fallback=True) for place in item.exceptions)


def _only_qualifies(remark: str, cells: Sequence[Cell]) -> bool:
    """Whether the brackets are part of a name, as in 圣马藤岛(荷属安地列斯), that another cell settles."""
    concepts = concepts_in(remark)
    return len(cells) > 1 and "name_qualifier" in concepts and "no_zone" not in concepts


def _withholds(remark: str) -> bool:
    """Whether a remark leaves its entry without a price. One about a limit bears on few parcels."""
    is_about_a_limit = any(token.is_a("weight", "length") for token in tokens_in(remark))
    return "no_zone" in concepts_in(fold(remark)) or not is_about_a_limit


def _remarks(layout: Layout) -> list[tuple[int, Cell]]:
    """Each row's remark. A text that most rows have, such as `active`, is none."""
    top, _, bottom, *_ = layout.chart.body.spot
    remarks = []
    for pointer in layout.chart.remarks:
        column = layout.columns[pointer.spot.left]
        rows = body_rows(layout.chart, column)
        counts = Counter(column[row].text for row in rows)
        usual = {text for text, count in counts.items() if count > (bottom - top + 1) / 2}
        usual = {text for text in usual if "no_zone" not in concepts_in(fold(text))}
        usual |= {text for text in counts if not any(map(str.isalnum, text))}
        remarks += [(row, column[row]) for row in rows if column[row].text not in usual]
    return remarks


def _rows_not_offered(layout: Layout) -> set[int]:
    if not layout.offered:
        return set()
    column = layout.columns[layout.offered]
    top, _, bottom, *_ = layout.chart.body.spot
    return {row for row in range(top, bottom + 1) if not _is_tick(text_at(column, row))}


def _is_tick(text: str) -> bool:
    return text.strip() in ("✓", "✔", "√", "●", "•") or (len(text) <= 3 and not is_blank_zone(text))
