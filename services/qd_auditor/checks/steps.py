"""A row's step is the one that the sheet states, or else an answer's or a convention's."""

from collections.abc import Iterator
from decimal import Decimal

from qd_auditor.checks.doubts import Doubt, contradicted, unverifiable
from qd_auditor.checks.evidence import Evidence, Said
from qd_auditor.checks.weights import is_restated, readings, rules
from qd_recipe.grammar.statements import Statement
from qd_tariff.rows import Row
from qd_text.places.mentions import place_named
from qd_text.weights import KILOGRAM, POUND, show_weight


def step(evidence: Evidence, row: Row) -> Iterator[Doubt]:
    source, grams = row.sources.get("increment_weight", ""), row.increment_weight
    for said in evidence.terms(row, "increment_price")[:1]:
        if said.is_restated or is_restated(evidence, source):
            continue
        claim, per = f"the step is {show_weight(grams or Decimal(0))}", said.label.per
        stated = said.entry.weight("step_weight", said.column) if said.entry else None
        is_further = said.label.role == "step_price"
        # 元/kg says what a rate is for, and not how the weight is rounded.
        if not stated and per and per.kind != "U" and (is_further or per.value != 1):
            stated = per
        elif not is_further and place_named(row.destination).kind == "country":
            per = None
        notes = [note for note in rules(evidence, "step_weight", row) if note.number]
        if stated:
            if grams not in readings(evidence, stated, said):
                yield contradicted(f"{said.words} states its step, but {claim}.", said.cells)
        elif source.startswith(("answer:", "convention:")):
            yield from _assumed_step(evidence, row, said, notes)
        elif source not in [token.source for token in (per, *(note.number for note in notes)) if token]:
            yield unverifiable(f"Nothing says that {claim} ({source}) under {said.words}.", said.cells)


def _assumed_step(evidence: Evidence, row: Row, said: Said, notes: list[Statement]) -> Iterator[Doubt]:
    grams, is_tier = row.increment_weight, said.label.role != "step_price" and row.limit_bottom >= 9 * POUND
    claim = f"the step under {said.words} is taken to be {show_weight(grams or Decimal(0))}"
    general = [note.number for note in notes if note.number and not note.bounds and not is_tier]
    if general and grams not in readings(evidence, general[0]):
        yield contradicted(f"A note states the step ({general[0].source}), but {claim}.", said.cells)
    elif row.sources["increment_weight"].startswith("convention:") and grams not in quoted_for(
        evidence, row, said
    ):
        yield contradicted(f"No convention says so, but {claim}.", said.cells)


def quoted_for(evidence: Evidence, row: Row, said: Said) -> set[Decimal]:
    """The weight that a rate is the price of."""
    if per := said.label.per or (
        said.label.unit if said.label.role != "price" and not said.label.bounds else None
    ):
        stated = readings(evidence, per, said)
        return stated if said.label.per else {*stated, KILOGRAM, POUND, row.increment_weight or KILOGRAM}
    if said.label.role == "step_price":
        return {row.increment_weight or KILOGRAM}
    return {KILOGRAM, POUND, *evidence.units_stated}
