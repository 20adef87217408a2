"""Layouts of recipes that were written by hand, on the next month's sheet."""

import pytest

from qd_reader.given import Given
from qd_reader.reading import read
from qd_reader.reuse.layout import Layout, learn
from qd_reader.reuse.refit import MOST_CHANGES, refit
from qd_recipe.draft import parse_recipe
from qd_recipe.questions import picks_as_answers
from qd_sheets.cells import Quote
from tests.recipe.sheets import draw
from tests.reuse.typed import answered, charged, typed

MAY = """
2026年5月 报价表
目的地 | 首重1kg | 续重/kg | 备注
江苏   | 4       | 1
北京   | 6       | 2
新疆   | 15      | 12
北京加收1元/票
遗失最高赔付300元
"""
TABLE = {
    "header": "A2:D2",
    "body": "A3:D5",
    "destinations": "A",
    "bands": [{"first_price": "B", "step_price": "C"}],
}
RECIPE = {"tables": [TABLE], "notes": ["A6"]}


def refitted(recipe, may, june, *replies, picks=()):
    recipe, may, june = parse_recipe(recipe), *(typed(s) if isinstance(s, str) else s for s in (may, june))
    answers = [*(answered(recipe, may, *replies) if replies else []), *picks_as_answers(picks)]
    if picks:
        answers += answered(recipe, may, *["ignore"] * len(read(recipe, may, answers).questions))
    reading = read(recipe, may, answers)
    assert (reading.questions, reading.problems) == ([], [])
    # Moved by its outline even where the built-in reader would write the same.
    layout = learn(recipe, reading, may, picks, answers).model_copy(update={"is_readers": False})
    return refit(Layout.model_validate_json(layout.model_dump_json()), june, picks, answers, Given())


def test_prices_dates_order_offset_and_new_rows_are_reused():
    june = """
    | 2026年12月1日 报价表

    | 目的地     | 首重1kg | 续重/kg | 备注
    | 新疆       | 16元    | 13
    | 浙江、上海 | 4.5     | 1
    | 北京、江苏 | 7       | 2
    | 西藏       | 20      | 15

    | 北京加收1.5元/票
    | 遗失最高赔付500元"""
    tariff = refitted(RECIPE, MAY, june).reading.tariff
    assert [charged(tariff, place, 2) for place in ("新疆", "上海", "北京", "西藏")] == [29, 5.5, 10.5, 35]


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("首重1kg", "首重2kg", "B2 reads “首重2kg”, where it read “首重1kg”."),
        ("北京加收", "江苏加收", "A6 reads “江苏加收1元/票”, where it read “北京加收#/票”."),
        ("300元\n", "300元\n以上价格八折", "A8 is new: “以上价格八折”."),
        ("北京加收1元/票\n", "", "“北京加收#/票” is gone."),
        ("首重1kg | 续重/kg", "续重/kg | 首重1kg", "The labels are the same, but in another order."),
    ],
)
def test_a_change_of_meaning_is_named(old, new, change):
    assert refitted(RECIPE, MAY, MAY.replace(old, new))[:2] == ([change], None)


@pytest.mark.parametrize(
    ("old", "new"), [("| 15 ", "| 问客服 "), ("| 12", "|"), ("| 12", "| 12 | 仅限大客户")]
)
def test_an_entry_that_is_unlike_the_others_is_not_reused(old, new):
    assert refitted(RECIPE, MAY, MAY.replace(old, new)).recipe is None


def test_prices_in_another_currency_are_not_reused():
    may = "Zone | 1 lb | 2 lb\nZone 2 | $4 | $5\nZone 3 | $5 | $6"
    recipe = {
        "tables": [{"header": "A1:C1", "body": "A2:C3", "destinations": "A", "bands": [{"price": "B:C"}]}]
    }
    assert refitted(recipe, may, may.replace("$", "€")).changes == ["The currency is EUR, where it was USD."]


def test_a_sheet_that_is_all_new_gets_a_short_account():
    fit = refitted(RECIPE, MAY, "\n".join(f"第{chr(0x4E00 + number)}条" for number in range(500)))
    assert fit.changes[MOST_CHANGES:] == ["There are more changes."]


def test_a_restated_note_gives_the_new_amount():
    may = MAY + "新疆路远，每件酌情多要2元"
    fit = refitted(RECIPE, may, may.replace("多要2元", "多要3.5元"), "新疆 加收 2元/票")
    assert charged(fit.reading.tariff, "新疆", 1) == 18.5


def test_a_restated_remark_does_not_follow_its_words_to_another_row():
    may = MAY.replace("| 12", "| 12 | 每件酌情多要2元")
    june = MAY.replace("| 1\n", "| 1 | 每件酌情多要2元\n")
    assert refitted(RECIPE, may, june, "新疆 加收 2元/票").recipe is None


def test_a_charge_that_was_ignored_while_it_was_nothing_is_not_reused():
    may = MAY + "每件酌情多要0元"
    assert refitted(RECIPE, may, may.replace("多要0元", "多要2元"), "ignore").recipe is None


