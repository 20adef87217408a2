"""What a sheet's numbers are counted in: small coins, a currency beside a zone, and weights with no unit."""

from datetime import date

import pytest

from qd_reader.completing.carrying import bound_to_places
from qd_recipe.questions import Answer
from tests.recipe.sheets import read

LADDER = "\n1|300|400\n2|350|450\n3|400|500"


def kinds(text):
    return {question.kind for question in read(text).open}


@pytest.mark.parametrize(
    "sheet",
    [
        "目的地|首重1kg(元)|续重(分/kg)\n上海|3|150",
        "目的地|首重1kg(角)|续重(角/kg)\n上海|30|15",
        "目的地|首重1kg|续重 分/公斤\n上海|3|150",
        "单位：分\n目的地|首重1kg(分)|续重1kg\n上海|300|150",
        "单位：分/票\n目的地|0-1kg|1-2kg\n上海|300|450",
        "City|First 1kg (cents)|Each additional kg (cents)\n上海|300|150",
        "All prices are in euro cents blorp\nCity|First 1kg|Each additional kg\n上海|300|150",
        "Weight (kg)|上海 (pence)|北京 (pence)\n1|300|400\n2|450|550\n3|600|700",
    ],
)
def test_prices_in_small_coins_are_turned_into_whole_units(sheet):
    outcome = read(sheet, waves=True)
    outcome.has_prices("上海 2kg 4.5")
    assert not outcome.doubts


@pytest.mark.parametrize("header", ["续重(元/kg)(部分)", "续重/kg(分区价)", "续重/kg(毛重)"])
def test_a_coins_name_inside_another_word_scales_nothing(header):
    read(f"目的地|首重1kg|{header}\n上海|3|2", waves=True).has_prices("上海 2kg 5")


@pytest.mark.parametrize("note", ["Rates are in dollars and cents", "Prices are rounded to whole cents"])
def test_a_note_that_only_speaks_of_cents_scales_nothing(note):
    read(f"City|First 1kg|Each additional kg\n上海|3|2\n{note}", waves=True).has_prices("上海 2kg 5")


@pytest.mark.parametrize(("reply", "price"), [("use", "3.5"), ("ignore", "350")])
def test_a_letter_that_may_be_a_coin_is_asked(reply, price):
    sheet = "Weight (kg)|Zone 1 (p)|Zone 2 (p)" + LADDER
    assert read(sheet, waves=True).open
    read(sheet, reply, waves=True).has_prices(f"Zone 1 2kg {price}")


@pytest.mark.parametrize("words", ["(EUR)", "EUR", "Price (€)"])
def test_a_currency_beside_each_zone_is_the_sheets(words):
    outcome = read(f"Weight (kg)|Zone 1 {words}|Zone 2 {words}" + LADDER)
    assert outcome.tariff.currency == "EUR"
    outcome.has_prices("Zone 2 2kg 450")


def test_zones_in_two_currencies_are_asked_about():
    assert "other" in kinds("Weight (kg)|Zone 1 (EUR)|Zone 2 (USD)" + LADDER)


@pytest.mark.parametrize("header", ["目的地|件|公斤", "目的地|KG|票", "目的地|呱啦(kg)|叽喳"])
def test_a_bare_unit_heads_no_weights_where_each_place_has_one_row(header):
    assert "other" in kinds(f"{header}\n上海|3|1\n北京|4|2\n新疆|5|8")


@pytest.mark.parametrize(
    "sheet",
    [
        "咕噜|一区|二区" + LADDER,
        "Rates in USD, max 30 kg\nZorp|Zone 1|Zone 2" + LADDER,
        "目的地|咕噜|价格\n上海|1|4\n上海|2|5\n上海|3|6\n北京|1|5\n北京|2|6\n北京|3|7",
    ],
)
def test_the_unit_of_weights_under_an_unknown_word_is_asked(sheet):
    assert "unit" in kinds(sheet)


@pytest.mark.parametrize(
    ("title", "first_day"),
    [
        ("2025年快递报价表", date(2025, 1, 1)),
        ("Acme rates 2024", date(2024, 1, 1)),
        ("2026年快递报价表", date(2026, 6, 1)),
    ],
)
def test_a_sheet_for_a_past_year_starts_in_that_year(title, first_day):
    assert read(f"{title}\n目的地|首重1kg|续重1kg\n上海|3|1").tariff.effective_date == first_day


def test_a_sheet_that_has_ended_is_asked_its_first_day():
    assert kinds("目的地|首重1kg|续重1kg\n上海|3|1\n有效期至2025年12月31日") == {"effective_date"}


def test_a_first_weight_kept_by_release_0_2_does_not_reach_a_new_row():
    sheet = "目的地|首重|续重/kg\n上海|3|1"
    kept = [Answer(topic="first_weight:目的地|首重 首重", kind="first_weight", value="3kg")]
    kept = bound_to_places(kept, read(sheet, answers=kept).tariff)
    read(sheet, answers=kept).has_prices("上海 4kg 4")
    (question,) = read(sheet + "\n新疆|15|12", answers=kept).open
    assert (question.kind, question.places) == ("first_weight", ["新疆"])


@pytest.mark.parametrize("header", ["priceCents", "price_cents", "Price in minor units"])
def test_a_column_named_for_cents_is_in_cents(header):
    sheet = f"Country|Weight|{header}\nFrance|0-1kg|869\nFrance|1-2kg|950\nSpain|0-1kg|700"
    read(sheet, waves=True).has_prices("France 1kg 8.69")


@pytest.mark.parametrize(
    ("title", "currency"),
    [
        ("Kadar Penghantaran / Shipping Rates (RM)", "MYR"),
        ("Speed Post tariff - Merchandise (in Indian Rs.)", "INR"),
        ("Valores em R$", "BRL"),
        ("Parcel prices, GBP per parcel", "GBP"),
        ("澳大利亚专线 元/票\n丢件赔偿，最高不超过100美金", "CNY"),
    ],
)
def test_a_title_gives_its_currency_whatever_its_other_words(title, currency):
    assert read(f"{title}\nWeight (kg)|Zone 1|Zone 2" + LADDER, waves=True).tariff.currency == currency


def test_a_lone_r_before_an_amount_with_cents_is_money():
    sheet = "Rates in ZAR\nZone|0-2kg|2-5kg\nZone 1|R 69.00|R 80.00\nZone 2|R 91.00|R 114.00"
    read(sheet).has_prices("Zone 2 3kg 114")


def test_the_dot_in_a_column_of_grams_groups_thousands():
    sheet = "Peso (g)|Zona 1|Zona 2\n0 a 500|20,48|26,89\n501 a 1.000|32,56|38,76\n1.001 a 2.000|39,43|46,86"
    read(sheet, waves=True).has_prices("Zone 1 1kg 32.56; Zone 1 1001g 39.43")


def test_the_dot_in_a_column_of_kilograms_starts_decimals():
    sheet = "Weight (kg)|Zone 1|Zone 2\n0 - 1.000|3|4\n1.001 - 2.000|5|6"
    read(sheet, waves=True).has_prices("Zone 1 1001g 5; Zone 1 3kg -")
