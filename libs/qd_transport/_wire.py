"""One request in its provider's dialect, and the reply read back from it."""

from pydantic_core import to_json

from qd_transport._dialects.anthropic import AnthropicMessages
from qd_transport._dialects.base import Dialect, origin_of
from qd_transport._dialects.chat import ChatCompletions
from qd_transport._dialects.minimax_vlm import MiniMaxVlm
from qd_transport._dialects.ollama import OllamaChat
from qd_transport._dialects.responses import Responses
from qd_transport._errors import BadResponse, Misconfigured
from qd_transport._exchange import Reply, Request
from qd_transport._json import JsonObject, Node, overridden
from qd_transport._messages import Message
from qd_transport._output import without_thinking
from qd_transport._providers import DialectName

EMPTY_REPLY = "empty reply"

_DIALECTS: dict[DialectName, Dialect] = {
    "chat": ChatCompletions(),
    "anthropic": AnthropicMessages(),
    "responses": Responses(),
    "ollama": OllamaChat(),
    "minimax_vlm": MiniMaxVlm(),
}


class Call:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.model = request.model
        self.dialect = _dialect_for(request)
        self.url = self.dialect.url(self.model.base_url)
        self.body = self._body()
        self.content = to_json(self.body)
        self.has_spoken = False

    @property
    def headers(self) -> dict[str, str]:
        quirks = self.model.quirks
        headers = {"content-type": "application/json", **quirks.headers}
        if key := self.model.key.get_secret_value():
            headers[quirks.key_header] = f"Bearer {key}" if quirks.key_header == "authorization" else key
        return headers | {name: value.get_secret_value() for name, value in self.model.headers.items()}

    def pass_on_text(self, event: Node) -> None:
        if self.request.on_text and (text := self.dialect.text_in(event)):
            self.has_spoken = True
            self.request.on_text(text)

    def reply(self, body: Node, elapsed_ms: float) -> Reply:
        model = self.model
        if not self.dialect.is_reply(body):
            raise BadResponse(f"What {self.url} sent is not a reply of {model}. Check the base URL.")
        read = self.dialect.read(body, Node(self.body), model.quirks)
        text, finish, reason = without_thinking(read.text), read.finish, read.reason or "no reason given"
        if finish == "complete" and not text.strip() and not read.calls:
            finish, reason = "overflow" if model.quirks.empty_means_overflow else "unfinished", EMPTY_REPLY
        if self.request.on_text and text and not self.has_spoken:  # The server did not stream.
            self.request.on_text(text)
        usage = read.usage
        if usage.cost_usd is None and model.price:
            usage = usage.model_copy(update={"cost_usd": model.price.cost(usage)})
        message = Message(
            role="assistant",
            text=text,
            # The calls of a reply that was cut off must never be run.
            tool_calls=tuple(read.calls) if finish == "complete" else (),
            raw=read.raw,
            origin=origin_of(model),
            usage=usage,
        )
        return Reply(
            model=str(model),
            message=message,
            finish=finish,
            reason=reason,
            elapsed_ms=elapsed_ms,
            raw=body.value,
        )

    def _body(self) -> JsonObject:
        quirks = self.model.quirks
        body = self.dialect.write(self.request)
        for overrides in (quirks.body, quirks.body_with_tools if self.request.tools else {}, self.model.body):
            body = overridden(body, overrides)
        # With the conversation last, a session's request begins with the bytes of the one before.
        return dict(sorted(body.items(), key=lambda field: field[0] in ("messages", "input")))


def _dialect_for(request: Request) -> Dialect:
    if any(message.role in ("system", "compaction") for message in request.messages):
        raise Misconfigured("A request's messages are those of the user, the assistant and tools.")
    quirks = request.model.quirks
    if quirks.picture_dialect is None or not any(message.pictures for message in request.messages):
        return _DIALECTS[quirks.dialect]
    if quirks.picture_dialect == "none":
        raise Misconfigured(f"{request.model} cannot see pictures.")
    return _DIALECTS[quirks.picture_dialect]
