"""A picture on the quote's worksheet, and the changes of price that it proposes."""

from datetime import date
from typing import Literal

from qd_messages import Sentence, joined, say, verbatim
from qd_tariff.records import Money, Record
from qd_text.places.mentions import ALL_OTHERS

State = Literal["unread", "pending", "accepted", "dismissed", "no_change"]


class Adjustment(Record):
    places: list[str]
    valid_from: date | None = None
    valid_to: date | None = None
    per_parcel: Money | None = None
    per_kg: Money | None = None
    # A fraction of the freight: 0.05, and -0.1 for 9折.
    percentage: Money | None = None
    # For each kilogram past the first weight: a change of the further rate, or the new rate.
    per_further_kg: Money | None = None
    further_rate: Money | None = None

    @property
    def changes_prices(self) -> bool:
        amounts = (self.per_parcel, self.per_kg, self.percentage, self.per_further_kg)
        return any(amounts) or self.further_rate is not None

    def described(self) -> Sentence:
        parts = []
        if self.per_parcel is not None:
            parts.append(say("notice.per_parcel", amount=f"{self.per_parcel:+}"))
        if self.per_kg is not None:
            parts.append(say("notice.per_kg", amount=f"{self.per_kg:+}"))
        if self.percentage is not None:
            parts.append(say("notice.percentage", percent=f"{(self.percentage * 100).normalize():+f}"))
        if self.per_further_kg is not None:
            parts.append(say("notice.per_further_kg", amount=f"{self.per_further_kg:+}"))
        if self.further_rate is not None:
            parts.append(say("notice.further_rate", amount=self.further_rate))
        places = [say("notice.everywhere_else") if place == ALL_OTHERS else place for place in self.places]
        parts.append(say("notice.for_places", places=places))
        if self.valid_from:
            parts.append(say("notice.from_day", day=self.valid_from))
        if self.valid_to:
            parts.append(say("notice.until_day", day=self.valid_to))
        return joined(parts)


class Notice(Record):
    # The first 12 hex digits of the picture's SHA-256.
    id: str
    anchor: str
    media_type: str
    text: str | None = None
    read_by: str = ""
    # Why it is unread, and how to have it read.
    hint: Sentence = verbatim("")
    adjustments: list[Adjustment] = []
    state: State = "unread"
    decided_by: str = ""

    @property
    def is_open(self) -> bool:
        return self.state in ("unread", "pending")
