"""A chart's rows, each with its zone for the product."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qd_reader.charts.grid import Column, text_at
from qd_reader.charts.keys import is_blank_zone, names_its_zone, zone_in
from qd_reader.charts.lines import HOME, ChartLine, Finding, Unread, read_places, with_postcodes, withholds
from qd_reader.charts.services import PricedZones
from qd_recipe.charts import Chart
from qd_sheets.cells import Cell
from qd_text.lexicon import concepts_in
from qd_text.places.destinations import (
    codes_are_countries,
    match_names,
)
from qd_text.spelling import fold


class ChartLayout(NamedTuple):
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


def read_rows(layout: ChartLayout, priced: PricedZones) -> list[Finding]:
    chart, columns = layout.chart, layout.columns
    rows = body_rows(chart, columns[layout.zone])
    zone_cells = [columns[layout.zone][row] for row in rows]
    zone_by_text = {text: priced.named(text) for text in {cell.text for cell in zone_cells}}
    zones = dict(zip(rows, (zone_by_text[cell.text] for cell in zone_cells), strict=True))
    if _names_each_zone_once(chart, zone_cells):
        for row in range(rows[0] + 1, chart.body.spot.bottom + 1):
            zones.setdefault(row, zones[row - 1])
    remarks = _remarks(layout)
    zones |= dict.fromkeys(_rows_not_offered(layout) | {row for row, cell in remarks if withholds(cell.text)})
    found = _rows_with_places(layout, zones) if chart.places else _rows_of_postcodes(layout, zones)
    odd = {text for text, zone in zone_by_text.items() if not (zone or zone_in(text) or is_blank_zone(text))}
    odd.discard(layout.heading(layout.zone))
    found += [Unread(cell) for cell in zone_cells if cell.text in odd] if odd else []
    return found + [Unread(cell, _places_of_row(layout, row)) for row, cell in remarks]


def _names_each_zone_once(chart: Chart, zones: Sequence[Cell]) -> bool:
    """Whether a zone stands in the first column, beside only the first of its places."""
    starts_the_body = bool(zones) and zones[0][:2] == chart.body.spot[:2]
    return (
        starts_the_body and len({cell.text for cell in zones}) == len(zones) and names_its_zone(zones[0].text)
    )


def _rows_of_postcodes(layout: ChartLayout, zones: Mapping[int, str | None]) -> list[Finding]:
    """The rows of a chart that names no place. The longest charts are of this kind."""
    starts, ends = layout.postcode_columns()
    heading = heading_of(layout.chart, starts)
    found: list[Finding] = []
    for row in body_rows(layout.chart, starts):
        cell = starts[row]
        if cell.text.isdecimal() and not ends:
            found.append(ChartLine(zones.get(row), HOME, (cell.text, cell.text), cell))
        elif cell.text != heading:
            found += with_postcodes([ChartLine(zones.get(row), HOME, None, cell)], cell, ends.get(row))
    return found


def _rows_with_places(layout: ChartLayout, zones: Mapping[int, str | None]) -> list[Finding]:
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
            own = read_places(cells, zones.get(row), codes=has_codes)
            found += own if row in zones else map(_as_fallback, own)
        else:
            key = (zones.get(row), *(cell.text for cell in cells))
            if key not in read:
                read[key] = read_places(cells, zones.get(row), codes=has_codes)
            found += with_postcodes(read[key], starts[row], ends.get(row))
    return found


def _as_fallback(finding: Finding) -> Finding:
    """A country with an empty cell for its zone may only head the rows of its parts."""
    return finding._replace(is_fallback=True) if isinstance(finding, ChartLine) else finding


def _places_of_row(layout: ChartLayout, row: int) -> list[str]:
    texts = [text_at(layout.columns[pointer.spot.left], row) for pointer in layout.chart.places]
    return [place.name for place in match_names(texts).places]


def _remarks(layout: ChartLayout) -> list[tuple[int, Cell]]:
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


def _rows_not_offered(layout: ChartLayout) -> set[int]:
    if not layout.offered:
        return set()
    column = layout.columns[layout.offered]
    top, _, bottom, *_ = layout.chart.body.spot
    return {row for row in range(top, bottom + 1) if not _is_tick(text_at(column, row))}


def _is_tick(text: str) -> bool:
    return text.strip() in ("✓", "✔", "√", "●", "•") or (len(text) <= 3 and not is_blank_zone(text))
