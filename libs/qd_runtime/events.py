"""The events that dashboards and `on_event` callbacks see."""

from datetime import datetime
from typing import Literal

from pydantic import JsonValue

from qd_tariff.records import Record

EventType = Literal[
    "submitted",
    "opened",
    "extracted",
    "reflected",
    "judged",
    "questions_asked",
    "answered",
    "marked",
    "changed",
    "revised",
    "audited",
    "compared",
    "converged",
    "not_converged",
    "resumed",
    "notices_read",
    "notice_decided",
    "promoted",
    "gate_failed",
    "withdrawn",
    "dismissed",
    "refused",
]


class Event(Record):
    version: Literal[1] = 1
    run_id: str
    # From 1 within a run, with no gaps.
    seq: int
    type: EventType
    at: datetime
    round: int
    data: dict[str, JsonValue] = {}
