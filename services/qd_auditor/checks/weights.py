"""A row's weights are the cited ones, and its first weight is the one that the sheet states."""

from collections.abc import Iterator
from decimal import Decimal

from qd_auditor.checks.doubts import Doubt, contradicted, unverifiable
from qd_auditor.checks.evidence import Evidence, Said
from qd_recipe.asking import quoted
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.statements import Statement
from qd_recipe.grammar.tokens import Token
from qd_sheets.cells import Cell
from qd_tariff.rows import Row
from qd_tariff.wording import show_band
from qd_text.places.mentions import place_named
from qd_text.weights import KILOGRAM, POUND, parse_weight, show_weight

WEIGHT_FIELDS = ("limit_bottom", "limit_top", "base_weight", "increment_weight")
# A bare weight below this is never in grams.
LIGHTEST_IN_GRAMS = 50


def readings(evidence: Evidence, token: Token, said: Said | None = None) -> set[Decimal]:
    """The grams that a weight may be: just one, unless its unit is stated nowhere near it."""
    if unit := token.unit or (said.label.unit.unit if said and said.label.unit else None):
        return {token.value * unit}
    answered = [parse_weight(answer.value) for answer in evidence.answered("unit")] + evidence.units_stated
    return {
        token.value * unit
        for unit in (KILOGRAM, POUND, *answered, *[Decimal(1)] * (token.value >= LIGHTEST_IN_GRAMS))
    }


def cited_weights(evidence: Evidence, row: Row) -> Iterator[Doubt]:
    for field in WEIGHT_FIELDS:
        grams, source = getattr(row, field), row.sources.get(field, "")
        if grams is None or source.startswith("convention:") or not (grams or source):
            continue
        claim = f"{field} {show_weight(grams)}"
        if source.startswith("answer:"):
            answers = [answer for answer in evidence.answers if source == f"answer:{answer.key or 'kept'}"]
            if not any(
                a.kind == "note" or (a.kind.endswith("_weight") and parse_weight(a.value) == grams)
                for a in answers
            ):
                yield contradicted(f"No answer gives the {claim}.")
        elif not (token := evidence.token(source)) or not (cell := evidence.cell(source)):
            yield contradicted(f"The {claim} cites {source or 'nothing'}, which is no number on the sheet.")
        elif token.kind in "MR" or not (_may_be(evidence, token, grams) or _is_a_unit_in(cell, token, grams)):
            yield contradicted(f"The {claim} is not what {quoted([cell])} says.", [cell])


def _is_a_unit_in(cell: Cell, token: Token, grams: Decimal) -> bool:
    """A unit on its own has no number to cite, and its cell may name several."""
    return token.kind == "U" and any(unit.grams == grams for unit in passage_in([cell]).all("U"))


def _may_be(evidence: Evidence, token: Token, grams: Decimal) -> bool:
    """Which unit a bare number has is for its label to say, and is checked there."""
    return grams in readings(evidence, token) or (
        not token.unit and grams / (token.value or 1) in (1, 500, POUND / 16)
    )


def first_weight(evidence: Evidence, row: Row) -> Iterator[Doubt]:
    firsts, steps = evidence.terms(row, "base_amount"), evidence.terms(row, "increment_price")
    if not steps:
        if firsts and (row.base_weight != row.limit_top or row.continues_previous):
            band = show_band(row.limit_bottom, row.limit_top)
            yield contradicted(
                f"The price of the band {band} is flat, but is not written so.", firsts[0].cells
            )
    elif not any(said.is_restated for said in firsts + steps):
        yield from _first_weight(evidence, row, firsts[0] if firsts else None, steps[0])


