"""Where each parameter of an operation travels in a request, and the form of its reply.

The gateway and its client both follow this, and it loads no server code.

- `by` is the token's name, and a callback is not sent.
- A parameter that the path names goes there. A GET has the rest in its query.
- A POST has the rest in a form if one of them is a file, and else in a JSON body.
- An account's ids are opaque text, so they go in the query and never in the path.
- In a query or a form, a record is spread into its own fields, and any other structure is JSON text.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

from qd_operations.operation import Operation, Route
from qd_operations.upload import Upload
from qd_runtime.accounts import Account

Carrier = Literal["path", "query", "form", "json"]

_USUAL_NAMES = {"on": "date", "form": "format"}


class Slot(NamedTuple):
    parameter: str
    # Its name in the request.
    name: str
    carrier: Carrier
    annotation: Any
    # `...` if it is required.
    default: Any

    @property
    def record(self) -> type[BaseModel] | None:
        """The record whose fields are sent in its place, if there is one."""
        records = [kind for kind in _alternatives(self.annotation) if _is_record(kind)]
        is_spread = records and (self.carrier in ("query", "form") or Account in records)
        return records[0] if is_spread and self.carrier != "path" else None

    @property
    def spread(self) -> list["Slot"]:
        """A slot for each field of its record."""
        fields = self.record.model_fields if self.record else {}
        return [
            Slot(name, name, self.carrier, field.annotation, ... if field.is_required() else field.default)
            for name, field in fields.items()
        ]

    @property
    def is_json_text(self) -> bool:
        is_structure = any(part in (Mapping, dict) or _is_record(part) for part in _parts(self.annotation))
        return is_structure and self.carrier in ("query", "form")

    @property
    def takes_text(self) -> bool:
        return str in _alternatives(self.annotation)

    @property
    def is_file(self) -> bool:
        return Upload in _parts(self.annotation)

    @property
    def is_many_files(self) -> bool:
        return self.is_file and Upload not in _alternatives(self.annotation)


@cache
def slots_of(operation: Operation[..., Any], route: Route) -> list[Slot]:
    hints = get_type_hints(operation.work, include_extras=True)
    sent = [
        parameter
        for parameter in list(inspect.signature(operation.work).parameters.values())[1:]
        if parameter.name not in ("by", *route.without) and Callable not in _parts(hints[parameter.name])
    ]
    has_file = any(Upload in _parts(hints[parameter.name]) for parameter in sent)
    slots = []
    for parameter in sent:
        name, annotation = (_USUAL_NAMES | dict(route.names)).get(parameter.name), hints[parameter.name]
        name = name or parameter.name
        is_account = Account in _alternatives(annotation) and not route.account_in_body
        carrier: Carrier = "form" if has_file else "json"
        if f"{{{name}}}" in route.path:
            carrier = "path"
        elif route.method != "POST" or parameter.name in route.query or is_account:
            carrier = "query"
        is_required = parameter.default is parameter.empty or parameter.name in route.needs
        slots.append(
            Slot(parameter.name, name, carrier, annotation, ... if is_required else parameter.default)
        )
    return slots


def result_type_of(operation: Operation[..., Any]) -> Any:
    return get_type_hints(operation.work, include_extras=True)["return"]


@cache
def reply_type_of(operation: Operation[..., Any]) -> Any:
    """The type of the operation's result, except that a named tuple is sent as a record of its fields."""
    result = result_type_of(operation)
    if not hasattr(result, "_fields"):
        return result
    fields: dict[str, Any] = get_type_hints(result, include_extras=True)
    return create_model(result.__name__, __config__=ConfigDict(populate_by_name=True), **fields)


def _alternatives(annotation: Any) -> list[Any]:
    is_union = get_origin(annotation) in (Union, UnionType)
    return [kind for kind in get_args(annotation) if kind is not NoneType] if is_union else [annotation]


def _parts(annotation: Any) -> Iterator[Any]:
    """Every type that the annotation is built from."""
    yield get_origin(annotation) or annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)
