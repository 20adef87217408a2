"""The operations, done by a gateway. Each request is made from the operation's own declaration."""

import inspect
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import asynccontextmanager
from email.message import EmailMessage
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import BaseModel
from pydantic_core import to_json, to_jsonable_python

from qd_errors import BadInput, NotAllowed, NotFound
from qd_gateway.slots import Slot, reply_type_of, result_type_of, slots_of
from qd_gateway.tokens import Tokens
from qd_messages import say
from qd_operations.download import Download
from qd_operations.operation import Operation, Route
from qd_operations.operations import Operations
from qd_operations.upload import File
from qd_runtime.events import Event
from qd_runtime.settings import Settings
from quotedispatch.connection import Connection

# Long enough for the replay of a rule.
_TIMEOUT = httpx.Timeout(3600, connect=10)


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator["RemoteOperations"]:
    token = settings.token.get_secret_value().strip() if settings.token else ""
    if not (token and token.isascii() and token.isprintable()):
        raise NotAllowed(say("gateway.client_needs_token"))
    try:
        address = httpx.URL(settings.server or "")
    except httpx.InvalidURL as error:
        raise BadInput(say("gateway.bad_server", cause=error)) from None
    async with httpx.AsyncClient(
        base_url=address,
        headers={"Authorization": f"Bearer {token}"},
        timeout=_TIMEOUT,
        # A proxy of the environment's would see the token, and cannot reach this machine's loopback.
        trust_env=address.host not in ("localhost", "127.0.0.1", "::1"),
    ) as client:
        yield RemoteOperations(client)


class RemoteOperations(Operations, Tokens):
    def __init__(self, client: httpx.AsyncClient) -> None:
        self._connection = Connection(client)

    def events(self, run: str, *, after: int = 0, stay: bool = False) -> AsyncGenerator[Event, None]:
        return self._connection.events(f"/runs/{_step(run)}/events", after, stay)

    async def _perform(self, operation: Operation[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        arguments = inspect.signature(operation.work).bind(self, *args, **kwargs).arguments
        route = _route_for(operation, arguments)
        given = [
            (slot, value)
            for slot in slots_of(operation, route)
            if (value := arguments.get(slot.parameter)) is not None
        ]
        steps = {slot.name: _step(str(value)) for slot, value in given if slot.carrier == "path"}
        body = {slot.name: _as_json(value) for slot, value in given if slot.carrier == "json"}
        response = await self._connection.send(
            route.method,
            route.path.format(**steps),
            query=_fields([(slot, value) for slot, value in given if slot.carrier == "query"]),
            json=body or None,
            form=_fields([(slot, value) for slot, value in given if slot.carrier == "form"]),
            files=[(slot.name, file) for slot, value in given for file in _files(slot, value)],
        )
        return self._result(operation, response)

    def _result(self, operation: Operation[..., Any], response: httpx.Response) -> Any:
        result_type, reply_type = result_type_of(operation), reply_type_of(operation)
        if result_type is Download:
            headers = EmailMessage()
            headers["Content-Disposition"] = response.headers.get("content-disposition", "")
            return Download(response.content, headers.get_filename(""))
        reply = self._connection.parsed(reply_type, response.content)
        return reply if reply_type == result_type else result_type(**dict(reply))


def _route_for(operation: Operation[..., Any], arguments: Mapping[str, Any]) -> Route:
    """The first of the operation's routes that can carry these arguments."""
    for route in operation.routes:
        slots = slots_of(operation, route)
        if not any(arguments.get(name) for name in route.without) and all(
            _fits(slot, arguments.get(slot.parameter)) for slot in slots
        ):
            return route
    raise BadInput(say("gateway.no_route", operation=operation.name))


def _fits(slot: Slot, value: object) -> bool:
    if value is None:
        return slot.default is not ...
    if slot.carrier == "path":
        return not isinstance(value, BaseModel)
    return slot.record is None or isinstance(value, slot.record)


def _step(name: str) -> str:
    """The name as one step of a path, which cannot lead to another route."""
    if "/" in name or not name.strip(". "):
        raise NotFound(say("gateway.nothing_named", name=name[:40]))
    return quote(name, errors="replace")


def _files(slot: Slot, value: Any) -> list[File]:
    if not slot.is_file:
        return []
    return list(value) if slot.is_many_files else [value]


def _fields(given: list[tuple[Slot, Any]]) -> dict[str, list[str]]:
    """The values as a query or a form takes them: text, with a name repeated for each item of a list."""
    fields: dict[str, list[str]] = {}
    for slot, value in given:
        if slot.record:
            fields |= _fields([(inner, getattr(value, inner.name)) for inner in slot.spread])
        elif value is not None and not slot.is_file:
            fields[slot.name] = _texts(slot, value)
    return fields


def _texts(slot: Slot, value: Any) -> list[str]:
    if isinstance(value, bytes):
        return [value.decode("utf-8-sig", errors="surrogateescape")]
    if slot.is_json_text and not isinstance(value, str):
        return [to_json(_as_json(value)).decode()]
    return (
        [str(item) for item in value] if isinstance(value, list | tuple | set | frozenset) else [str(value)]
    )


def _as_json(value: object) -> object:
    return to_jsonable_python(value, round_trip=True, fallback=dict)
