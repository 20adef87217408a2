"""The reflector's rules. They see the tariff alone, never the sheet.

A rule is a function that yields faults. To add one, write it and list it at the foot of this file.
"""

import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from itertools import combinations, pairwise
from typing import NamedTuple

from qd_tariff import formula
from qd_tariff.addresses import destination_key, is_mainland
from qd_tariff.ladders import Ladder, fee_of, ladders_of
from qd_tariff.rows import Row, Tariff, Violation
from qd_tariff.schedule import Schedules
from qd_tariff.spans import falls, schedule_of
from qd_tariff.wording import cells_of, show_charge, show_row, show_some
from qd_text.places.gazetteer import gazetteer
from qd_text.places.mentions import ALL_OTHERS, place_named
from qd_text.weights import HEAVIEST_GRAMS, show_weight

USUAL_DIVISORS = (Decimal(2000), Decimal(20_000))
# No courier has a band edge below this; it is a weight in kilograms that was taken as grams.
LIGHTEST_EDGE = Decimal(10)


class Fault(NamedTuple):
    problem: str
    fix: str
    warning: bool = False
    rows: tuple[Row, ...] = ()


def check(tariff: Tariff) -> list[Violation]:
    """Every broken rule, warnings last."""
    found = [_violation(rule, "the tariff", fault) for rule in TARIFF_RULES for fault in rule(tariff)]
    for charge in ladders_of(tariff.details):
        where = show_charge(charge[0])
        found += [_violation(rule, where, fault) for rule in CHARGE_RULES for fault in rule(charge)]
        for row in charge:
            faults = ((rule, fault) for rule in ROW_RULES for fault in rule(row))
            found += [_violation(rule, show_row(row), fault._replace(rows=(row,))) for rule, fault in faults]
    return sorted(found, key=lambda violation: violation.warning)


def _violation(rule: Callable[..., object], where: str, fault: Fault) -> Violation:
    problem, fix, warning, rows = fault
    return Violation(
        rule=rule.__name__, where=where, problem=problem, fix=fix, warning=warning, cells=cells_of(*rows)
    )


def has_freight(tariff: Tariff) -> Iterator[Fault]:
    if not any(row.served and not row.is_strip_fee for row in tariff.details):
        yield Fault("No destination has a freight price.", "Read the sheet's table of prices.")


def known_currency(tariff: Tariff) -> Iterator[Fault]:
    if not re.fullmatch("[A-Z]{3}", tariff.currency):
        yield Fault(
            f"The currency is {tariff.currency!r}.", "Give its three-letter code, such as CNY or USD."
        )


def usual_divisor(tariff: Tariff) -> Iterator[Fault]:
    divisor = tariff.volumetric_divisor
    if divisor is not None and not USUAL_DIVISORS[0] <= divisor <= USUAL_DIVISORS[1]:
        fix = "It is in cubic centimetres for each kilogram, such as 6000 or 8000."
        yield Fault(f"The volumetric divisor is {divisor}.", fix)


def every_province(tariff: Tariff) -> Iterator[Fault]:
    listed = {destination_key(row.destination) for row in tariff.details if not row.is_strip_fee}
    mainland = [name for name, place in gazetteer().provinces.items() if is_mainland(place)]
    missing = [name for name in mainland if name not in listed]
    if ALL_OTHERS not in listed and 0 < len(missing) < len(mainland) / 3:
        yield Fault(
            f"There is no price for {show_some(missing)}.", "Add it if the sheet has one.", warning=True
        )


def fees_have_freight(tariff: Tariff) -> Iterator[Fault]:
    fees = {
        row.destination: row for row in tariff.details if row.is_strip_fee and row.destination != ALL_OTHERS
    }
    schedules = Schedules(tariff) if fees else None
    for name, row in fees.items():
        if schedules and not schedules.find(name, row.valid_from or date.max).schedule.destination:
            problem = f"{show_charge(row)} is a fee on a destination that has no freight."
            yield Fault(problem, "Check the fee's destination.", warning=True, rows=(row,))


def dates_apart(tariff: Tariff) -> Iterator[Fault]:
    periods: dict[tuple[str, str | None], list[Ladder]] = {}
    for charge in ladders_of(tariff.details):
        periods.setdefault((destination_key(charge[0].destination), fee_of(charge[0])), []).append(charge)
    for charges in periods.values():
        for (one, *_), (other, *_) in combinations(charges, 2):
            start = max(one.valid_from or date.min, other.valid_from or date.min)
            if start <= min(one.valid_to or date.max, other.valid_to or date.max):
                problem = f"{show_charge(one)} and {show_charge(other)} apply on the same day."
                yield Fault(
                    problem, "End one before the other starts, or name the fees apart.", rows=(one, other)
                )


def known_destination(charge: Ladder) -> Iterator[Fault]:
    name = charge[0].destination
    if not name.strip():
        yield Fault("The destination is empty.", "Name the place.", rows=(charge[0],))
    elif place_named(name).kind == "unknown":
        problem = (
            "No list knows this destination, so only a parcel that spells it the same way gets its price."
        )
        fix = "If it stands for provinces, cities or countries, name those."
        yield Fault(problem, fix, warning=True, rows=(charge[0],))


