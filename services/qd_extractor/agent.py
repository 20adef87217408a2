"""The extractor as a model: a fresh session, whose one tool is the reflector."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import JsonValue

from qd_agents.calls import Calls
from qd_agents.views import joined, show_faults, show_questions, show_tariff, show_task
from qd_errors import BadInput
from qd_messages import Sentence, say, verbatim
from qd_promptkit import Bundle
from qd_reader.given import Given
from qd_reader.reading import read
from qd_recipe.draft import Recipe, parse_recipe
from qd_recipe.questions import Answer
from qd_sheets.cells import Quote
from qd_tariff.rules import check
from qd_transport import ReplyError, Session, Tool, ToolError

_MOST_CALLS = 6
_GRID_LINES = 12
_REFLECT = "Applies a draft recipe, and returns its faults, what a person would be asked, and its tariff."
_PARAMETERS: dict[str, JsonValue] = {
    "type": "object",
    "properties": {"recipe": {"type": "object", "additionalProperties": True}},
    "required": ["recipe"],
}


class Written(NamedTuple):
    recipe: Recipe | None
    problem: Sentence = verbatim("")


async def write_recipe(
    calls: Calls, bundle: Bundle, quote: Quote, answers: Sequence[Answer], given: Given
) -> Written:
    """A reply that is cut off or is no recipe is a problem. Raises the transport's error if none came."""
    reflector = Tool(
        "reflect",
        _REFLECT,
        _PARAMETERS,
        lambda arguments: asyncio.to_thread(_reflect, quote, answers, given, arguments),
    )
    session = Session(calls, calls.model, bundle=bundle, tools=[reflector], max_turns=_MOST_CALLS)
    try:
        return Written((await session.ask(show_task(quote, answers), Recipe, corrections=1)).output)
    except ReplyError as error:
        return Written(None, say("loop.no_recipe", cause=error))


def _reflect(quote: Quote, answers: Sequence[Answer], given: Given, arguments: dict[str, JsonValue]) -> str:
    # Some providers send a nested object as a string.
    draft = arguments.get("recipe", arguments)
    try:
        reading = read(parse_recipe(draft if isinstance(draft, dict) else str(draft)), quote, answers, given)
    except BadInput as error:
        raise ToolError(str(error)) from None
    return joined(
        show_faults(reading.problems, check(reading.tariff) if reading.tariff else []) or "No faults.",
        show_questions(reading.questions),
        show_tariff(reading, most_lines=_GRID_LINES),
    )
