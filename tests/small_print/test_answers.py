"""An answer about a clause takes effect or is refused, holds no price, and lasts as long as the wording."""

import json
from dataclasses import replace

import pytest

from qd_errors import BadInput
from qd_reader.small_print.answers import accept_small_print, harmless_answers, understood
from qd_recipe.draft import parse_recipe
from qd_recipe.questions import Answer
from qd_sheets.cells import Quote
from tests.small_print.quotes import BASE, as_kept, quote_of, read_quote


def question_about(note):
    (question,) = read_quote(BASE + note).questions
    return question


def next_month(note, earlier):
    return read_quote(BASE + note, answers=as_kept(earlier.answers))


@pytest.mark.parametrize(
    ("note", "reply", "prices"),
    [
        ("帝都多算1.5元", "北京 加收 1.5元/票", "北京 1kg 8.5"),
        ("帝都多算1.5元\n随便写点别的。", "A8: 北京 加收 #1元", "北京 1kg 8.5"),
        ("随便写点别的。\n帝都多算1.5元", "1: 北京每公斤加收#1元\nignore", "北京 2kg 14"),
        ("保底起收一百：100元/票", "最低收费 100元", "江苏 1kg 100"),
        ("大客户八折", "8折", "江苏 1kg 3.2"),
        ("开票加6个点", "加收6%", "江苏 1kg 4.24"),
        ("特区便宜0.5", "深圳、广州 每票减0.5元", "深圳 1kg 5.5; 佛山 1kg 6"),
        ("新疆时效7天，暂停收件。", "新疆 不发", "新疆 1kg -"),
        ("大件别发给我们", "限重 30kg", "江苏 30kg 33; 江苏 31kg -"),
        ("偏远地区首重2公斤", "新疆 首重2kg", "新疆 2kg 15; 北京 2kg 11"),
        ("首重按三公斤那个算法", "首重 三公斤", "北京 3kg 7"),
        ("雪域那边头一公斤20，往后18", "西藏 首重1kg 20元, 续重 18元/kg", "西藏 2kg 38"),
        ("帝都一口价9块", "北京 9元/票", "北京 5kg 9"),
        ("闽地随粤", "福建 同广东", "福建 2kg 8.5"),
        ("没压缩的按抛比6000计重", "抛比#1", "江苏 1kg 40x30x20 7"),
        (
            "春节期间（2月1日-2月15日）全国每票加收2元",
            "2月1日-2月15日 每票加收2元",
            "江苏 1kg 4; 江苏 1kg 2027-02-10 6",
        ),
    ],
)
def test_a_restatement_takes_effect(note, reply, prices):
    read_quote(BASE + note, reply).has_prices(prices)


@pytest.mark.parametrize(
    ("form", "prices"),
    [
        ({"kind": "fee", "places": ["北京", "深圳"], "number": 1}, "北京 1kg 8.5; 深圳 1kg 7.5"),
        ({"kind": "fee_per_kg", "places": ["北京"], "number": 1}, "北京 2kg 14"),
        ({"kind": "reduction", "number": 1}, "北京 1kg 5.5"),
        ({"kind": "percentage", "number": 2}, "北京 1kg 7.7"),
        ({"kind": "percentage_off", "number": 2}, "北京 1kg 6.3"),
        ({"kind": "factor", "places": ["北京"], "number": 1}, "北京 1kg 10.5"),
        ({"kind": "minimum", "number": 3}, "北京 1kg 20"),
        ({"kind": "price", "places": ["西藏"], "number": 3}, "西藏 9kg 20"),
        ({"kind": "not_served", "places": ["北京"]}, "北京 1kg -"),
        ({"kind": "weight_limit", "value": "2kg"}, "北京 2kg 11; 北京 3kg -"),
        ({"kind": "first_weight", "places": ["北京"], "value": "2kg"}, "北京 2kg 7"),
        ({"kind": "step", "value": "500g"}, "北京 1.5kg 9"),
        ({"kind": "same_as", "places": ["西藏"], "value": "新疆"}, "西藏 1kg 15"),
        ({"kind": "ignore"}, "北京 1kg 7"),
        (
            {"kind": "fee", "number": 1, "first_day": "2026-06-10", "last_day": "2026-06-20"},
            "北京 1kg 2026-06-09 7; 北京 1kg 2026-06-20 8.5; 北京 1kg 2026-06-21 7",
        ),
    ],
)
def test_a_form_takes_effect(form, prices):
    read_quote(BASE + "甲1.5乙10%丙20丁", json.dumps([{"cell": "A8", **form}])).has_prices(prices)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("A8: 北京加收9元", "no amount 9"),
        ("A8: 北京加收1元", "#1, #2"),
        ("A8: 北京加收#7元", "has 2 numbers"),
        ("A8: 北京加收#1%", "no amount 1%"),
        ("A8: 看着办", "A8: “看着办” cannot be read"),
        ("A8: 不发", "names no place"),
        ("A8:", "cannot be read"),
        ("B3: 北京 不发", "no clause at B3"),
        ("北京 不发", "start each restatement with its cell"),
        ('[{"cell": "A8", "kind": "fee"}]', "needs its number"),
        ('[{"cell": "A8", "kind": "gift"}]', "not valid at 0.kind"),
    ],
)
def test_a_restatement_that_cannot_hold_is_refused_with_its_reason(reply, reason):
    with pytest.raises(BadInput, match=reason):
        accept_small_print(question_about("帝都1元，魔都1元。\n随便写点别的。"), reply)


