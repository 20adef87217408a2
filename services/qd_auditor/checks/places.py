"""A row's destination is named where it cites, and its prices are that place's own."""

from collections.abc import Iterator

from qd_auditor.checks.doubts import Doubt, contradicted, unverifiable
from qd_auditor.checks.evidence import Evidence, Said
from qd_auditor.checks.sites import Entry
from qd_recipe.applying.cells import zone_key
from qd_recipe.asking import quoted
from qd_recipe.grammar import qualifiers
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.passages import passage_in
from qd_recipe.kinds import label_of
from qd_sheets.cells import Cell
from qd_tariff.rows import Row
from qd_text.places.mentions import EVERYWHERE, place_named
from qd_text.spelling import fold

_NO_DESTINATIONS = ("origin", "remark", "transit_time")
_OTHER_LABELS = ("band", *words.DESCRIBING, *words.WEIGHT_COLUMNS)
_TITLE_ROWS = 3


def places(evidence: Evidence, row: Row) -> Iterator[Doubt]:
    source = row.sources.get("destination", "")
    cell = evidence.cell(source)
    if source.startswith(("answer:", "comment:")) or _is_exempted(evidence, row):
        return
    if cell and not _names(evidence, cell, row.destination):
        yield contradicted(f"{quoted([cell])} does not name {row.destination}.", [cell])
    elif not cell and not (row.is_strip_fee and row.destination == EVERYWHERE):
        yield contradicted(f"No cell is cited for {row.destination}.")
    elif cell and _is_unknown(row.destination) and label_of(cell).role in _OTHER_LABELS:
        yield unverifiable(f"{quoted([cell])} is read as a destination, but reads like a label.", [cell])
    else:
        for said in evidence.amounts(row):
            yield from _is_its_own(evidence, row, cell, said)


def _is_unknown(name: str) -> bool:
    return place_named(name).kind == "unknown" and not words.FORMER_COUNTRIES.fills(fold(name))


def _is_exempted(evidence: Evidence, row: Row) -> bool:
    """A fee of nothing, for a place that the fee's note makes an exception of."""
    excepted = (place.name for _, note in evidence.stated["fee"] for place in note.excepted)
    return row.is_strip_fee and not (row.base_amount or row.increment_price) and row.destination in excepted


def _names(evidence: Evidence, cell: Cell, name: str) -> bool:
    named = read_destination(cell.text)
    if any(place.name == name for place in (*named.places, *named.excepted)):
        return True
    mentioned = [place for token in passage_in([cell], places=True).all("P") for place in token.places]
    place = place_named(name)
    return (
        place in mentioned
        or name in (cell.text, zone_key(cell.text))
        or (place.kind == "unknown" and " ".join(fold(name).split()) in " ".join(fold(cell.text).split()))
        # A city or district that is known only with its province, which is in another column.
        or any(place in read_destination(f"{whole}{cell.text}").places for whole in place.within)
    )


def _is_its_own(evidence: Evidence, row: Row, cell: Cell | None, said: Said) -> Iterator[Doubt]:
    where, named = row.destination, said.statement.places if said.statement else None
    if said.is_restated or (said.entry and said.entry.row <= said.entry.header.area.bottom):
        return
    if said.statement and any(place.name == where for place in said.statement.excepted):
        yield contradicted(f"{said.words} makes an exception of {where}, which is charged.", [said.cell])
    elif named:
        # A minimum or a further rate for a province holds in its cities too.
        lineage = (
            [where, *place_named(where).within] if cell is not said.cell and not row.is_strip_fee else [where]
        )
        if cell and row.is_strip_fee:
            lineage += zones_of(evidence, cell)
        if not any(place.name in lineage for place in named.places):
            yield contradicted(
                f"The price at {said.amount.source} is for {named.text}, not {where}.", [said.cell]
            )
    elif not cell:
        is_for_all = passage_in([said.cell]).has(words.EVERY_PARCEL) or not evidence.is_beside_entries(
            said.cell
        )
        if not (said.statement and is_for_all):
            yield unverifiable(f"{said.words} is charged everywhere, which it does not say.", said.cells)
    elif said.entry:
        yield from _in_entry(evidence, cell, said, said.entry)
    elif said.label.role == "minimum" or (said.statement and row.continues_previous):
        return
    elif evidence.sheet.at(cell.row, said.cell.column) is not said.cell:
        yield unverifiable(f"Nothing ties {quoted([said.cell])} to {quoted([cell])}.", [said.cell, cell])


