"""OpenAI's Chat Completions, which most providers speak."""

from collections.abc import Sequence

from pydantic import JsonValue

from qd_transport._dialects import base
from qd_transport._exchange import Finish, Request
from qd_transport._json import JsonObject, Node, overridden, present
from qd_transport._messages import Message, ToolCall
from qd_transport._providers import Quirks
from qd_transport._usage import Usage

_FINISHES: dict[str, Finish] = {
    "stop": "complete",
    "tool_calls": "complete",
    "length": "truncated",
    "content_filter": "refused",
}
_GROWING = ("content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "summary")


class ChatCompletions:
    def url(self, base_url: str) -> str:
        return base_url.removesuffix("/chat/completions") + "/chat/completions"

    def write(self, request: Request) -> JsonObject:
        model = request.model
        streams = bool(request.on_text) or model.quirks.always_streams
        return present(
            model=model.name,
            **{model.quirks.token_limit_field: model.max_tokens},
            temperature=base.temperature(model),
            cache_control=base.CACHE_MARKER if model.quirks.cache_markers else None,
            stream=True if streams else None,
            stream_options={"include_usage": True} if streams else None,
            response_format=_response_format(request),
            tools=base.function_tools(request),
            messages=base.system_messages(request)
            + [_message(turn, request) for turn in base.turns(request)],
        )

    def is_reply(self, body: Node) -> bool:
        # Gemini's refusals have no message.
        choice = body["choices"].first
        return isinstance(choice["message"].value, dict) or bool(choice["finish_reason"])

    def read(self, body: Node, sent: Node, quirks: Quirks) -> base.ParsedReply:
        choice = body["choices"].first
        message, reason = choice["message"], choice["finish_reason"].text
        # Gemini adds the cause, as in "content_filter: RECITATION".
        finish = _FINISHES.get(reason.partition(":")[0], "unfinished")
        if message["refusal"]:
            finish, reason = "refused", "refusal"
        parts = (part["text"].text for part in message["content"] if part["type"].text == "text")
        return base.ParsedReply(
            text=message["content"].text or "".join(parts),
            calls=read_calls(message),
            raw=message.value,
            finish=finish,
            reason=reason,
            usage=_usage(body["usage"], quirks),
        )

    def text_in(self, event: Node) -> str:
        return event["choices"].first["delta"]["content"].text

    def assemble(self, events: Sequence[Node]) -> JsonObject:
        message: JsonObject = {"role": "assistant", "content": None}
        choice: JsonObject = {"message": message}
        body: JsonObject = {}
        for event in events:
            body |= present(**event.fields)
            choice |= present(finish_reason=event["choices"].first["finish_reason"].value)
            base.extend(message, event["choices"].first["delta"].fields, _GROWING)
        if calls := _joined(Node(message)["tool_calls"], same="id"):
            message["tool_calls"] = [{k: v for k, v in call.items() if k != "index"} for call in calls]
        if details := _joined(Node(message)["reasoning_details"], same="type"):
            message["reasoning_details"] = list(details)
        return body | {"choices": [choice]}


def read_calls(message: Node) -> list[ToolCall]:
    calls = []
    for call in message["tool_calls"]:
        arguments = call["function"]["arguments"]
        written = arguments.json if arguments.fields else arguments.text
        calls.append(ToolCall(id=call["id"].text, name=call["function"]["name"].text, arguments=written))
    return calls


def _joined(fragments: Node, same: str) -> list[JsonObject]:
    """Join streamed fragments by index. Gemini gives none, so a change in the field `same` starts anew."""
    wholes: list[JsonObject] = []
    latest: dict[int | None, JsonObject] = {}
    for fragment in fragments:
        index = fragment["index"].count
        if index not in latest or (fragment[same] and fragment[same].value != latest[index].get(same)):
            latest[index] = {}
            wholes.append(latest[index])
        base.extend(latest[index], fragment.fields, _GROWING)
    return wholes


def _message(message: Message, request: Request) -> JsonValue:
    if message.role == "tool":
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    if message.role == "assistant":
        return _assistant(message, request)
    if not message.pictures:
        return {"role": "user", "content": message.text}
    parts: list[JsonValue] = [{"type": "text", "text": message.text}] if message.text else []
    parts += [{"type": "image_url", "image_url": {"url": picture.data_uri}} for picture in message.pictures]
    return {"role": "user", "content": parts}


def _assistant(message: Message, request: Request) -> JsonObject:
    quirks = request.model.quirks
    calls: list[JsonValue] = [
        present(id=call.id, type="function", function={"name": call.name, "arguments": call.arguments})
        | quirks.call_defaults
        for call in message.tool_calls
    ]
    rebuilt: JsonObject = {"role": "assistant", "content": message.text, **present(tool_calls=calls)}
    written = base.own_raw(message, request.model).fields or rebuilt
    written = written | present(tool_calls=[_parseable(call) for call in Node(written)["tool_calls"]])
    demanded = quirks.assistant_defaults if request.tools else {}
    return written | {name: value for name, value in demanded.items() if not written.get(name)}


def _parseable(call: Node) -> JsonValue:
    """The tool call, with `{}` in place of broken arguments.

    llama.cpp and vLLM reject a whole request for broken arguments in an earlier call.
    """
    arguments = call["function"]["arguments"]
    if arguments.fields or Node.parse(arguments.text).fields:
        return call.value
    return overridden(call.fields, {"function": {"arguments": "{}"}})


def _response_format(request: Request) -> JsonValue:
    if schema := base.enforced_schema(request):
        return {"type": "json_schema", "json_schema": base.named_schema(schema)}
    if not (request.model.quirks.json_mode and base.may_constrain(request)):
        return None
    # JSON mode is an error unless the prompt has the word, and the prompt is not ours to add to.
    texts = (request.system, request.system_suffix, *(m.text for m in request.messages if m.role == "user"))
    return {"type": "json_object"} if any("json" in text.lower() for text in texts) else None


def _usage(usage: Node, quirks: Quirks) -> Usage:
    details = usage["prompt_tokens_details"]
    prompt, output, total = (usage[f"{name}_tokens"].count for name in ("prompt", "completion", "total"))
    if quirks.output_omits_thinking and prompt is not None and total is not None:
        output = total - prompt
    hits = usage["prompt_cache_hit_tokens"].count
    # With the user's own key at OpenRouter, `cost` is only its fee, and the model's maker bills the rest.
    cost, upstream = usage["cost"].amount, usage["cost_details"]["upstream_inference_cost"].amount
    if usage["is_byok"] and upstream:
        cost = upstream + (cost or 0)
    return base.one_call(
        prompt,
        output,
        cached=details["cached_tokens"].count if hits is None else hits,
        written=details["cache_write_tokens"].count or details["cache_creation_input_tokens"].count,
        cost=cost,
    )
