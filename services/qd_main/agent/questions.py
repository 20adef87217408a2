"""Main's own questions. None has a suggestion: a model's guess is never safe to accept unread."""

from collections.abc import Sequence

from qd_agents.views import cells_named
from qd_main.agent.reply import Ask, MainReply
from qd_messages import joined, say
from qd_reader.drafting import propose
from qd_reader.reading import read
from qd_recipe.draft import Recipe
from qd_recipe.questions import Question
from qd_recipe.quoting import masked
from qd_runtime.messages.commands import Judge
from qd_runtime.rounds import Turn
from qd_sheets.cells import Quote

_OWN = "asked:"
_MOST_QUESTIONS = 8
_LONGEST_TEXT = 600
_LONGEST_TOPIC = 120


def own_questions(
    reply: MainReply, command: Judge, quote: Quote, recipe: Recipe | None, earlier: Sequence[Turn]
) -> list[Question]:
    """A question counts even beside `ok`."""
    if reply.verdict == "retry":
        return []
    before = [question for turn in earlier for question in turn.questions]
    asked: list[Question] = []
    for ask in [ask for ask in reply.questions if ask.text.strip()][:_MOST_QUESTIONS]:
        own = _question(ask, command, quote, [*before, *asked])
        if coded := recipe and _as_code_asks(ask.about, command, quote, recipe):
            text = joined([own.text, coded.text])
            asked.append(
                coded.model_copy(update={"text": text, "text_zh": text.worded("zh"), "suggested": None})
            )
        elif not _is_open(own, command):
            asked.append(own)
    return asked


def _question(ask: Ask, command: Judge, quote: Quote, before: Sequence[Question]) -> Question:
    english = ask.text[:_LONGEST_TEXT]
    text = say("general.in_both", english=english, chinese=ask.text_zh[:_LONGEST_TEXT] or english)
    cells = cells_named(ask.cells, quote)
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
        text_zh=text.worded("zh"),
        options=ask.options[:_MOST_QUESTIONS],
        cells=cells,
    )


def _as_code_asks(topic: str, command: Judge, quote: Quote, recipe: Recipe) -> Question | None:
    """The question that code itself asks on this topic, if any.

    Code acts on the answer to its own question, so the options and cells must be its own too.
    """
    others = [answer for answer in command.answers if answer.topic != topic]
    if len(others) == len(command.answers):
        return None
    choices = propose(quote, command.pick, others).questions if command.author == "reader" else []
    questions = [*choices, *read(recipe, quote, others).questions]
    return next((question for question in questions if question.topic == topic), None)


def _topic(about: str) -> str:
    """The topic of one of main's own questions.

    Every number but a weight is masked, so that the topic holds no money and fits next month's sheet.
    """
    return _OWN + masked(about)[:_LONGEST_TOPIC]


def _is_open(question: Question, command: Judge) -> bool:
    """Whether code already asks this. Only an answer to code's own question can set a weight."""
    return any(
        question.kind == known.kind and not set(question.cells).isdisjoint(known.cells)
        for known in command.questions
    )
