"""HTTP to a gateway. Its refusals come back as the errors that its operations raised."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from qd_errors import BadInput, Unavailable
from qd_gateway.wire import AT_REST, Problem
from qd_messages import current_language, say
from qd_operations.upload import File, as_upload
from qd_runtime.events import Event

Reply = TypeVar("Reply")
Fields = Mapping[str, list[str]]

# The waits before each new try at a stream of events. Progress starts them afresh.
RETRY_SECONDS = (0.1, 0.5, 1, 2, 4, 8, 15, 30)
# The gateway pings an idle stream every 15 seconds.
_SILENCE_SECONDS = 60


class Connection:
    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client
        self._address = client.base_url.copy_with(userinfo=b"")

    async def send(
        self,
        method: str,
        path: str,
        *,
        query: Fields,
        json: object,
        form: Fields,
        files: list[tuple[str, File]],
    ) -> httpx.Response:
        with ExitStack() as opened, self._faults_named():
            parts = []
            for field, file in files:
                name, source = as_upload(file)
                content = opened.enter_context(source.open("rb")) if isinstance(source, Path) else source
                parts.append((field, (name, content)))
            headers = {"Accept-Language": current_language()}
            response = await self._client.request(
                method, path, params=query, json=json, data=form, files=parts, headers=headers
            )
        return self._accepted(response)

    async def events(self, path: str, after: int, stay: bool) -> AsyncGenerator[Event, None]:
        waits = iter(RETRY_SECONDS)
        while True:
            try:
                async for line in self._lines(path, after, stay):
                    waits = iter(RETRY_SECONDS)
                    if line == f": {AT_REST}":
                        return
                    if line.startswith("data:"):
                        event = self.parsed(Event, line.removeprefix("data:"))
                        after = event.seq
                        yield event
                raise Unavailable(say("gateway.events_cut", address=self._address))
            except Unavailable:
                if (wait := next(waits, None)) is None:
                    raise
                await asyncio.sleep(wait)

    async def _lines(self, path: str, after: int, stay: bool) -> AsyncGenerator[str, None]:
        headers = {"Last-Event-ID": str(after), "Accept-Language": current_language()}
        with self._faults_named():
            async with self._client.stream(
                "GET", path, params={"stay": stay}, headers=headers, timeout=_SILENCE_SECONDS
            ) as response:
                if not response.is_success:
                    await response.aread()
                    self._accepted(response)
                # Not `aiter_lines`, which also breaks at separators that a sheet's text may hold.
                rest = b""
                async for chunk in response.aiter_bytes():
                    *lines, rest = (rest + chunk).split(b"\n")
                    for line in filter(None, lines):
                        yield line.decode(errors="replace")

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        try:
            raise Problem.model_validate_json(response.content).as_error()
        except ValidationError:
            raise Unavailable(
                say(
                    "gateway.answered",
                    address=self._address,
                    status=response.status_code,
                    phrase=response.reason_phrase,
                )
            ) from None

    def parsed(self, kind: type[Reply], content: str | bytes) -> Reply:
        try:
            return TypeAdapter(kind).validate_json(content, extra="ignore")
        except ValidationError:
            raise Unavailable(say("gateway.not_a_gateway", address=self._address)) from None

    @contextmanager
    def _faults_named(self) -> Iterator[None]:
        try:
            yield
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise Unavailable(say("gateway.unreachable", address=self._address, cause=cause)) from None
        except (httpx.InvalidURL, UnicodeEncodeError) as error:
            raise BadInput(say("gateway.cannot_be_sent", cause=error)) from None
