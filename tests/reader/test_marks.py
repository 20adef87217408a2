"""Sheets in invented words, finished by pointing."""

from decimal import Decimal

import pytest

from qd_errors import BadInput
from qd_recipe.marks import Mark
from tests.reader.books import draft_of, products_in
from tests.reader.clerk import finish

PROVINCES = "快递报价（单位：元）\nZorp|Blen|Vix\n北京|8|3\n上海|7|2\n广东|9|4\n新疆|15|12"


def marks(*said):
    """Each is like `B3:B6 first_price 1kg`."""
    parts = [[*one.split(" ", 2), ""] for one in said]
    return [Mark(area=area, role=role, says=says) for area, role, says, *_ in parts]


def taught(sheet, *said, **known):
    finished = finish(products_in(sheet), known, marks(*said))
    assert not finished.obstacle
    return finished


def test_unmarked_it_asks_what_the_headers_mean():
    assert "Blen" in finish(products_in(PROVINCES), {}).obstacle


def test_a_first_price_and_a_further_rate_need_no_question():
    finished = taught(PROVINCES, "B3:B6 first_price 1kg", "C3:C6 step_price 1kg")
    assert (finished.price("上海", 2500), finished.asked) == (11, [])


def test_the_column_after_a_marked_first_price_is_its_further_rate():
    assert taught(PROVINCES, "B3 first_price 2kg", step_weight="1kg").price("上海", 2500) == 9


def test_bands_are_said_on_their_headers():
    finished = taught(PROVINCES.replace("|2\n", "|12\n"), "B2 band 0-1kg", "C2 band 1-3kg", basis="parcel")
    assert [finished.price("上海", grams) for grams in (1000, 1001, 3001)] == [7, 12, None]


def test_words_in_a_column_of_bands_are_said_once_for_all_their_rows():
    sheet = "Zorp|Blen|元\n北京|Vix|5\n北京|Thu|8\n上海|Vix|4\n上海|Thu|7"
    finished = taught(sheet, "B2:B5 band", "B2 band 0-1kg", "B3 band 1-3kg")
    assert [finished.price("上海", grams) for grams in (800, 2000)] == [4, 7]


def test_a_unit_is_said_on_the_weights():
    finished = taught("Zorp|1-200|201-400\n北京|2|3\n上海|2.5|3.5", "B1:C1 band g", currency="CNY")
    assert finished.price("上海", 300) == Decimal("3.5")


def test_marked_destinations_turn_the_table():
    sheet = "Zorp|1|2|3\n1|10|11|12\n2|14|15|17\n3|18|20|22"
    across = taught(sheet, "B1:D1 destinations", "A2:A4 band kg", currency="EUR")
    down = taught(sheet, "A2:A4 destinations", "B1:D1 band kg", currency="EUR")
    assert (across.price("3", 1000), down.price("3", 1000)) == (12, 18)


def test_ounces_and_then_bare_pounds_are_one_ladder():
    sheet = "Zorp|Zone 1|Zone 2\n1 oz|3|4\n2 oz|3.5|4.5\n15.999 oz|5|6\n1|6|7\n2|7|8"
    assert taught(sheet, "A2:A6 band lb").price("Zone 2", 900) == 8


def test_a_rate_and_the_price_beside_it():
    sheet = "Zorp|Blen|Vix\nGermany|80|18\nFrance|70|20"
    finished = taught(sheet, "B2:B3 rate 1kg", currency="EUR", step_weight="1g")
    assert finished.price("France", 500) == 55


def test_a_fee_is_added_to_the_freight():
    sheet = "目的地|0-1kg|1-2kg|Vix\n北京|5|6|1\n上海|4|5|0.5"
    assert taught(sheet, "D2:D3 fee 进城费").price("上海", 1500) == Decimal("5.5")


def test_cells_marked_as_nothing_are_left_out():
    sheet = "目的地|0-1kg|Vix|1-2kg\n北京|5|77|6\n上海|4|88|5"
    finished = taught(sheet, "C1:C3 nothing")
    assert (finished.price("上海", 1500), finished.asked) == (5, [])


def test_a_marked_price_chooses_its_product():
    sheet = "目的地|0-1kg\n北京|5\n上海|4\n\n目的地|0-1kg\n北京|8\n上海|7"
    assert taught(sheet, "B6 price").price("上海", 500) == 7


def test_a_marked_title_is_the_destination():
    sheet = "Zorp Blen\nVix|Japan\nWeight (kg)|Price (EUR)\n1|9\n2|12"
    assert taught(sheet, "B2 destinations").price("Japan", 1500) == 12


def test_a_marked_chart_gives_its_places_their_zones():
    sheet = "KG|Zone 1|Zone 2\n1|9|12\n2|11|15\n\n\n\nJapan|1\nFrance|2"
    assert taught(sheet, "A7:B8 chart", currency="EUR").price("France", 1500) == 15


@pytest.mark.parametrize(
    ("mark", "fault"), [("B2 band small", "not a band"), ("B3 first_price 3", "not a weight")]
)
def test_what_a_mark_says_must_be_a_weight(mark, fault):
    with pytest.raises(BadInput, match=fault):
        draft_of(PROVINCES, marks=marks(mark))
