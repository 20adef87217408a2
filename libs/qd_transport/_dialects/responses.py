"""OpenAI's Responses, used without state on the server."""

from collections.abc import Sequence

from pydantic import JsonValue

from qd_transport._dialects import base
from qd_transport._exchange import Finish, Request
from qd_transport._json import JsonObject, Node, present
from qd_transport._messages import Message, ToolCall
from qd_transport._model import Model
from qd_transport._providers import Quirks

_FINISHES: dict[str, Finish] = {
    "completed": "complete",
    "max_output_tokens": "truncated",
    "content_filter": "refused",
    "refusal": "refused",
}


class Responses:
    def url(self, base_url: str) -> str:
        return base_url.removesuffix("/responses") + "/responses"

    def write(self, request: Request) -> JsonObject:
        model, schema = request.model, base.enforced_schema(request)
        items = [item for turn in base.turns(request) for item in _items(turn, model)]
        return present(
            model=model.name,
            max_output_tokens=model.max_tokens,
            temperature=base.temperature(model),
            store=False,
            include=["reasoning.encrypted_content"],
            stream=True if request.on_text else None,
            text={"format": {"type": "json_schema", **base.named_schema(schema)}} if schema else None,
            # Left unsaid, `strict` is on here, and would make every optional argument required.
            tools=[{"type": "function", **tool.model_dump(), "strict": False} for tool in request.tools],
            input=base.system_messages(request) + items,
        )

    def is_reply(self, body: Node) -> bool:
        return isinstance(body["output"].value, list)

    def read(self, body: Node, sent: Node, quirks: Quirks) -> base.ParsedReply:
        # Commentary is what the model says on the way to its answer.
        said = (item for item in body["output"] if item["phase"].text != "commentary")
        parts = [part for item in said for part in item["content"]]
        reason = body["incomplete_details"]["reason"].text or body["status"].text
        if any(part["type"].text == "refusal" for part in parts):
            reason = "refusal"
        usage, details = body["usage"], body["usage"]["input_tokens_details"]
        return base.ParsedReply(
            text="".join(part["text"].text for part in parts if part["type"].text == "output_text"),
            calls=[
                ToolCall(id=item["call_id"].text, name=item["name"].text, arguments=item["arguments"].text)
                for item in body["output"]
                if item["type"].text == "function_call"
            ],
            raw=body["output"].value,
            finish=_FINISHES.get(reason, "unfinished"),
            reason=reason,
            usage=base.one_call(
                usage["input_tokens"].count,
                usage["output_tokens"].count,
                details["cached_tokens"].count,
                details["cache_write_tokens"].count,
            ),
        )

    def text_in(self, event: Node) -> str:
        return event["delta"].text if event["type"].text == "response.output_text.delta" else ""

    def assemble(self, events: Sequence[Node]) -> JsonObject:
        return next((event["response"].fields for event in reversed(events) if event["response"]), {})


def _items(message: Message, model: Model) -> list[JsonValue]:
    if raw := base.own_raw(message, model):
        return [item.value for item in raw]
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.call_id, "output": message.text}]
    if message.pictures:
        parts: list[JsonValue] = [{"type": "input_text", "text": message.text}] if message.text else []
        parts += [
            {"type": "input_image", "image_url": one.data_uri, "detail": "auto"} for one in message.pictures
        ]
        return [{"role": "user", "content": parts}]
    items: list[JsonValue] = [{"role": message.role, "content": message.text}] if message.text else []
    for call in message.tool_calls:
        items.append(
            {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
        )
    return items
