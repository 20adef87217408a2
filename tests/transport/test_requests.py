"""What each provider is sent, whole."""

import pytest
from inline_snapshot import snapshot
from pydantic import BaseModel

from qd_promptkit import extraction_bundle
from qd_transport import Picture, Session, Tool
from tests.model_server import Say

HTTP_HEADERS = {
    "host",
    "accept",
    "accept-encoding",
    "connection",
    "user-agent",
    "content-length",
    "content-type",
}


class Answer(BaseModel, extra="forbid"):
    n: int


@pytest.mark.parametrize(
    "spec",
    [
        "anthropic:claude-sonnet-5-6",
        "compatible:any",
        "dashscope:qwen3.8-flash",
        "deepseek:deepseek-flash",
        "gemini:gemini-3.8-flash",
        "llamacpp:any",
        "lmstudio:any",
        "minimax:MiniMax-M3",
        "ollama:qwen3:4b",
        "openai:gpt-6-luna",
        "openai:gpt-6.2-sol",
        "openrouter:anthropic/claude-sonnet-5.6",
        "vllm:any",
    ],
)
async def test_the_request_after_a_tool_call(server, client, spec):
    server.play([Say(calls=[("look", {})], thinking="Hm."), {"n": 1}])
    session = Session(
        client,
        server.model(spec, key="KEY", max_tokens=99, temperature=0),
        bundle=extraction_bundle("Base.", {"job": "In JSON."}),
        tools=[Tool("look", "Looks.", {"type": "object"}, lambda _: "Seen.")],
    )

    await session.ask("几?", Answer, pictures=[Picture.of(b"png", "image/png")])

    first, second = server.requests
    headers = {name: value for name, value in second.headers.items() if name not in HTTP_HEADERS}
    assert second.continues(first)
    assert (second.path, headers, second.json) == REQUESTS[spec]


