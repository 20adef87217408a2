"""The client that really calls providers."""

import asyncio
import itertools
import json
import logging
import time
from pathlib import Path
from typing import Self

import httpx

from qd_transport._errors import BadResponse, DeadlineExceeded, Misconfigured, Unreachable
from qd_transport._exchange import Reply, Request
from qd_transport._failures import Failure, raise_for_error
from qd_transport._json import Node
from qd_transport._usage import Usage
from qd_transport._wire import EMPTY_REPLY, Call

_CONNECT_TIMEOUT_S = 15
_LONGEST_WAIT_S = 120
_MAX_RESPONSE_BYTES = 64 * 2**20
# A proxy cannot reach this machine's loopback, and must not see what is sent to it.
_NEVER_PROXIED = ("all://localhost", "all://127.0.0.1", "all://[::1]")

logger = logging.getLogger("qd_transport")


class HttpClient:
    """One pool of connections for any number of models and concurrent calls.

    It writes nothing, unless `dump_to` names a folder for a copy of every payload.
    """

    def __init__(self, *, dump_to: Path | None = None) -> None:
        self._dump_to = dump_to
        # Providers keep a slow call alive with blank lines, so only the total deadline limits reading.
        timeout = httpx.Timeout(None, connect=_CONNECT_TIMEOUT_S)
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
        try:
            self._http = httpx.AsyncClient(
                timeout=timeout, limits=limits, mounts=dict.fromkeys(_NEVER_PROXIED)
            )
        except (ImportError, ValueError, httpx.InvalidURL):
            raise Misconfigured(
                "The proxy in the environment cannot be used: give an http:// one, or install httpx[socks]."
            ) from None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def complete(self, request: Request) -> Reply:
        call, model, started = Call(request), request.model, time.monotonic()
        try:
            async with asyncio.timeout(model.deadline_s):
                return await self._reply(call, started)
        except TimeoutError:
            raise DeadlineExceeded(f"{model} did not answer within {model.deadline_s:g} s.") from None

    async def _reply(self, call: Call, started: float) -> Reply:
        """The reply, whose usage includes that of any empty ones before it."""
        model, spent = call.model, Usage()
        for attempt in range(1 + (model.retries if model.quirks.retries_empty else 0)):
            body = await self._with_retries(call, started + model.deadline_s)
            reply = call.reply(body, elapsed_ms=(time.monotonic() - started) * 1000)
            spent = spent + reply.usage if attempt else reply.usage
            if reply.reason != EMPTY_REPLY:
                break
        return reply.model_copy(update={"message": reply.message.model_copy(update={"usage": spent})})

    async def _with_retries(self, call: Call, deadline: float) -> Node:
        attempts = itertools.count()
        while True:
            try:
                return await self._attempt(call)
            except Failure as failure:
                attempt = next(attempts)
                pause = failure.pause_after(attempt)
                in_time = pause <= min(_LONGEST_WAIT_S, deadline - time.monotonic())
                # Text that was passed on cannot be taken back.
                if call.has_spoken or not (failure.retryable and in_time and attempt < call.model.retries):
                    raise failure.error from None
            await asyncio.sleep(pause)

    async def _attempt(self, call: Call) -> Node:
        received = bytearray()
        try:
            async with self._http.stream(
                "POST", call.url, headers=call.headers, content=call.content
            ) as response:
                return await _read(call, response, received)
        except httpx.RequestError as error:
            cause = call.model.redact(str(error)) or type(error).__name__
            raise Failure(Unreachable(f"Cannot reach {call.model} at {call.url}: {cause}"), True) from None
        finally:
            if self._dump_to:
                await asyncio.to_thread(_dump, self._dump_to, call, received)


async def _read(call: Call, response: httpx.Response, received: bytearray) -> Node:
    # Asked to stream, a server may still answer with one body, above all with an error.
    content_type = response.headers.get("content-type", "")
    streamed = response.is_success and ("event-stream" in content_type or "ndjson" in content_type)
    events: list[Node] = []
    start = 0
    async for chunk in response.aiter_bytes():
        received += chunk
        if len(received) > _MAX_RESPONSE_BYTES:
            raise BadResponse(f"{call.model} sent more than {_MAX_RESPONSE_BYTES // 2**20} MiB.")
        if streamed and b"\n" in chunk:
            end = received.rindex(b"\n")
            events += _events(call, response, bytes(received[start:end]))
            start = end
    if streamed:
        return Node(call.dialect.assemble(events + _events(call, response, bytes(received[start:]))))
    body = Node.parse(bytes(received))
    raise_for_error(call.model, response, body or Node(received.decode(errors="replace")))
    return body


def _events(call: Call, response: httpx.Response, lines: bytes) -> list[Node]:
    """The events of a stream, server-sent or in JSON Lines.

    A damaged one is an error, since it would leave a hole in the reply.
    """
    events = []
    for line in lines.splitlines():
        data = line.removeprefix(b"data:").strip()
        if not line.startswith((b"data:", b"{")) or data in (b"", b"[DONE]"):
            continue
        event = Node.parse(data)
        if event.value is None:
            raise BadResponse(f"{call.model} streamed an event that is not JSON.")
        raise_for_error(call.model, response, event)
        call.pass_on_text(event)
        events.append(event)
    return events


def _dump(folder: Path, call: Call, received: bytearray) -> None:
    payloads = {"url": call.url, "request": call.body, "response": received.decode(errors="replace")}
    path = folder / f"{time.time_ns()}-{call.request.digest[:12]}.json"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(
            call.model.redact(json.dumps(payloads, ensure_ascii=False, indent=1)), encoding="utf-8"
        )
    except OSError as error:
        # The reply is paid for, and matters more than its copy.
        logger.warning("cannot save a payload in %s: %s", folder, error.strerror)
