"""What the author of a draft may state outright: weights, days, charges and weighing. Never money."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from qd_errors import BadInput
from qd_recipe.references import Amount, Pointer
from qd_tariff.charges import Condition
from qd_tariff.records import Grams, Record
from qd_text.weights import parse_weight


def _checked_weight(text: str) -> str:
    try:
        parse_weight(text)
    except BadInput as error:
        raise ValueError(str(error)) from None
    return text


Name = Annotated[str, Field(min_length=1, max_length=80)]
# The whole text of a cell. Case, width and spaces do not matter.
Wording = Annotated[str, Field(min_length=1, max_length=2000)]
# With its unit: `3kg`, `500g`, `1lb`.
WeightText = Annotated[str, Field(max_length=30), AfterValidator(_checked_weight)]


class Statement(Record):
    """What some words mean. With nothing in it, it says that they do not bear on the price."""

    # The band: above < weight <= up_to.
    above: WeightText | None = None
    up_to: WeightText | None = None
    first_weight: WeightText | None = None
    # A rate is quoted for each `per` of weight, which is rounded up by `step_weight`.
    per: WeightText | None = None
    step_weight: WeightText | None = None
    least_weight: WeightText | None = None
    # What 1 stands for in weights that are written without a unit.
    unit: WeightText | None = None
    # Whether a `price` is for a parcel or for each unit of weight.
    basis: Literal["parcel", "weight"] | None = None
    first_day: date | None = None
    last_day: date | None = None


class DraftCharge(Record):
    """An amount, a percentage (6%), a factor (8折) or a minimum, on top of the rows."""

    name: Name
    kind: Literal["amount", "percentage", "factor", "minimum"]
    # The cell that states it.
    cell: Pointer
    # `A30#2`, or `-A30#2` for a reduction. Left out where the sheet names the charge but gives no figure.
    figure: Amount | None = None
    # Makes an amount due for each started unit of this weight.
    per_weight: WeightText | None = None
    # What a percentage or a minimum is taken of: the freight, or the total so far.
    of: Literal["freight", "total"] = "total"
    when: Condition | None = None


class DraftWeighing(Record):
    """A rule of volumetric weight. The first whose condition holds is the parcel's."""

    # The cell that states it.
    cell: Pointer
    # Left out where the actual weight is charged.
    divisor: Pointer | None = None
    divisor_in: Literal["cm3_per_kg", "in3_per_lb", "kg_per_m3"] = "cm3_per_kg"
    # Volume counts only when it is more than this many times the actual weight.
    above_ratio: Grams = Decimal(1)
    # The share of the volumetric excess that is charged: 0.5 for 半抛.
    share: Grams = Decimal(1)
    round_up_to: WeightText | None = None
    when: Condition | None = None
