import pytest

from qd_reader.reading import read
from qd_reader.reuse.layout import learn
from qd_reader.reuse.leaks import prices_in, prices_in_recipe
from qd_recipe.draft import parse_recipe
from tests.reuse.typed import typed

SHEET = typed("""
目的地 | 首重1kg | 续重/kg
江苏   | 3       | 0.65
北京   | 6.15    | 2
新疆   | 15      | 12
1、北京加收1.35元/票
2、遗失最高赔付287元
""")
TABLE = {
    "header": "A1:C1",
    "body": "A2:C4",
    "destinations": "A",
    "bands": [{"first_price": "B", "step_price": "C"}],
}
RECIPE = parse_recipe({"tables": [TABLE], "notes": ["A5"]})
READING = read(RECIPE, SHEET, [])
TARIFF = READING.tariff


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("北京加收1元/票", ["1元"]),
        ("北京每票加两元", ["两元"]),
        ("Beijing pays ¥7 more", ["¥7"]),
        ("Jiangsu's further rate is always 0.65.", ["0.65"]),
        ("Row 2 should come to 6.15", ["6.15"]),
        ("新疆首重15，续重12", ["15", "12"]),
        ("The first price is 15 for Xinjiang", ["15"]),
        ("Charge 12 per kg", ["12"]),
        ("The fee is 0.8", ["0.8"]),
        ("In order: 3, 2, 15, 12", ["3", "2", "15", "12"]),
    ],
)
def test_money_is_found(text, found):
    assert prices_in(text, SHEET, TARIFF) == found


@pytest.mark.parametrize(
    "text",
    [
        "Shanghai strip fee: if the sheet still states no first weight, 3 kg; if it does, follow the sheet",
        "a band labelled 首重(0kg) has base weight 0",
        "1. Row 12 was read twice. 2. The price is A15#2, under rows 2 and 3.",
        "The prices of Zone 2 and Zone 3 are in C2:F15, for the band 0.65-2kg",
        "北京 加收 #2元 /票",
        "The divisor is 8000, from 2026-06-15, in the 3 tables",
    ],
)
def test_weights_addresses_and_counts_are_no_money(text):
    assert prices_in(text, SHEET, TARIFF) == []


def test_a_layout_holds_no_amount_whether_used_or_not():
    layout = learn(RECIPE, READING, SHEET, [], [])
    kept = layout.model_dump_json(exclude={"rules", "outline"})
    assert [amount for amount in ("0.65", "6.15", "15", "1.35", "287") if amount in kept] == []


def test_a_price_in_a_fees_name_is_found():
    line = {"destinations": "A5", "fee": "加收1.35", "price": "A5#2"}
    assert prices_in_recipe(parse_recipe({"tables": [TABLE], "lines": [line]}), SHEET, TARIFF) == ["1.35"]
