"""The reflector's rules. They see the tariff alone, never the sheet.

A rule is a function that yields faults. To add one, write it in the file for what it looks at, and list it
at the foot of that file.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from qd_messages import Sentence, say
from qd_tariff.charge_wording import show_charge, show_weighing
from qd_tariff.ladders import ladders_of
from qd_tariff.provisions import weighing_of
from qd_tariff.rows import Tariff, Violation
from qd_tariff.rules.charges import CHARGE_RULES, WEIGHING_RULES
from qd_tariff.rules.faults import RuleFault
from qd_tariff.rules.ladders import LADDER_RULES
from qd_tariff.rules.ladders import prices_rise as prices_rise
from qd_tariff.rules.rows import ROW_RULES
from qd_tariff.rules.tariffs import TARIFF_RULES
from qd_tariff.wording import cells_of, show_ladder, show_row

Subject = TypeVar("Subject")
Rule = Callable[[Subject], Iterable[RuleFault]]

# A rule that is broken more often has one cause, which these show well enough.
MOST_OF_ONE_RULE = 1000


def check(tariff: Tariff) -> list[Violation]:
    """The broken rules, warnings last."""
    found = [
        *_violations(TARIFF_RULES, [tariff], lambda _: say("rules.the_tariff")),
        *_violations(LADDER_RULES, ladders_of(tariff.details), lambda ladder: show_ladder(ladder[0])),
        *_violations(ROW_RULES, tariff.details, show_row),
        *_violations(CHARGE_RULES, tariff.charges, show_charge),
        *_violations(WEIGHING_RULES, weighing_of(tariff), show_weighing),
    ]
    return sorted(found, key=lambda violation: violation.warning)


def _violations(
    rules: Iterable[Rule[Subject]], subjects: Sequence[Subject], show: Callable[[Subject], Sentence]
) -> Iterator[Violation]:
    for rule in rules:
        faults = [(subject, fault) for subject in subjects for fault in rule(subject)]
        for subject, fault in islice(sorted(faults, key=lambda found: found[1].warning), MOST_OF_ONE_RULE):
            yield Violation(
                rule=rule.__name__,
                where=show(subject),
                problem=fault.problem,
                fix=fault.fix,
                warning=fault.warning,
                cells=cells_of(*fault.about),
            )
