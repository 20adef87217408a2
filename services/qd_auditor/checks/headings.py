"""Tables that are read as one freight are one: no heading makes a part of them something else."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from qd_auditor.checks.doubts import Doubt, contradicted, unverifiable
from qd_auditor.checks.evidence import Evidence
from qd_auditor.checks.sites import Entry
from qd_recipe.asking import quoted
from qd_recipe.grammar import cues, qualifiers
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.dates import days_of, take_periods
from qd_recipe.grammar.passages import Passage, passage_in
from qd_recipe.kinds import stands_for_a_price
from qd_recipe.references import Spot
from qd_sheets.cells import Cell
from qd_text.places.mentions import ALL_OTHERS, place_named
from qd_text.spelling import fold

_LONGEST_HEADING = 40
# A heading may stand this many rows above its table.
_REACH = 2
_OF_A_NOTE = (qualifiers.LOOKS_BACK, words.NOTE_HEADING, *cues.COVERING.values())


def headings(evidence: Evidence) -> Iterator[Doubt]:
    """The first table is what the sheet is about, whatever heads it. Later headings must keep to that."""
    parts = _parts(evidence)
    entries = [entry for own in parts.values() for entry in own]
    opening = _opening(evidence, entries[0]) if entries else ""
    for heading, own in parts.items():
        is_further = all(row.continues_previous for entry in own for row in evidence.freight[entry])
        if not heading or entries[0] in own or is_further or _is_settled(evidence, heading):
            continue
        text, claim = passage_in([heading], places=True), f"The prices under {quoted([heading])}"
        if _starts_later(evidence, text, opening):
            yield contradicted(f"{claim} are charged from {evidence.tariff.effective_date}.", [heading])
        elif _is_apart(text, opening) or (_says_more(text, opening) and _overrides(evidence, own)):
            yield unverifiable(f"{claim} are read as the whole freight of any parcel.", [heading])


def _parts(evidence: Evidence) -> dict[Cell | None, list[Entry]]:
    """The entries of freight, under the nearest heading in or over their table, and under their product."""
    parts: dict[Cell | None, list[Entry]] = defaultdict(list)
    heading, before = None, None
    for entry in sorted(evidence.freight, key=lambda entry: (_area(entry), entry.row)):
        is_same = before is not None and before.header is entry.header
        heading = heading if is_same else _title(evidence, entry)
        start = before.row if before and is_same else entry.header.area.bottom
        columns = entry.header.area.left, entry.header.area.right
        between = [] if entry.header.grid.across else range(entry.row - 1, start, -1)
        heading = next(filter(None, (_alone(evidence, row, *columns) for row in between)), heading)
        parts[heading].append(entry)
        for product in filter(None, map(entry.at, entry.header.with_role.get("product", []))):
            parts[product].append(entry)
        before = entry
    return parts


def _area(entry: Entry) -> Spot:
    return entry.header.grid.turned(entry.header.area)


def _title(evidence: Evidence, entry: Entry) -> Cell | None:
    assert entry.table
    area, right = _area(entry), entry.table.body.spot.right
    rows = range(area.top - 1, max(area.top - 1 - _REACH, 0), -1)
    found = (_alone(evidence, row, area.left, right) for row in rows)
    return next((cell for cell in found if cell and not evidence.sites.in_table(cell)), None)


def _alone(evidence: Evidence, row: int, left: int, right: int) -> Cell | None:
    """A row's only cell, if it is short and is no note on what came before."""
    cells = [cell for cell in evidence.sites.rows.get(row, ()) if cell.text and left <= cell.column <= right]
    if len(cells) != 1 or len(cells[0].text) > _LONGEST_HEADING or evidence.statements(cells[0]):
        return None
    text = passage_in(cells)
    is_note = stands_for_a_price(cells[0]) or any(map(text.has, _OF_A_NOTE))
    return cells[0] if text.has(qualifiers.LOOKS_AHEAD) or not is_note else None


def _opening(evidence: Evidence, first: Entry) -> str:
    """The sheet's words down to its first entry: its courier, warehouse, customer and product."""
    assert first.table
    last, right = _area(first).top if first.header.grid.across else first.row, first.table.body.spot.right
    cells = (cell for cell in evidence.sheet.cells if cell.row <= last and cell.column <= right)
    return " ".join(fold(cell.text) for cell in cells)


def _is_settled(evidence: Evidence, heading: Cell) -> bool:
    picks = (answer.value for answer in evidence.answered("pick", "table"))
    parts = (fold(part) for pick in picks for part in pick.split(words.LABEL_JOINT))
    return bool(evidence.answers_on(heading)) or any(part in fold(heading.text) for part in parts)


def _starts_later(evidence: Evidence, text: Passage, opening: str) -> bool:
    if all(day.text in opening for day in text.all("D")):
        return False
    effective = evidence.tariff.effective_date
    periods = (days_of(period, effective) for period in take_periods(text)[0])
    return any(period and period[0] and effective and period[0] > effective for period in periods)


def _is_apart(text: Passage, opening: str) -> bool:
    return any(str(cue) not in opening for cue in text.each(qualifiers.NOT_THE_FREIGHT))


def _says_more(text: Passage, opening: str) -> bool:
    rest = re.findall(r"\w+", text.without(qualifiers.WHERE_AND_HOW_HEAVY).shape)
    return any(word not in opening for word in rest)


def _overrides(evidence: Evidence, own: Sequence[Entry]) -> bool:
    """Whether the other entries would price these places, were it not for these."""
    ours = {row.destination for entry in own for row in evidence.freight[entry]}
    wider = {whole for name in ours for whole in (*place_named(name).within, ALL_OTHERS)} - ours
    return any(row.served and not row.is_strip_fee for name in wider for row in evidence.rows_to[name])
