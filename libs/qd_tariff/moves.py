"""One price that moved between two tariffs."""

from datetime import date

from qd_tariff.records import Grams, Money, Record
from qd_text.weights import show_number, show_weight


class Move(Record):
    """A change in the freight or in one fee, shown at the lightest weight of the band that it affects."""

    destination: str
    fee: str | None = None
    band: str
    weight_g: Grams
    # Set where the move holds only from a later day than the tariff does.
    on: date | None = None
    old: Money | None
    new: Money | None
    # The further rate for each kilogram, where that changed.
    rate: str = ""
    # Why a person should look, or empty.
    suspicious: str = ""

    def describe(self) -> str:
        old, new = ("none" if price is None else show_number(price) for price in (self.old, self.new))
        change = f"{old} -> {new}"
        if self.old and self.new:
            change += f" ({(self.new - self.old) / abs(self.old):+.0%})"
        what = " ".join(filter(None, (self.fee, f"from {self.on}" if self.on else "", self.band)))
        at = f" at {show_weight(self.weight_g)}" if self.rate else ""
        return "; ".join(filter(None, (f"{what}: {change}{at}", self.rate, self.suspicious)))
