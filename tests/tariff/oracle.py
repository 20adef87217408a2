"""A parcel's price, worked slowly and plainly in fractions, with none of the product's pricing code."""

import math
from datetime import date
from decimal import Decimal
from fractions import Fraction

from qd_tariff.charges import Weighing


def plain_rating(tariff, parcel, lineage):
    """The freight, the price and the names left out; or None. `lineage` has the parcel's places."""
    grams = chargeable(tariff, parcel, lineage)
    names = [None, *{row.fee_name for row in tariff.details if row.is_strip_fee}]
    freight, *fees = (by_rows(ladder_for(tariff, name, parcel, lineage), grams) for name in names)
    if freight is False or None in (freight, *fees):
        return None
    total, net_freight, left_out = freight + sum(fees), freight, set()
    for charge in tariff.charges:
        if not applies(charge.when, parcel, lineage, grams):
            continue
        if charge.figure is None:
            left_out.add(charge.name)
            continue
        added = added_by(charge, grams, net_freight if charge.of == "freight" else total)
        total += added
        is_discount = charge.kind == "percentage" and charge.figure < 0
        if charge.of == "freight" and (is_discount or charge.kind == "minimum"):
            net_freight += added
    return (in_cents(freight), in_cents(total), left_out) if total >= 0 else None


def in_cents(money):
    return f"{Decimal(math.floor(money * 100 + Fraction(1, 2))) / 100:.2f}"


def on_day(dated, day):
    return (dated.valid_from or date.min) <= day <= (dated.valid_to or date.max)


def ladder_for(tariff, fee_name, parcel, lineage):
    rows = [row for row in tariff.details if row.fee_name == fee_name and on_day(row, parcel.date)]
    nearest = next((place for place in lineage if any(row.destination == place for row in rows)), None)
    return [row for row in rows if row.destination == nearest]


def by_rows(rows, grams):
    """False outside the bands, and None where there is no price."""
    row = next((row for row in rows if row.limit_bottom < grams <= (row.limit_top or math.inf)), None)
    if row is None:
        return False
    before = by_rows(rows, Fraction(row.limit_bottom)) if row.continues_previous else 0
    if not row.served or before is None:
        return None
    if row.increment_price is None:
        return Fraction(row.base_amount)
    steps = math.ceil(max(0, grams - Fraction(row.base_weight)) / Fraction(row.increment_weight))
    return before + Fraction(row.base_amount) + steps * Fraction(row.increment_price)


def added_by(charge, grams, base):
    figure = Fraction(charge.figure)
    if charge.kind == "percentage":
        return base * figure
    if charge.kind == "minimum":
        return max(0, figure - base)
    return figure * math.ceil(grams / Fraction(charge.per_weight)) if charge.per_weight else figure


def chargeable(tariff, parcel, lineage):
    grams = Fraction(parcel.weight_g)
    rules = [*tariff.weighing, Weighing(divisor=tariff.volumetric_divisor)]
    rule = next(rule for rule in rules if applies(rule.when, parcel, lineage, grams))
    if rule.divisor and parcel.size_cm:
        by_volume = math.prod(map(Fraction, parcel.size_cm)) * 1000 / Fraction(rule.divisor)
        if by_volume > grams * Fraction(rule.above_ratio):
            grams += (by_volume - grams) * Fraction(rule.share)
    step = Fraction(rule.round_up_to or 0)
    return math.ceil(grams / step) * step if step else grams


def applies(when, parcel, lineage, grams):
    postcodes = [one.first <= parcel.postcode[: len(one.first)] <= one.last for one in when.postcodes]
    sizes = [has_size(parcel, size) for size in when.sizes]
    return (
        (not when.places or any(place in lineage for place in when.places))
        and not any(place in lineage for place in when.except_places)
        and (not postcodes or any(postcodes))
        and on_day(when, parcel.date)
        and (when.weight_above or 0) < grams <= (when.weight_up_to or math.inf)
        and (not sizes or (any(sizes) if when.any_size else all(sizes)))
        and (not when.flag or when.flag in parcel.flags)
    )


def has_size(parcel, size):
    if not parcel.size_cm:
        return False
    short, middle, long = sorted(parcel.size_cm)
    measures = {"longest": long, "second": middle, "shortest": short, "sum": short + middle + long}
    measures |= {"girth": long + 2 * (short + middle), "volume": short * middle * long}
    return size.above < measures[size.measure] <= (size.up_to or math.inf)
