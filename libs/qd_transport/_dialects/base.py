"""What a dialect must do, and the decisions that all of them share."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from pydantic import JsonValue

from qd_transport._exchange import Finish, Request
from qd_transport._json import JsonObject, Node, present
from qd_transport._messages import Message, ToolCall
from qd_transport._model import Model
from qd_transport._providers import Quirks
from qd_transport._schemas import inlined, is_strict, without_patterns
from qd_transport._usage import Usage

CACHE_MARKER: JsonObject = {"type": "ephemeral"}


@dataclass(frozen=True)
class ParsedReply:
    """A provider's reply in our words. `raw` is the part that must be replayed."""

    text: str
    calls: Sequence[ToolCall]
    raw: JsonValue
    finish: Finish
    reason: str
    usage: Usage


class Dialect(Protocol):
    def url(self, base_url: str) -> str: ...

    def write(self, request: Request) -> JsonObject: ...

    def is_reply(self, body: Node) -> bool: ...

    def read(self, body: Node, sent: Node, quirks: Quirks) -> ParsedReply: ...

    def text_in(self, event: Node) -> str:
        """The piece of the answer that a streamed event carries."""

    def assemble(self, events: Sequence[Node]) -> JsonObject:
        """The body that would have come had the reply not been streamed."""


def origin_of(model: Model) -> str:
    return f"{model.provider}/{model.quirks.dialect}"


def own_raw(message: Message, model: Model) -> Node:
    """The message as this provider wrote it, or nothing if it came from elsewhere."""
    return Node(message.raw if message.origin == origin_of(model) else None)


def turns(request: Request) -> list[Message]:
    """The messages, with a run of the user's joined into one: many chat templates demand that."""
    joined: list[Message] = []
    for message in request.messages:
        if joined and message.role == joined[-1].role == "user":
            last = joined.pop()
            text = "\n\n".join(filter(None, (last.text, message.text)))
            joined.append(Message(role="user", text=text, pictures=last.pictures + message.pictures))
        else:
            joined.append(message)
    return joined


def system_content(request: Request) -> JsonValue:
    """The system prompt: plain text, or blocks with a cache marker where caching must be asked for."""
    if not (request.system and request.model.quirks.cache_markers):
        return request.system + request.system_suffix
    blocks: list[JsonValue] = [{"type": "text", "text": request.system, "cache_control": CACHE_MARKER}]
    return [*blocks, {"type": "text", "text": request.system_suffix}] if request.system_suffix else blocks


def system_messages(request: Request) -> list[JsonValue]:
    content = system_content(request)
    return [{"role": "system", "content": content}] if content else []


def function_tools(request: Request) -> list[JsonValue]:
    fit = inlined if request.model.quirks.inline_refs else dict
    return [
        {
            "type": "function",
            "function": present(
                name=tool.name, description=tool.description, parameters=fit(tool.parameters)
            ),
        }
        for tool in request.tools
    ]


def temperature(model: Model) -> float | None:
    return model.temperature if model.quirks.takes_temperature else None


def may_constrain(request: Request) -> bool:
    """Whether the request may set the output's format.

    Most servers stop calling tools once the output's format is constrained.
    """
    return request.output_schema is not None and (not request.tools or request.model.quirks.format_with_tools)


def enforced_schema(request: Request) -> JsonObject | None:
    """The output's schema, if this server can enforce it. It is validated here in any case."""
    schemas = request.model.quirks.schemas
    if request.output_schema is None or schemas == "none" or not may_constrain(request):
        return None
    schema = without_patterns(request.output_schema)
    if is_strict(flat := inlined(schema)):
        return flat
    return schema if schemas == "any" else None


def named_schema(schema: JsonObject) -> JsonObject:
    return {"name": "output", "schema": schema, "strict": is_strict(schema)}


def one_call(
    input_tokens: int | None = None,
    output_tokens: int | None = None,
    cached: int | None = None,
    written: int | None = None,
    cost: Decimal | None = None,
) -> Usage:
    return Usage(
        calls=1,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cached_tokens=cached,
        cache_write_tokens=written or 0,
        cost_usd=cost,
    )


def extend(whole: JsonObject, piece: JsonObject, growing: Sequence[str]) -> None:
    """Add a streamed piece: the `growing` texts and all lists get longer, other fields are set."""
    for name, value in piece.items():
        known = whole.get(name)
        if isinstance(known, dict) and isinstance(value, dict):
            extend(known, value, growing)
        elif isinstance(known, list) and isinstance(value, list):
            known.extend(value)
        elif name in growing and isinstance(known, str) and isinstance(value, str):
            whole[name] = known + value
        elif value or known is None:
            whole[name] = value
