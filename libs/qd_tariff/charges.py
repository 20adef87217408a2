"""What a tariff holds around its rows: zones, weighing and charges."""

from datetime import date
from decimal import Decimal
from typing import Literal

from qd_tariff.records import Grams, Money, Record

# `girth` is the longest side plus twice each of the others, and `volume` is in cubic centimetres.
Measure = Literal["longest", "second", "shortest", "sum", "girth", "volume"]


class Postcodes(Record):
    """The postcodes whose start lies from `first` to `last`, which are equally long: `004` to `005`."""

    first: str
    last: str


class SizeRange(Record):
    """above < the measure <= up_to, in centimetres."""

    measure: Measure
    above: Grams = Decimal(0)
    up_to: Grams | None = None


class Condition(Record):
    """The parcels that something applies to. Every part that is given must hold."""

    places: list[str] = []
    except_places: list[str] = []
    postcodes: list[Postcodes] = []
    valid_from: date | None = None
    valid_to: date | None = None
    weight_above: Grams | None = None
    weight_up_to: Grams | None = None
    sizes: list[SizeRange] = []
    # One of `sizes` is enough, as in "longer than 120 cm, or over 300 cm around".
    any_size: bool = False
    # A name that the parcel must carry, such as `residential`.
    flag: str = ""


class Charge(Record):
    """An amount, a percentage or a minimum. A discount is a negative amount or percentage."""

    name: str
    kind: Literal["amount", "percentage", "minimum"]
    # Money, or for a percentage its fraction: 0.06, and -0.2 for 8折.
    # None where the sheet names the charge but gives no figure: the account's setting of this name does.
    figure: Money | None = None
    # Makes an amount due for each started unit of this weight.
    per_weight: Grams | None = None
    # What a percentage or a minimum is taken of: the freight, or the total so far.
    of: Literal["freight", "total"] = "total"
    when: Condition = Condition.model_construct()
    sources: dict[str, str] = {}

    @property
    def changes_freight(self) -> bool:
        """Whether later charges take the freight as this one leaves it: fuel is due on discounted freight."""
        is_discount = self.kind == "percentage" and self.figure is not None and self.figure < 0
        return self.of == "freight" and (is_discount or self.kind == "minimum")


class Weighing(Record):
    """How the chargeable weight is found. The first rule whose condition holds is the parcel's."""

    # Cubic centimetres for each kilogram; None charges the actual weight.
    divisor: Grams | None = None
    # Volume counts only when it is more than this many times the actual weight.
    above_ratio: Grams = Decimal(1)
    # The share of the volumetric excess that is charged: 0.5 for 半抛.
    share: Grams = Decimal(1)
    round_up_to: Grams | None = None
    when: Condition = Condition.model_construct()
    sources: dict[str, str] = {}


class ZoneEntry(Record):
    """One line of a zone chart: a place, its postcodes, or both."""

    # A destination of the rows. None where the chart says that there is no service.
    zone: str | None
    # Empty in a chart of one country's postcodes that does not name the country.
    place: str = ""
    postcodes: Postcodes | None = None
    source: str = ""
