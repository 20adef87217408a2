import asyncio
import itertools
import time
from email.utils import formatdate

import pytest

from qd_transport import (
    BadRequest,
    BadResponse,
    ContextOverflow,
    DeadlineExceeded,
    KeyRejected,
    QuotaExhausted,
    RateLimited,
    Refused,
    ServerError,
    Session,
    Truncated,
    Unfinished,
    Unreachable,
)
from tests.model_server import HANG_UP, Raw, Say, error
from tests.transport.dialects import sse

AT_ONCE = {"retry-after-ms": "0"}
HELLO = {"choices": [{"delta": {"content": "Hel"}}]}


def minimax(code):
    return Raw({"base_resp": {"status_code": code, "status_msg": "failed"}}, headers=AT_ONCE)


def gemini(status, **detail):
    return Raw([{"error": {"code": status, "message": "failed", "details": [detail]}}], status)


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between attempts, which are not really taken."""
    taken, sleep = [], asyncio.sleep

    async def note(seconds):
        taken.extend([seconds] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", note)
    return taken


@pytest.mark.parametrize(
    ("provider", "step", "kind"),
    [
        *(("openai", error(status), BadRequest) for status in (400, 404, 413, 422)),
        *(("openai", error(status), KeyRejected) for status in (401, 403)),
        ("openai", Raw("", 307, {"location": "/elsewhere"}), BadRequest),
        ("openai", error(429, code="insufficient_quota"), QuotaExhausted),
        ("openai", Raw({"error": "busy"}, 500, {"x-should-retry": "false"}), ServerError),
        ("openai", Raw({}, 429, {"retry-after": "121"}), RateLimited),
        ("anthropic", error(429, type="enforced_spend_limit_reached"), QuotaExhausted),
        ("anthropic", error(400, "Your credit balance is too low"), QuotaExhausted),
        ("gemini", gemini(429, violations=[{"quotaId": "RequestsPerDayPerProject"}]), QuotaExhausted),
        ("gemini", gemini(400, reason="API_KEY_INVALID"), KeyRejected),
        ("dashscope", error(400, code="DataInspectionFailed"), Refused),
        ("openrouter", Raw({"error": {"code": 402}}, 402), QuotaExhausted),
        ("openrouter", Raw({"error": {"code": 400, "message": "failed"}}), BadRequest),
        ("openrouter", error(403, metadata={"reasons": ["violence"], "flagged_input": "Hi."}), Refused),
        ("deepseek", error(400, "Content Exists Risk"), Refused),
        ("anthropic", Raw(**sse([{"type": "error", "error": {"type": "billing_error"}}])), QuotaExhausted),
        ("openai", Raw({"error": {"code": "invalid_prompt"}}), BadRequest),
        ("openai", Raw({"error": {"code": "bio_policy"}}), Refused),
        ("minimax", error(500, "insufficient balance (1008)"), QuotaExhausted),
        ("minimax", error(429, "usage limit exceeded, 5-hour usage limit reached (2056)"), QuotaExhausted),
        ("minimax", Raw({"base_resp": {"status_code": 2049, "status_msg": "invalid api key"}}), KeyRejected),
        ("minimax", minimax(1004), KeyRejected),
        ("minimax", minimax(1008), QuotaExhausted),
        *(("minimax", minimax(code), Refused) for code in (1026, 1027)),
        ("minimax", minimax(2013), BadRequest),
        ("openai", error(400, code="context_length_exceeded"), ContextOverflow),
        ("vllm", error(400, "This model's maximum context length is 8192"), ContextOverflow),
        ("anthropic", error(400, "prompt is too long: 9 > 8"), ContextOverflow),
        ("gemini", error(400, "The input token count exceeds the maximum"), ContextOverflow),
        ("minimax", error(400, "context window exceeds limit"), ContextOverflow),
        ("dashscope", error(400, "Range of input length should be [1, 9]"), ContextOverflow),
        ("llamacpp", error(400, type="exceed_context_size_error"), ContextOverflow),
        ("ollama", Raw({"error": "the input length exceeds the context length"}, 400), ContextOverflow),
        ("lmstudio", Raw({"error": "The context length is too small"}), ContextOverflow),
        *(("openai", Raw(body), BadResponse) for body in ("<html>Welcome</html>", "", '{"choices": [', {})),
        ("openai", Raw("[" * 100_000), BadResponse),
    ],
)
async def test_a_final_failure_is_not_tried_again(server, complete, provider, step, kind):
    with pytest.raises(kind):
        await complete(step, spec=f"{provider}:m")
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("provider", "step", "kind"),
    [
        *(("openai", error(status), ServerError) for status in (408, 409, 500, 503)),
        ("openai", error(429), RateLimited),
        ("openai", Raw("<h1>Bad Gateway</h1>", 502), ServerError),
        ("openai", Raw({}, 400, {"x-should-retry": "true"}), BadRequest),
        ("openai", HANG_UP, Unreachable),
        ("anthropic", error(529, type="overloaded_error"), ServerError),
        ("gemini", error(429, "Quota exceeded for input token count a minute"), RateLimited),
        ("dashscope", error(429, code="insufficient_quota"), RateLimited),
        ("openrouter", Raw({"error": {"code": 402}}, 402, {"retry-after": "1"}), RateLimited),
        ("openrouter", Raw({"error": {"code": 502, "message": "upstream failed"}}), ServerError),
        ("openrouter", Raw({"choices": [{"finish_reason": "error", "error": {"code": 502}}]}), ServerError),
        ("minimax", minimax(1002), RateLimited),
        *(("minimax", minimax(code), ServerError) for code in (1000, 1001, 1024, 1033)),
    ],
)
async def test_a_passing_failure_is_tried_again_twice(complete, pauses, provider, step, kind):
    assert (await complete(step, step, "Hi.", spec=f"{provider}:m")).text == "Hi."
    with pytest.raises(kind):
        await complete(step, step, step, spec=f"{provider}:m")


async def test_an_error_is_one_short_line_in_the_providers_words(complete):
    with pytest.raises(
        BadRequest, match=r"^compatible:any answered HTTP 404: No such model\. x{285}$"
    ) as raised:
        await complete(error(404, "No such\nmodel. " + "x" * 9999))
    assert raised.value.status == 404


async def test_an_error_passed_on_by_openrouter_keeps_its_cause(complete):
    with pytest.raises(BadRequest, match="Provider returned error No tools here"):
        await complete(error(400, "Provider returned error", metadata={"raw": "No tools here"}))


@pytest.mark.parametrize(
    ("step", "seconds"),
    [
        (Raw({}, 429, {"retry-after": "7"}), 7),
        (Raw({}, 429, {"retry-after": "7", "retry-after-ms": "1500"}), 1.5),
        (gemini(429, retryDelay="14s"), 14),
    ],
)
async def test_the_wait_that_was_asked_for_is_kept(complete, pauses, step, seconds):
    await complete(step, "Hi.")
    assert pauses == [seconds]


async def test_a_wait_may_be_a_date(complete, pauses):
    await complete(Raw({}, 503, {"retry-after": formatdate(time.time() + 100, usegmt=True)}), "Hi.")
    assert pauses == [pytest.approx(90, abs=10)]


@pytest.mark.parametrize("after", ["soon", "-1", "nan", "Fri, 01 Jan 99999999999 00:00:00 GMT"])
async def test_otherwise_the_pauses_double(complete, pauses, after):
    await complete(*[Raw({}, 500, {"retry-after": after})] * 6, "Hi.", retries=6)
    assert all(0.75 * most <= pause <= most for pause, most in zip(pauses, [0.5, 1, 2, 4, 8, 8], strict=True))


async def test_a_wait_past_the_deadline_is_not_begun(complete):
    with pytest.raises(RateLimited):
        await complete(Raw({}, 429, {"retry-after": "60"}), deadline_s=30)


async def test_keep_alive_lines_are_read_through_but_do_not_stretch_the_deadline(complete):
    body = '{"choices": [{"message": {"content": "Hi."}, "finish_reason": "stop"}]}'
    assert (await complete(Raw(iter(["\n", "\n", body])))).text == "Hi."
    with pytest.raises(DeadlineExceeded, match=r"0\.3 s"):
        await complete(Raw(itertools.repeat("\n"), delay=0.01), deadline_s=0.3)


async def test_an_endless_response_is_refused(complete):
    with pytest.raises(BadResponse, match="64 MiB"):
        await complete(Raw(itertools.repeat(" " * 2**20)))


@pytest.mark.parametrize(
    ("spec", "event"),
    [
        ("openrouter:m", {"error": {"code": 502, "message": "gone"}}),
        ("anthropic:m", {"type": "error", "error": {"type": "overloaded_error", "message": "gone"}}),
        ("openai:gpt-6.2-sol", {"type": "error", "code": "server_error", "message": "gone"}),
        ("openai:gpt-6.2-sol", {"type": "response.failed", "response": {"error": {"message": "gone"}}}),
        ("ollama:m", {"error": "gone"}),
    ],
)
async def test_an_error_inside_a_stream(complete, spec, event):
    with pytest.raises(ServerError, match="gone"):
        await complete(Raw(**sse([event])), spec=spec, retries=0)


@pytest.mark.parametrize(("end", "kind"), [(HANG_UP, Unreachable), ('data: {"choi\n\n', BadResponse)])
async def test_a_stream_that_has_spoken_is_not_begun_again(complete, end, kind):
    pieces = []
    with pytest.raises(kind):
        await complete(Raw(**sse([HELLO], end)), "Hello.", request={"on_text": pieces.append})
    assert pieces == ["Hel"]


async def test_a_stream_that_just_stops_is_no_success(complete):
    assert (await complete(Raw(**sse([HELLO])))).finish == "unfinished"


@pytest.mark.parametrize("on_text", [None, len])
async def test_a_cut_off_reply_keeps_its_usage_and_gives_no_text_or_calls(complete, spec, on_text):
    say = Say('{"n": 1}', [("look", {})], "length", output_tokens=99)
    reply = await complete(say, spec=spec, request={"on_text": on_text})
    with pytest.raises(Truncated) as raised:
        _ = reply.text
    assert (raised.value.usage.output_tokens, reply.message.tool_calls) == (99, ())


@pytest.mark.parametrize(
    ("spec", "step", "kind"),
    [
        *(
            (spec, Say("No.", finish="refusal"), Refused)
            for spec in ("openai:m", "anthropic:m", "openai:gpt-6-astra")
        ),
        ("openai:m", Raw({"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]}), Refused),
        (
            "openai:gpt-6-astra",
            Raw({"status": "completed", "output": [{"content": [{"type": "refusal"}]}]}),
            Refused,
        ),
        ("gemini:m", Raw({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}), Refused),
        ("anthropic:m", Say("Hi", finish="model_context_window_exceeded"), Truncated),
        ("anthropic:m", Say("Hi", finish="schema_enforcement_failed"), Unfinished),
        *(
            ("deepseek:m", Say("Hi", finish=reason), Unfinished)
            for reason in ("insufficient_system_resource", "aborted", "error", "brand_new", None)
        ),
        ("compatible:m", Say(""), Unfinished),
        ("minimax:m", Say("<think>Still thinking"), Unfinished),
        ("lmstudio:m", Say(""), ContextOverflow),
    ],
)
async def test_only_a_known_good_ending_is_success(server, client, spec, step, kind):
    server.play([step])
    with pytest.raises(kind) as raised:
        await Session(client, server.model(spec)).ask("Hi.")
    assert raised.value.usage.calls == 1
