"""Rules about one charge, or one rule of weighing."""

from collections.abc import Iterator
from decimal import Decimal

from qd_messages import say
from qd_tariff import formula
from qd_tariff.charges import Charge, Weighing
from qd_tariff.provisions import places_of
from qd_tariff.rules.faults import RuleFault
from qd_tariff.wording import show_some
from qd_text.places.mentions import place_named

# Sea freight counts a cubic metre as a tonne.
USUAL_DIVISORS = (Decimal(1000), Decimal(20_000))


def figure_in_range(charge: Charge) -> Iterator[RuleFault]:
    figure = charge.figure
    if figure is None:
        return
    if charge.kind == "percentage" and not -1 < figure <= formula.LARGEST_FRACTION:
        yield RuleFault(say("rules.odd_percentage"), say("rules.odd_percentage_fix"), about=(charge,))
    elif abs(figure) > formula.LARGEST_AMOUNT:
        yield RuleFault(say("rules.huge"), say("rules.huge_fix"), about=(charge,))
    elif charge.kind == "minimum" and figure < 0:
        yield RuleFault(say("rules.negative"), say("rules.negative_fix"), about=(charge,))


def charge_fields(charge: Charge) -> Iterator[RuleFault]:
    if not charge.name.strip():
        yield RuleFault(say("rules.nameless"), say("rules.nameless_fix"), about=(charge,))
    if charge.per_weight is not None and (charge.kind != "amount" or charge.per_weight < 1):
        yield RuleFault(say("rules.odd_unit"), say("rules.odd_unit_fix"), about=(charge,))


def condition_can_hold(rule: Charge | Weighing) -> Iterator[RuleFault]:
    when = rule.when
    ranges = [(when.weight_above or 0, when.weight_up_to), *((size.above, size.up_to) for size in when.sizes)]
    if any(top is not None and top <= bottom for bottom, top in ranges):
        yield RuleFault(say("rules.empty_range"), say("rules.empty_range_fix"), about=(rule,))
    if when.valid_from and when.valid_to and when.valid_to < when.valid_from:
        yield RuleFault(say("rules.backwards"), say("rules.backwards_fix"), about=(rule,))
    if unknown := [name for name in places_of([when]) if place_named(name).kind == "unknown"]:
        yield RuleFault(
            say("rules.unknown_places", names=show_some(unknown)),
            say("rules.unknown_places_fix"),
            warning=True,
            about=(rule,),
        )


def usual_divisor(rule: Weighing) -> Iterator[RuleFault]:
    if rule.divisor is not None and not USUAL_DIVISORS[0] <= rule.divisor <= USUAL_DIVISORS[1]:
        yield RuleFault(say("rules.divisor", divisor=rule.divisor), say("rules.divisor_fix"), about=(rule,))


def weighing_fields(rule: Weighing) -> Iterator[RuleFault]:
    if (
        not 0 < rule.share <= 1
        or rule.above_ratio < 1
        or (rule.round_up_to is not None and rule.round_up_to < 1)
    ):
        yield RuleFault(say("rules.odd_weighing"), say("rules.odd_weighing_fix"), about=(rule,))


CHARGE_RULES = (figure_in_range, charge_fields, condition_can_hold)
WEIGHING_RULES = (usual_divisor, weighing_fields, condition_can_hold)
