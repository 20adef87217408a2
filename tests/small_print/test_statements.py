"""Each way to say a thing is read right, or is shown. It is never passed over."""

from pathlib import Path

import pytest

from tests.small_print.quotes import BASE, ENGLISH, quote_of, read_quote

_, *SECTIONS = (Path(__file__).parent / "statements.txt").read_text(encoding="utf-8").split("\n## ")
LINES = [line for section in SECTIONS for line in section.strip().split("\n")[1:]]


def under_its_table(note):
    return (ENGLISH if note.replace("⏎", "").isascii() else BASE) + note.replace("⏎", "\n")


@pytest.mark.parametrize("line", [line for line in LINES if " => " in line])
def test_a_clause_that_is_read_gives_its_prices(line):
    note, prices = line.split(" => ")
    read_quote(under_its_table(note)).has_prices(prices)


@pytest.mark.parametrize("note", [line for line in LINES if " => " not in line])
def test_a_clause_that_may_change_a_price_is_shown(note):
    sheet = under_its_table(note)
    assert f"A{len(sheet.splitlines())}" in read_quote(sheet).shown


def test_fuel_with_no_figure_is_named_beside_the_price():
    rating = read_quote(ENGLISH + "A fuel surcharge applies to all shipments.").rating("Japan", "500g")
    assert (rating.price, rating.left_out) == (8, ["fuel"])


def test_a_note_gives_the_heavier_bands():
    sheet = "省份|1kg以内|1-3kg\n江苏|3|5\n\n超过3kg部分每公斤加收1.5元。"
    read_quote(sheet).has_prices("江苏 3kg 5; 江苏 4.5kg 8")


@pytest.mark.parametrize(
    ("note", "prices"),
    [
        ("超过3kg的件：运费=首重4.5元（1千克）+其余重量×续重单价", "江苏 3kg 5; 江苏 3.2kg 10.5"),
        ("3kg以上：运费=面单费3元+重量×续重单价", "江苏 3kg 5; 江苏 3.2kg 11"),
    ],
)
def test_a_note_gives_the_price_that_goes_with_the_rate(note, prices):
    read_quote(f"省份|1kg以内|1-3kg|续重单价(元/kg)\n江苏|3|5|2\n\n{note}").has_prices(prices)


def test_a_status_is_about_its_own_entry():
    sheet = "目的地|首重1kg|续重(元/kg)|状态\n江苏|4|1|启用\n北京|7|4|{}\n新疆|15|12|禁用"
    read_quote(sheet.format("正常")).has_prices("江苏 1kg 4; 北京 1kg 7; 新疆 1kg -")
    assert read_quote(sheet.format("待议价")).shown == ["D3"]
    assert read_quote(sheet.format("退件")).shown == ["D3"]


def test_a_remark_is_read_with_its_header():
    sheet = "目的地|首重1kg|续重(元/kg)|{}\n江苏|4|1\n北京|7|4|加收3元"
    read_quote(sheet.format("备注")).has_prices("江苏 1kg 4; 北京 1kg 10")
    assert "D3" in read_quote(sheet.format("生鲜备注")).shown


def test_a_comment_is_shown_unless_it_is_plain():
    sheet = "目的地|0-1kg\n北京@@每票另加1.5元|5\n江苏|5@@次日达"
    assert read_quote(sheet).shown == ["A2"]
    read_quote(sheet, "北京 加收 1.5元").has_prices("北京 1kg 6.5; 江苏 1kg 5")


def test_other_worksheets_are_read_or_shown_with_their_addresses():
    read_quote(quote_of(BASE, Terms="Notes\n北京加收1元/票")).has_prices("北京 1kg 8")
    assert read_quote(quote_of(BASE, 退件="北京加收1元/票")).shown == ["退件!A1"]
    assert {"Sheet2!B1", "Sheet2!B2"} <= {*read_quote(quote_of(BASE, Sheet2="广东|1\n江苏|0.5")).shown}


def test_a_divisor_among_a_carriers_charges_is_the_one_under_the_products_name():
    charges = "Rates\n\nGround & 3DS\nDimensional divisor >1,729|166\n\nAir\nDimensional divisor|139"
    outcome = read_quote(quote_of(ENGLISH, "Ground", Accessorials=charges), "ignore")
    outcome.has_prices("Germany 500g 30x30x30 10; Germany 500g 40x40x20 30")


def test_a_worksheets_name_that_changes_prices_is_shown():
    (question,) = read_quote(quote_of(BASE, "按8折结算")).questions
    assert [item.text for item in question.items] == ["按8折结算"]


