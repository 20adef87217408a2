"""A request, its reply, and the interface between them."""

import hashlib
from collections.abc import Callable
from typing import Literal, Protocol

from pydantic import Field, JsonValue

from qd_transport._errors import ContextOverflow, Refused, TransportError, Truncated, Unfinished
from qd_transport._json import FrozenModel, JsonObject
from qd_transport._messages import Message, ToolSpec
from qd_transport._model import Model
from qd_transport._usage import Usage

Finish = Literal["complete", "paused", "truncated", "refused", "overflow", "unfinished"]

_FAILURES: dict[Finish, tuple[type[TransportError], str]] = {
    "truncated": (Truncated, "was cut off at its token limit"),
    "refused": (Refused, "declined to answer"),
    "overflow": (ContextOverflow, "ran out of context"),
    "unfinished": (Unfinished, "did not finish its reply"),
}


class Request(FrozenModel):
    """The system prompt is `system + system_suffix`, and a cache marker goes between the two."""

    model: Model
    system: str = ""
    system_suffix: str = ""
    tools: tuple[ToolSpec, ...] = ()
    output_schema: JsonObject | None = None
    messages: tuple[Message, ...]
    # Given this, the reply is streamed, and each piece of its text is passed here as it comes.
    on_text: Callable[[str], object] | None = Field(None, exclude=True, repr=False)

    @property
    def digest(self) -> str:
        """The same in any process for the same question to the same model, whatever its key or address."""
        content = self.model_dump_json(
            exclude_defaults=True,
            exclude={
                "model": {"base_url", "deadline_s", "retries", "price"},
                "messages": {"__all__": {"usage", "pinned", "key"}},
            },
        )
        return hashlib.sha256(content.encode()).hexdigest()


class Reply(FrozenModel):
    """A model's reply, even one that is cut off or a refusal. `raw` is the provider's whole body."""

    model: str
    message: Message
    finish: Finish = "complete"
    reason: str = ""
    elapsed_ms: float = 0
    raw: JsonValue = None

    @property
    def usage(self) -> Usage:
        return self.message.usage or Usage()

    @property
    def text(self) -> str:
        """The text of a whole reply. That of any other is only in `message.text`."""
        self.raise_for_finish()
        return self.message.text

    def raise_for_finish(self) -> None:
        if self.finish in _FAILURES:
            error, what = _FAILURES[self.finish]
            raise error(f"{self.model} {what} ({self.reason}).", usage=self.usage)


class Client(Protocol):
    async def complete(self, request: Request) -> Reply: ...
