"""One parcel's price in its parts, in whole numbers."""

from typing import NamedTuple

from qd_messages import Sentence, say
from qd_tariff import formula
from qd_tariff.amounts import Measured, amount_of, chargeable_weight, holds
from qd_tariff.charges import Charge
from qd_tariff.schedule import Placement
from qd_tariff.spans import HEAVIEST, WeightSpan
from qd_text.weights import HEAVIEST_GRAMS, show_weight

BAD_WEIGHT = say("rating.bad_weight", most=show_weight(HEAVIEST_GRAMS))
BAD_SIZE = say("rating.bad_size", most=formula.LONGEST_SIDE_CM)
BAD_TOTAL = say("rating.bad_total")


class Addition(NamedTuple):
    """A charge that is due. Its amount is None where it has no figure."""

    charge: Charge
    amount: int | None


class Breakdown(NamedTuple):
    weight: int
    span: WeightSpan
    freight: int = 0
    additions: tuple[Addition, ...] = ()
    total: int = 0
    reason: Sentence | None = None

    @property
    def cents(self) -> int | None:
        return None if self.reason else formula.cents(self.total)

    @property
    def left_out(self) -> list[str]:
        return list({charge.name: None for charge, amount in self.additions if amount is None})


def ordinary_parcel(weight: int) -> Measured[int]:
    """A parcel with no size and no flag."""
    return Measured(weight, 0, 0, 0, lambda _: False)


def breakdown_of(placement: Placement, parcel: Measured[int]) -> Breakdown:
    weight = chargeable_weight(placement.provisions.weighing, parcel)
    span = placement.schedule.span_at(min(weight, HEAVIEST))
    if weight > HEAVIEST or not span.terms:
        return Breakdown(weight, span, reason=BAD_WEIGHT if weight > HEAVIEST else span.reason)
    weighed = Measured(weight, parcel.longest, parcel.second, parcel.shortest, parcel.has_flag)
    freight, total = span.terms[0].price_at(weight), span.price_at(weight)
    additions, net_freight = [], freight
    for charge in (charge for charge in placement.provisions.charges if holds(charge.when, weighed)):
        if charge.figure is None:
            additions.append(Addition(charge, None))
            continue
        amount = amount_of(charge, charge.figure, weight, net_freight, total)
        additions.append(Addition(charge, amount))
        total += amount
        if charge.changes_freight:
            net_freight += amount
    is_possible = total >= 0 and formula.cents(total) <= formula.LARGEST_CENTS
    return Breakdown(weight, span, freight, tuple(additions), total, None if is_possible else BAD_TOTAL)
