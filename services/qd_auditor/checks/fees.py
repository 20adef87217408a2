"""A fee is on top of the freight, once, and on its own dates."""

from collections.abc import Iterator
from datetime import date

from qd_auditor.checks.doubts import Doubt, contradicted, unverifiable
from qd_auditor.checks.evidence import Evidence, Said
from qd_auditor.checks.sites import is_label
from qd_auditor.checks.weights import is_further_rate
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.dates import days_of, take_periods
from qd_recipe.grammar.passages import passage_in
from qd_recipe.kinds import label_of
from qd_tariff.rows import Row
from qd_tariff.wording import show_charge
from qd_text.places.mentions import EVERYWHERE, place_named


def fees(evidence: Evidence, row: Row) -> Iterator[Doubt]:
    if not row.served and (row.is_strip_fee or row.valid_from or row.valid_to):
        yield unverifiable(f"Nothing says that {show_charge(row)} is withdrawn.")
    for said in evidence.amounts(row)[:1]:
        if said.is_restated or not said.label.role:
            continue
        if said.is_fee and not row.is_strip_fee and not is_further_rate(row, said):
            yield contradicted(
                f"{said.words} is a fee on top of the freight, but is read as freight.", said.cells
            )
        elif row.is_strip_fee and not said.is_fee and not _may_be_a_fee(evidence, row, said):
            yield unverifiable(
                f"{said.words} is read as a fee on top of the freight, which it does not say.", said.cells
            )
        if (row.valid_from, row.valid_to) not in _days(evidence, row, said):
            yield contradicted(f"The dates of {show_charge(row)} are not those of {said.words}.", said.cells)
        if row.is_strip_fee:
            yield from _stacking(evidence, row, said)
            yield from _past_the_freight(evidence, row, said)
        rows = evidence.rows_to[row.destination] if row.is_strip_fee else []
        if any(other.fee_name != row.fee_name and said in evidence.amounts(other) for other in rows):
            yield contradicted(f"The amount at {said.amount.source} is charged twice.", said.cells)


def _past_the_freight(evidence: Evidence, row: Row, said: Said) -> Iterator[Doubt]:
    """After a last band of 1kg以内, 1-2kg加收 is how the freight goes on."""
    tops = [own.limit_top for own in evidence.rows_to[row.destination] if own.served and not own.is_strip_fee]
    if said.entry and tops and all(top is not None and top <= row.limit_bottom for top in tops):
        yield unverifiable(f"{said.words} is read as a fee, on weights that have no freight.", said.cells)


def _may_be_a_fee(evidence: Evidence, row: Row, said: Said) -> bool:
    """A table of fees says so once, in its title or in another of its headers."""
    if not said.entry:
        return False
    header = said.entry.header
    texts = [header.grid.at(header.area.top - 1, column) for column in header.columns]
    texts += [cell for at in header.columns if not header.label(at).is_price for cell in header.cells(at)]
    is_titled = any(cell and is_label(cell) and label_of(cell).fee for cell in texts)
    freight = [other for other in evidence.rows_to[row.destination] if not other.is_strip_fee]
    is_beside_freight = any(own.entry is said.entry for other in freight for own in evidence.amounts(other))
    is_per_parcel = said.label.role == "per_parcel" and not row.increment_price and is_beside_freight
    return is_titled or is_per_parcel or evidence.has_added_column


def _days(evidence: Evidence, row: Row, said: Said) -> list[tuple[date | None, date | None] | None]:
    periods = list(said.statement.periods) if said.statement else []
    if said.entry and row.is_strip_fee and not periods:
        cells = [*said.label.cells, *filter(None, map(said.entry.at, said.entry.header.columns))]
        periods = take_periods(passage_in(dict.fromkeys(cells)))[0]
    # A date that was given with the run has no say in the year that a note means.
    is_sheets = evidence.cell(evidence.tariff.sources.get("effective_date", ""))
    near = evidence.tariff.effective_date if is_sheets else row.valid_from or row.valid_to
    return [days_of(period, near) for period in periods] or [(None, None)]


def _stacking(evidence: Evidence, row: Row, said: Said) -> Iterator[Doubt]:
    """A city's fee replaces its province's of the same name, and adds to any other. So names set prices."""
    wider = [*place_named(row.destination).within, EVERYWHERE] if row.destination != EVERYWHERE else []
    for other in (other for name in wider for other in evidence.rows_to[name] if other.is_strip_fee):
        for theirs in evidence.amounts(other)[:1]:
            own, their = said.statement, theirs.statement
            if own and their and own.places and not (own.periods or their.periods):
                is_same = own.name == their.name and other.destination != EVERYWHERE
                is_same = is_same and not own.text.has(words.ONCE_MORE)
                if is_same != (row.fee_name == other.fee_name) and not (
                    their.places and other.destination == EVERYWHERE
                ):
                    how = "adds to" if is_same else "replaces"
                    yield unverifiable(
                        f"Nothing says that {said.words} {how} {theirs.words}.", [said.cell, theirs.cell]
                    )
