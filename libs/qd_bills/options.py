"""What a person can say about a bill and its lists. Whatever is left out is found from the files."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator

from qd_messages import Language
from qd_tariff.records import Money, Record
from qd_text.spelling import fold

Headers = Annotated[list[str], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]

TableForm = Literal["xlsx", "csv"]

SHIPMENTS_PREFIX = "shipments_"
BILL_ROLES = ("destination", "weight", "amount", "date", "waybill", "kind", "own_weight")
SHIPMENT_ROLES = ("waybill", "weight", "destination", "courier", "merchant")
_MOST_CHOICES = 12


class BillOptions(Record):
    worksheet: str | None = None
    # Columns, by their header's text. Several destination columns are read as one address, in this order.
    destination: Headers = []
    weight: str | None = None
    # Several are summed.
    amount: Headers = []
    date: str | None = None
    waybill: str | None = None
    # The column that says which kind of charge each line is.
    kind: str | None = None
    # For weights that state no unit: kg, g, lb or oz.
    weight_unit: str | None = None
    # For dates that state no year.
    year: int | None = None
    # The bill's column of the warehouse's own weights.
    own_weight: str | None = None
    # Columns of the outbound lists.
    shipments_waybill: str | None = None
    shipments_weight: str | None = None
    shipments_destination: Headers = []
    shipments_courier: str | None = None
    shipments_merchant: str | None = None
    # How much heavier the courier's weight may be, such as `0.2kg`. A bare number is in the bill's unit.
    tolerance: str | None = None
    # What was paid in advance for each waybill.
    prepaid: Money | None = None
    # That of the claim. By default Chinese for a bill with Chinese headers, and else English.
    claim_language: Language | None = None

    def bill_columns(self) -> dict[str, list[str]]:
        """The bill's columns that were named, by role.

        The unit goes with them, since it too holds only while the headers do.
        """
        return self._columns((*BILL_ROLES, "weight_unit"), "")

    def shipment_columns(self) -> dict[str, list[str]]:
        return self._columns(SHIPMENT_ROLES, SHIPMENTS_PREFIX)

    def _columns(self, roles: tuple[str, ...], prefix: str) -> dict[str, list[str]]:
        given = {role: getattr(self, prefix + role) for role in roles}
        return {role: [text] if isinstance(text, str) else text for role, text in given.items() if text}


class ColumnChoices(Record):
    """The columns that a person named in a table with these headers."""

    headers: list[str]
    named: dict[str, list[str]]


class BillHabits(Record):
    """What an account remembers from one check to the next. It holds headers, and never a line."""

    choices: list[ColumnChoices] = []
    tolerance: str | None = None
    prepaid: Money | None = None

    def named_for(self, headers: list[str]) -> dict[str, list[str]]:
        """The columns that were named before in a table with just these headers."""
        wanted = _as_key(headers)
        return next((choice.named for choice in self.choices if choice.headers == wanted), {})

    def with_choice(self, headers: list[str], named: dict[str, list[str]]) -> Self:
        if not named:
            return self
        choice = ColumnChoices(headers=_as_key(headers), named=named)
        others = [other for other in self.choices if other.headers != choice.headers]
        return self.model_copy(update={"choices": [choice, *others][:_MOST_CHOICES]})


def _as_key(headers: list[str]) -> list[str]:
    # Sums typed beside the header change each month, and are no part of it.
    return sorted(fold(header) for header in headers if any(letter.isalpha() for letter in header))
