"""A row's band is the one that the labels of its money name."""

from collections.abc import Iterator, Sequence

from qd_auditor.checks.doubts import Doubt, contradicted, unverifiable
from qd_auditor.checks.evidence import Evidence, Said
from qd_auditor.checks.weights import LIGHTEST_IN_GRAMS, readings, rules, stated_first
from qd_recipe.asking import quoted
from qd_recipe.headers import Header
from qd_recipe.kinds import is_number
from qd_sheets.cells import Cell
from qd_tariff.ladders import ladders_of
from qd_tariff.rows import Row
from qd_tariff.wording import show_band

_EDGE_COLUMNS = ("band", "above", "up_to")


def bands(evidence: Evidence) -> Iterator[Doubt]:
    for rows in ladders_of(evidence.tariff.details):
        yield from _edges(evidence, rows)
        yield from _starts(evidence, rows)
        yield from _units(evidence, rows)
        bottoms = {row.limit_bottom for row in rows}
        for row in rows:
            labelled = [said for said in evidence.amounts(row) if said.label.bounds]
            # An open band ends where the next starts, or where the label of its other amount says.
            is_closed = row.limit_top in bottoms or any(
                said.label.bounds and said.label.bounds.top for said in labelled
            )
            for said in labelled:
                if not any(_is_within(evidence, row, each, is_closed=is_closed) for each in _spread(said)):
                    band = show_band(row.limit_bottom, row.limit_top)
                    yield contradicted(
                        f"The price under {said.words} is given to the band {band}.", said.cells
                    )


def _spread(said: Said) -> Iterator[Said]:
    """A flat price that is merged over several bands is that of each."""
    yield said
    if said.entry and said.label.role == "price" and is_number(said.cell):
        for column in said.entry.header.with_role.get("price", []):
            over = said.entry.header.label(column)
            if over.bounds and said.entry.at(column) is said.cell:
                yield said._replace(label=said.label._replace(bounds=over.bounds))


def _edges(evidence: Evidence, rows: Sequence[Row]) -> Iterator[Doubt]:
    """Each edge of a place's bands comes from something that names a band."""
    amounts = [(row, said) for row in rows for said in evidence.amounts(row) if not said.is_restated]
    tokens = [token for _, said in amounts if said.label.bounds for token in said.label.bounds[:2]]
    # A first price with no further rate is a band that ends at its first weight.
    alone = [
        (row, said) for row, said in amounts if said.label.role == "first_price" and not row.increment_price
    ]
    tokens += [stated_first(evidence, row, said, said) for row, said in alone]
    tokens += [note.number for note in rules(evidence, "limit", rows[0])]
    cited = {row.sources.get(field, "") for row, _ in amounts for field in ("limit_bottom", "limit_top")}
    headers = {said.entry.header for _, said in amounts if said.entry}
    for source in sorted(cited - {token.source for token in tokens if token}):
        cell = evidence.cell(source)
        if cell and not any(_names_a_band(evidence, header, cell, source, rows[0]) for header in headers):
            yield unverifiable(f"Nothing makes {quoted([cell])} the edge of a band.", [cell])


def _names_a_band(evidence: Evidence, header: Header, cell: Cell, source: str, row: Row) -> bool:
    """Freight also takes an edge from the label of a band that has `/`, or prose, for its price."""
    column, place = header.grid.position(cell)[1], evidence.place_cell(row)
    entry, naming = header.grid.position(place) if place else (0, 0)
    if entry > header.area.bottom and naming == column:
        return False
    label = header.label(column)
    edges = [token.source for token in label.bounds[:2] if token] if label.bounds else []
    return label.role in _EDGE_COLUMNS or (source in edges and not row.is_strip_fee)


def _starts(evidence: Evidence, rows: Sequence[Row]) -> Iterator[Doubt]:
    """A price whose labels name no band starts at 0, or where the one before it ends."""
    tops = {row.limit_top for row in rows if row.served}
    for row in (row for row in rows if row.limit_bottom and row.limit_bottom not in tops):
        amounts = evidence.amounts(row)
        if amounts and not any(s.label.bounds or s.is_restated or (s.statement and s.entry) for s in amounts):
            yield unverifiable(
                f"Nothing says where the price under {amounts[0].words} starts.", amounts[0].cells
            )


def _units(evidence: Evidence, rows: Sequence[Row]) -> Iterator[Doubt]:
    """Bands that start at a bare 500 are not in kilograms without someone's word."""
    for said in evidence.amounts(rows[0])[:1]:
        top = said.label.bounds.top if said.label.bounds else None
        is_bare = top and not (top.unit or said.label.unit or evidence.answered("unit"))
        if top and is_bare and top.value >= LIGHTEST_IN_GRAMS and rows[0].limit_top != top.value:
            yield unverifiable(f"Nothing says what unit {said.words} is in.", said.label.cells)


def _is_within(evidence: Evidence, row: Row, said: Said, *, is_closed: bool) -> bool:
    assert said.label.bounds
    bottom, top = said.label.bounds[:2]
    is_split = "convention:minimum_charge" in (row.sources.get("limit_bottom"), row.sources.get("limit_top"))
    limits = [note.number.source for note in rules(evidence, "limit", row) if note.number]
    is_cut = is_split or row.sources.get("limit_top") in limits
    if top:
        slack = row.sources.get("limit_top", "").startswith("convention:")
        tops = readings(evidence, top, said)
        if row.limit_top is None or not any(0 <= t - row.limit_top <= (t if is_cut else slack) for t in tops):
            return False
    elif row.limit_top is not None and not (is_cut or is_closed):
        return False
    if not bottom or not bottom.value or is_split:
        return True
    # A band may start up to one unit lower than it is written: 2-3kg after 0-1kg, or 22KG+.
    return any(
        0 <= grams - row.limit_bottom <= grams / bottom.value for grams in readings(evidence, bottom, said)
    )
