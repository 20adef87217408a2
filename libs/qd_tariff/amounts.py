"""What weighing rules and charges do to a parcel. Each function takes one parcel, or a column of them.

To add a kind of charge: name it in `Charge.kind`, price it in `amount_of`, and word it in `charge_wording`.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from typing import Generic, assert_never

from qd_tariff import formula
from qd_tariff.charges import Charge, Condition, SizeRange, Weighing
from qd_tariff.formula import MONEY_PLACES, SIZE_PLACES, WEIGHT_PLACES, Truth, Whole, choose, whole


@dataclass(frozen=True)
class Measured(Generic[Whole]):
    """A parcel in whole numbers. Its sides are 0 where it has no size."""

    weight: Whole
    longest: Whole
    second: Whole
    shortest: Whole
    has_flag: Callable[[str], Truth]

    @property
    def volume(self) -> Whole:
        return self.longest * self.second * self.shortest


def holds(condition: Condition, parcel: Measured[Whole]) -> Truth:
    """Whether the parcel has the weight, size and flag. `Provisions` has settled its place and date."""
    parts: list[Truth] = []
    if condition.weight_above:
        parts.append(parcel.weight > whole(condition.weight_above, WEIGHT_PLACES))
    if condition.weight_up_to is not None:
        parts.append(parcel.weight <= whole(condition.weight_up_to, WEIGHT_PLACES))
    if condition.sizes:
        sizes = (_is_within(size, parcel) for size in condition.sizes)
        parts.append(reduce(operator.or_ if condition.any_size else operator.and_, sizes))
    if condition.flag:
        parts.append(parcel.has_flag(condition.flag))
    return reduce(operator.and_, parts) if parts else True


def chargeable_weight(rules: Sequence[Weighing], parcel: Measured[Whole]) -> Whole:
    """The weight by the first rule that holds, or else the actual weight."""
    weight = parcel.weight
    for rule in reversed(rules):
        weight = choose(holds(rule.when, parcel), _weight_by(rule, parcel), weight)
    return weight


def amount_of(charge: Charge, figure: Decimal, weight: Whole, freight: Whole, total: Whole) -> Whole | int:
    """What the charge adds to the total so far, where it is due."""
    base = freight if charge.of == "freight" else total
    match charge.kind:
        case "amount" if charge.per_weight:
            units = formula.divide_up(weight, whole(charge.per_weight, WEIGHT_PLACES))
            return units * whole(figure, MONEY_PLACES)
        case "amount":
            return whole(figure, MONEY_PLACES)
        case "percentage":
            return formula.times(base, figure)
        case "minimum":
            return formula.larger(base, whole(figure, MONEY_PLACES)) - base
    assert_never(charge.kind)


def _weight_by(rule: Weighing, parcel: Measured[Whole]) -> Whole:
    weight = parcel.weight
    if rule.divisor and rule.divisor >= 1:
        by_volume = formula.volumetric_weight(parcel.volume, rule.divisor)
        is_bulky = by_volume > formula.times(weight, max(rule.above_ratio, Decimal(1)))
        weight = choose(is_bulky, weight + formula.times(by_volume - weight, rule.share), weight)
    if rule.round_up_to:
        step = whole(rule.round_up_to, WEIGHT_PLACES)
        weight = formula.divide_up(weight, step) * step
    return weight


def _is_within(size: SizeRange, parcel: Measured[Whole]) -> Truth:
    measures = {
        "longest": parcel.longest,
        "second": parcel.second,
        "shortest": parcel.shortest,
        "sum": parcel.longest + parcel.second + parcel.shortest,
        "girth": parcel.longest + 2 * (parcel.second + parcel.shortest),
        "volume": parcel.volume,
    }
    measure = measures[size.measure]
    places = 3 * SIZE_PLACES if size.measure == "volume" else SIZE_PLACES
    is_above = measure > whole(size.above, places)
    return is_above if size.up_to is None else is_above & (measure <= whole(size.up_to, places))
