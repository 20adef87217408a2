"""How providers and their models differ. A new provider is one more row."""

from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Literal

from qd_transport._json import FrozenModel, JsonObject

DialectName = Literal["chat", "anthropic", "responses", "ollama", "minimax_vlm"]


class Quirks(FrozenModel):
    base_url: str = ""
    key_variables: tuple[str, ...] = ()
    needs_key: bool = True
    key_header: str = "authorization"
    dialect: DialectName = "chat"
    # The dialect of a request with pictures, where it is another. "none": the model is blind.
    picture_dialect: DialectName | Literal["none"] | None = None
    headers: dict[str, str] = {}
    body: JsonObject = {}
    body_with_tools: JsonObject = {}
    token_limit_field: str = "max_tokens"
    takes_temperature: bool = True
    # Which output schemas the server can enforce, and whether it has a mode for JSON of any shape.
    schemas: Literal["any", "strict", "none"] = "none"
    json_mode: bool = False
    format_with_tools: bool = False
    inline_refs: bool = False
    cache_markers: bool = False
    # What the provider demands of an assistant's message, or a call, that it did not write itself.
    assistant_defaults: JsonObject = {}
    call_defaults: JsonObject = {}
    output_omits_thinking: bool = False
    empty_means_overflow: bool = False
    # It sends an empty reply now and then, and says to try again.
    retries_empty: bool = False
    always_streams: bool = False
    # Words of an error that mean a spent quota elsewhere, and only a short wait here.
    throttle_words: tuple[str, ...] = ()


PROVIDERS: dict[str, dict[str, object]] = {
    "anthropic": {
        "base_url": "https://api.anthropic.com",
        "key_variables": ["ANTHROPIC_API_KEY"],
        "key_header": "x-api-key",
        "dialect": "anthropic",
        "headers": {"anthropic-version": "2026-10-21"},
        "takes_temperature": False,
        "schemas": "strict",
        "cache_markers": True,
    },
    "compatible": {"key_variables": ["OPENAI_COMPATIBLE_API_KEY"], "needs_key": False},
    "dashscope": {
        "base_url": "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        "key_variables": ["DASHSCOPE_API_KEY"],
        "throttle_words": ["insufficient_quota"],
        # Some of its models only stream, and it cuts any other call short after a few minutes.
        "always_streams": True,
    },
    "deepseek": {
        "base_url": "https://api.deepseek.com",
        "key_variables": ["DEEPSEEK_API_KEY"],
        "json_mode": True,
        "retries_empty": True,
        "assistant_defaults": {"reasoning_content": " "},
    },
    "gemini": {
        "base_url": "https://generativelanguage.googleapis.com/v1beta/openai",
        "key_variables": ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
        "schemas": "strict",
        "json_mode": True,
        "call_defaults": {
            "extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}
        },
        "output_omits_thinking": True,
    },
    "llamacpp": {
        "base_url": "http://localhost:9931/v1",
        "key_variables": ["LLAMA_API_KEY"],
        "needs_key": False,
        "schemas": "any",
    },
    "lmstudio": {
        "base_url": "http://localhost:1234/v1",
        "key_variables": ["LM_API_TOKEN"],
        "needs_key": False,
        "schemas": "any",
        "empty_means_overflow": True,
    },
    "minimax": {
        "base_url": "https://api.minimax.io/v1",
        "key_variables": ["MINIMAX_API_KEY"],
        "token_limit_field": "max_completion_tokens",
        "inline_refs": True,
    },
    "ollama": {
        "base_url": "http://localhost:11434",
        "needs_key": False,
        "dialect": "ollama",
        "schemas": "any",
    },
    "openai": {
        "base_url": "https://api.openai.com/v1",
        "key_variables": ["OPENAI_API_KEY"],
        "token_limit_field": "max_completion_tokens",
        "schemas": "any",
        "format_with_tools": True,
    },
    "openrouter": {
        "base_url": "https://openrouter.ai/api/v1",
        "key_variables": ["OPENROUTER_API_KEY"],
        # Otherwise a long request loses its middle without a word.
        "body": {"plugins": [{"id": "context-compression", "enabled": False}]},
        "schemas": "strict",
    },
    "vllm": {
        "base_url": "http://localhost:8000/v1",
        "key_variables": ["VLLM_API_KEY"],
        "needs_key": False,
        "schemas": "any",
    },
}

# Every row with a matching pattern applies, and a later row wins.
_MODELS: tuple[tuple[tuple[str, ...], dict[str, object]], ...] = (
    (("deepseek:deepseek-v4-pro*",), {"picture_dialect": "none"}),
    (("minimax:minimax-m2*",), {"picture_dialect": "minimax_vlm"}),
    (("openai:gpt-[5-9]*", "openai:o[1-9]*"), {"takes_temperature": False}),
    # Chat Completions takes these models' tools only with reasoning off...
    (("openai:gpt-5.[4-9]*", "openai:gpt-6*"), {"body_with_tools": {"reasoning_effort": "none"}}),
    # ...and these take tools through Responses.
    (
        ("openai:gpt-*-astra*", "openai:gpt-6.[1-9]-sol*", "openai:gpt-6.[1-9]-terra*"),
        {"dialect": "responses", "body_with_tools": {}},
    ),
    # Only Responses serves these at all.
    (
        tuple(f"openai:*-{kind}*" for kind in ("pro", "codex", "cyber", "daybreak", "rosalind")),
        {"dialect": "responses", "body_with_tools": {}, "takes_temperature": False},
    ),
    (("openrouter:anthropic/*",), {"cache_markers": True, "takes_temperature": False}),
)


@lru_cache
def quirks_of(provider: str, model: str) -> Quirks:
    fields = dict(PROVIDERS[provider])
    for patterns, changes in _MODELS:
        if any(fnmatchcase(f"{provider}:{model}".lower(), pattern) for pattern in patterns):
            fields |= changes
    return Quirks.model_validate(fields)
