import pytest

from qd_transport import HttpClient, Message, Request, Unfinished
from tests.model_server import ModelServer

HELLO = [Message(role="user", text="Hi.")]


async def test_deepseeks_blank_reply_is_tried_again_and_counted(server, complete):
    reply = await complete("   ", "Done.", spec="deepseek:deepseek-flash")
    assert (reply.text, reply.usage.calls, len(server.requests)) == ("Done.", 2, 2)


async def test_a_reply_that_stays_blank_is_an_error(server, complete):
    reply = await complete(" ", " ", spec="deepseek:deepseek-flash", retries=1)
    with pytest.raises(Unfinished):
        reply.raise_for_finish()
    assert len(server.requests) == 2


async def test_dashscope_is_always_asked_to_stream(server, complete):
    reply = await complete("Done.", spec="dashscope:qwq-plus")
    assert (server.requests[0].json["stream"], reply.text) == (True, "Done.")


async def test_terra_is_called_through_responses(server, complete):
    await complete("Done.", spec="openai:gpt-6.1-terra")
    assert server.requests[0].path.endswith("/responses")


async def test_a_model_on_loopback_is_not_sent_through_the_proxy(server, monkeypatch):
    with ModelServer(["Proxied."]) as proxy:
        for name in ("NO_PROXY", "no_proxy", "http_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy.server_port}")
        server.play(["Direct."])
        async with HttpClient() as client:
            reply = await client.complete(Request(model=server.model(), messages=HELLO))
    assert (reply.text, proxy.requests) == ("Direct.", [])


async def test_a_payload_that_cannot_be_saved_does_not_lose_the_reply(server, tmp_path):
    (tmp_path / "file").touch()
    server.play(["Done."])
    async with HttpClient(dump_to=tmp_path / "file" / "payloads") as client:
        assert (await client.complete(Request(model=server.model(), messages=HELLO))).text == "Done."