def _first_weight(evidence: Evidence, row: Row, first: Said | None, step: Said) -> Iterator[Doubt]:
    source, grams = row.sources.get("base_weight", ""), row.base_weight
    claim = f"the base weight is {show_weight(grams or Decimal(0))}"
    if row.continues_previous and (first or grams != row.limit_bottom):
        yield contradicted(
            f"The band under {step.words} adds to the one before, which it does not say.", step.cells
        )
    elif first and (stated := stated_first(evidence, row, first, step)):
        if grams not in readings(evidence, stated, first) and not is_restated(evidence, source):
            cells = [*filter(None, [evidence.cell(stated.source)]), *first.cells]
            yield contradicted(f"{quoted(cells[:1])} states the first weight, but {claim}.", cells)
    elif source.startswith("answer:"):
        return
    elif "*" in row.sources.get("base_amount", ""):
        stated_least = [note.number for note in rules(evidence, "least_weight", row)]
        stated_least.append(step.entry.weight("least_weight", step.column) if step.entry else None)
        if not any(token and token.source == source for token in stated_least):
            yield unverifiable(
                f"Nothing says that {source} is the least weight under {step.words}.", step.cells
            )
    elif first and first.label.role == "first_price" and first.label.text.has(words.FIRST):
        doubt = contradicted if source.startswith("convention:") else unverifiable
        yield doubt(f"{first.words} states no first weight, but {claim} ({source}).", first.cells)
    elif first or not (step.label.role == "step_price" or is_further_rate(row, step)):
        if grams:
            yield contradicted(
                f"The rate under {step.words} is on the whole weight, but {claim}.", step.cells
            )
        elif step.label.role == "step_price" and not _says_whole(evidence, step, first):
            yield unverifiable(f"{step.words} does not say that it is on the whole weight.", step.cells)
    elif not _says_whole(evidence, step, None) and not _continues(evidence, row):
        yield contradicted(f"The rate under {step.words} is on the excess, but {claim}.", step.cells)


def is_further_rate(row: Row, said: Said) -> bool:
    """Past the last band, 3kg以上每公斤加收 is worded as a fee, but is how the freight goes on."""
    bounds = said.label.bounds
    return said.is_fee and not row.is_strip_fee and row.continues_previous and bool(bounds and bounds.bottom)


def is_restated(evidence: Evidence, source: str) -> bool:
    return any(source == f"answer:{answer.key or 'kept'}" for answer in evidence.answered("note"))


def _continues(evidence: Evidence, row: Row) -> bool:
    own = (other for other in evidence.rows_to[row.destination] if other.fee_name == row.fee_name)
    must_add = any(other.served and other.limit_top == row.limit_bottom for other in own)
    return row.base_weight == row.limit_bottom and (row.continues_previous or not must_add)


def _says_whole(evidence: Evidence, step: Said, first: Said | None) -> bool:
    texts = [said.label.text for said in (step, first) if said]
    is_noted = first is not None and bool(evidence.stated["whole_weight"])
    return (is_noted or any(text.has(words.WHOLE_WEIGHT) for text in texts)) and not texts[0].has(
        words.EXCESS
    )


def stated_first(evidence: Evidence, row: Row, first: Said, step: Said) -> Token | None:
    """A note on this very place outranks the label, and the label a note on everyone."""
    if step.label.role == "rate" and first.label.role != "first_price":
        return None
    notes = [] if row.is_strip_fee else rules(evidence, "first_weight", row)
    own = first.label.first_weight or step.label.first_weight
    if not own and first.label.role == "first_price" and not first.statement:
        own = first.label.per
    if not own and first.statement and first.entry:
        # A city's exception in brackets shares the first weight of the price before it.
        charges = (charge for note in evidence.statements(first.cell) for charge in note.charges)
        own = next((charge.first_weight for charge in charges), None)
    return next(filter(None, [*(n.number for n in notes if n.places), own, *(n.number for n in notes)]), None)


def rules(evidence: Evidence, kind: str, row: Row) -> list[Statement]:
    """The notes of a kind that cover a row's place, the most particular first."""
    found = [(cell, note) for cell, note in evidence.stated[kind] if _stands_by(evidence, cell, note, row)]
    if not (found := [(cell, note) for cell, note in found if _reaches(note, row)]):
        return []
    place = place_named(row.destination)
    own = Token("P", 0, 0, "", places=(place,))
    notes = [
        note._replace(places=own) if not note.places and evidence.is_beside_entries(cell) else note
        for cell, note in found
    ]
    named = [
        [known.name for known in note.places.places if known.kind != "others"] if note.places else []
        for note in notes
    ]
    particular = [
        note
        for name in (place.name, *place.within)
        for note, names in zip(notes, named, strict=True)
        if name in names
    ]
    return particular + [
        note._replace(places=None) for note, names in zip(notes, named, strict=True) if not names
    ]


def _reaches(note: Statement, row: Row) -> bool:
    bottom, top = (
        edge.value * (edge.unit or KILOGRAM) if edge else None for edge in (note.bounds or Bounds())[:2]
    )
    return (not bottom or row.limit_bottom >= bottom - KILOGRAM) and (not top or row.limit_bottom < top)


def _stands_by(evidence: Evidence, cell: Cell, note: Statement, row: Row) -> bool:
    """A remark beside a table speaks of its own entry."""
    if note.places or not evidence.is_beside_entries(cell):
        return True
    return any(evidence.sheet.at(said.cell.row, cell.column) is cell for said in evidence.amounts(row))
