"""What checking a bill found."""

import datetime
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from qd_tariff.records import Grams, Money, Record
from qd_tariff.wording import printable, show_some
from qd_text.weights import show_weight

# A report lists this many lines of each kind, and the workbook lists them all.
MOST_LISTED = 500
_MOST_DESCRIBED = 10

CauseKind = Literal["rounding", "dates", "everywhere", "band", "destination", "amount", "other"]


class Columns(Record):
    """The headers that were used."""

    worksheet: str
    header_row: int
    destination: list[str]
    weight: str
    weight_unit: str
    amount: str
    date: str | None = None
    waybill: str | None = None
    own_weight: str | None = None


class Line(Record):
    """`row` is its row number in the file."""

    row: int
    waybill: str | None
    date: datetime.date | None
    destination: str
    weight_g: Grams | None
    charged: Money | None
    expected: Money | None
    difference: Money | None
    # The likely cause of its difference, or why it has no price.
    reason: str | None

    def describe(self) -> str:
        weight = show_weight(self.weight_g) if self.weight_g else None
        facts = ", ".join(filter(None, (f"row {self.row}", self.waybill, self.destination[:40], weight)))
        if self.difference is None:
            return f"{facts}: {self.reason}"
        return f"{facts}: charged {self.charged}, tariff {self.expected} ({self.difference:+})"


class HeavyLine(Record):
    row: int
    waybill: str | None
    destination: str
    weight_g: Grams
    own_weight_g: Grams
    # The tariff's price at the courier's weight less that at the warehouse's.
    cost: Money | None

    def describe(self) -> str:
        weights = f"{show_weight(self.weight_g)} against {show_weight(self.own_weight_g)}"
        return f"row {self.row}, {weights}" + ("" if self.cost is None else f", costing {self.cost}")


class Cause(Record):
    """`text` says it in English. The fields after it hold the same facts, where they apply."""

    kind: CauseKind
    lines: int = 0
    difference: Money = Decimal(0)
    text: str
    destinations: list[str] = []
    band: str | None = None
    dates: tuple[datetime.date, datetime.date] | None = None
    # What each of the lines differs by, where that is one amount.
    amount: Money | None = None


class BillReport(Record):
    """`lines` is `matched` + `differing` + `unpriced`."""

    columns: Columns
    currency: str
    lines: int
    matched: int
    differing: int
    unpriced: int
    overcharged: int
    undercharged: int
    # Lines whose waybill is on an earlier line too.
    repeats: int
    # Totals and other rows that are no parcel's.
    skipped: int
    charged_amount: Money
    overcharged_amount: Money
    undercharged_amount: Money
    unpriced_amount: Money
    repeated_amount: Money
    # What could be claimed back: the overcharges, and the whole of each repeat.
    at_stake: Money
    heavy: int = 0
    heavy_cost: Money = Decimal(0)
    prepaid_amount: Money | None = None
    # The bill's own total less the prepayments.
    payable: Money | None = None
    causes: list[Cause] = []
    differing_lines: list[Line] = []
    unpriced_lines: list[Line] = []
    repeated_lines: list[Line] = []
    heavy_lines: list[HeavyLine] = []
    skipped_rows: list[int] = []
    cautions: list[str] = []

    @property
    def is_clean(self) -> bool:
        return not (self.differing or self.unpriced or self.repeats or self.heavy)

    def describe(self) -> str:
        blocks = [
            self._choices(),
            self.summary(),
            self._details(),
            [f"Note: {text}" for text in self.cautions],
        ]
        return "\n\n".join("\n".join(map(printable, lines)) for block in blocks if (lines := list(block)))

    def summary(self) -> Iterator[str]:
        total = self._money(self.charged_amount)
        yield f"{self.matched:,} of {self.lines:,} lines match. The bill comes to {total}."
        for count, what, amount in (
            (self.overcharged, "overcharged, by", self.overcharged_amount),
            (self.undercharged, "undercharged, by", self.undercharged_amount),
            (self.unpriced, "unpriced, charged", self.unpriced_amount),
            (self.repeats, "with a repeated waybill, charged", self.repeated_amount),
            (self.heavy, "weighed too heavy, costing", self.heavy_cost),
        ):
            if count:
                yield f"  {count:,} {what} {self._money(amount)}"
        if self.at_stake:
            yield f"At stake: {self._money(self.at_stake)}."
        if self.payable is not None and self.prepaid_amount is not None:
            yield f"Payable as billed: {self._money(self.payable)}, after {self.prepaid_amount:,} prepaid."

    def _money(self, amount: Decimal) -> str:
        return f"{amount:,} {self.currency}"

    def _choices(self) -> Iterator[str]:
        used = self.columns
        roles = {
            "waybill": used.waybill,
            "date": used.date,
            "destination": " + ".join(used.destination),
            "weight": f"{used.weight} (in {used.weight_unit})",
            "amount": used.amount,
            "own weight": used.own_weight,
        }
        yield f"Worksheet {used.worksheet}, header in row {used.header_row}."
        yield "Columns: " + ", ".join(f"{role} {header}" for role, header in roles.items() if header) + "."
        if self.skipped:
            yield f"Skipped as totals or notes: row {show_some([str(row) for row in self.skipped_rows])}."

    def _details(self) -> Iterator[str]:
        causes = [f"{cause.text}: {cause.lines:,} lines, {cause.difference:+,}" for cause in self.causes]
        for title, count, texts in (
            ("Likely causes", len(causes), causes),
            ("Differing", self.differing, [line.describe() for line in self.differing_lines]),
            ("Unpriced", self.unpriced, [line.describe() for line in self.unpriced_lines]),
            ("Repeated", self.repeats, [f"row {line.row}, {line.waybill}" for line in self.repeated_lines]),
            ("Weighed too heavy", self.heavy, [line.describe() for line in self.heavy_lines]),
        ):
            if count:
                yield f"{title}:"
                yield from (f"  {text}" for text in texts[:_MOST_DESCRIBED])
            if count > _MOST_DESCRIBED:
                yield f"  and {count - _MOST_DESCRIBED:,} more"
