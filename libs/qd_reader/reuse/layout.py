"""What is kept of a confirmed sheet: its draft, and what the draft was right under. No price."""

from collections.abc import Sequence

from qd_reader.drafting import propose
from qd_reader.reuse.labels import is_within, labels_of
from qd_reader.reuse.masks import NUMBER, PLACES, mask
from qd_reader.reuse.outline import Outline, outline_of
from qd_reader.reuse.terms import formulas_of, rules_of
from qd_recipe.draft import Recipe
from qd_recipe.full import FullRecipe
from qd_recipe.outcomes import Reading
from qd_recipe.questions import Answer
from qd_sheets.cells import Quote, Sheet
from qd_tariff.records import Record


class Layout(Record):
    recipe: Recipe
    # The built-in reader wrote it, and so can write it anew for a sheet that has changed in any way.
    is_readers: bool = False
    # How it is moved to another sheet. None where only position tells its table from one that was not picked.
    outline: Outline | None = None
    labels: list[str]
    formulas: list[str]
    rules: str
    currency: str
    assumptions: list[str]


def learn(
    recipe: Recipe, reading: Reading, quote: Quote, picks: Sequence[str], answers: Sequence[Answer]
) -> Layout:
    full = reading.full_recipe or FullRecipe()
    return Layout(
        recipe=recipe,
        is_readers=propose(quote, picks, answers).recipe == recipe,
        outline=None if _has_twin(recipe, quote.sheet) else outline_of(recipe, quote.sheet),
        labels=[label.mask for label in labels_of(recipe, quote)],
        formulas=sorted(formulas_of(full)),
        rules=rules_of(full, quote),
        currency=full.currency.value if full.currency else "",
        assumptions=[assumption.name for assumption in reading.assumptions],
    )


def _has_twin(recipe: Recipe, sheet: Sheet) -> bool:
    """Whether the prices that were not picked stand under no word of their own."""
    unpicked = [area.spot for area, reason in recipe.dismissed.items() if reason == "not_picked"]
    texts = [cell for cell in sheet.cells if unpicked and mask(cell.text) not in (NUMBER, PLACES)]
    theirs = {cell.text for cell in texts if is_within(cell, unpicked)}
    return bool(unpicked) and theirs <= {cell.text for cell in texts if not is_within(cell, unpicked)}
