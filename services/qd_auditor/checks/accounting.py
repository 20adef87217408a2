"""No price on the sheet is left out of the tariff, unless a person said so."""

import re
from collections.abc import Iterator

from qd_auditor.checks.doubts import Doubt, contradicted, unverifiable
from qd_auditor.checks.evidence import Evidence
from qd_auditor.checks.places import zones_of
from qd_auditor.checks.sites import Heading
from qd_recipe.asking import quoted
from qd_recipe.draft import Table
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.statements import Statement
from qd_recipe.grammar.tokens import numbers_in
from qd_recipe.headers import Header
from qd_sheets.cells import Cell
from qd_text.numbers import parse_number
from qd_text.places.mentions import place_named
from qd_text.spelling import fold

Cited = set[tuple[str, str]]

# A minimum that the rate always reaches is in no row, and a weight is no price.
_IN_NO_ROW = ("minimum", "first_weight", "step_weight")


def accounting(evidence: Evidence) -> Iterator[Doubt]:
    cited = {
        (row.destination, said.amount.source)
        for row in evidence.tariff.details
        for said in evidence.amounts(row)
    }
    for cell in sorted({cell for _, source in cited if (cell := evidence.cell(source))}):
        if evidence.is_not_picked(cell):
            yield unverifiable(f"{quoted([cell])} is read, but is among prices that were not picked.", [cell])
    if not evidence.answered("twice"):
        for table, header in evidence.sites.tables:
            yield from _table(evidence, table, header, cited)
            yield from _entries(evidence, table, header)
        yield from _notes(evidence, cited)
    yield from _zone_lists(evidence)


def _table(evidence: Evidence, table: Table, header: Heading, cited: Cited) -> Iterator[Doubt]:
    grid, used = header.grid, {source.partition("#")[0] for _, source in cited}
    rows = [] if table.only or table.within else grid.rows_in(grid.turned(table.body.spot))
    may_be_left = bool(evidence.answered("column", "pick", "table"))
    for column in (column for column in header.columns if header.role(column) not in _IN_NO_ROW):
        cells = [(row, cell) for row in rows if (cell := grid.at(row, column)) and cell.text]
        is_read = any(cell.address in used for _, cell in cells)
        if not is_read and (may_be_left or header.is_struck(column) or not header.label(column).is_price):
            continue
        for row, cell in cells:
            named = grid.at(row, grid.turned(table.destinations.spot).left)
            if (
                named
                and (destination := read_destination(named.text)).is_clear
                and not evidence.is_placed(named)
            ):
                for name, source in _prices(evidence, cell, [place.name for place in destination.places]):
                    if not _is_priced(evidence, cited, name, source):
                        yield contradicted(f"{name} lacks its price at {source}.", [named, cell])


def _entries(evidence: Evidence, table: Table, header: Header) -> Iterator[Doubt]:
    """In the body or next to it, an entry counts even with no number of its own, as with `/` or 同上."""
    grid = header.grid
    body, naming = grid.turned(table.body.spot), grid.turned(table.destinations.spot)
    rows = grid.rows_in(body._replace(top=body.top - 1, bottom=body.bottom + 1))
    is_for_fees = all(band.fee for band in table.bands)
    for row in rows if not (naming.top or table.within or table.only or is_for_fees) else ():
        if not (cell := grid.at(row, naming.left)) or evidence.is_not_picked(cell):
            continue
        named, entry = read_destination(cell.text), evidence.sites.in_table(cell)
        is_own = entry is None or (entry.table is table and row > header.area.bottom)
        # A zone's name may be a heading over the entries that follow.
        listed = [place.name for place in named.places if place.kind != "zone" and named.is_clear]
        is_left = not all(evidence.rows_to[name] for name in listed)
        if is_own and is_left and not (evidence.answers_on(cell) or evidence.is_placed(cell)):
            yield contradicted(f"The entry {quoted([cell])} is not in the tariff.", [cell])


