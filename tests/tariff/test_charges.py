from datetime import date
from decimal import Decimal

import pytest

from qd_messages import speaking
from qd_tariff.charges import Condition, SizeRange, Weighing, ZoneEntry
from qd_tariff.diff import diff, field_changes
from qd_tariff.digest import digest_of_prices
from qd_tariff.rating import Parcel, Rater
from qd_tariff.sizes import length_unit_in, parse_size
from qd_tariff.table import compact_table
from qd_text.units import POUND
from tests.tariff.parcel_lists import priced_rows
from tests.tariff.tariffs import charge, flat, postcodes, price, stepped, tariff

ROWS = [stepped("江苏", 1000, 4, 1), stepped("广东", 1000, 6, "2.5"), stepped("新疆", 1000, 15, 12)]
DISCOUNT = charge("8折", "percentage", "-0.2", of="freight", sources={"figure": "A9#1"})
LEAST = charge("最低收费", "minimum", 5, sources={"figure": "'Terms 2'!A3#2"})
TAX = charge("税", "percentage", "0.06")


def base(**more):
    return tariff(*ROWS, **more)


def rating(of, destination, grams, **more):
    return Rater(of).rate(Parcel(destination=destination, weight_g=grams, **more))


def test_charges_apply_in_their_order():
    assert price(base(charges=[DISCOUNT, LEAST, TAX]), "江苏", 500) == "5.30"
    assert price(base(charges=[DISCOUNT, TAX, LEAST]), "江苏", 500) == "5.00"


def test_a_later_charge_takes_the_freight_after_its_discount_and_minimum():
    least, fuel = (
        charge("least", "minimum", 5, of="freight"),
        charge("fuel", "percentage", "0.1", of="freight"),
    )
    of = base(charges=[DISCOUNT, least, fuel])
    rows = priced_rows(of, "destination,weight_g\n广东,500\n新疆,500\n")
    assert [(row["freight"], row["price"]) for row in rows] == [("6.00", "5.50"), ("15.00", "13.20")]
    assert [price(of, to, 500) for to in ("广东", "新疆")] == ["5.50", "13.20"]


def test_the_total_is_rounded_once():
    small = [charge(name, "percentage", "0.001", of="freight") for name in "ab"]
    assert price(base(charges=small), "江苏", 500) == "4.01"


def test_the_working_names_each_charge_with_its_cells():
    found = rating(base(charges=[DISCOUNT, LEAST]), "江苏", 500)
    assert [(step.text, step.cells) for step in found.working[1:]] == [
        ("8折: -20% of the freight = -0.8", ["A9"]),
        ("最低收费: the total is at least 5 = +1.8", ["'Terms 2'!A3"]),
    ]
    assert (found.freight, found.price) == (4, 5)
    assert found.working[1].text.worded("zh") == "8折：运费的 -20% = -0.8"


def test_what_is_due_without_a_figure_is_named_beside_the_price():
    of = base(charges=[charge("fuel", "percentage", None), charge("remote", "amount", None, places=["新疆"])])
    assert rating(of, "江苏", 500).left_out == ["fuel"]
    rows = priced_rows(of, "destination,weight_g\n江苏,500\n新疆,500\n西藏,500\n")
    assert [(row["price"], row["left_out"]) for row in rows] == [
        ("4.00", "fuel"),
        ("15.00", "fuel; remote"),
        ("", ""),
    ]


def test_a_usual_charge_is_named_in_the_persons_language():
    of = base(charges=[charge("fuel", "percentage", None)])
    with speaking("zh"):
        assert rating(of, "江苏", 500).model_dump(mode="json")["left_out"] == ["燃油附加费"]
        assert priced_rows(of, "destination,weight_g\n江苏,500\n")[0]["left_out"] == "燃油附加费"


def test_a_price_is_never_negative():
    of = base(charges=[charge("减", "amount", -30)])
    (row,) = priced_rows(of, "destination,weight_g\n新疆,500\n")
    assert (row["price"], row["freight"], price(of, "新疆", 500)) == ("", "", None)
    assert "negative" in row["reason"]