def test_a_restatement_that_does_not_fit_the_table_is_asked_again_with_the_reason():
    (question,) = read_quote(BASE + "那边多算1元", "三区 加收 1元").questions
    assert "does not say exactly which places Zone 3 has" in question.text
    assert question.topic != question_about("那边多算1元").topic
    read_quote(BASE + "那边多算1元", "三区 加收 1元", "北京 加收 1元").has_prices("北京 1kg 8")
    read_quote(BASE + "那边多算1元", "三区 加收 1元", "忽略").has_prices("北京 1kg 7")


def test_what_was_understood_is_said_before_it_applies():
    said = understood(question_about("帝都多算1.5元。\n随便写点别的。"), "A8: 6月10日起 北京 加收 1.5元/kg")
    assert (
        said
        == "A8 means: 北京, from 6月10日: +1.5 for each 1kg. Clauses waved through as setting no price: 1."
    )
    assert said.worded("zh").startswith("A8 的含义：北京、6月10日起：每 1kg +1.5。")


def test_a_restatement_holds_no_price_and_takes_next_months_amounts():
    may = read_quote(BASE + "3、帝都多算1.25元，金陵多算0.75元", "北京加收1.25元; 江苏加收0.75元")
    (answer,) = may.answers
    assert "25" not in answer.topic + answer.value
    june = next_month("\n4、帝都多算2元，金陵多算1元", may)
    june.has_prices("北京 1kg 9; 江苏 1kg 5")
    assert june.tariff.details[-1].sources["base_amount"] == "A9#3"


def test_equal_amounts_are_restated_in_order_or_by_number():
    may = read_quote(BASE + "帝都1元，金陵1元", "北京加收1元; 江苏加收1元")
    next_month("帝都2元，金陵3元", may).has_prices("北京 1kg 9; 江苏 1kg 7")
    may = read_quote(BASE + "帝都1元，金陵1元", "江苏加收#2元")
    next_month("帝都2元，金陵3元", may).has_prices("北京 1kg 7; 江苏 1kg 7")


def test_clauses_that_differ_only_in_their_amounts_keep_their_own_answers():
    outcome = read_quote(BASE + "某地多算1元。\n某地多算2元。", "A8: 北京加收1元; A9: 江苏加收2元")
    outcome.has_prices("北京 1kg 8; 江苏 1kg 6")


def test_a_restatement_takes_the_clauses_new_dates():
    may = read_quote(BASE + "6月10日-20日帝都多算1.5元", "6月10日-6月20日 北京 加收 1.5元")
    next_month("7月5日-8日帝都多算2元", may).has_prices("北京 1kg 2026-06-15 7; 北京 1kg 2026-07-08 9")


def test_dates_that_are_not_the_clauses_hold_only_until_its_own_change():
    may = read_quote(BASE + "6月份帝都多算1.5元", "6月1日-6月30日 北京 加收 1.5元")
    next_month("6月份帝都多算2元", may).has_prices("北京 1kg 2026-06-30 9")
    assert next_month("7月份帝都多算2元", may).shown == ["A8"]


