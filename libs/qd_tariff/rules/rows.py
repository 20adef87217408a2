"""Rules about one row."""

from collections.abc import Iterator
from decimal import Decimal

from qd_messages import say
from qd_tariff import formula
from qd_tariff.rows import Row
from qd_tariff.rules.faults import RuleFault
from qd_text.weights import HEAVIEST_GRAMS

# No courier has a band edge below this; it is a weight in kilograms that was taken as grams.
LIGHTEST_EDGE = Decimal(10)
_NOTHING = Decimal(0)
_LIGHTEST = {"limit_top": LIGHTEST_EDGE, "base_weight": Decimal(1), "increment_weight": Decimal(1)}


def band_rises(row: Row) -> Iterator[RuleFault]:
    if row.limit_bottom < 0 or (row.limit_top is not None and row.limit_top <= row.limit_bottom):
        yield RuleFault(say("rules.empty_band"), say("rules.empty_band_fix"), about=(row,))


def weights_in_grams(row: Row) -> Iterator[RuleFault]:
    for field, least in _LIGHTEST.items():
        grams = getattr(row, field)
        if grams and not least <= grams <= HEAVIEST_GRAMS:
            yield RuleFault(
                say("rules.odd_weight", field=field, grams=grams), say("rules.odd_weight_fix"), about=(row,)
            )


def price_is_whole(row: Row) -> Iterator[RuleFault]:
    if not row.served:
        if row.base_amount or row.increment_price:
            yield RuleFault(say("rules.unserved_price"), say("rules.unserved_price_fix"), about=(row,))
    elif row.base_amount is None:
        yield RuleFault(say("rules.no_amount"), say("rules.no_amount_fix"), about=(row,))
    elif (row.increment_price is None) != (not row.increment_weight):
        yield RuleFault(say("rules.half_rate"), say("rules.half_rate_fix"), about=(row,))
    elif row.increment_price is not None and row.base_weight is None:
        yield RuleFault(say("rules.no_first_weight"), say("rules.no_first_weight_fix"), about=(row,))


def amounts_in_range(row: Row) -> Iterator[RuleFault]:
    amount, rate = row.base_amount or _NOTHING, row.increment_price or _NOTHING
    is_own_freight = row.served and not row.is_strip_fee and not row.continues_previous
    if abs(amount) > formula.LARGEST_AMOUNT or abs(rate) > formula.LARGEST_AMOUNT:
        yield RuleFault(say("rules.huge"), say("rules.huge_fix"), about=(row,))
    elif amount < 0 or rate < 0:
        yield RuleFault(
            say("rules.negative"), say("rules.negative_fix"), warning=row.is_strip_fee, about=(row,)
        )
    elif is_own_freight and row.base_amount == 0 and not rate:
        yield RuleFault(say("rules.free"), say("rules.free_fix"), about=(row,))


def row_conventions(row: Row) -> Iterator[RuleFault]:
    if not row.served:
        return
    if row.increment_price is None:
        if row.limit_top is not None and row.base_weight != row.limit_top:
            yield RuleFault(say("rules.flat_short"), say("rules.flat_short_fix"), about=(row,))
    elif row.continues_previous:
        if row.base_weight != row.limit_bottom:
            yield RuleFault(
                say("rules.continues_elsewhere"), say("rules.continues_elsewhere_fix"), about=(row,)
            )
    elif row.base_weight and row.base_amount == 0 and not row.is_strip_fee:
        yield RuleFault(say("rules.first_free"), say("rules.first_free_fix"), about=(row,))
    elif row.base_weight and row.limit_top is not None and row.base_weight > row.limit_top:
        yield RuleFault(say("rules.first_above"), say("rules.first_above_fix"), warning=True, about=(row,))


def fee_fields(row: Row) -> Iterator[RuleFault]:
    if row.is_strip_fee != bool(row.fee_name):
        yield RuleFault(say("rules.fee_name"), say("rules.fee_name_fix"), about=(row,))
    if row.valid_from and row.valid_to and row.valid_to < row.valid_from:
        yield RuleFault(say("rules.backwards"), say("rules.backwards_fix"), about=(row,))


ROW_RULES = (band_rises, weights_in_grams, price_is_whole, amounts_in_range, row_conventions, fee_fields)
