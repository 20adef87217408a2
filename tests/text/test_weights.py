from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qd_errors import BadInput
from qd_text.weights import parse_weight, show_weight, unit_in


@pytest.mark.parametrize(
    ("text", "grams"),
    [
        ("3.2kg", "3200"),
        ("３ ＫＧ", "3000"),
        ("500克", "500"),
        ("2斤", "1000"),
        ("1,5 公斤", "1500"),
        ("1lb", "453.59237"),
        ("16 oz.", "453.59237"),
    ],
)
def test_a_weight_is_exact_grams(text, grams):
    assert str(parse_weight(text)) == grams


def test_a_unit_in_the_text_wins():
    assert (parse_weight("2", "kg"), parse_weight("2g", "kg")) == (2000, 2)


@pytest.mark.parametrize(
    "text", ["3", "", "kg", "-1kg", "1e9kg", "nan kg", "3元kg", "3 stone", "9999999999kg"]
)
def test_what_is_no_weight_is_refused(text):
    with pytest.raises(BadInput):
        parse_weight(text)


@pytest.mark.parametrize("text", ["3kg", "500g", "3.01kg", "1lb", "150lb", "2.5lb", "4oz", "15.999oz"])
def test_a_weight_is_shown_as_it_was_written(text):
    assert show_weight(parse_weight(text)) == text


def test_a_header_states_its_unit():
    assert [unit_in(header) for header in ("重量(KG)", "weight_g", "Weight", "Weight lbs")] == [
        "kg",
        "g",
        None,
        "lbs",
    ]


@given(st.text("0123456789.,-e kglboz公斤", max_size=30))
def test_any_text_is_a_weight_or_refused(text):
    try:
        assert parse_weight(text) >= Decimal(0)
    except BadInput as error:
        assert "\n" not in str(error)