PROSE = "目的地 | 1kg | 2kg\n江苏 | 4 | 5\n北京 | 6 | 8\n西藏 | 12元/kg+3元\n新疆 | 15元/kg+4元"
BY_LINES = {
    "tables": [{"header": "A1:C1", "body": "A2:C3", "destinations": "A", "bands": [{"price": "B:C"}]}],
    "lines": [{"destinations": f"A{row}", "rate": f"B{row}#1", "price": f"B{row}#2"} for row in (4, 5)],
}


def test_an_area_far_larger_than_the_sheet_takes_a_new_row():
    table = BY_LINES["tables"][0] | {"body": "A2:C9999999"}
    assert (
        charged(refitted({"tables": [table]}, PROSE, PROSE + "\n上海 | 3 | 4").reading.tariff, "上海", 2) == 4
    )


def test_rows_that_lines_single_out_may_take_new_prices_but_not_move():
    assert charged(refitted(BY_LINES, PROSE, PROSE.replace("15元", "16元")).reading.tariff, "新疆", 2) == 36
    june = "目的地 | 1kg | 2kg\n新疆 | 16元/kg+5元\n北京 | 7 | 9\n西藏 | 13元/kg+3元\n江苏 | 4 | 5"
    assert refitted(BY_LINES, PROSE, june).recipe is None


def test_places_that_shared_a_merged_price_are_not_reused_once_they_part():
    recipe = {
        **BY_LINES,
        "lines": [{"destinations": a, "rate": "B4#1", "price": "B4#2"} for a in ("A4", "A5")],
    }
    may = typed(PROSE.replace("| 15元/kg+4元", ""), ["B4:C5"])
    assert refitted(recipe, may, may, "ignore").recipe
    assert refitted(recipe, may, PROSE, "ignore").recipe is None


def test_where_position_gives_the_rule_a_new_row_is_not_guessed_at():
    may = "目的地 | 首重 | 续重/kg\n江苏 | 4 | 1\n北京 | 6 | 2\n新疆 | 15 | 12\n首重1kg\n新疆首重3kg"
    band = {"first_price": "B", "step_price": "C"}
    tables = [
        {"header": "A1:C1", "body": body, "destinations": "A", "bands": [band | {"first_weight": note}]}
        for body, note in (("A2:C3", "A5"), ("A4:C4", "A6"))
    ]
    assert refitted({"tables": tables}, may, may.replace("| 15 |", "| 16 |")).recipe
    assert refitted({"tables": tables}, may, may.replace("12\n", "12\n西藏 | 18 | 15\n")).recipe is None


def test_columns_of_destinations_may_move_but_weights_may_not_change():
    may = "Lbs. | Zone 2 | Zone 3\n1 | 4 | 5\n2 | 6 | 7"
    recipe = {
        "tables": [{"header": "A1:A3", "body": "B1:C3", "destinations": "1:1", "bands": [{"price": "2:3"}]}]
    }
    june = "Lbs. | Zone 3 | Zone 2\n1 | 5 | 4\n2 | 9 | 6"
    assert charged(refitted(recipe, may, june).reading.tariff, "Zone 3", 0.8) == 9
    assert refitted(recipe, may, may.replace("\n2 |", "\n3 |")).recipe is None


def test_a_province_may_change_its_zone():
    may = "区域 | 1kg | 2kg\n一区 | 4 | 5\n二区 | 6 | 8\n分区 | 省份\n一区 | 江苏、浙江\n二区 | 北京"
    recipe = {"tables": BY_LINES["tables"], "zones": [{"body": "A5:B6", "zone": "A", "places": "B"}]}
    june = may.replace("、浙江", "").replace("北京", "北京、浙江")
    assert charged(refitted(recipe, may, june, "ignore").reading.tariff, "浙江", 2) == 8


SIDE_BY_SIDE = """
标快 | | | | 特惠
目的地 | 1kg | 2kg | | 目的地 | 1kg | 2kg
江苏 | 4 | 5 | | 北京 | 5 | 7
北京 | 6 | 8 | | 江苏 | 3 | 4
"""
ONE_OF_TWO = {
    "tables": [{"header": "A2:C2", "body": "A3:C4", "destinations": "A", "bands": [{"price": "B:C"}]}],
    "dismissed": {"E1:G4": "not_picked"},
}


def test_a_table_that_was_not_picked_may_change_too():
    june = SIDE_BY_SIDE.replace("北京 | 5 | 7", "上海 | 2 | 3") + " | | | | 北京 | 6 | 7"
    assert charged(refitted(ONE_OF_TWO, SIDE_BY_SIDE, june, picks=["标快"]).reading.tariff, "北京", 2) == 8


def test_swapped_titles_are_not_reused():
    swapped = SIDE_BY_SIDE.replace("标快 | | | | 特惠", "特惠 | | | | 标快")
    assert refitted(ONE_OF_TWO, SIDE_BY_SIDE, swapped, picks=["标快"]).recipe is None


