"""The soft confirmation: does a learned layout still fit, and if not, what has changed?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from qd_recipe.apply import apply
from qd_recipe.draft import Recipe
from qd_recipe.outcomes import Reading
from qd_recipe.questions import Answer
from qd_recipe.reuse.layout import Layout, alongside, picks_in
from qd_recipe.reuse.masking import Label, wording_of
from qd_recipe.reuse.matching import Match, quoted
from qd_recipe.reuse.moving import recipe_for
from qd_sheets.cells import Cell, Sheet
from qd_text.numbers import parse_number

MOST_CHANGES = 8
_MOST_COMPARED = 200


class Refit(NamedTuple):
    recipe: Recipe | None
    changes: list[str]
    # What the recipe makes of the sheet.
    reading: Reading | None = None


def refit(layout: Layout, sheet: Sheet, answers: Sequence[Answer]) -> Refit:
    if (picks := picks_in(answers)) != layout.picks:
        now, was = (", ".join(names) or "nothing" for names in (picks, layout.picks))
        return _refused([f"The pick is {now}, where it was {was}."])
    match = Match(layout, sheet)
    if not match.has_every_label:
        changes = list(islice(_label_changes(layout, sheet), MOST_CHANGES + 1))
        return _refused(changes or ["The labels are the same, but in another order or other columns."])
    if match.faults:
        return _refused(match.faults)
    recipe = recipe_for(match)
    reading = apply(recipe, sheet, answers)
    changes = list(_reading_changes(layout, recipe, sheet, reading))
    return _refused(changes) if changes else Refit(recipe, [], reading)


def _refused(changes: Sequence[str]) -> Refit:
    return Refit(
        None, [*changes[:MOST_CHANGES], *["There are more changes."] * (len(changes) > MOST_CHANGES)]
    )


def _reading_changes(layout: Layout, recipe: Recipe, sheet: Sheet, reading: Reading) -> Iterator[str]:
    for line, was in zip(recipe.lines, layout.alongside, strict=True):
        if alongside(line, sheet) != was:
            yield f"The price of the destination in {line.destinations} is not beside it as it was."
    yield from (f"Something is now open: {question.text}" for question in reading.questions)
    yield from (f"The recipe no longer holds: {problem}" for problem in reading.problems)
    if not reading.tariff:
        yield "The recipe finds no price."
    elif reading.tariff.currency != layout.currency:
        yield f"The currency is {reading.tariff.currency}, where it was {layout.currency}."
    for assumption in reading.assumptions:
        if assumption.name not in layout.assumptions:
            yield f"Reading it now takes an assumption: {assumption.text}"


def _label_changes(layout: Layout, sheet: Sheet) -> Iterator[str]:
    """Each missing label with the new text that is most like it; then what else is new, or gone."""
    unmatched: dict[str, list[Label]] = defaultdict(list)
    for labels in layout.labels.values():
        for label in labels.values():
            unmatched[label.shape].append(label)
    new: dict[str, Cell] = {}
    for cell in sheet.cells:
        wording = wording_of(cell)
        if same := next((label for label in unmatched[wording.shape] if label.fits(wording)), None):
            unmatched[wording.shape].remove(same)
        elif len(new) < _MOST_COMPARED and not _is_in_a_block(cell, layout):
            new.setdefault(str(Label.of(wording)), cell)
    gone = []
    for label in dict.fromkeys(label for labels in unmatched.values() for label in labels):
        if like := get_close_matches(str(label), new, n=1, cutoff=0.5):
            cell = new.pop(like[0])
            yield f"{cell.address} reads {quoted(cell)}, where it read “{label}”."
        else:
            gone.append(f"“{label}” is gone.")
    yield from (f"{cell.address} is new: {quoted(cell)}." for cell in new.values())
    yield from gone


def _is_in_a_block(cell: Cell, layout: Layout) -> bool:
    pinned = (label for block in layout.blocks for labels in block.pinned.values() for label in labels)
    return (
        parse_number(cell.text) is not None
        or any(lane.allows(wording_of(cell, lane.varies)) for block in layout.blocks for lane in block.lanes)
        or any(label.fits(wording_of(cell)) for label in pinned)
    )
