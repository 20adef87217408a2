"""A picture on the quote's worksheet, and the changes of price that it proposes."""

from datetime import date
from typing import Literal

from qd_tariff.records import Money, Record

State = Literal["unread", "pending", "accepted", "dismissed", "no_change"]


class Adjustment(Record):
    places: list[str]
    valid_from: date | None = None
    valid_to: date | None = None
    per_parcel: Money | None = None
    per_kg: Money | None = None


class Notice(Record):
    # The first 12 hex digits of the picture's SHA-256.
    id: str
    anchor: str
    media_type: str
    text: str | None = None
    read_by: str = ""
    # Why it is unread, and how to have it read.
    hint: str = ""
    adjustments: list[Adjustment] = []
    state: State = "unread"
    decided_by: str = ""

    @property
    def is_open(self) -> bool:
        return self.state in ("unread", "pending")
