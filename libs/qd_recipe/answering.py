"""What a person typed, checked and turned into an answer that holds no price."""

from qd_errors import BadInput
from qd_recipe.applying.zones import listing_of, written
from qd_recipe.asking import FORMS, IGNORE, PER_WEIGHT
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.questions import Answer, Question
from qd_recipe.redating import dates_of, with_dates
from qd_recipe.restating import numbers_of, stored_form
from qd_sheets.cells import Sheet
from qd_sheets.finding import names_matching
from qd_text.spelling import fold
from qd_text.weights import parse_weight, show_weight

LONGEST_ANSWER = 2000


def accept_answer(question: Question, text: str, sheet: Sheet) -> Answer:
    text = text.strip()
    if not 0 < len(text) <= LONGEST_ANSWER:
        raise BadInput(f"an answer has from 1 to {LONGEST_ANSWER} characters")
    return Answer(
        topic=question.topic, kind=question.kind, value=_value(question, text, sheet), key=question.key
    )


def _value(question: Question, text: str, sheet: Sheet) -> str:
    form = question.topic.partition(":")[0]
    if question.kind in ("first_weight", "step_weight"):
        return _weight(text, may_be_zero=question.kind == "first_weight")
    if form not in FORMS:
        return text
    if option := _option(text, question):
        return option
    if form in ("note", "comment"):
        cells = [cell for address in question.cells if (cell := sheet.get(address))]
        stored = stored_form(text, numbers_of(cells, comment=form == "comment"))
        return with_dates(stored, dates_of(cells, comment=form == "comment"))
    if form == "zones":
        return written(listing_of(text))
    if form == "place" and read_destination(text).is_clear:
        return "、".join(place.name for place in read_destination(text).places)
    places = "places that are known by name, or " if form == "place" else ""
    raise BadInput(f"{text[:60]!r} does not answer this; give {places}one of: {', '.join(question.options)}")


def _weight(text: str, *, may_be_zero: bool) -> str:
    grams = parse_weight(text, "kg" if text == "0" else None)
    if not (grams or may_be_zero):
        raise BadInput("a step is a weight above zero, such as 1kg, 500g or 1lb")
    return show_weight(grams)


def _option(text: str, question: Question) -> str | None:
    typed = fold(text)
    typed = IGNORE if words.IGNORE.fills(typed) else PER_WEIGHT if words.PER_WEIGHT.fills(typed) else typed
    matches = [option for option in question.options if fold(option) == typed]
    if not matches and question.kind == "table":
        matches = list(names_matching(text, question.options))
    return matches[0] if len(matches) == 1 else None
