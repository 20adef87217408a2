"""What the truth gate found."""

from qd_messages import Sentence
from qd_tariff.records import Record

MOST_DIFFERENCES = 50


class GateReport(Record):
    passed: bool
    reason: Sentence
    # How many prices were compared.
    checked: int = 0
    # The share of the tariff that the evidence tested, from 0 to 1.
    coverage: float = 0
    differences: list[Sentence] = []
    untested: list[Sentence] = []
