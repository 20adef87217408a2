"""One parcel and a table of them, against the formula worked naively in fractions."""

import csv
import io
import math
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from qd_tariff.parcels import rate_parcels
from qd_tariff.rows import Row
from qd_text.weights import OUNCE, POUND
from tests.tariff.tariffs import flat, price, stepped, tariff

LINEAGES = {
    "深圳市": ["广东深圳", "广东", "all others"],
    "广东省广州市": ["广东", "all others"],
    "西藏": ["all others"],
}
DAYS = [date(2026, 6, day) for day in (1, 10, 11, 20)]
money = st.decimals(0, 99, places=4)
units = st.sampled_from([Decimal(1), Decimal(500), Decimal(1000), POUND, OUNCE])


@st.composite
def charges(draw, destination, **fields):
    unit = draw(units)
    edges = [0, *(unit * count for count in sorted(draw(st.sets(st.integers(1, 8), max_size=3)))), None]
    rows = []
    for bottom, top in pairwise(edges[: len(edges) - draw(st.booleans())]):
        shape = draw(st.sampled_from(["flat", "first", "whole", "further", "unserved"]))
        if shape == "unserved":
            rows.append(
                Row(destination=destination, limit_bottom=bottom, limit_top=top, served=False, **fields)
            )
        elif shape == "flat":
            rows.append(flat(destination, bottom, top, draw(money), **fields))
        else:
            first = {"first": unit, "whole": 0, "further": bottom}[shape]
            more = {"continues_previous": shape == "further" and bottom > 0, **fields}
            rows.append(
                stepped(destination, first, draw(money), draw(money), bottom, top, draw(units), **more)
            )
    return rows


@st.composite
def tariffs(draw):
    dated = {"valid_from": DAYS[1], "valid_to": DAYS[2]}
    rows = []
    for fields in (
        {},
        {"is_strip_fee": True, "fee_name": "a"},
        {"is_strip_fee": True, "fee_name": "b", **dated},
    ):
        for destination in draw(
            st.lists(st.sampled_from(LINEAGES["深圳市"]), unique=True, min_size=not fields)
        ):
            rows += draw(charges(destination, **fields))
    return tariff(*draw(st.permutations(rows)), volumetric_divisor=draw(st.sampled_from([None, 6000, 8000])))


def charged(rows, grams):
    """False outside the bands, and None where there is no price."""
    row = next((row for row in rows if row.limit_bottom < grams <= (row.limit_top or math.inf)), None)
    if row is None:
        return False
    before = charged(rows, Fraction(row.limit_bottom)) if row.continues_previous else 0
    if not row.served or before is None:
        return None
    if row.increment_price is None:
        return Fraction(row.base_amount)
    steps = math.ceil(max(0, grams - Fraction(row.base_weight)) / Fraction(row.increment_weight))
    return before + Fraction(row.base_amount) + steps * Fraction(row.increment_price)


def oracle(of, address, grams, day, size):
    grams = Fraction(grams)
    if size and of.volumetric_divisor:
        grams = max(grams, math.prod(map(Fraction, size)) * 1000 / Fraction(of.volumetric_divisor))
    parts = []
    for name in (None, "a", "b"):
        rows = [row for row in of.details if row.fee_name == name and (name != "b" or day in DAYS[1:3])]
        nearest = next(
            (place for place in LINEAGES[address] if any(row.destination == place for row in rows)), None
        )
        parts.append(charged([row for row in rows if row.destination == nearest], grams))
    if parts[0] is False or None in parts:
        return None
    return f"{Decimal(math.floor(sum(parts) * 100 + Fraction(1, 2))) / 100:.2f}"


weights = st.builds(
    lambda unit, count, over: unit * count + over,
    units,
    st.integers(1, 12),
    st.sampled_from([0, 0, Decimal("0.001"), 1]),
)
sizes = st.none() | st.tuples(*[st.sampled_from([Decimal(10), Decimal(20), Decimal("30.5")])] * 3)
parcels = st.tuples(st.sampled_from(list(LINEAGES)), weights, st.sampled_from(DAYS), sizes)


@settings(max_examples=120)
@given(tariffs(), st.lists(parcels, min_size=8, max_size=25))
def test_both_paths_give_the_oracles_price(of, some):
    right = [oracle(of, *parcel) for parcel in some]
    assert [price(of, to, grams, date=day, size_cm=size) for to, grams, day, size in some] == right
    lines = [f"{to},{grams},{day},{'x'.join(map(str, size or ()))}\n" for to, grams, day, size in some]
    table = rate_parcels(of, "".join(["destination,weight_g,date,size_cm\n", *lines]).encode(), "parcels.csv")
    assert [row["price"] or None for row in csv.DictReader(io.StringIO(table.decode()))] == right
