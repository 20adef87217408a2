"""Which of a sheet's sets of prices a pick or an answer means."""

from collections import Counter
from collections.abc import Sequence

from qd_errors import BadInput
from qd_recipe.asking import question
from qd_recipe.grammar import vocabulary as words
from qd_recipe.kinds import label_of
from qd_recipe.questions import Answer, Question
from qd_recipe.reader.choices import Choice
from qd_sheets.cells import Cell, Sheet
from qd_sheets.finding import names_matching
from qd_tariff.wording import show_some
from qd_text.spelling import fold

_MOST_SHOWN = 20


def choose(
    sheet: Sheet, choices: list[Choice], picks: Sequence[str], answers: Sequence[Answer]
) -> list[Choice] | Question:
    for pick in picks:
        choices = _picked(sheet, choices, pick)
    while rivals := _rivals(choices):
        asked = _question(rivals)
        answer = next((answer for answer in reversed(answers) if answer.topic == asked.topic), None)
        if not answer or answer.value not in asked.options:
            return asked
        chosen = rivals[asked.options.index(answer.value)]
        kin = [other for other in choices if other.labels == chosen.labels and not other.rivals(chosen)]
        choices = _narrowed(choices, kin if chosen.labels else [chosen])
    return choices


def _picked(sheet: Sheet, choices: list[Choice], pick: str) -> list[Choice]:
    """A pick may also name what the whole sheet is, such as its only origin."""
    known = list(dict.fromkeys(label for choice in choices for label in choice.labels))
    if labels := set(names_matching(pick, known)):
        return _narrowed(choices, [choice for choice in choices if labels.intersection(choice.labels)])
    destinations = {cell for choice in choices for cell in choice.block.cells(choice.columns.destination)}
    if names_matching(pick, [sheet.name, *(cell.text for cell in sheet.cells if cell not in destinations)]):
        return choices
    there_are = f"; there are {show_some(known)}" if known else ""
    raise BadInput(f"no worksheet, table, product or origin is labelled {pick!r}{there_are}")


def _question(rivals: list[Choice]) -> Question:
    options = _options(rivals)
    cells = [cell for choice in rivals for cell in choice.cells]
    addresses = show_some(list(dict.fromkeys(cell.address for cell in cells)))
    current = [option for option in options if not words.FORMER_PRICE.within(fold(option))]
    subject = f"{show_some(options, _MOST_SHOWN)} ({addresses})"
    return question(
        "table", "|".join(options), subject, cells, options, current[0] if len(current) == 1 else ""
    )


def _narrowed(choices: list[Choice], chosen: list[Choice]) -> list[Choice]:
    """What was chosen, and any table that goes with it: one for remote places, say, or for fees."""
    titles = {cell for choice in chosen for cell in choice.titles}
    kept = set(chosen)
    others = [choice for choice in choices if choice not in kept]
    for choice in others:
        is_named_apart = any(cell not in titles and not _names_a_part(cell) for cell in choice.titles)
        if not is_named_apart and not any(choice.rivals(other) for other in chosen):
            kept.add(choice)
    return [choice for choice in choices if choice in kept]


def _names_a_part(title: Cell) -> bool:
    label = label_of(title)
    return bool(label.fee or label.bounds) or words.REGIONS.within(fold(title.text))


def _rivals(choices: list[Choice]) -> list[Choice]:
    for choice in choices:
        if len(rivals := [other for other in choices if other is choice or other.rivals(choice)]) > 1:
            return rivals
    return []


def _options(rivals: list[Choice]) -> list[str]:
    common = set.intersection(*(set(choice.labels) for choice in rivals))
    names = [
        words.LABEL_JOINT.join(label for label in choice.labels if label not in common) for choice in rivals
    ]
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{words.UNNAMED_TABLE}{number} {name}".strip()
        for number, name in enumerate(names, 1)
    ]
