"""Anthropic's Messages."""

from collections.abc import Sequence
from itertools import groupby

from pydantic import JsonValue

from qd_transport._dialects import base
from qd_transport._exchange import Finish, Request
from qd_transport._json import JsonObject, Node, present
from qd_transport._messages import Message, ToolCall
from qd_transport._model import Model
from qd_transport._providers import Quirks

_FINISHES: dict[str, Finish] = {
    "end_turn": "complete",
    "tool_use": "complete",
    "stop_sequence": "complete",
    "pause_turn": "paused",
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "refusal": "refused",
}
_GROWING = ("text", "thinking", "signature", "partial_json")
_DEFAULT_MAX_TOKENS = 16_000
# A longer reply may outlast an idle connection, so it is always streamed.
_MAX_TOKENS_UNSTREAMED = 21_000


class AnthropicMessages:
    def url(self, base_url: str) -> str:
        return base_url.removesuffix("/messages").removesuffix("/v1") + "/v1/messages"

    def write(self, request: Request) -> JsonObject:
        model, schema = request.model, base.enforced_schema(request)
        max_tokens = model.max_tokens or _DEFAULT_MAX_TOKENS
        # All the results of one turn's calls must share the next user message.
        sides = groupby(
            request.messages, lambda message: "assistant" if message.role == "assistant" else "user"
        )
        return present(
            model=model.name,
            max_tokens=max_tokens,
            temperature=base.temperature(model),
            # The server moves this marker along the conversation, so no earlier message is ever rewritten.
            cache_control=base.CACHE_MARKER,
            stream=True if request.on_text or max_tokens > _MAX_TOKENS_UNSTREAMED else None,
            output_config={"format": {"type": "json_schema", "schema": schema}} if schema else None,
            tools=[
                present(name=tool.name, description=tool.description, input_schema=tool.parameters)
                for tool in request.tools
            ],
            system=base.system_content(request),
            messages=[
                {"role": role, "content": [block for message in run for block in _blocks(message, model)]}
                for role, run in sides
            ],
        )

    def is_reply(self, body: Node) -> bool:
        return isinstance(body["content"].value, list)

    def read(self, body: Node, sent: Node, quirks: Quirks) -> base.ParsedReply:
        usage, reason = body["usage"], body["stop_reason"].text
        fresh = usage["input_tokens"].count
        cached, written = usage["cache_read_input_tokens"].count, usage["cache_creation_input_tokens"].count
        total = None if fresh is None else fresh + (cached or 0) + (written or 0)
        return base.ParsedReply(
            text="".join(block["text"].text for block in body["content"] if block["type"].text == "text"),
            calls=[
                ToolCall(id=block["id"].text, name=block["name"].text, arguments=block["input"].json)
                for block in body["content"]
                if block["type"].text == "tool_use"
            ],
            raw=body["content"].value,
            finish=_FINISHES.get(reason, "unfinished"),
            reason=reason,
            usage=base.one_call(total, usage["output_tokens"].count, cached, written),
        )

    def text_in(self, event: Node) -> str:
        return event["delta"]["text"].text

    def assemble(self, events: Sequence[Node]) -> JsonObject:
        body: JsonObject = {}
        blocks: dict[int | None, JsonObject] = {}
        for event in events:
            if event["index"].count is None:
                base.extend(body, event["message"].fields | event["delta"].fields, ())
                base.extend(body, present(usage=event["usage"].value), ())
            else:
                delta = {name: value for name, value in event["delta"].fields.items() if name != "type"}
                block = blocks.setdefault(event["index"].count, {})
                base.extend(block, event["content_block"].fields | delta, _GROWING)
        for block in blocks.values():
            if arguments := Node(block.pop("partial_json", None)).text:
                block["input"] = Node.parse(arguments).value
        return body | {"content": list(blocks.values())}


def _blocks(message: Message, model: Model) -> list[JsonValue]:
    if raw := base.own_raw(message, model):
        # A reply may hold an empty text block, but a request may not.
        return [block.value for block in raw if block["type"].text != "text" or block["text"]]
    if message.role == "tool":
        result = present(tool_use_id=message.call_id, content=message.text, is_error=message.is_error or None)
        return [{"type": "tool_result", **result}]
    blocks: list[JsonValue] = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": picture.media_type, "data": picture.base64},
        }
        for picture in message.pictures
    ]
    if message.text:
        blocks.append({"type": "text", "text": message.text})
    for call in message.tool_calls:
        arguments = Node.parse(call.arguments).fields
        blocks.append({"type": "tool_use", "id": call.id, "name": call.name, "input": arguments})
    return blocks
