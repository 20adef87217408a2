"""Reads a quote's zone charts for one product."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from qd_messages import say
from qd_reader.charts import neighbours
from qd_reader.charts.entries import (
    ChartLine,
    Finding,
    Layout,
    Unread,
    body_rows,
    heading_of,
    read_list,
    read_rows,
    with_zeros,
)
from qd_reader.charts.grid import Column, columns_of
from qd_reader.charts.keys import heading_concepts, names_its_zone
from qd_reader.charts.merging import merged
from qd_reader.charts.services import PricedZones, labelled, likeliest
from qd_reader.charts.zoning import Zoning
from qd_recipe.charts import Chart
from qd_recipe.questions import Answer, Question
from qd_recipe.sources import CellSource, Stated
from qd_sheets.cells import Quote, address_of, column_letters
from qd_text.places.gazetteer import gazetteer, is_mainland
from qd_text.places.mentions import ALL_OTHERS, find_places, place_named
from qd_text.spelling import fold

SERVICE_TOPIC = "chart_service"

Columns = Mapping[int, Column]


class _Part(NamedTuple):
    """What one chart, or the price table itself, says."""

    worksheet: str
    lines: Sequence[ChartLine] = ()
    unread: Sequence[Unread] = ()
    explained: Iterable[str] = ()
    # The country of its postcodes, where its rows name none.
    home: str = ""
    # The headings of the services that it cannot choose between, by their cells.
    rivals: Mapping[str, str] = {}


def read_charts(
    charts: Sequence[Chart],
    quote: Quote,
    destinations: Sequence[Stated[str]],
    answers: Sequence[Answer] = (),
    service: str = "",
) -> Zoning:
    """The zones of these destinations. `service` is the product's label, which may name a chart's column."""
    located = neighbours.located(destinations, quote)
    names = [(name, name) for name, _ in destinations]
    codes = (
        [(cell.text, one.name) for one in located for cell in neighbours.codes_beside(one)[:1]]
        if charts
        else []
    )
    priced = PricedZones([*names, *codes])
    labels = [
        *(answer.value for answer in answers if answer.topic == SERVICE_TOPIC),
        service,
        quote.sheet.name,
    ]
    sheets = {name: quote.worksheet(name) for name in {chart.worksheet for chart in charts}}
    grids = {name: columns_of(sheet) for name, sheet in sheets.items() if sheet}
    parts = [
        _read_chart(chart, grids[chart.worksheet], priced, labels)
        for chart in charts
        if chart.worksheet in grids
    ]
    return _zoning([*parts, *_table_parts(located)], {name for name, _ in destinations})


def _read_chart(chart: Chart, columns: Columns, priced: PricedZones, labels: Sequence[str]) -> _Part:
    if chart.is_list:
        return _read_list(chart, columns, priced, labels)
    zones = [pointer.spot.left for pointer in chart.zones]
    headings = {at: heading_of(chart, columns[at]) or column_letters(at) for at in zones}
    texts = {at: [columns[at][row].text for row in body_rows(chart, columns[at])] for at in zones}
    chosen = likeliest({at: priced.fit(set(texts[at])) for at in zones}, headings, labels)
    explained = _addresses(chart, columns)
    if not chosen:
        # It is another product's chart if it says that it is one. Otherwise its numbers may be fees.
        says_so = len(zones) > 1 or "zone_word" in heading_concepts(headings[zones[0]])
        is_chart = says_so or any(map(names_its_zone, texts[zones[0]][:1]))
        return _Part(chart.worksheet, explained=explained if is_chart else ())
    if any(texts[at] != texts[chosen[0]] for at in chosen):
        row = (chart.header or chart.body).spot.top
        return _Part(
            chart.worksheet, explained=explained, rivals={address_of(row, at): headings[at] for at in chosen}
        )
    ticked = labelled(
        {one.spot.left: heading_of(chart, columns[one.spot.left]) for one in chart.offered}, labels
    )
    found = read_rows(Layout(chart, columns, chosen[0], *ticked[:1]), priced)
    return _part(chart.worksheet, found)._replace(explained=explained, home=_home(chart, columns))


def _read_list(chart: Chart, columns: Columns, priced: PricedZones, labels: Sequence[str]) -> _Part:
    caption = columns[chart.zones[0].spot.left].get(chart.zones[0].spot.top)
    if not caption:
        return _Part(chart.worksheet)
    _, left, _, right, *_ = chart.body.spot
    cells = [columns[at][row] for at in range(left, right + 1) for row in body_rows(chart, columns[at])]
    zones = _zones_of_caption(caption.text, priced, labels)
    found = [one for zone in zones for one in read_list(cells, zone)]
    return _part(chart.worksheet, found)._replace(
        explained=_addresses(chart, columns), home=_home(chart, columns)
    )


def _zones_of_caption(text: str, priced: PricedZones, labels: Sequence[str]) -> list[str | None]:
    """Of "Zone 44 for Ground, Zone 124 for Air", the product's. Two that both have prices are a conflict."""
    if names_its_zone(text) or (len(text) < 30 and priced.named(text)):
        return [priced.named(text)]
    folded = fold(text)
    mentions = [mention for mention in find_places(folded) if mention.places[0].kind == "zone"]
    ends = [*(mention.start for mention in mentions[1:]), len(folded)]
    zones = {at: zone for at, one in enumerate(mentions) if (zone := priced.named(one.places[0].name))}
    services = {
        at: folded[mentions[at].end : ends[at]].strip(" ,.:").removeprefix("for").removesuffix("and")
        for at in zones
    }
    return [zones[at] for at in labelled(services, labels) or zones]


