import csv
import io
import random
from decimal import Decimal

import pytest

from qd_bills.basis import BillTariff
from qd_bills.cheapest import compare_costs
from qd_errors import BadInput
from qd_tariff.charges import Charge, Condition
from tests.tariff.tariffs import domestic, flat, price, tariff

LIGHT = tariff(flat("江苏", 0, 1000, 3), flat("江苏", 1000, 5000, 9), flat("广东", 0, 5000, 8))
EVEN = tariff(flat("江苏", 0, 5000, 5), flat("新疆", 0, 5000, 20))
PARCELS = """单号,收件地址,重量(kg)
A,江苏省南京市,0.4
B,江苏省南京市,0.4
C,江苏省苏州市,4
D,广东,1
E,新疆,1
F,西藏,1
"""


def compared(*tariffs, parcels=PARCELS):
    named = [BillTariff(one, quote=name) for one, name in zip(tariffs, "ab", strict=True)]
    return compare_costs(named, parcels.encode(), "list.csv")


def test_totals_and_the_cheapest_for_each_parcel():
    report = compared(LIGHT, EVEN).report
    assert [(one.priced, one.total, one.common_total, one.cheapest_for) for one in report.tariffs] == [
        (4, 23, 15, 3),
        (4, 35, 15, 2),
    ]
    assert (report.parcels, report.common, report.unpriced, report.cheapest_total) == (6, 3, 1, 39)


def test_each_place_and_weight_has_its_winner():
    groups = compared(LIGHT, EVEN).report.groups
    assert [(one.place, one.weight, one.cheapest, one.saving) for one in groups] == [
        ("江苏", "≤500g", 0, 4),
        ("江苏", "3kg-5kg", 1, 4),
        ("广东", "500g-1kg", 0, None),
        ("新疆", "500g-1kg", 1, None),
    ]


def test_the_file_has_each_parcels_prices_in_the_lists_order():
    rows = list(csv.DictReader(io.StringIO(compared(LIGHT, EVEN).file("csv").decode())))
    assert [(row["单号"], row["price 1: a"], row["lowest"], row["cheapest"]) for row in rows[1:]] == [
        ("B", "3.00", "3.00", "a"),
        ("C", "9.00", "5.00", "b"),
        ("D", "8.00", "8.00", "a"),
        ("E", "", "20.00", "b"),
        ("F", "", "", ""),
    ]


def test_a_charge_counts_and_one_with_no_figure_is_named():
    charges = [
        Charge(name="税", kind="percentage", figure=Decimal("0.1")),
        Charge(name="燃油", kind="percentage"),
    ]
    _, dearer = compared(LIGHT, LIGHT.model_copy(update={"charges": charges})).report.tariffs
    assert (dearer.change, dearer.left_out) == (Decimal("2.30"), ["燃油"])


def test_an_empty_list_costs_nothing():
    assert compared(LIGHT, EVEN, parcels="destination,weight_g\n").report.cheapest_total == 0


def test_two_currencies_are_refused():
    with pytest.raises(BadInput, match="different currencies"):
        compared(LIGHT, EVEN.model_copy(update={"currency": "USD"}))


def test_each_price_is_that_of_the_parcel_rated_alone():
    heavy = Charge(name="重货", kind="amount", figure=1, when=Condition(weight_above=2250))
    tariffs = [domestic(), domestic().model_copy(update={"charges": [heavy]})]
    chance = random.Random(1)
    grams = [250, 500, 501, 2250, 2251, 3000, *(chance.randrange(1, 9000) for _ in range(50))]
    parcels = "destination,weight_g\n" + "".join(f"{to},{one}\n" for to in ("江苏", "新疆") for one in grams)
    for row in csv.DictReader(io.StringIO(compared(*tariffs, parcels=parcels).file("csv").decode())):
        right = [Decimal(price(one, row["destination"], int(row["weight_g"]))) for one in tariffs]
        assert [Decimal(row["price 1: a"]), Decimal(row["price 2: b"])] == right
