"""Main's own questions. None has a suggestion: a model's guess is never safe to accept unread."""

from collections.abc import Sequence

from qd_main.agent.reply import Ask, MainReply
from qd_recipe.apply import apply
from qd_recipe.draft import Recipe
from qd_recipe.grammar.tokens import numbers_in
from qd_recipe.questions import Question
from qd_recipe.reader.propose import propose
from qd_runtime.messages.commands import Judge
from qd_runtime.rounds import Turn
from qd_sheets.cells import Sheet
from qd_text.spelling import fold

_OWN = "asked:"
_MOST_QUESTIONS = 8
_LONGEST_TEXT = 600
_LONGEST_TOPIC = 120


def own_questions(
    reply: MainReply, command: Judge, sheet: Sheet, recipe: Recipe | None, earlier: Sequence[Turn]
) -> list[Question]:
    """A question counts even beside `ok`."""
    if reply.verdict == "retry":
        return []
    before = [question for turn in earlier for question in turn.questions]
    asked: list[Question] = []
    for ask in [ask for ask in reply.questions if ask.text.strip()][:_MOST_QUESTIONS]:
        own = _question(ask, command, sheet, [*before, *asked])
        if coded := recipe and _as_code_asks(ask.about, command, sheet, recipe):
            texts = {"text": f"{own.text} {coded.text}", "text_zh": f"{own.text_zh}{coded.text_zh}"}
            asked.append(coded.model_copy(update={**texts, "suggested": None}))
        elif not _is_open(own, command):
            asked.append(own)
    return asked


def _question(ask: Ask, command: Judge, sheet: Sheet, before: Sequence[Question]) -> Question:
    addresses = {cell.address for cell in sheet.cells}
    text, cells = ask.text[:_LONGEST_TEXT], [address for address in ask.cells if address in addresses]
    # Asked under an earlier answer's topic, the new answer takes that one's place.
    is_again = ask.about.startswith(_OWN) and any(answer.topic == ask.about for answer in command.answers)
    topic = ask.about if is_again else _topic(ask.about.strip() or ask.text)
    # Other words about other cells are another question, which the first one's answer must not silence.
    taken = {other.topic for other in before if other.text != text and set(other.cells).isdisjoint(cells)}
    while topic in taken and not is_again:
        topic += "'"
    return Question(
        kind=ask.kind,
        topic=topic,
        text=text,
        text_zh=ask.text_zh[:_LONGEST_TEXT],
        options=ask.options[:_MOST_QUESTIONS],
        cells=cells,
    )


def _as_code_asks(topic: str, command: Judge, sheet: Sheet, recipe: Recipe) -> Question | None:
    """Code acts on the answer to its own question, so the options and cells must be its own too."""
    others = [answer for answer in command.answers if answer.topic != topic]
    if len(others) == len(command.answers):
        return None
    choices = propose(sheet, command.pick, others).questions if command.author == "reader" else []
    questions = [*choices, *apply(recipe, sheet, others).questions]
    return next((question for question in questions if question.topic == topic), None)


def _topic(about: str) -> str:
    """Every number but a weight is masked, so that the topic holds no money and fits next month's sheet."""
    masked = fold(about)
    for number in reversed(numbers_in(about)):
        if number.kind != "W":
            masked = f"{masked[: number.start]}#{masked[number.end :]}"
    return f"{_OWN}{' '.join(masked.split())[:_LONGEST_TOPIC]}"


def _is_open(question: Question, command: Judge) -> bool:
    """Code asks it anyway, and only an answer to code's question can set a weight."""
    return any(
        question.kind == known.kind and not set(question.cells).isdisjoint(known.cells)
        for known in command.questions
    )
