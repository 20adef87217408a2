"""The soft confirmation: whether a layout fits another sheet, and if not, what has changed."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from qd_messages import Sentence, say
from qd_reader.drafting import propose
from qd_reader.given import Given
from qd_reader.reading import read
from qd_reader.reuse.labels import SheetLabel, labels_of
from qd_reader.reuse.layout import Layout
from qd_reader.reuse.outline import moved_recipe
from qd_reader.reuse.terms import formulas_of, rules_of
from qd_recipe.draft import Recipe
from qd_recipe.outcomes import Reading
from qd_recipe.questions import Answer
from qd_sheets.cells import Quote

MOST_CHANGES = 8
_MOST_COMPARED = 200
_LONGEST_QUOTE = 80
# These follow from a month's dates and figures, not from how its sheet is laid out.
_OF_THE_MONTH = {"day_submitted", "shown_rounded"}


class Refit(NamedTuple):
    """Either the changes that forbid reuse, or the recipe with what it makes of the sheet."""

    changes: list[Sentence]
    recipe: Recipe | None = None
    reading: Reading | None = None


def refit(
    layout: Layout, quote: Quote, picks: Sequence[str], answers: Sequence[Answer], given: Given
) -> Refit:
    """Tries the reader's new draft, where it wrote the old one, and then the old one moved to this sheet."""
    drafts = _drafts(layout, quote, picks, answers)
    first = _fit(layout, next(drafts, None), quote, answers, given)
    if first.recipe or not (moved := next(drafts, None)):
        return first
    second = _fit(layout, moved, quote, answers, given)
    return second if second.recipe else first


def _drafts(
    layout: Layout, quote: Quote, picks: Sequence[str], answers: Sequence[Answer]
) -> Iterator[Recipe]:
    written = propose(quote, picks, answers).recipe if layout.is_readers else None
    if written:
        yield written
    # Where the reader must now ask which product is meant, the old position is no answer.
    if layout.outline and (written or not layout.is_readers):
        moved = moved_recipe(layout.recipe, layout.outline, quote.sheet)
        if moved and moved != written:
            yield moved


def _fit(
    layout: Layout, recipe: Recipe | None, quote: Quote, answers: Sequence[Answer], given: Given
) -> Refit:
    # Without a recipe for this sheet, the old one still says roughly where the entries are.
    changes = _some(_label_changes(layout.labels, labels_of(recipe or layout.recipe, quote)))
    if changes or recipe is None:
        return Refit(changes or [say("reuse.laid_out_differently" if layout.outline else "reuse.twin")])
    reading = read(recipe, quote, answers, given)
    changes = _some(_reading_changes(layout, reading, quote))
    return Refit(changes) if changes else Refit([], recipe, reading)


def _some(changes: Iterator[Sentence]) -> list[Sentence]:
    first = list(islice(changes, MOST_CHANGES + 1))
    return first if len(first) <= MOST_CHANGES else [*first[:MOST_CHANGES], say("reuse.more_changes")]


def _label_changes(was: list[str], now: list[SheetLabel]) -> Iterator[Sentence]:
    """Each missing label with the new one that is most like it; then what else is new, or gone."""
    cells, known = dict(now), set(was)
    new = dict(islice(((text, cell) for text, cell in now if text not in known), _MOST_COMPARED))
    missing = [text for text in was if text not in cells]
    if not new and not missing and was != list(cells):
        yield say("reuse.reordered")
    gone = []
    for text in missing:
        if like := get_close_matches(text, new, n=1, cutoff=0.5):
            cell = new.pop(like[0])
            yield say(
                "reuse.reads", cell=cell.address, now=_short(cell.text or cell.struck), was=_short(text)
            )
        else:
            gone.append(text)
    for cell in new.values():
        yield say("reuse.new", cell=cell.address, text=_short(cell.text or cell.struck))
    for text in gone:
        yield say("reuse.gone", text=_short(text))


def _reading_changes(layout: Layout, reading: Reading, quote: Quote) -> Iterator[Sentence]:
    yield from (say("reuse.open", question=question.text) for question in reading.questions)
    yield from (say("reuse.problem", problem=problem) for problem in reading.problems)
    if reading.questions or reading.problems:
        return
    if not (reading.tariff and reading.full_recipe):
        yield say("reuse.no_price")
        return
    if reading.tariff.currency != layout.currency:
        yield say("reuse.currency", now=reading.tariff.currency, was=layout.currency)
    if not formulas_of(reading.full_recipe) <= set(layout.formulas):
        yield say("reuse.formula")
    if rules_of(reading.full_recipe, quote) != layout.rules:
        yield say("reuse.rules")
    for assumption in reading.assumptions:
        if assumption.name not in {*layout.assumptions, *_OF_THE_MONTH}:
            yield say("reuse.assumption", assumption=assumption.text)


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_QUOTE else f"{line[: _LONGEST_QUOTE - 1]}…"