def bands_kiss(charge: Ladder) -> Iterator[Fault]:
    is_freight = not charge[0].is_strip_fee
    if is_freight and charge[0].limit_bottom > 0:
        problem = f"Nothing prices a parcel of up to {show_weight(charge[0].limit_bottom)}."
        yield Fault(problem, "Add the first band if the sheet has one.", warning=True, rows=(charge[0],))
    for lower, upper in pairwise(charge):
        top, bottom = lower.limit_top, upper.limit_bottom
        if top is not None and top < bottom and is_freight:
            problem = f"There is a gap between {show_weight(top)} and {show_weight(bottom)}."
            fix = "Start the band at the top of the one before, or add the band that was left out."
            yield Fault(problem, fix, rows=(lower, upper))


def priced_once(charge: Ladder) -> Iterator[Fault]:
    for lower, upper in pairwise(charge):
        if lower.limit_top is None or lower.limit_top > upper.limit_bottom:
            problem = f"Two rows price the same weights: {show_row(lower)}, and {show_row(upper)}."
            yield Fault(
                problem,
                "Read the row once, or end the lower band where the next starts.",
                rows=(lower, upper),
            )


def continues_a_band(charge: Ladder) -> Iterator[Fault]:
    for before, row in pairwise([None, *charge]):
        if (
            row
            and row.continues_previous
            and not (before and before.served and before.limit_top == row.limit_bottom)
        ):
            problem = f"{show_row(row)} continues a band that has no price."
            yield Fault(problem, "Add the band before it, or give this one its own first price.", rows=(row,))


def prices_rise(charge: Ladder) -> Iterator[Fault]:
    if not charge[0].is_strip_fee and (edges := falls(schedule_of([charge]))):
        problem = f"The price falls above {show_some([show_weight(row.limit_bottom) for row in edges])}."
        yield Fault(
            problem, "Some sheets mean this. Check the columns' order.", warning=True, rows=tuple(edges)
        )


def band_rises(row: Row) -> Iterator[Fault]:
    if row.limit_bottom < 0 or (row.limit_top is not None and row.limit_top <= row.limit_bottom):
        yield Fault("The band holds no weight.", "limit_top must be above limit_bottom, which is 0 or more.")


def weights_in_grams(row: Row) -> Iterator[Fault]:
    for field, least in (("limit_top", LIGHTEST_EDGE), ("base_weight", 1), ("increment_weight", 1)):
        grams = getattr(row, field)
        if grams and not least <= grams <= HEAVIEST_GRAMS:
            yield Fault(f"{field} is {grams} g.", "Weights are in grams: check the unit.")


def price_is_whole(row: Row) -> Iterator[Fault]:
    if not row.served:
        if row.base_amount or row.increment_price:
            yield Fault("It is not served, yet has a price.", "Remove the price, or mark it as served.")
    elif row.base_amount is None:
        yield Fault("It has no base_amount.", "Give its price, or mark it as not served.")
    elif (row.increment_price is None) != (not row.increment_weight):
        yield Fault(
            "It has half of a further rate.", "Give both increment_weight and increment_price, or neither."
        )
    elif row.increment_price is not None and row.base_weight is None:
        yield Fault(
            "It has a further rate but no first weight.", "Give base_weight as the sheet states it, or ask."
        )


def amounts_in_range(row: Row) -> Iterator[Fault]:
    amounts = [amount for amount in (row.base_amount, row.increment_price) if amount is not None]
    if any(abs(amount) > formula.LARGEST_AMOUNT for amount in amounts):
        yield Fault(
            "An amount is too large to be a price.", "Check that the cell is not a code or phone number."
        )
    elif any(amount < 0 for amount in amounts):
        yield Fault("An amount is negative.", "Only a discount is: check the cell.", warning=row.is_strip_fee)
    elif amounts and not any(amounts) and row.served and not (row.is_strip_fee or row.continues_previous):
        yield Fault("The freight is zero.", "A place with no price is not served; it is never free.")


def row_conventions(row: Row) -> Iterator[Fault]:
    if not row.served:
        return
    if row.increment_price is None:
        if row.limit_top is not None and row.base_weight != row.limit_top:
            yield Fault("A flat price does not cover its band.", "Set base_weight to limit_top.")
    elif row.continues_previous:
        if row.base_weight != row.limit_bottom:
            yield Fault("It continues a band, but from another weight.", "Set base_weight to limit_bottom.")
    elif row.base_weight and row.base_amount == 0 and not row.is_strip_fee:
        yield Fault(
            "The first weight is free.", "Give its price, or set continues_previous for a further rate alone."
        )
    elif row.base_weight and row.limit_top is not None and row.base_weight > row.limit_top:
        yield Fault("The first weight is above the band.", "Check base_weight and limit_top.", warning=True)


def fee_fields(row: Row) -> Iterator[Fault]:
    if row.is_strip_fee != bool(row.fee_name):
        yield Fault("Every fee has a name, and freight has none.", "Set is_strip_fee and fee_name together.")
    if row.valid_from and row.valid_to and row.valid_to < row.valid_from:
        yield Fault("It ends before it starts.", "Check the dates, and their years.")


TARIFF_RULES = (has_freight, known_currency, usual_divisor, every_province, fees_have_freight, dates_apart)
CHARGE_RULES = (known_destination, bands_kiss, priced_once, continues_a_band, prices_rise)
ROW_RULES = (band_rises, weights_in_grams, price_is_whole, amounts_in_range, row_conventions, fee_fields)
