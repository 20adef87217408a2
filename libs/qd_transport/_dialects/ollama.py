"""Ollama's own chat API: the only one in which it can be told not to drop what does not fit."""

from collections.abc import Sequence

from pydantic import JsonValue

from qd_transport._dialects import base
from qd_transport._dialects.chat import read_calls
from qd_transport._exchange import Finish, Request
from qd_transport._json import JsonObject, Node, present
from qd_transport._messages import Message
from qd_transport._model import Model
from qd_transport._providers import Quirks

_FINISHES: dict[str, Finish] = {"stop": "complete", "length": "truncated"}
_SMALLEST_CONTEXT = 16_384
_REPLY_TOKENS = 4096
_PICTURE_TOKENS = 2048
# Generous, because tables of digits come close to a token a byte.
_TOKENS_PER_BYTE = 0.75


class OllamaChat:
    def url(self, base_url: str) -> str:
        return base_url.removesuffix("/v1").removesuffix("/api") + "/api/chat"

    def write(self, request: Request) -> JsonObject:
        model = request.model
        return present(
            model=model.name,
            stream=request.on_text is not None,
            truncate=False,
            shift=False,
            options=present(
                num_ctx=_context_for(request),
                num_predict=model.max_tokens,
                temperature=base.temperature(model),
            ),
            format=base.enforced_schema(request),
            tools=base.function_tools(request),
            messages=base.system_messages(request) + [_message(turn, model) for turn in base.turns(request)],
        )

    def is_reply(self, body: Node) -> bool:
        return bool(body["message"].fields)

    def read(self, body: Node, sent: Node, quirks: Quirks) -> base.ParsedReply:
        prompt, output = body["prompt_eval_count"].count, body["eval_count"].count
        reason, context = body["done_reason"].text, sent["options"]["num_ctx"].count
        finish = _FINISHES.get(reason, "unfinished")
        # A server too old to know `truncate` cuts the prompt to fit, and only the counts show it.
        if context and (prompt or 0) + (output or 0) >= context:
            finish, reason = "overflow", f"all {context} tokens are used"
        message = body["message"]
        usage = base.one_call(prompt, output, body["prompt_eval_cached_count"].count)
        return base.ParsedReply(
            message["content"].text, read_calls(message), message.value, finish, reason, usage
        )

    def text_in(self, event: Node) -> str:
        return event["message"]["content"].text

    def assemble(self, events: Sequence[Node]) -> JsonObject:
        body: JsonObject = {}
        for event in events:
            base.extend(body, event.fields, ("content", "thinking"))
        return body


def _context_for(request: Request) -> int:
    """The context size that holds the request and its reply.

    It grows by doubling, because each change reloads the model.
    """
    texts = [request.system, request.system_suffix, *(tool.model_dump_json() for tool in request.tools)]
    texts += [Node(message.raw).json if message.raw else message.text for message in request.messages]
    needed = int(_TOKENS_PER_BYTE * sum(len(text.encode()) for text in texts))
    needed += _PICTURE_TOKENS * sum(len(message.pictures) for message in request.messages)
    needed += request.model.max_tokens or _REPLY_TOKENS
    return max(_SMALLEST_CONTEXT, 1 << needed.bit_length())


def _message(message: Message, model: Model) -> JsonValue:
    extras = present(
        images=[picture.base64 for picture in message.pictures],
        tool_calls=[
            {"function": {"name": call.name, "arguments": Node.parse(call.arguments).fields}}
            for call in message.tool_calls
        ],
        tool_name=message.tool_name,
        tool_call_id=message.call_id,
    )
    return base.own_raw(message, model).fields or {"role": message.role, "content": message.text, **extras}
