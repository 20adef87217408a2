"""What an entry says of itself is borne out: its days, its currency, and what its price is for."""

from collections.abc import Iterator
from datetime import date

from qd_auditor.checks.doubts import Doubt, contradicted
from qd_auditor.checks.evidence import Evidence
from qd_auditor.checks.sites import Entry
from qd_recipe.asking import quoted
from qd_recipe.grammar import qualifiers
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.currencies import is_a_currency
from qd_recipe.grammar.dates import days_of, take_periods
from qd_recipe.grammar.passages import passage_in
from qd_sheets.cells import Cell
from qd_text.places.mentions import place_named
from qd_text.spelling import fold


def in_force(evidence: Evidence) -> Iterator[Doubt]:
    """No entry starts after the tariff does, or ends before the others."""
    effective = evidence.tariff.effective_date
    days = [found for entry in evidence.freight for found in _days(entry, effective)]
    starts = [(cell, start) for cell, start, _ in days if start]
    ends = {cell: end for cell, _, end in days if end}
    # A title may give only the month of the day on which every entry starts.
    is_shared = len({start for _, start in starts}) == 1 and len(starts) >= len(evidence.freight)
    for cell, start in starts:
        if effective and effective < (start.replace(day=1) if is_shared else start):
            yield contradicted(f"The entry with {quoted([cell])} is priced from {effective}.", [cell])
    last = max(ends.values(), default=date.min)
    for cell in (cell for cell, end in ends.items() if end < last):
        yield contradicted(f"The entry with {quoted([cell])} is priced after that day too.", [cell])


def _days(entry: Entry, near: date | None) -> Iterator[tuple[Cell, date | None, date | None]]:
    for cell, over in entry.asides:
        own = passage_in([cell])
        starts, ends = ((over.text + own).has(cue) for cue in (qualifiers.STARTS, qualifiers.ENDS))
        for period in take_periods(own)[0] if starts or ends else ():
            start, end = days_of(period, near) or (None, None)
            is_one_day = period.start == period.end
            yield cell, None if is_one_day and not starts else start, None if is_one_day and starts else end


def basis(evidence: Evidence) -> Iterator[Doubt]:
    """An entry may say in a cell of its own that its price is for each kilogram."""
    for entry, rows in evidence.freight.items():
        for cell, over in entry.asides if not any(row.increment_price for row in rows) else ():
            text = passage_in([cell])
            is_unit = text.shape == "U" and over.text.has(qualifiers.PRICED_BY)
            is_by_weight = text.has(words.PRICE_PER_WEIGHT) or words.PER_WEIGHT.fills(fold(cell.text))
            if (is_unit or is_by_weight) and not (text.all("MN") or evidence.answers_on(cell)):
                yield contradicted(f"The price beside {quoted([cell])} is read as a parcel's.", [cell])


def one_currency(evidence: Evidence) -> Iterator[Doubt]:
    code = evidence.tariff.currency
    for entry in evidence.freight:
        for cell, over in entry.asides:
            named = evidence.currencies.of_price(cell) if is_a_currency(cell.text) else []
            if named and code not in named and not over.text.has(qualifiers.LOCAL):
                yield contradicted(f"The currency is {code}, but {quoted([cell])} names another.", [cell])
    if code != "CNY":
        yield from _unsigned(evidence, code)


def _unsigned(evidence: Evidence, code: str) -> Iterator[Doubt]:
    """A Chinese price with no sign is in yuan, where only some other entry or table names a currency."""
    naming = {cell for cell in evidence.currencies.worded if code in evidence.currencies.of_price(cell)}
    places = {
        entry: cell for entry, rows in evidence.freight.items() if (cell := evidence.place_cell(rows[0]))
    }
    lines = [cell.row for cell in places.values()] or [0]
    outside = (cell for cell in naming if not evidence.sites.in_table(cell))
    if not naming or not all(min(lines) < cell.row < max(lines) for cell in outside):
        return
    for entry, place in places.items():
        own = [cell for at in entry.header.columns for cell in (entry.at(at), *entry.header.cells(at))]
        is_zone = place_named(evidence.freight[entry][0].destination).kind == "zone"
        if naming.isdisjoint(own) and not (place.text.isascii() or is_zone):
            yield contradicted(
                f"{quoted([min(naming)])} is in {code}, but {quoted([place])} may not be.", [place]
            )