def test_a_charge_on_a_city_needs_the_city():
    of = base(charges=[charge("深圳加收", "amount", 1, places=["深圳"])])
    assert [price(of, to, 500) for to in ("广东深圳", "广东广州", "广东省某某市")] == ["7.00", "6.00", None]


def test_a_charge_by_postcode_is_named_where_the_postcode_is_missing():
    of = base(charges=[charge("偏远", "amount", 3, postcodes=[postcodes("8400", "8499")])])
    rows = priced_rows(of, "destination,postcode,weight_g\n新疆,844000,1\n新疆,830000,1\n新疆,,1\n")
    assert [(row["price"], "偏远" in row["remark"]) for row in rows] == [
        ("18.00", False),
        ("15.00", False),
        ("15.00", True),
    ]


def test_a_misspelt_flag_is_pointed_out():
    of = base(charges=[charge("Residential", "amount", 2, flag="residential")])
    assert price(of, "江苏", 1, flags=["Residential"]) == "6.00"
    assert (
        "residentail (the tariff's flags are residential)"
        in rating(of, "江苏", 1, flags=["residentail"]).working[-1].text
    )


SMALL = Weighing(when=Condition(sizes=[SizeRange(measure="sum", up_to=100)]))


@pytest.mark.parametrize(
    ("rules", "size", "grams"),
    [
        ([SMALL, Weighing(divisor=8000)], (30, 30, 25), 1000),
        ([SMALL, Weighing(divisor=8000)], (40, 40, 25), 5000),
        ([Weighing(divisor=8000, share="0.5")], (40, 40, 25), 3000),
        ([Weighing(divisor=8000, above_ratio=2)], (40, 40, 10), 1000),
        ([Weighing(divisor=8000, above_ratio=2, round_up_to=500)], (40, 40, 11), 2500),
        (
            [Weighing(divisor=5000, when=Condition(places=["新疆"])), Weighing(divisor=8000)],
            (40, 40, 25),
            8000,
        ),
        ([Weighing(divisor=Decimal(10**6) / 167, round_up_to=1000)], (100, 100, 100), 167_000),
    ],
)
def test_weighing_rules_give_the_chargeable_weight(rules, size, grams):
    assert rating(base(weighing=rules), "新疆", 1000, size_cm=size).charged_weight_g == grams


@pytest.mark.parametrize("cubic_inches", [139, 166, 194, 225])
def test_a_box_of_exactly_ten_pounds_is_not_charged_for_eleven(cubic_inches):
    rule = Weighing(divisor=Decimal("2.54") ** 3 * cubic_inches / POUND * 1000, round_up_to=POUND)
    stored = Weighing.model_validate_json(rule.model_dump_json())
    found = rating(base(weighing=[stored]), "江苏", 1, size_cm=parse_size(f"{cubic_inches}x5x2in"))
    assert found.charged_weight_g == 10 * POUND


@pytest.mark.parametrize(
    "text", ["40x30x20", "400*300*200mm", "0.4 × 0.3 × 0.2 米", "40CM X 300mm X 20cm", "４０ｘ３０ｘ２０厘米"]
)
def test_a_size_may_be_in_any_usual_unit(text):
    assert parse_size(text) == (40, 30, 20)


@pytest.mark.parametrize("text", ["40x30", "40x30x20kg", "40x30x20x10", "XL", ""])
def test_what_is_no_size_is_not_read_as_one(text):
    assert parse_size(text) is None


def test_a_header_gives_its_unit_of_length():
    headers = [
        "length_mm",
        "Length (in.)",
        "LengthInches",
        "长(毫米)",
        "宽厘米",
        "高mm",
        "长(米)",
        "length",
        "item",
    ]
    assert [str(length_unit_in(header)) for header in headers] == [
        "0.1",
        "2.54",
        "2.54",
        "0.1",
        "1",
        "0.1",
        "100",
        "None",
        "None",
    ]


