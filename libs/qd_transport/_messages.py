"""What a conversation is made of. Every record survives a trip through JSON."""

import base64
from typing import Literal, Self

from pydantic import Field, JsonValue

from qd_transport._json import FrozenModel, JsonObject
from qd_transport._usage import Usage


class Picture(FrozenModel):
    media_type: str
    base64: str = Field(repr=False)

    @classmethod
    def of(cls, content: bytes, media_type: str) -> Self:
        return cls(media_type=media_type, base64=base64.b64encode(content).decode())

    @property
    def data_uri(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"


class ToolSpec(FrozenModel):
    """A tool as the model sees it. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: JsonObject


class ToolCall(FrozenModel):
    """A model's call of a tool. `arguments` is JSON text as the model wrote it, and may be invalid."""

    id: str
    name: str
    arguments: str


class Message(FrozenModel):
    """One entry of a history. Only `user`, `assistant` and `tool` entries go into a request."""

    role: Literal["user", "assistant", "tool", "system", "compaction"]
    text: str = ""
    pictures: tuple[Picture, ...] = ()

    # An assistant's message. `raw` is replayed unchanged to the provider named by `origin`.
    tool_calls: tuple[ToolCall, ...] = ()
    raw: JsonValue = None
    origin: str = ""
    usage: Usage | None = None

    # A tool's result.
    call_id: str = ""
    tool_name: str = ""
    is_error: bool = False

    # A session's bookkeeping, which is never sent.
    pinned: bool = False
    key: str | None = None
