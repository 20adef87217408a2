"""Answers about notes that stored format 1 holds, as answers about today's clauses."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from qd_errors import BadInput
from qd_reader.small_print.passages import Passage
from qd_reader.small_print.restatements import stored_form
from qd_reader.small_print.wordings import IGNORE
from qd_recipe.questions import Answer
from qd_text.clauses.sentences import clause_tokens
from qd_text.spelling import fold

_FORMS = ("note:", "comment:")


def carried_over(answers: Sequence[Answer], passages: Sequence[Passage]) -> list[Answer]:
    """Format 1 bound an answer to the wording of a whole cell, after the places of its entry."""
    old = {_letters(topic): answer for answer in answers for topic in _topics_of(answer)}
    if not old:
        return []
    carried: list[Answer] = []
    for line, of_the_line in groupby(passages, key=lambda passage: passage.line):
        places = " ".join(place.value for place in line.places[:9])
        own = line.text.rpartition(":   ")[2] if line.kind == "remark" else line.text
        if answer := old.get(_letters(f"{places} {own}")):
            carried += _for_each_clause(answer, list(of_the_line))
    return carried


def _topics_of(answer: Answer) -> list[str]:
    """Past three notes, one answer waved all the rest through."""
    is_of_many = answer.topic.startswith("notes:") and answer.value == IGNORE
    topics = answer.topic.removeprefix("notes:").split("\n") if is_of_many else [answer.topic]
    return [topic.partition(":")[2] for topic in topics if topic.startswith(_FORMS)]


def _letters(text: str) -> str:
    """The wording without its figures, dates and marks, which the two formats mask in different ways."""
    tokens = clause_tokens(re.sub(r"<date>|\(over\)", " ", fold(text)))
    words = (token.text for token in tokens if not token.is_a("date", "money", "currency", "list_mark"))
    return "".join(letter for word in words for letter in word if letter.isalpha())


def _for_each_clause(answer: Answer, passages: Sequence[Passage]) -> Iterator[Answer]:
    """A restatement goes to the clause whose numbers it cites. `add` took the note as it is written."""
    value = answer.value.partition(" @ ")[0]
    named = [int(nth) for nth in re.findall(r"#(\d+)", value)]
    is_placed = value in (IGNORE, "add")
    for passage in passages:
        positions = {max(source.nth, 1): nth for nth, source in enumerate(passage.numbers, 1)}
        if not is_placed and positions.keys() >= set(named):
            renumbered = re.sub(r"#(\d+)", lambda found: f"#{positions[int(found[1])]}", value)  # noqa: B023
            yield answer.model_copy(
                update={"topic": passage.topics.same_dates, "kind": "small_print", "value": renumbered}
            )
            is_placed = True
        elif value == "add":
            yield from _as_written(answer, passage)
        elif (
            value == IGNORE
            and passage.clause.is_whole
            and not any(one.amounts for one in passage.clause.meanings)
        ):
            continue
        elif (
            value == IGNORE
            or not passage.clause.is_whole
            or any(one.amounts for one in passage.clause.meanings)
        ):
            yield answer.model_copy(
                update={"topic": passage.topics.same_figures, "kind": "small_print", "value": IGNORE}
            )


def _as_written(answer: Answer, passage: Passage) -> Iterator[Answer]:
    own = passage.text.removeprefix(passage.heading.text) if passage.heading else passage.text
    try:
        value = stored_form(own, passage.text)
    except BadInput:
        return
    yield answer.model_copy(
        update={"topic": passage.topics.same_dates, "kind": "small_print", "value": value}
    )
