from datetime import date
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qd_sheets.columns import dates, numbers, unreadable
from qd_text.dates import parse_date
from qd_text.numbers import parse_number
from qd_text.spelling import fold


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        (" 廣東（續重）ＫＧ\u3000", "广东(续重)kg"),
        ("1\u200b㎏\xa0以內", "1kg 以内"),
        ("大於3kg以後", "大于3kg以后"),
        ("②3元", "(2)3元"),
        ("8¹", "8^1"),
        ("6000cm³", "6000cm3"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("$4.46 ", "4.46"),
        ("1,064.70", "1064.70"),
        ("1.064,70", "1064.70"),
        ("1 064,70 €", "1064.70"),
        ("1,064", "1064"),
        ("0,500", "0.5"),
        ("¥2,6", "2.6"),
        ("２.５", "2.5"),
        ("3元", "3"),
        ("RMB .5", "0.5"),
        ("-¥3", "-3"),
        ("1.2E+04", "12000"),
        ("5e-01", "0.5"),
    ],
)
def test_a_number_however_it_is_spelled(text, number):
    assert parse_number(text) == Decimal(number)


@pytest.mark.parametrize(
    "text",
    ["", "-", ".", "NaN", "inf", "1e999999", "1,2,3", "1 2", "3kg", "5%", "8①", "8²", "1½", "--3", "9" * 40],
)
def test_not_a_number(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "2018-04-13",
        "2018/4/13 8:05",
        "2018年4月13日",
        "20180413",
        "13 Apr. 2018",
        "April 13th, 2018",
        "4/13/2018",
    ],
)
def test_a_date_however_it_is_spelled(text):
    assert parse_date(text) == date(2018, 4, 13)
    assert dates(pl.Series([text])).to_list() == [date(2018, 4, 13)]


@pytest.mark.parametrize("text", ["3/4/2026", "2026-02-30", "10/05/25", "13 Xyz 2018", "12345678", ""])
def test_an_ambiguous_or_impossible_date_is_none(text):
    assert parse_date(text) is None


@given(st.text(max_size=30) | st.text("0123456789.,-+ ¥$元２e年月/", max_size=12))
def test_a_column_agrees_with_a_cell(text):
    number = parse_number(text)
    assert number is None or number.is_finite()
    (in_column,) = numbers(pl.Series([text])).to_list()
    assert in_column is None if number is None else abs(in_column - number) < Decimal("1e-10")
    if day := parse_date(text):
        assert dates(pl.Series([text])).to_list() == [day]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["1,064", "2.6"], ["1064", "2.6"]),
        (["1,064", "2,6", "3"], ["1.064", "2.6", "3"]),
        (["1.064", "2,6"], [None, "2.6"]),
        (["1,064", "2,6", "2.6", "1.064"], [None, "2.6", "2.6", "1.064"]),
        ([None, "面议", "¥3", "4"], [None, None, "3", "4"]),
        ([None], [None]),
        ([], []),
    ],
)
def test_the_column_settles_what_a_comma_means(column, expected):
    assert numbers(pl.Series(column, dtype=pl.String)).to_list() == [
        text and Decimal(text) for text in expected
    ]


def test_the_column_settles_whether_the_day_comes_first():
    assert dates(pl.Series(["3/4/2026", "13/4/2026"]))[0] == date(2026, 4, 3)
    assert dates(pl.Series(["3/4/2026", "4/13/2026"]))[0] == date(2026, 3, 4)
    assert dates(pl.Series(["3/4/2026", "4/4/2026"])).to_list() == [None, date(2026, 4, 4)]


def test_serial_dates_are_read_and_the_rest_is_marked():
    column = pl.Series(["46143", "46143.75", None, "soon"])
    assert dates(column).to_list() == [date(2026, 5, 1), date(2026, 5, 1), None, None]
    assert unreadable(column, dates(column)).to_list() == [False, False, False, True]
