"""What comparing a tariff with a golden file found."""

from decimal import Decimal
from typing import NamedTuple

from qd_messages import Sentence, say
from qd_tariff.coverage import Tested
from qd_tariff.formula import WEIGHT_PLACES, decimal
from qd_tariff.wording import printable
from qd_text.weights import show_weight


class Evidence(NamedTuple):
    checked: int
    differing: int
    differences: list[Sentence]
    tested: Tested
    untested_terms: list[Sentence]
    is_own: bool


def difference(where: str, weight: int, ours: Decimal | None, right: Decimal | None) -> Sentence:
    here, there = (say("golden.no_price") if price is None else f"{price:.2f}" for price in (ours, right))
    what = say("wording.row", ladder=printable(where), band=show_weight(decimal(weight, WEIGHT_PLACES)))
    return say("golden.difference", what=what, here=here, there=there)
