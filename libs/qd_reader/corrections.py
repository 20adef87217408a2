"""A person's mending of a cell, as an answer. It holds only while the cell has the text that it had."""

import json
from collections.abc import Sequence

from qd_errors import BadInput
from qd_messages import say
from qd_recipe.figures import shown_text, with_corrections
from qd_recipe.full import Correction
from qd_recipe.questions import Answer
from qd_recipe.sources import CellSource
from qd_sheets.cells import Quote, position_of
from qd_text.tokens import tokens_in

TOPIC = "cell:"
LONGEST_TEXT = 2000


def correction(address: str, text: str, quote: Quote, by: str = "") -> Answer:
    """The answer that gives `B4` or `Terms!A3` this text. `quote` is as it was sent, with no correction."""
    name, _, within = address.rpartition("!")
    worksheet = quote.worksheet(name)
    if not worksheet:
        raise BadInput(say("answers.no_worksheet", name=name))
    if len(text) > LONGEST_TEXT:
        raise BadInput(say("answers.length", most=LONGEST_TEXT))
    position = position_of(within.strip().upper())
    cell = worksheet.at(*position)
    row, column = (cell.row, cell.column) if cell else position
    source = CellSource(row, column, worksheet="" if worksheet is quote.sheet else name)
    mending = Correction(cell=source, was=shown_text(cell), text=text.strip(), by=by)
    return Answer(topic=TOPIC + source.address, kind="other", value=mending.model_dump_json())


def corrections_in(answers: Sequence[Answer], quote: Quote) -> list[Correction]:
    """The latest correction of each cell, where the cell still has the text that it was given for."""
    latest = {answer.topic: answer for answer in answers if answer.topic.startswith(TOPIC)}
    given = [Correction.model_validate(json.loads(answer.value)) for answer in latest.values()]
    return [one for one in given if shown_text(quote.get(one.cell.address)) == one.was]


def corrected(quote: Quote, answers: Sequence[Answer]) -> Quote:
    return with_corrections(quote, corrections_in(answers, quote))


def holds_money(answer: Answer) -> bool:
    """Whether it is a correction with an amount in it, which an asset may not keep."""
    if not answer.topic.startswith(TOPIC):
        return False
    mending = Correction.model_validate_json(answer.value)
    tokens = (*tokens_in(mending.was), *tokens_in(mending.text))
    return any(token.is_a("number", "money", "percentage", "factor") for token in tokens)