def _table_parts(destinations: Sequence[neighbours.Destination]) -> Iterator[_Part]:
    positions = {(one.cell.row, one.cell.column) for one in destinations}
    own: defaultdict[str, list[ChartLine]] = defaultdict(list)
    for destination in destinations:
        own[destination.worksheet] += neighbours.own_postcodes(destination)
        cells, found = neighbours.listed_members(destination, positions)
        if found:
            yield _part(destination.worksheet, found)._replace(explained=[cell.address for cell in cells])
    yield from (_part(worksheet, lines) for worksheet, lines in own.items())


def _part(worksheet: str, found: Iterable[Finding]) -> _Part:
    found = list(found)
    lines = [one for one in found if isinstance(one, ChartLine)]
    unread = [one for one in found if isinstance(one, Unread)] if len(lines) < len(found) else []
    return _Part(worksheet, with_zeros(lines), unread)


def _addresses(chart: Chart, columns: Columns) -> Iterator[str]:
    """The cells of its header, and of the columns that have a role."""
    ends = (chart.postcodes, chart.postcodes_to)
    roles = (*chart.zones, *chart.places, *filter(None, ends), *chart.offered, *chart.labels, *chart.remarks)
    with_role = {pointer.spot.left for pointer in roles}
    for spot in chart.spots:
        for at in range(spot.left, spot.right + 1):
            if chart.is_list or at in with_role or spot != chart.body.spot:
                letters = column_letters(at)
                yield from [f"{letters}{row}" for row in columns[at] if spot.top <= row <= spot.bottom]


def _home(chart: Chart, columns: Columns) -> str:
    """The country of the chart's postcodes: as the draft gives it, or as their heading does."""
    code = chart.country or ""
    if chart.postcodes and not code:
        heading = heading_of(chart, columns[chart.postcodes.spot.left])
        countries = [
            place for one in find_places(fold(heading)) for place in one.places if place.kind == "country"
        ]
        if len(countries) == 1:
            return countries[0].name
        code = "US" if "zip_heading" in heading_concepts(heading) and chart.places == [] else ""
    return gazetteer().codes[code.lower()].name if code.lower() in gazetteer().codes else ""


def _zoning(parts: Sequence[_Part], destinations: set[str]) -> Zoning:
    parts = _without_overruled(parts, destinations)
    unread = {
        _prefix(part) + one.cell.address: [
            Stated(name, CellSource.of(one.cell, worksheet=part.worksheet)) for name in one.places
        ]
        for part in parts
        for one in part.unread
    }
    explained: set[str] = set()
    for part in parts:
        prefix = _prefix(part)
        explained.update((prefix + address for address in part.explained) if prefix else part.explained)
    explained.difference_update(unread)
    if members := _domestic_members(parts):
        return Zoning(
            members=members, explained=frozenset(explained), unread=unread, questions=_questions(parts)
        )
    # A list in a footnote is of the same country as its chart.
    homes = {part.home for part in parts if part.home}
    home = homes.pop() if len(homes) == 1 else ""
    entries = [entry for part in parts for entry in merged(part.lines, _prefix(part), part.home or home)]
    return Zoning(entries, explained=frozenset(explained), unread=unread, questions=_questions(parts))


def _without_overruled(parts: Sequence[_Part], destinations: set[str]) -> list[_Part]:
    """The parts without the fallbacks that a chart overrules, and with no "all others" that is in doubt."""
    charted = {line.place for part in parts for line in part.lines if not line.is_fallback} | destinations
    listed = {line.place for part in parts for line in part.lines if line.is_fallback and line.zone}
    has_unknown_name = any(one.has_unknown_name for part in parts for one in part.unread)

    def stands(line: ChartLine) -> bool:
        if line.place == ALL_OTHERS and has_unknown_name:
            return False
        return not line.is_fallback or (
            line.place not in charted and bool(line.zone or line.place not in listed)
        )

    return [part._replace(lines=list(filter(stands, part.lines))) for part in parts]


def _domestic_members(parts: Sequence[_Part]) -> dict[str, list[Stated[str]]]:
    """By zone, its places; nothing unless the charts are mostly of places in mainland China."""
    if any(line.span for part in parts for line in part.lines):
        return {}
    lines = [(part.worksheet, line) for part in parts for line in part.lines]
    if sum(is_mainland(place_named(line.place)) for _, line in lines) <= len(lines) / 2:
        return {}
    members = defaultdict(list)
    for worksheet, line in lines:
        if line.zone:
            members[line.zone].append(Stated(line.place, CellSource.of(line.cell, worksheet=worksheet)))
    return dict(members)


def _questions(parts: Sequence[_Part]) -> list[Question]:
    rivals = {_prefix(part) + address: name for part in parts for address, name in part.rivals.items()}
    if not rivals:
        return []
    services = list(dict.fromkeys(rivals.values()))
    text = say("places.which_service", services=services)
    return [Question(kind="other", topic=SERVICE_TOPIC, text=text, options=services, cells=list(rivals))]


def _prefix(part: _Part) -> str:
    return f"{part.worksheet}!" if part.worksheet else ""
