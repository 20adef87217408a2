"""What is kept of a sheet: its recipe, and the labels that the recipe was right under. No price."""

from collections import defaultdict
from collections.abc import Sequence

from qd_recipe.apply import apply
from qd_recipe.asking import IGNORE
from qd_recipe.draft import Line, Recipe, references
from qd_recipe.grammar import vocabulary as words
from qd_recipe.questions import Answer
from qd_recipe.reuse.blocks import Answered, Block, learn_block
from qd_recipe.reuse.masking import Label, Masker, wording_of
from qd_recipe.reuse.regions import regions_of
from qd_sheets.cells import Cell, Sheet
from qd_tariff.records import Record
from qd_text.spelling import fold


class Layout(Record):
    """Its rows and columns are only the names by which the recipe knows each label."""

    recipe: Recipe
    picks: list[str]
    # Titles, headers and notes, by row and column.
    labels: dict[int, dict[int, Label]]
    blocks: list[Block]
    first_column: int
    # For each of the recipe's lines, `alongside` as it was.
    alongside: list[list[bool]]
    currency: str
    assumptions: list[str]


def learn(recipe: Recipe, sheet: Sheet, answers: Sequence[Answer]) -> Layout:
    reading = apply(recipe, sheet, answers)
    masker = Masker(reading, (table.header.spot for table in recipe.tables))
    answered = _answered_notes(recipe, sheet, answers)
    regions = regions_of(recipe, sheet)
    spans = [region.turned(region.span) for region in regions]
    outside = [cell for cell in sheet.cells if not any(span.holds(cell.row, cell.column) for span in spans)]
    return Layout(
        recipe=recipe,
        picks=picks_in(answers),
        labels=_labels(outside, masker, keeps_zones=_rests_on_zones(recipe, answered)),
        blocks=[learn_block(region, recipe, sheet, masker, answered) for region in regions],
        first_column=min((cell.column for cell in sheet.cells), default=1),
        alongside=[alongside(line, sheet) for line in recipe.lines],
        currency=reading.tariff.currency if reading.tariff else "",
        assumptions=[assumption.name for assumption in reading.assumptions],
    )


def _answered_notes(recipe: Recipe, sheet: Sheet, answers: Sequence[Answer]) -> Answered:
    others = [answer for answer in answers if answer.kind != "note"]
    asked = apply(recipe, sheet, others).questions if len(others) < len(answers) else []
    notes = [question for question in asked if question.topic.startswith(("note", "comment"))]
    ignored = {answer.topic for answer in answers if answer.value == IGNORE}
    restated = {cell for question in notes if question.topic not in ignored for cell in question.cells}
    return Answered(
        cells={cell for question in notes for cell in question.cells},
        restated=" ".join(fold(cell.text) for cell in sheet.cells if cell.address in restated),
    )


def picks_in(answers: Sequence[Answer]) -> list[str]:
    return sorted({answer.value for answer in answers if answer.topic.startswith("pick:")})


def alongside(line: Line, sheet: Sheet) -> list[bool]:
    """Whether each cell that the line reads shows in the row of its destination."""
    row = line.destinations.spot.top if line.destinations else 0
    spots = [spot for reference in references(line) for spot in reference.spots]
    return [sheet.at(row, spot.left) is sheet.at(spot.top, spot.left) for spot in spots]


def _rests_on_zones(recipe: Recipe, answered: Answered) -> bool:
    """Whoever restated a note on 二区, or wrote a line for it, listed the places that it had then."""
    return words.NAMING["zone"].within(answered.restated) or any(line.places for line in recipe.lines)


def _labels(cells: Sequence[Cell], masker: Masker, *, keeps_zones: bool) -> dict[int, dict[int, Label]]:
    labelled = [(cell, masker.label(cell)) for cell in cells]
    dates = defaultdict(set)
    for cell, label in labelled:
        dates[label].add(wording_of(cell).dates)
    rows: dict[int, dict[int, Label]] = defaultdict(dict)
    for cell, label in labelled:
        # Of 5月价格 beside 6月价格, only the dates say which is which.
        is_told_by_date = len(dates[label]) > 1 and not masker.is_money(cell)
        wording = wording_of(cell)
        kept = {"dates": wording.dates * is_told_by_date, "zones": wording.zones * keeps_zones}
        rows[cell.row][cell.column] = label.model_copy(update=kept)
    return dict(rows)