def test_the_question_lists_each_wording_once_and_places_first():
    (question,) = read_quote(BASE + "甲乙丙丁戊己。\n帝都多算1元。\n甲乙丙丁戊己。").questions
    assert [(item.text, item.cells) for item in question.items] == [
        ("帝都多算1元", ["A9"]),
        ("甲乙丙丁戊己", ["A8", "A10"]),
    ]
    assert sorted(question.cells) == ["A10", "A8", "A9"]


def test_a_long_list_is_one_item():
    (question,) = read_quote(quote_of(BASE, Lists="\n".join(f"qq{n}|zz" for n in range(500)))).questions
    assert len(question.items) <= 3
    assert len(question.cells) == 1000


def test_plain_clauses_are_kept_word_for_word():
    notes = read_quote(
        BASE + "未保价快件遗失按实际价值赔付，最高300元/票。\n拦截件、改地址3元/票"
    ).tariff.notes
    assert [(note.text, note.reason, note.not_priced) for note in notes[-2:]] == [
        ("未保价快件遗失按实际价值赔付，最高300元/票", "compensation", False),
        ("拦截件、改地址3元/票", "handling", True),
    ]


def test_the_worksheets_own_name_is_a_title():
    quote = quote_of(BASE.replace("快递报价表", "标快"), "标快")
    assert str(read_quote(quote).tariff.effective_date) == "2026-05-01"


def test_a_row_of_discounts_is_shown_since_the_prices_may_have_them():
    assert "B2" in read_quote("Weight (lb)|Zone 2|Zone 3\nDiscount|25%|30%\n1|7.1|7.5\n2|8.2|8.9").shown


@pytest.mark.timeout(30)
@pytest.mark.parametrize("piece", ["北京加1元,", "某某{}元。", "{}\t", "((", "6月1日-"])
def test_the_longest_cell_is_not_slow(piece):
    text = "".join(piece.format(number) for number in range(20_000 // len(piece)))
    assert read_quote(BASE + text + "某").shown == ["A8"]


def test_a_least_weight_prices_the_parcels_under_the_first_band():
    sheet = "国家|重量|运费(元/kg)|挂号费(元/票)|最低收费重\n德国|0.1-2KG|80|10|100克\n\n按克计费"
    read_quote(sheet).has_prices("德国 20g 18; 德国 200g 26")


def test_unread_words_after_a_rule_of_weight_do_not_undo_it_unless_they_may_limit_it():
    read_quote(BASE + "抛比8000，请大家打包好，箱子请压紧", "ignore").has_prices("江苏 1kg 40x30x20 6")
    read_quote(BASE + "抛比8000，这一条只是给散客们看的", "ignore").has_prices("江苏 1kg 40x30x20 4")


@pytest.mark.parametrize(
    "row", ["Discount|25%|25%", "Discount|25%", "VIP discount|25%|30%", "Discount|0.25|0.3"]
)
@pytest.mark.parametrize("sheet", ["{row}\n1|7|8\n2|9|10", "1|7|8\n2|9|10\n{row}"])
def test_a_row_of_discounts_is_never_applied_unasked(sheet, row):
    assert read_quote("Weight (lb)|Zone 2|Zone 3\n" + sheet.format(row=row)).questions


@pytest.mark.parametrize("code", ["", "XQC"])
def test_a_country_under_no_zone_is_priced_by_its_own_name(code):
    header = f"Weight (kg)|{code}|Zone 1|Zone 2\n|Canada|Japan|Germany\n"
    sheet = header + "0.5|9|5|6\n1|11|7|8\n1.5|13|9|10\n\nPrices in USD"
    read_quote(sheet, *(["ignore"] if code else [])).has_prices("Canada 1kg 11; Japan 1kg 7")


def test_a_heading_about_weighing_does_not_limit_the_rule_under_it():
    read_quote(BASE + "计费重量：\n长*宽*高/8000", "ignore").has_prices("江苏 1kg 40x30x20 6")


def test_a_column_gives_each_entry_its_divisor():
    sheet = "目的地|首重1kg|续重(元/kg)|材积\n江苏|4|1|/8000\n北京|7|4|/6000"
    read_quote(sheet).has_prices("江苏 1kg 40x30x20 6; 北京 1kg 40x30x20 19")


@pytest.mark.parametrize("above", ["交货就算你已阅读并同意以下全部文字！", "生鲜件：\n二、操作要求"])
def test_a_rule_is_read_under_a_call_for_consent_and_in_a_new_chapter(above):
    read_quote(f"{BASE}{above}\n抛比8000", "ignore").has_prices("江苏 1kg 40x30x20 6")
