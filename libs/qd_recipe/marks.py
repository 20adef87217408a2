"""What a person says of cells by pointing at them. The reader completes the rest."""

from typing import Literal

from qd_recipe.references import Area
from qd_tariff.records import Record

Role = Literal[
    "destinations", "band", "price", "first_price", "step_price", "rate", "fee", "chart", "note", "nothing"
]


class Mark(Record):
    area: Area
    role: Role
    # Empty for the product's own.
    worksheet: str = ""
    # What the words do not say: a band such as `1-2kg`, a first weight, a step, or a fee's name.
    says: str = ""
