"""What a rule yields."""

from typing import NamedTuple

from qd_messages import Sentence
from qd_tariff.charges import Charge, Weighing
from qd_tariff.rows import Row


class RuleFault(NamedTuple):
    problem: Sentence
    fix: Sentence
    warning: bool = False
    # Whatever has the cells to look at.
    about: tuple[Row | Charge | Weighing, ...] = ()