def _prices(evidence: Evidence, cell: Cell, names: list[str]) -> Iterator[tuple[str, str]]:
    """Each place that a cell of a table prices, with each amount's source."""
    if (number := parse_number(cell.text)) is not None:
        yield from ((name, cell.address) for name in names if number)
    elif not evidence.answers_on(cell):
        for note in evidence.statements(cell):
            yield from _amounts(note, names)
        if not evidence.statements(cell) and not (text := passage_in([cell], places=True)).all("P"):
            yield from ((name, amount.source) for name in names for amount in text.all("MN"))


def _amounts(note: Statement, otherwise: list[str]) -> Iterator[tuple[str, str]]:
    names = [place.name for place in note.places.places] if note.places else otherwise
    return ((name, amount.source) for name in names for amount in note.text.all("MN") if note.charges)


def _notes(evidence: Evidence, cited: Cited) -> Iterator[Doubt]:
    for cell, note in evidence.notes:
        if evidence.sites.in_table(cell):
            continue
        due = ((own, source) for name, source in _amounts(note, []) for own in _members(evidence, name))
        is_left = not all(_is_priced(evidence, cited, *price) for price in due)
        if note.kind == "unserved" and note.places:
            is_left = not all(evidence.rows_to[place.name] for place in note.places.places)
        elif note.charges and not note.places:
            is_left = not {amount.source for amount in note.text.all("MN")} <= {source for _, source in cited}
        if is_left and not _is_waived(evidence, cell, note):
            yield contradicted(f"{quoted([cell], str(note.text))} is not in the tariff.", [cell])


def _members(evidence: Evidence, name: str) -> set[str]:
    """A zone that is not priced under its own name stands for the places that are priced beside it."""
    if place_named(name).kind != "zone" or evidence.rows_to[name]:
        return {name}
    placed = ((row, evidence.place_cell(row)) for row in evidence.tariff.details)
    return {row.destination for row, cell in placed if cell and name in zones_of(evidence, cell)} or {name}


def _zone_lists(evidence: Evidence) -> Iterator[Doubt]:
    """One unknown name must not cost a zone all of its places."""
    for cell in evidence.sheet.cells:
        lines = [line.partition(":") for line in re.split("[\n;]", fold(cell.text)) if ":" in line]
        for zone, _, listed in lines:
            named = read_destination(listed)
            is_list = len(named.rest) < len(listed) / 2 and not numbers_in(listed)
            is_priced = any(
                p.kind == "zone" and evidence.rows_to[p.name] for p in read_destination(zone).places
            )
            is_left = not all(evidence.rows_to[place.name] for place in named.places)
            if (
                is_list
                and is_priced
                and is_left
                and not (evidence.answers_on(cell) or evidence.is_not_picked(cell))
            ):
                yield contradicted(f"The places in {quoted([cell])} lack their zone's prices.", [cell])


def _is_waived(evidence: Evidence, cell: Cell, note: Statement) -> bool:
    """A person ignored or restated it, or the tariff lists it as something that its rows cannot hold."""
    is_listed = any(kept.not_priced and kept.cell == cell.address for kept in evidence.tariff.notes)
    return bool(evidence.answers_on(cell)) or (is_listed and not note.places)


def _is_priced(evidence: Evidence, cited: Cited, name: str, source: str) -> bool:
    """A place that is listed twice at one price is read once."""
    if (name, source) in cited:
        return True
    token, cell = evidence.token(source), evidence.cell(source)
    amounts = [said for row in evidence.rows_to[name] for said in evidence.amounts(row)]
    if not (token and cell) or any(said.cell is cell for said in amounts):
        return False
    entry = evidence.sites.in_table(cell)
    twins = [said for said in amounts if said.amount.value == token.value]
    return bool(entry and not amounts and evidence.recipe.zones) or any(
        not entry or said.entry is not entry for said in twins
    )
