"""What rests on a model's word alone. It is obeyed, but converges only once someone else bears it out."""

import json
from collections.abc import Iterator

from pydantic import BaseModel

from qd_auditor.checks.doubts import Doubt, unverifiable
from qd_auditor.checks.evidence import Evidence
from qd_messages import say
from qd_recipe.draft import Band, Table, references
from qd_recipe.references import Area, Reference
from qd_recipe.sources import CellSource
from qd_text.numbers import parse_number
from qd_text.spelling import fold

_MOST_CELLS = 6


def statements(evidence: Evidence) -> Iterator[Doubt]:
    if evidence.author != "model":
        return
    draft = evidence.draft
    for part in (*draft.lines, *draft.charges, *draft.weighing):
        yield _doubt(_written(part), _addresses(references(part)))
    for table in draft.tables:
        yield from _choices_in(table)
    for wording, statement in draft.statements.items():
        yield _doubt(f"“{wording}”: {_written(statement)}", _cells_saying(wording, evidence))
    for wording, places in draft.places.items():
        yield _doubt(f"“{wording}”: {', '.join(places) or wording}", _cells_saying(wording, evidence))
    for name in ("divisor", "effective_date", "end_date", "currency_cell"):
        if pointer := getattr(draft, name):
            yield _doubt(f"{name}: {pointer}", _addresses([pointer]))
    for area, reason in draft.dismissed.items():
        if _has_numbers(area, evidence) and not (reason == "not_picked" and _has_pick(evidence)):
            yield unverifiable(say("audit.dismissed", cells=area, reason=reason), *_addresses([area]))


def _choices_in(table: Table) -> Iterator[Doubt]:
    """What a table says beyond where its entries and their prices are."""
    header = _addresses([table.header or table.body], table.worksheet)
    for band in filter(_is_unusual, table.bands):
        yield _doubt(_written(band), [*_addresses(references(band), table.worksheet), *header])
    if table.skip:
        yield _doubt(f"skip: {', '.join(table.skip)}", header)


def _is_unusual(band: Band) -> bool:
    """Whether it is a fee, does arithmetic, or takes something from one cell for all its entries."""
    points_at_a_cell = any(spot.top and spot.left for found in references(band) for spot in found.spots)
    return (
        bool(band.fee) or points_at_a_cell or any(len(amount.spots) > 1 for amount in band.amounts.values())
    )


def _doubt(claim: str, addresses: list[str]) -> Doubt:
    return unverifiable(say("audit.models_word", claim=claim), *addresses[:_MOST_CELLS])


def _written(part: BaseModel) -> str:
    return json.dumps(part.model_dump(mode="json", exclude_defaults=True), ensure_ascii=False)


def _addresses(pointers: list[Reference], worksheet: str = "") -> list[str]:
    """The first cell of each pointer that is not a whole row or column."""
    spots = [spot for pointer in pointers for spot in pointer.spots if spot.top and spot.left]
    sources = (CellSource(spot.top, spot.left, worksheet=spot.worksheet or worksheet) for spot in spots)
    return list(dict.fromkeys(source.address for source in sources))


def _cells_saying(wording: str, evidence: Evidence) -> list[str]:
    return [cell.address for cell in evidence.quote.sheet.cells if fold(wording) in fold(cell.text)]


def _has_numbers(area: Area, evidence: Evidence) -> bool:
    sheet = evidence.quote.worksheet(area.spot.worksheet)
    inside = (cell for cell in (sheet.cells if sheet else ()) if area.spot.holds(cell.row, cell.column))
    return any(parse_number(cell.text) is not None for cell in inside)


def _has_pick(evidence: Evidence) -> bool:
    return any(answer.kind == "table" for answer in evidence.answers)