@pytest.mark.parametrize(
    ("later", "is_shown"),
    [
        ("\n\n2、6月1日起生鲜另付3元", False),
        ("6月1日起生鲜另付4元", True),
        ("7月1日起生鲜另付3元", True),
        ("6月1日起生鲜均另付3元", True),
    ],
)
def test_a_waved_clause_is_shown_again_with_a_new_amount_date_or_word(later, is_shown):
    may = read_quote(BASE + "1、6月1日起生鲜另付3元", "ignore")
    assert bool(next_month(later, may).shown) == is_shown


def test_a_waved_title_is_not_shown_again_for_its_new_month():
    may = read_quote(BASE.replace("快递报价表 2026年5月", "某某2026年5月报价 老王那边的"), "ignore")
    june = read_quote(
        BASE.replace("快递报价表 2026年5月", "某某2026年6月报价 老王那边的"), answers=as_kept(may.answers)
    )
    assert str(june.tariff.effective_date) == "2026-06-01"


def test_an_answer_about_a_remark_does_not_reach_another_entry():
    sheet = "目的地|首重1kg|续重(元/kg)|备注\n江苏|4|1|{}\n北京|7|4|歇业"
    may = read_quote(sheet.format(""), "不发")
    may.has_prices("江苏 1kg 4; 北京 1kg -")
    assert read_quote(sheet.format("歇业"), answers=as_kept(may.answers)).shown == ["D2"]


def test_an_answer_about_colours_holds_only_for_the_same_coloured_entries():
    def shaded(*rows):
        sheet = quote_of(BASE + "灰色底纹为不派送区域。").sheet
        cells = tuple(cell._replace(fill="D9D9D9") if cell.row in rows else cell for cell in sheet.cells)
        return Quote(replace(sheet, cells=cells))

    answers = as_kept(read_quote(shaded(6), "新疆 不发").answers)
    read_quote(shaded(6), answers=answers).has_prices("新疆 1kg -")
    assert read_quote(shaded(5, 6), answers=answers).shown == ["A8"]


def test_models_may_settle_only_a_clause_with_no_place_amount_or_factor():
    notes = "随便写点别的。\n新疆看情况。\n另付3元打点。\n熟客八折。"
    question = question_about(notes)
    outcome = read_quote(BASE + notes, answers=harmless_answers(question.items))
    assert outcome.shown == ["A9", "A10", "A11"]
    forced = [Answer(topic=item.topic, kind="small_print", value="harmless") for item in question.items]
    assert read_quote(BASE + notes, answers=forced).shown == outcome.shown


def test_an_authors_line_settles_the_clause_whose_amounts_it_cites():
    table = {"header": "A2:C2", "body": "A3:C6", "destinations": "A", "bands": [{"price": "B:C"}]}
    line = {"destinations": "A8", "fee": "extra", "price": "A8#1"}
    draft = parse_recipe({"tables": [table], "lines": [line]})
    read_quote(BASE + "北京加收1元", draft=draft).has_prices("北京 1kg 8")
    assert read_quote(BASE + "北京多算1元，别处2元", draft=draft).shown == ["A8"]


@pytest.mark.parametrize(
    ("note", "topic", "value", "prices"),
    [
        ("面单费3元/票", "note:面单费¤/票", "ignore", "北京 1kg 7"),
        ("以上价格八折", "note:以上价格八折", "ignore", "北京 1kg 7"),
        ("3、帝都多算1.5元", "note:#、帝都多算¤", "北京加收 #2元", "北京 1kg 8.5"),
        ("生鲜件：\n北京加收1元", "note:北京加收¤", "add", "北京 1kg 8"),
        ("甲件每单2元\n乙件每单2元", "notes:note:甲件每单¤\nnote:乙件每单¤", "ignore", "北京 1kg 7"),
        (
            "3、北京加收1元/票。帝都多算1.5元，金陵减半收0.75元",
            "note:#、北京加收¤/票。帝都多算¤,金陵减半收¤",
            "江苏加收 #4元",
            "北京 1kg 8; 江苏 1kg 4.75",
        ),
        (
            "6月10日-20日帝都多算1.5元",
            "note:<date>''-<date>'帝都多算¤",
            "2026年6月10日-6月20日 北京 加收 #4元 @ 6月10日 & 20日",
            "北京 1kg 2026-06-20 8.5; 北京 1kg 2026-06-21 7",
        ),
    ],
)
def test_answers_of_stored_format_1_still_hold(note, topic, value, prices):
    read_quote(BASE + note, answers=[Answer(topic=topic, kind="note", value=value)]).has_prices(prices)
