"""What comparing a tariff with a golden file found."""

from decimal import Decimal
from typing import NamedTuple

from qd_tariff.coverage import Price
from qd_tariff.formula import WEIGHT_PLACES, decimal
from qd_text.weights import show_weight


class Evidence(NamedTuple):
    checked: int
    differing: int
    differences: list[str]
    tested: set[Price]
    is_own: bool


def difference(where: str, weight: int, ours: Decimal | None, right: Decimal | None) -> str:
    here, there = ("no price" if price is None else f"{price:.2f}" for price in (ours, right))
    return f"{where}, {show_weight(decimal(weight, WEIGHT_PLACES))}: {here} here, {there} in the golden file"