def test_postcodes_priced_together_are_priced_as_each_is_alone():
    chart = [
        ZoneEntry(zone="Zone 1", postcodes=postcodes("005", "019")),
        ZoneEntry(zone="Zone 2", postcodes=postcodes("100", "109")),
        ZoneEntry(zone="Zone 1", postcodes=postcodes("10010", "10019")),
    ]
    remote = charge("remote", "amount", 1, postcodes=[postcodes("01003"), postcodes("1005")])
    of = tariff(
        flat("Zone 1", 0, None, 5), flat("Zone 2", 0, None, 7), currency="USD", zones=chart, charges=[remote]
    )
    codes = [
        *map(str, range(490, 1120)),
        *(f"{code:05}" for code in range(990, 1010)),
        *map(str, range(9990, 10070)),
        "10011-1234",
    ]
    rows = priced_rows(of, "destination,postcode,weight_g\n" + "".join(f"US,{code},1\n" for code in codes))
    rater = Rater(of)
    alone = [rater.rate(Parcel(destination="US", postcode=code, weight_g=1)) for code in codes]
    assert [(row["price"], row["reason"]) for row in rows] == [
        (str(one.price or ""), one.reason) for one in alone
    ]
    assert {row["price"] for row in rows} == {"", "5.00", "6.00", "7.00", "8.00"}


ZONED = base(
    charges=[DISCOUNT, TAX], weighing=[Weighing(divisor=8000)], zones=[ZoneEntry(zone="江苏", place="上海")]
)


@pytest.mark.parametrize(
    ("change", "line", "needs_review"),
    [
        (
            {"charges": [DISCOUNT, charge("税", "percentage", "0.09")]},
            "  税: 9% of the total; it was 6% of the total",
            False,
        ),
        (
            {"charges": [DISCOUNT, charge("税", "percentage", "0.6")]},
            "! 税: 60% of the total; it was 6% of the total",
            True,
        ),
        ({"charges": [DISCOUNT]}, "! Gone: 税: 6% of the total", True),
        ({"charges": [TAX, DISCOUNT]}, "! The charges apply in another order", True),
        ({"weighing": []}, "! Gone: volumetric divisor 8000", True),
        ({"zones": [ZoneEntry(zone="广东", place="上海")]}, "! In another zone: 上海 江苏 -> 广东", True),
    ],
)
def test_a_change_around_the_rows_shows_everywhere(change, line, needs_review):
    new = ZONED.model_copy(update=change)
    found = diff(ZONED, new)
    assert (found.lines(), found.needs_review, found.has_changes) == ([line], needs_review, True)
    assert digest_of_prices(new) != digest_of_prices(ZONED)
    assert field_changes(ZONED, new)


def test_other_cells_are_no_change():
    moved = ZONED.model_copy(update={"charges": [DISCOUNT.model_copy(update={"sources": {}}), TAX]})
    assert not diff(ZONED, moved).has_changes
    assert digest_of_prices(moved) == digest_of_prices(ZONED)


def test_a_slipped_decimal_point_is_shown_at_its_cell():
    old, new = (
        tariff(stepped("江苏", 1000, 4, rate, sources={"base_amount": "C6", "increment_price": "D6"}))
        for rate in ("2.35", "23.5")
    )
    assert diff(old, new).lines()[0].endswith("a decimal point may have slipped at D6")


def test_the_table_shows_charges_weighing_and_zones_in_either_language():
    of = ZONED.model_copy(update={"end_date": date(2026, 5, 31)})
    assert compact_table(of).splitlines()[-4:] == [
        "+ 8折: -20% of the freight",
        "+ 税: 6% of the total",
        "Weighing: volumetric divisor 8000",
        "Zone chart: 1 entries, for 江苏",
    ]
    with speaking("zh"):
        assert not {"Prices", "until", "first", "weight"} & {*compact_table(of).split()}