def _in_entry(evidence: Evidence, cell: Cell, said: Said, entry: Entry) -> Iterator[Doubt]:
    grid = entry.header.grid
    row, column = grid.position(cell)
    if grid.at(row, said.column) is said.cell or entry.shown(column) is cell:
        label = entry.header.label(column)
        # A customer's name may head the destinations, where no other column is headed as such.
        is_other = label.role in _NO_DESTINATIONS or (
            label.role == "product" and "destination" in entry.header.with_role
        )
        is_other = is_other and not label.text.has(words.NAMING["destination"])
        if is_other or label.text.has(qualifiers.LEAVES_OUT):
            over = entry.header.cells(column)
            yield contradicted(f"The column {quoted(over)} is read as the destinations.", over)
        elif unread := _unread_places(evidence, cell, entry):
            yield contradicted(
                f"The prices of {quoted([unread])} are given to {quoted([cell])}.", [unread, cell]
            )
    elif entry.table and entry.table.destinations.spot[:2] == cell[:2]:
        if not _is_title(cell, entry):
            yield unverifiable(f"Nothing makes {quoted([cell])} the destination of {said.words}.", [cell])
    elif not (_is_borrowed(evidence, grid.at(row, said.column)) or _is_in_its_zone(evidence, cell, entry)):
        yield contradicted(
            f"The price at {said.cell.address} is not that of {quoted([cell])}.", [said.cell, cell]
        )


def _unread_places(evidence: Evidence, cell: Cell, entry: Entry) -> Cell | None:
    """The entry's places, where a serial number or a zone's name was read in their stead."""
    if any(place.kind != "zone" for place in read_destination(cell.text).places):
        return None
    for other in filter(None, map(entry.at, entry.header.with_role.get("destination", []))):
        named = read_destination(other.text)
        if other is not cell and named.is_clear and not any(evidence.rows_to[p.name] for p in named.places):
            return other
    return None


def _is_title(cell: Cell, entry: Entry) -> bool:
    """It stands just over a table whose entries name no place of their own."""
    assert entry.table
    header = entry.table.header.spot
    named = (own for column in entry.header.columns if (own := entry.at(column)) and own is not cell)
    is_over = header.top - _TITLE_ROWS <= cell.row <= header.bottom
    return is_over and not any(read_destination(own.text).is_clear for own in named)


def _is_borrowed(evidence: Evidence, own: Cell | None) -> bool:
    """The entry says 同上, or a person said that it shares the price above."""
    return words.DITTO.fills(fold(own.text)) if own else bool(evidence.answered("merged"))


def _is_in_its_zone(evidence: Evidence, cell: Cell, entry: Entry) -> bool:
    """The entry names a zone, and the cited cell has places of that zone."""
    zones = {zone_key(own.text) for column in entry.header.columns if (own := entry.shown(column))}
    return not zones.isdisjoint(zones_of(evidence, cell))


def zones_of(evidence: Evidence, cell: Cell) -> set[str]:
    """The zones that this cell lists the places of, or that stand beside it in its table."""
    entry = evidence.sites.in_table(cell)
    beside = map(entry.at, entry.header.with_role.get("zone", [])) if entry else ()
    return _zones_listed(evidence, cell) | {zone_key(own.text) for own in beside if own}


def _zones_listed(evidence: Evidence, cell: Cell) -> set[str]:
    defined = {note.name for note in evidence.statements(cell) if note.kind == "zone"}
    defined.add(zone_key(fold(cell.text).partition(":")[0]) if ":" in fold(cell.text) else "")
    for listing in evidence.recipe.zones:
        spot = listing.zone.spot
        rows = range(cell.row, listing.body.spot.top - 1, -1) if not spot.top else [spot.top]
        names = (evidence.sheet.at(row, spot.left or cell.column) for row in rows)
        defined |= {zone_key(name.text) for name in [next(filter(None, names), None)] if name}
    return defined - {""}
