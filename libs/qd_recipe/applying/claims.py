"""Whether the rows bear out what a note says of weights and formulas."""

from collections.abc import Sequence
from decimal import Decimal
from math import ceil

from qd_recipe.applying.edges import HEAVY
from qd_recipe.grammar import cues
from qd_recipe.grammar.bands import Bounds
from qd_recipe.grammar.statements import Statement
from qd_tariff.rows import Row
from qd_text.weights import KILOGRAM, POUND

# From here on a limit may be for one piece, in a shipment of several.
_PIECE = 20 * KILOGRAM
_TIER = (HEAVY - 1) * KILOGRAM


def is_borne_out(rule: Statement, rows: Sequence[Row]) -> bool:
    freight = [row for row in rows if row.served and not row.is_strip_fee and _is_within(row, rule.bounds)]
    stepped = [row for row in freight if row.increment_weight]
    if rule.number:
        return _weight_holds(rule, rule.number.grams, freight, stepped)
    return _formula_holds(rule, freight, stepped)


def _weight_holds(rule: Statement, grams: Decimal, freight: list[Row], stepped: list[Row]) -> bool:
    match rule.kind:
        case "first_weight":
            return any(row.base_weight == grams for row in stepped or freight)
        case "step_weight":
            return not stepped or any(row.increment_weight == grams for row in stepped)
        case "light_step" | "heavy_step":
            own = (row for row in stepped if (row.limit_bottom >= _TIER) == (rule.kind == "heavy_step"))
            return {row.increment_weight for row in own} == {grams}
        case "last_weight":
            return all(row.limit_top and row.limit_top <= grams for row in freight)
        case "limit" if grams < _PIECE and not rule.places:
            return all(row.limit_bottom < grams for row in freight)
        case "least_weight":
            least = (
                max(row.base_weight or 0, row.limit_bottom, row.increment_weight or 0) for row in freight
            )
            # 不足100g按100g may as well be a step.
            may_be_a_step = bool(stepped) and rule.text.has(cues.SHORT_OF)
            return all(weight >= grams for weight in least) and not may_be_a_step
        case "excess":
            return {row.base_weight for row in _lightest(freight)} == {grams} and bool(stepped)
    return rule.kind != "minimum"


def _formula_holds(rule: Statement, freight: list[Row], stepped: list[Row]) -> bool:
    steps = {row.increment_weight for row in stepped if row.increment_weight}
    match rule.kind:
        case "rounded":
            return all(step >= POUND for step in steps)
        case "example":
            return all(_rounds_as_in(rule, row) for row in stepped)
        case "flat":
            return steps <= {1}
        case "by_weight":
            return stepped == freight
        case "partly_by_weight":
            is_by_kilograms = all(
                row.limit_top and row.limit_top - row.limit_bottom <= KILOGRAM for row in freight
            )
            return bool(stepped) or is_by_kilograms
        case "excess":
            return any(row.base_weight for row in stepped)
        case "whole_weight" if not rule.bounds:
            return any(row.base_weight == 0 for row in freight)
        case "whole_weight" | "for_each_parcel":
            return {row.base_weight for row in freight} == {0}
    return True


def _is_within(row: Row, bounds: Bounds | None) -> bool:
    bottom, top = (bounds or Bounds())[:2]
    is_above = not bottom or row.limit_top is None or row.limit_top > bottom.grams
    return is_above and (not top or row.limit_bottom < top.grams)


def _lightest(rows: Sequence[Row]) -> list[Row]:
    return list({row.destination: row for row in reversed(rows)}.values())


def _rounds_as_in(example: Statement, row: Row) -> bool:
    """2.3kg按3kg: a parcel of the one weight is charged as one of the other, and no less."""
    short, *between, charged = (token.grams for token in example.text.all("WN"))
    actual, step, first = (
        short + bool(between),
        row.increment_weight or KILOGRAM,
        row.base_weight or Decimal(0),
    )
    return charged <= first if actual <= first else first + ceil((actual - first) / step) * step == charged
