"""A row's amounts are the cited ones, and are what their labels say they are."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil

from qd_auditor.checks.doubts import Doubt, contradicted, unverifiable
from qd_auditor.checks.evidence import Evidence, Said
from qd_auditor.checks.steps import quoted_for
from qd_recipe.asking import PER_PARCEL, PER_WEIGHT, quoted
from qd_recipe.grammar import vocabulary as words
from qd_tariff.rows import Row
from qd_text.spelling import fold
from qd_text.weights import POUND, show_number

_ONCE = ("price", "per_parcel", "first_price")
_BY_WEIGHT = ("step_price", "rate")
_HEAVY = 9 * POUND


def values(evidence: Evidence, row: Row) -> Iterator[Doubt]:
    for field in ("base_amount", "increment_price"):
        value, source = getattr(row, field), row.sources.get(field, "")
        if value is None:
            continue
        terms, claim = evidence.terms(row, field), f"The {field} {show_number(value)}"
        cells = [said.cell for said in terms]
        if len(terms) <= source.count("+") or len({said.amount.source for said in terms}) < len(terms):
            if value or not source:
                yield contradicted(f"{claim} cites {source or 'nothing'}, which is not a price on the sheet.")
        elif "*" in source and not _is_least_charge(row, field):
            yield unverifiable(f"{claim} is the product {source}, which no label calls for.", cells)
        elif value not in _expected(evidence, row, field, terms):
            yield contradicted(f"{claim} is not what {quoted(cells)} says.", cells)


def _expected(evidence: Evidence, row: Row, field: str, terms: list[Said]) -> set[Decimal]:
    total = sum((said.amount.value for said in terms), Decimal(0))
    if _is_least_charge(row, field) and row.base_weight and row.increment_weight and row.increment_price:
        return {
            total
            - terms[-1].amount.value
            + ceil(row.base_weight / row.increment_weight) * row.increment_price
        }
    if field == "base_amount" or not row.increment_weight:
        return {total}
    quoted_weights = quoted_for(evidence, row, terms[0]) | (
        {row.increment_weight} if terms[0].is_restated else set()
    )
    return {total * row.increment_weight / grams for grams in quoted_weights if grams}


def _is_least_charge(row: Row, field: str) -> bool:
    """The rate times the least weight that it is charged on."""
    product = f"{row.sources.get('increment_price')}*{row.sources.get('base_weight')}"
    source = row.sources.get(field, "")
    return field == "base_amount" and source.endswith(product) and source.count("*") == 1


def increments(evidence: Evidence, row: Row) -> Iterator[Doubt]:
    """`+1` adds to some other price: that of the band before, or of the province."""
    for said in evidence.terms(row, "base_amount")[:1] if not row.is_strip_fee else ():
        if fold(said.cell.text).startswith("+") and not said.is_restated:
            text = f"{quoted([said.cell])} adds to another price, but is read as all that is charged."
            yield contradicted(text, [*said.cells, *filter(None, [evidence.place_cell(row)])])


def roles(evidence: Evidence, row: Row) -> Iterator[Doubt]:
    once, steps = evidence.terms(row, "base_amount"), evidence.terms(row, "increment_price")
    bases = {answer.value for answer in evidence.answered("basis")}
    allowed = _ONCE if steps or len(once) > 1 else (*_ONCE, "minimum")
    for said in once[:-1] if once and _is_least_charge(row, "base_amount") else once:
        is_said_flat = PER_PARCEL in bases and not steps and said.label.text.has(words.TRANSFER_FEE)
        yield from _role(evidence, said, allowed + ("rate",) * is_said_flat, "a price for the parcel")
    is_answered = PER_WEIGHT in bases
    for said in steps:
        may_be_rate = (is_answered or row.limit_bottom >= _HEAVY) and not (
            once or said.label.says_each_parcel
        )
        may_be_rate = may_be_rate or any(_is_its_unit_price(said, other) for other in once)
        unsaid = ("price", "") if is_answered else ("price",)
        yield from _role(evidence, said, _BY_WEIGHT + unsaid * may_be_rate, "a price by weight")
    if once and not steps and once[0].label.role == "first_price" and row.limit_top is None:
        yield contradicted(f"The first price under {once[0].words} is given to every weight.", once[0].cells)
    yield from _sum([said for said in once if said.label.role not in ("per_parcel", "rate")])
    yield from _sum(steps)
    if steps and not once and (shared := _shared_amount(evidence, row, steps[0])):
        yield unverifiable(f"{shared.words} is left out of the band under {steps[0].words}.", shared.cells)
    if once and steps and not _go_together(once[0], steps[0]) and not evidence.answered("rate_from"):
        yield contradicted(
            f"{once[0].cell.address} and {steps[0].cell.address} are not of one band.", steps[0].cells
        )


def _is_its_unit_price(said: Said, fee: Said) -> bool:
    """Under one band, beside 面单费, a plain 单价 can only be the rate."""
    own, theirs = said.label.bounds, fee.label.bounds
    is_one_band = own is not None and theirs is not None and own.key == theirs.key
    return is_one_band and fee.label.role == "per_parcel" and not said.label.says_each_parcel


def _sum(terms: list[Said]) -> Iterator[Doubt]:
    prices = [said for said in terms if not (said.is_fee or said.is_restated)]
    if len(prices) > 1:
        yield unverifiable(f"Nothing says that {prices[1].words} adds to {prices[0].words}.", prices[1].cells)


def _role(evidence: Evidence, said: Said, allowed: tuple[str, ...], use: str) -> Iterator[Doubt]:
    if said.is_restated or (said.entry and not said.label.is_price and evidence.has_added_column):
        return
    if not said.label.role and "" not in allowed:
        yield unverifiable(f"{said.words} is read as {use}, which its words do not say.", said.cells)
    elif said.label.role not in allowed:
        role = said.label.role.replace("_", " ")
        yield contradicted(f"{said.words} marks a {role}, but is read as {use}.", said.cells)
    elif nearer := _nearer_header(said):
        yield contradicted(f"{said.cell.address} is under {nearer}, not {said.words}.", said.cells)


def _nearer_header(said: Said) -> str:
    if not said.entry or said.statement or said.entry.row <= said.entry.header.area.bottom:
        return ""
    nearer = said.entry.label_above(said.column)
    own = [cell.text for cell in said.entry.header.cells(said.column)]
    return quoted([nearer]) if nearer and nearer.text not in own else ""


def _shared_amount(evidence: Evidence, row: Row, rate: Said) -> Said | None:
    """A price for each parcel that goes with another rate of this entry, though its label names no band."""
    rated = [other for other in evidence.rows_to[row.destination] if other.increment_price]
    amounts = (said for other in rated for said in evidence.terms(other, "base_amount"))
    shared = (said for said in amounts if said.label.role == "per_parcel" and not said.label.bounds)
    return next((said for said in shared if said.entry is rate.entry and rate.label.role == "rate"), None)


def _go_together(once: Said, step: Said) -> bool:
    if once.is_restated or step.is_restated:
        return True
    if once.statement or step.statement:
        return once.statement == step.statement
    return once.entry is None or step.entry is None or once.entry.header is step.entry.header
