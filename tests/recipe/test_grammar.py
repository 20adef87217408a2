from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qd_recipe.grammar.labels import read_label
from qd_recipe.grammar.notes import read_note
from qd_recipe.grammar.passages import passage_of
from qd_recipe.grammar.tokens import numbers_in
from qd_text.spelling import fold


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1、上海：首重 0.5元，续重0.1元/kg", "L1 M0.5 M0.1"),
        ("6月1日起加收两元", "D6 D1 M2"),
        ("1.01-2kg，3-5天，6%", "W1.01 W2 Q3 Q5 R6"),
        ("首重5，100公斤以上", "N5 W100"),
        ("$1,064.70 per parcel", "M1064.70"),
        ("¥2,6", "M2.6"),
        ("②3元", "L2 M3"),
    ],
)
def test_numbers_are_counted_from_the_left(text, numbers):
    assert " ".join(f"{number.kind}{number.value}" for number in numbers_in(text)) == numbers


def test_a_numbers_span_is_its_digits():
    text = "北京加收 １.５元/票"
    assert [fold(text)[number.start : number.end] for number in numbers_in(text)] == ["1.5"]


@pytest.mark.parametrize(
    ("text", "bottom", "top"),
    [
        ("1kg以内", None, "1"),
        ("1.01-2kg以内", "1.01", "2"),
        ("x≤2.2kg", None, "2.2"),
        ("2kg", None, "2"),
        ("0.5", None, "0.5"),
        ("0-1KG(元）", "0", "1"),
        ("0＜W≤0.1", "0", "0.1"),
        ("22KG+", "22", None),
        ("15.999 oz", None, "15.999"),
        ("1kg以上3kg（含）以内", "1", "3"),
        ("超出3kg部分", "3", None),
        ("Over 5 lb", "5", None),
    ],
)
def test_bands(text, bottom, top):
    label = read_label(passage_of(text))
    assert [edge and edge.value for edge in label.bounds[:2]] == [
        edge and Decimal(edge) for edge in (bottom, top)
    ]
    assert label.rest.is_blank


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("面单首重(0kg)", "first_price"),
        ("首重(kg)", "first_weight"),
        ("续重/公斤", "step_price"),
        ("资费标准（元/kg)", "rate"),
        ("Registration Fee (RMB per Shipment)", "per_parcel"),
        ("参照时效（小时）", "transit_time"),
        ("计费区", "zone"),
        ("省内价格", "price"),
        ("始发地", "origin"),
        ("Weight Not Over (Lbs)", "band"),
    ],
)
def test_roles(text, role):
    assert read_label(passage_of(text)).role == role


WORDS = "北京 一区 加收 首重 续重 不足 按 1 0.5 两 元 kg /票 /kg 6月 1日 - + ( ) ， 。 ： ； 除 赔 \n"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14).map("".join))
def test_every_amount_of_a_note_is_in_one_of_its_parts(text):
    note = passage_of(text, "A1", places=True)
    assert [token for part in read_note(note) for token in part.text.all("MN")] == note.all("MN")
