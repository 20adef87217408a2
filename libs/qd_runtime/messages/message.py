"""What every message has, and its form on the wire."""

import json
from typing import ClassVar, Literal

from pydantic import ValidationError

from qd_errors import BadInput
from qd_tariff.records import Record

Service = Literal["extractor", "reflector", "main", "auditor", "promotion"]

_TYPES: dict[str, type["BusMessage"]] = {}


class BusMessage(Record):
    to: ClassVar[Service] = "main"

    run_id: str = ""
    # A repeat has the same id, and a reply has its command's.
    id: str = ""

    @classmethod
    def __pydantic_init_subclass__(cls, **_: object) -> None:
        _TYPES[cls.__name__] = cls

    @property
    def delivery_id(self) -> str:
        """The id by which the bus recognises a repeat."""
        return f"{self.run_id}.{self.id}.{type(self).__name__}"


def encode(message: BusMessage) -> str:
    body = message.model_dump_json(exclude_defaults=True, round_trip=True)
    return f'{{"type":"{type(message).__name__}","body":{body}}}'


def decode(wire: str | bytes) -> BusMessage:
    try:
        envelope = json.loads(wire)
        return _TYPES[envelope["type"]].model_validate(envelope["body"])
    except (ValidationError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise BadInput(f"not a message of ours: {type(error).__name__}: {error}".splitlines()[0]) from None
