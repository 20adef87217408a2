"""The routes that the operations declare. A route only translates: the work is the operation's."""

import inspect
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Body, File, Path, Query, Request, Response, UploadFile
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model
from starlette.formparsers import MultiPartParser

from qd_errors import BadInput
from qd_gateway.slots import Carrier, Slot, reply_type_of, slots_of
from qd_messages import say
from qd_operations.download import MEDIA_TYPES, Download
from qd_operations.operation import Operation, Performer, Route, operations_of
from qd_operations.upload import Upload
from qd_runtime.accounts import Account

# An upload stays in memory: the gateway may have no disk, and a bill holds customers' data. 0 is no limit.
MultiPartParser.spool_max_size = 0

_LONGEST_IN_ADDRESS = 2000
# So that no exponent makes work. A number's range is the operation's to judge.
_MOST_DIGITS = 40
_MARKERS: dict[Carrier, Any] = {"path": Path, "query": Query, "form": File, "json": Body}
_A_DOWNLOAD: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}}


def router_of(kind: type[Performer], performer: Performer) -> APIRouter:
    router = APIRouter()
    declared = [(operation, route) for operation in operations_of(kind) for route in operation.routes]
    # A word in a path comes before a parameter that would match it too.
    for operation, route in sorted(declared, key=lambda pair: pair[1].path.count("{")):
        is_download = reply_type_of(operation) is Download
        router.add_api_route(
            route.path,
            _endpoint(performer, operation, route),
            methods=[route.method],
            name=route.name or operation.name,
            description=inspect.getdoc(operation.work),
            tags=[operation.work.__module__.rpartition(".")[2]],
            status_code=route.status,
            response_model=route.json_reply if is_download else reply_type_of(operation),
            responses=_A_DOWNLOAD if is_download else None,
        )
    return router


def _endpoint(performer: Performer, operation: Operation[..., Any], route: Route) -> Any:
    """A function whose signature tells FastAPI what the route takes."""
    slots = slots_of(operation, route)
    takes_name = "by" in inspect.signature(operation.work).parameters

    async def endpoint(request: Request, **parts: Any) -> Response:
        given = {"path": parts} | {name: vars(parts[name]) for name in _MARKERS if parts.get(name)}
        arguments = {
            slot.parameter: await _argument(slot, given[slot.carrier])
            for slot in slots
            if slot.carrier in given
        }
        # A read-only token may check a bill, but may not change what the account remembers.
        if "remember" in arguments and request.state.holder.role != "operator":
            arguments["remember"] = False
        if takes_name:
            arguments["by"] = request.state.holder.name
        return _reply(operation, route, await getattr(performer, operation.name)(**arguments))

    title = (route.name or operation.name).title().replace("_", "")
    parameters = [_parameter("request", Request), *_parameters(title, slots)]
    endpoint.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return endpoint


def _parameters(title: str, slots: list[Slot]) -> Iterator[inspect.Parameter]:
    for carrier, marker in _MARKERS.items():
        carried = [slot for slot in slots if slot.carrier == carrier]
        if carrier == "path":
            for slot in carried:
                kind = str if slot.takes_text else slot.annotation
                yield _parameter(slot.name, Annotated[kind, marker()])
        elif carried:
            model = _model(f"{title}{carrier.title()}", carried)
            may_be_absent = carrier == "json" and all(slot.default is not ... for slot in carried)
            default = None if may_be_absent else inspect.Parameter.empty
            yield _parameter(carrier, Annotated[model, marker()], default)


def _parameter(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _model(title: str, slots: list[Slot]) -> type[BaseModel]:
    fields: dict[str, Any] = {name: field for slot in slots for name, field in _fields(slot).items()}
    # A misspelt field of a parcel would give another parcel's price, so only a plain query may hold more.
    is_plain_query = all(slot.carrier == "query" and slot.record in (None, Account) for slot in slots)
    return create_model(
        title, __config__=ConfigDict(extra="ignore" if is_plain_query else "forbid"), **fields
    )


def _fields(slot: Slot) -> dict[str, tuple[Any, Any]]:
    """The type and default of each field that the slot takes in a request."""
    if slot.record is Account:
        id_field = (str, ...) if slot.default is ... else (str | None, None)
        return dict.fromkeys(Account.model_fields, id_field)
    if slot.record:
        return {name: field for inner in slot.spread for name, field in _fields(inner).items()}
    if slot.is_many_files:
        return {slot.name: (list[UploadFile], ... if slot.default is ... else [])}
    if slot.is_file or slot.is_json_text:
        kind = UploadFile if slot.is_file else str
        return {slot.name: (kind, ...) if slot.default is ... else (kind | None, None)}
    return {slot.name: (slot.annotation, slot.default)}


async def _argument(slot: Slot, given: dict[str, Any]) -> object:
    if slot.record is Account:
        return _account(slot, {name: given[name] for name in Account.model_fields})
    if slot.record:
        return slot.record(**{inner.name: await _argument(inner, given) for inner in slot.spread})
    value = given[slot.name]
    if value is None:
        return None if slot.carrier == "json" else slot.default
    if slot.is_file:
        return [await _upload_of(file) for file in value] if slot.is_many_files else await _upload_of(value)
    if slot.is_json_text and not slot.takes_text:
        value = _parsed(slot, value)
    _check(slot.name, value, slot.carrier)
    return value


def _account(slot: Slot, ids: dict[str, Any]) -> Account | None:
    _check(slot.name, ids, slot.carrier)
    account = Account.from_ids(**ids)
    if account is None and slot.default is ...:
        raise BadInput(say("operations.account_needs_three_ids"))
    return account


def _parsed(slot: Slot, text: str) -> object:
    try:
        return TypeAdapter(slot.annotation).validate_json(text)
    except ValidationError as error:
        raise BadInput(
            say("gateway.invalid_field", field=slot.name, cause=error.errors()[0]["msg"])
        ) from None


def _check(name: str, value: object, carrier: Carrier) -> None:
    """Refuses what JSON or an address can spell, but no store can hold and no sum can use."""
    match value:
        case str() if "\0" in value or value.encode(errors="ignore").decode() != value:
            raise BadInput(say("gateway.not_text", field=name))
        case str() if carrier in ("path", "query") and len(value) > _LONGEST_IN_ADDRESS:
            raise BadInput(say("gateway.too_long", field=name, most=_LONGEST_IN_ADDRESS))
        case Decimal() if max(abs(value.adjusted()), len(value.as_tuple().digits)) > _MOST_DIGITS:
            raise BadInput(say("gateway.too_many_digits", field=name, most=_MOST_DIGITS))
        case dict():
            _check(name, list(value.items()), carrier)
        case list() | tuple() | BaseModel():
            for item in value:
                _check(name, item, carrier)


async def _upload_of(file: UploadFile) -> Upload:
    content = await file.read()
    await file.close()
    return Upload((file.filename or "upload").replace("\0", ""), content)


def _reply(operation: Operation[..., Any], route: Route, result: Any) -> Response:
    if isinstance(result, Download):
        disposition = f"attachment; filename*=UTF-8''{quote(result.filename, safe='')}"
        return Response(result, route.status, {"Content-Disposition": disposition}, result.media_type)
    kind = reply_type_of(operation)
    reply = kind(**result._asdict()) if hasattr(result, "_asdict") else result
    return Response(TypeAdapter(kind).dump_json(reply, by_alias=True), route.status, None, "application/json")