REQUESTS = snapshot(
    {
        "anthropic:claude-sonnet-5-6": (
            "/v1/messages",
            {"anthropic-version": "2026-10-21", "x-api-key": "KEY"},
            {
                "model": "claude-sonnet-5-6",
                "max_tokens": 99,
                "cache_control": {"type": "ephemeral"},
                "tools": [{"name": "look", "description": "Looks.", "input_schema": {"type": "object"}}],
                "system": [
                    {"type": "text", "text": "Base.", "cache_control": {"type": "ephemeral"}},
                    {
                        "type": "text",
                        "text": """\


In JSON.\
""",
                    },
                ],
                "messages": [
                    {
                        "role": "user",
                        "content": [
                            {
                                "type": "image",
                                "source": {"type": "base64", "media_type": "image/png", "data": "cG5n"},
                            },
                            {"type": "text", "text": "几?"},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": [
                            {"type": "thinking", "thinking": "Hm.", "signature": "signed"},
                            {"type": "tool_use", "id": "call_1_0", "name": "look", "input": {}},
                        ],
                    },
                    {
                        "role": "user",
                        "content": [{"type": "tool_result", "tool_use_id": "call_1_0", "content": "Seen."}],
                    },
                ],
            },
        ),
        "compatible:any": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "any",
                "max_tokens": 99,
                "temperature": 0.0,
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "dashscope:qwen3.8-flash": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "qwen3.8-flash",
                "max_tokens": 99,
                "temperature": 0.0,
                "stream": True,
                "stream_options": {"include_usage": True},
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "deepseek:deepseek-flash": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "deepseek-flash",
                "max_tokens": 99,
                "temperature": 0.0,
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "gemini:gemini-3.8-flash": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "gemini-3.8-flash",
                "max_tokens": 99,
                "temperature": 0.0,
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "llamacpp:any": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "any",
                "max_tokens": 99,
                "temperature": 0.0,
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "lmstudio:any": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "any",
                "max_tokens": 99,
                "temperature": 0.0,
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "minimax:MiniMax-M3": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "MiniMax-M3",
                "max_completion_tokens": 99,
                "temperature": 0.0,
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "ollama:qwen3:4b": (
            "/api/chat",
            {"authorization": "Bearer KEY"},
            {
                "model": "qwen3:4b",
                "stream": False,
                "truncate": False,
                "shift": False,
                "options": {"num_ctx": 16384, "num_predict": 99, "temperature": 0.0},
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {"role": "user", "content": "几?", "images": ["cG5n"]},
                    {
                        "role": "assistant",
                        "content": "",
                        "thinking": "Hm.",
                        "tool_calls": [{"function": {"name": "look", "arguments": {}}}],
                    },
                    {"role": "tool", "content": "Seen.", "tool_name": "look"},
                ],
            },
        ),
        "openai:gpt-6-luna": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "gpt-6-luna",
                "max_completion_tokens": 99,
                "response_format": {
                    "type": "json_schema",
                    "json_schema": {
                        "name": "output",
                        "schema": {
                            "additionalProperties": False,
                            "properties": {"n": {"title": "N", "type": "integer"}},
                            "required": ["n"],
                            "title": "Answer",
                            "type": "object",
                        },
                        "strict": True,
                    },
                },
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "reasoning_effort": "none",
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "openai:gpt-6.2-sol": (
            "/v1/responses",
            {"authorization": "Bearer KEY"},
            {
                "model": "gpt-6.2-sol",
                "max_output_tokens": 99,
                "store": False,
                "include": ["reasoning.encrypted_content"],
                "text": {
                    "format": {
                        "type": "json_schema",
                        "name": "output",
                        "schema": {
                            "additionalProperties": False,
                            "properties": {"n": {"title": "N", "type": "integer"}},
                            "required": ["n"],
                            "title": "Answer",
                            "type": "object",
                        },
                        "strict": True,
                    }
                },
                "tools": [
                    {
                        "type": "function",
                        "name": "look",
                        "description": "Looks.",
                        "parameters": {"type": "object"},
                        "strict": False,
                    }
                ],
                "input": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "input_text", "text": "几?"},
                            {
                                "type": "input_image",
                                "image_url": "data:image/png;base64,cG5n",
                                "detail": "auto",
                            },
                        ],
                    },
                    {"type": "reasoning", "summary": [], "encrypted_content": "Hm."},
                    {"type": "function_call", "call_id": "call_1_0", "name": "look", "arguments": "{}"},
                    {"type": "function_call_output", "call_id": "call_1_0", "output": "Seen."},
                ],
            },
        ),
        "openrouter:anthropic/claude-sonnet-5.6": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "anthropic/claude-sonnet-5.6",
                "max_tokens": 99,
                "cache_control": {"type": "ephemeral"},
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "plugins": [{"id": "context-compression", "enabled": False}],
                "messages": [
                    {
                        "role": "system",
                        "content": [
                            {"type": "text", "text": "Base.", "cache_control": {"type": "ephemeral"}},
                            {
                                "type": "text",
                                "text": """\


In JSON.\
""",
                            },
                        ],
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
        "vllm:any": (
            "/v1/chat/completions",
            {"authorization": "Bearer KEY"},
            {
                "model": "any",
                "max_tokens": 99,
                "temperature": 0.0,
                "tools": [
                    {
                        "type": "function",
                        "function": {
                            "name": "look",
                            "description": "Looks.",
                            "parameters": {"type": "object"},
                        },
                    }
                ],
                "messages": [
                    {
                        "role": "system",
                        "content": """\
Base.

In JSON.\
""",
                    },
                    {
                        "role": "user",
                        "content": [
                            {"type": "text", "text": "几?"},
                            {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
                        ],
                    },
                    {
                        "role": "assistant",
                        "content": None,
                        "reasoning_content": "Hm.",
                        "tool_calls": [
                            {
                                "id": "call_1_0",
                                "type": "function",
                                "function": {"name": "look", "arguments": "{}"},
                            }
                        ],
                    },
                    {"role": "tool", "tool_call_id": "call_1_0", "content": "Seen."},
                ],
            },
        ),
    }
)
