"""What a full recipe says apart from its places, money and dates: its formulas, charges and weighing."""

import hashlib
from decimal import Decimal

from qd_reader.reuse.masks import mask
from qd_recipe.full import FullBand, FullRecipe
from qd_recipe.sources import Stated
from qd_sheets.cells import Quote
from qd_text.tokens import tokens_in
from qd_text.weights import show_number


def formulas_of(full: FullRecipe) -> set[str]:
    """Each distinct band, as its fee's name, formula and weights."""
    return {
        _formula(mask(prices.fee.value) if prices.fee else "", band)
        for prices in full.prices
        for band in prices.bands
        if band.formula != "not_served"
    }


def rules_of(full: FullRecipe, quote: Quote) -> str:
    """A digest of the charges, the weighing and the scale of money, which may not change at all."""
    parts = [_weight(full.money_scale)]
    for charge in full.charges:
        parts += [
            mask(charge.name),
            charge.kind,
            charge.of,
            _weight(charge.per_weight),
            str(not charge.figure),
        ]
        parts.append(charge.when.model_dump_json(exclude={"valid_from", "valid_to"}))
    parts += sorted(
        {rule.model_dump_json(exclude={"sources": True, "when": {"places"}}) for rule in full.weighing}
    )
    if any(clause.outcome == "restated" and not _names_a_place(clause.text) for clause in full.clauses):
        # Whoever restated a note on 偏远 or 二区 listed the places that the group had then.
        parts += [mask(cell.text, keeps_places=True) for cell in quote.sheet.cells]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def _formula(fee: str, band: FullBand) -> str:
    weights = (band.above, band.up_to, band.first_weight, band.per, band.step, band.least_weight)
    amounts = {"price": band.price, "rate": band.rate, "minimum": band.minimum}
    return " ".join([fee, band.formula, *map(_weight, weights), *(name for name in amounts if amounts[name])])


def _weight(weight: Stated[Decimal] | None) -> str:
    return show_number(weight.value) if weight else "-"


def _names_a_place(text: str) -> bool:
    return any(place.kind != "zone" for token in tokens_in(text) for place in token.places)