def test_one_of_two_untitled_tables_is_never_reused():
    untitled = SIDE_BY_SIDE.replace("标快 | | | | 特惠", "2026年5月 报价表")
    recipe = ONE_OF_TWO | {"dismissed": {"E2:G4": "not_picked"}}
    assert refitted(recipe, untitled, untitled, picks=["B3"]).recipe is None


def test_dates_count_where_they_alone_tell_tables_apart():
    may, june = (
        SIDE_BY_SIDE.replace("标快", a).replace("特惠", b) for a, b in (("5月", "4月"), ("4月", "5月"))
    )
    assert refitted(ONE_OF_TWO, may, june, picks=["5月"]).recipe is None


def test_a_note_restated_for_a_groups_places_is_not_reused_once_the_group_changes():
    may = "区域 | 目的地 | 1kg | 2kg\n普通 | 青海 | 4 | 5\n偏远 | 新疆 | 6 | 8\n偏远的每件酌情多要2元"
    table = {"header": "A1:D1", "body": "A2:D3", "destinations": "B", "bands": [{"price": "C:D"}]}
    assert refitted({"tables": [table]}, may, may.replace("| 6", "| 7"), "A4: 新疆 加收 2元/票").recipe
    assert not refitted({"tables": [table]}, may, may.replace("普通", "偏远"), "A4: 新疆 加收 2元/票").recipe


@pytest.mark.parametrize("mark", ["/", "面议"])
def test_a_destination_that_is_no_longer_offered_is_reused(mark):
    found = refitted(RECIPE, MAY, MAY.replace("15      | 12", f"{mark} | {mark}"))
    assert charged(found.reading.tariff, "新疆", 1) is None


@pytest.mark.parametrize(
    ("may", "old", "new"),
    [
        (MAY.replace("备注", "调整").replace("| 12", "| 12 | 0"), "| 12 | 0", "| 12 | 0.5"),
        (MAY.replace("备注", "系数").replace("| 12", "| 12 | 1"), "| 12 | 1", "| 12 | 0.8"),
        (f"{MAY}折扣|1", "折扣|1", "折扣|0.8"),
        (f"{MAY}2025年1月江苏的件多掏1元", "2025年1月", "2026年6月"),
    ],
)
def test_what_was_ignored_for_having_no_effect_is_asked_once_it_has_one(may, old, new):
    assert refitted(RECIPE, may, may.replace("| 4 ", "| 5 "), "ignore").recipe
    assert refitted(RECIPE, may, may.replace(old, new), "ignore").recipe is None


ZONED = "分区|首重1kg|续重/kg\n一区|5|1\n二区|7|2\n一区：江苏、上海\n二区：广东、北京\n"
ZONED_RECIPE = {"tables": [TABLE | {"header": "A1:C1", "body": "A2:C3"}], "notes": ["A4:A5"]}


def moved(text):
    return text.replace("、上海", "").replace("、北京", "、北京、上海")


def test_a_province_may_move_between_zones_that_notes_define():
    assert charged(refitted(ZONED_RECIPE, ZONED, moved(ZONED)).reading.tariff, "上海", 1) == 7


def test_but_not_where_an_answer_listed_the_places_of_a_zone():
    may, reply = f"{ZONED}二区的件多掏1元", "广东、北京 加收 1元/票"
    assert refitted(ZONED_RECIPE, may, may, reply).recipe
    assert refitted(ZONED_RECIPE, may, moved(may), reply).recipe is None


@pytest.mark.parametrize(
    "when", ["2026年六月", "2026年6-7月", "2026年6月1日起", "2026年6月1日-6月30日", "2026年三季度"]
)
def test_a_title_may_give_its_date_in_another_way(when):
    assert refitted(RECIPE, MAY, MAY.replace("2026年5月", when)).changes == []


def test_a_space_in_a_chinese_note_changes_nothing():
    fit = refitted(RECIPE, MAY, MAY.replace("加收1元", "加收 2元"))
    assert charged(fit.reading.tariff, "北京", 1) == 8


def test_a_price_may_be_merged_over_bands():
    may = "目的地|0-1kg|1-2kg\n江苏|2|3\n广东|4|5"
    recipe = {
        "tables": [{"header": "A1:C1", "body": "A2:C3", "destinations": "A", "bands": [{"price": "B:C"}]}]
    }
    assert (
        charged(
            refitted(recipe, Quote(draw(may)), Quote(draw(may.replace("2|3", "2|<")))).reading.tariff,
            "江苏",
            2,
        )
        == 2
    )


def test_a_province_may_move_in_a_list_of_zones_with_no_header():
    may = "区域 | 首重1kg | 续重/kg\n一区 | 5 | 1\n二区 | 7 | 2\n\n一区 | 江苏、上海\n二区 | 广东"
    recipe = {
        "tables": [TABLE | {"header": "A1:C1", "body": "A2:C3"}],
        "zones": [{"body": "A5:B6", "zone": "A", "places": "B"}],
    }
    tariff = refitted(recipe, may, may.replace("、上海", "").replace("广东", "广东、上海")).reading.tariff
    assert [charged(tariff, place, 2) for place in ("江苏", "上海")] == [6, 9]
