"""Reading a typed value out of a reply's text."""

import re
from functools import lru_cache
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from qd_transport._errors import InvalidOutput
from qd_transport._json import JsonObject

Output = TypeVar("Output", bound=BaseModel)

# A fence or a tag inside a JSON string is only text. Such a fence follows a brace or a quotation mark, and
# such a tag cannot touch a line break.
_OPENING_FENCE = re.compile(r'(?!\[\s*")[^{]*?```\w*')
_LONE_END_OF_THINKING = re.compile(r"^</think>|</think>\r?\n", re.MULTILINE)
_BRACKET = re.compile(r"[{\[]")
_PROBLEMS_SHOWN = 8


def parse_output(text: str, output: type[Output]) -> Output:
    """Validate the one JSON document in `text`. Broken JSON is an error, and is never repaired."""
    try:
        return output.model_validate_json(_document(without_thinking(text).strip()))
    except ValidationError as error:
        raise InvalidOutput(f"The reply is not the JSON that was asked for: {problems_in(error)}") from None


def without_thinking(text: str) -> str:
    if text.lstrip().startswith("<think>"):
        return text.partition("</think>")[2].lstrip()
    # Some chat templates open the tag themselves, so that only its end is in the reply.
    end = _LONE_END_OF_THINKING.search(text)
    return text[end.end() :].lstrip() if end else text


def problems_in(error: ValidationError) -> str:
    problems = [
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")
        for problem in error.errors()[:_PROBLEMS_SHOWN]
    ]
    return " ".join("; ".join(problems).split())


@lru_cache
def schema_of(output: type[BaseModel]) -> JsonObject:
    return output.model_json_schema()


def _document(text: str) -> str:
    """The text from where its JSON starts to the very end.

    Nothing is cut off, so that no part of a longer answer passes for the whole.
    """
    if fence := _OPENING_FENCE.match(text):
        inside, closed, after = text[fence.end() :].rpartition("```")
        return inside if closed else after
    bracket = _BRACKET.search(text)
    return text[bracket.start() :] if bracket else text
