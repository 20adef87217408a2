"""Recipes that a person or a model wrote, right and wrong."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from qd_recipe.apply import apply

from qd_errors import BadInput
from qd_recipe.conventions import conventions
from qd_recipe.draft import parse_recipe
from tests.recipe.sheets import draw, read

SHEET = """
2026年6月报价
目的地|0-1kg|1.01-3kg|3kg以上|<
^|^|^|首重(0kg)|续重(元/kg)
江苏、浙江|2|3|3|0.5
北京|2.5|3.5|3|1
甘肃|4|6|4|3

1、上海单带费：首重2kg 0.5元，续重0.1元/kg。
2、北京加收1元/票。
3、遗失最高赔300元。
"""
TABLE = {
    "header": "A2:E3",
    "body": "A4:E6",
    "destinations": "A",
    "bands": [{"price": "B:C"}, {"first_price": "D", "step_price": "E"}],
}
RECIPE = {"tables": [TABLE], "notes": ["A8:A9"], "dismissed": {"A10": "compensation"}}
REASONS = ["remark", "compensation", "tax", "transit_time", "code", "comparison", "scratch", "not_picked"]


def unexplained(outcome):
    assert outcome.open
    return {address for address, use in outcome.reading.ledger.items() if use == "unexplained"}


def test_every_number_has_its_source():
    outcome = read(SHEET, recipe=RECIPE)
    assert outcome.tariff.details[2].sources == {
        "destination": "A4",
        "limit_bottom": "C2#2",
        "base_weight": "D3#1",
        "base_amount": "D4",
        "increment_weight": "convention:rounds_up",
        "increment_price": "E4",
    }
    assert [assumption.name for assumption in outcome.reading.assumptions] == ["rounds_up", "bands_kiss"]
    assert {"B4", "A8#3", "A8#4", "A9#2"} <= set(outcome.reading.money)
    assert outcome.reading.ledger.keys() == {cell.address for cell in outcome.sheet.cells}


def test_lines_say_what_the_note_grammar_would():
    lines = [
        {
            "destinations": "A8",
            "places": ["上海"],
            "fee": "单带费",
            "first_price": "A8#3",
            "step_price": "A8#4",
        },
        {"destinations": "A9", "fee": "加收", "price": "A9#2"},
    ]
    assert (
        read(SHEET, recipe={"tables": [TABLE], "lines": lines}).tariff.details == read(SHEET).tariff.details
    )


def test_a_line_that_reads_half_a_note_leaves_the_rest_open():
    line = {"destinations": "A8", "fee": "单带费", "price": "A8#3"}
    assert unexplained(read(SHEET, recipe={"tables": [TABLE], "lines": [line], "notes": ["A9"]})) == {"A8"}


def test_a_line_may_not_name_a_place_that_its_cell_does_not():
    line = {"destinations": "A9", "places": ["天津"], "fee": "加收", "price": "A9#2"}
    assert "names 天津" in read(SHEET, recipe={**RECIPE, "lines": [line]}).reading.problems[0]


def test_sums_products_and_bounds_from_a_label_that_the_grammar_cannot_read():
    sheet = "地区|轻件档 限2公斤封顶|附带\n江苏|10|1\n协议价85折"
    band = {"price": "B*A3#1+C", "up_to": "B1#1"}
    table = {"header": "A1:C1", "body": "A2:C2", "destinations": "A", "bands": [band]}
    outcome = read(sheet, recipe={"tables": [table]})
    outcome.has_prices("江苏 2kg 9.5; 江苏 3kg -")
    assert outcome.tariff.details[0].sources["base_amount"] == "B2*A3#1+C2"


def test_lines_for_a_dated_fee_and_a_place_not_served():
    sheet = f"{SHEET}4、6月1日至6月3日大促每件多算0.2元\n5、西藏去不了"
    lines = [
        {"fee": "大促", "price": "A11#6", "dates": "A11"},
        {"destinations": "A12", "places": ["西藏"], "served": False},
    ]
    outcome = read(sheet, recipe={**RECIPE, "lines": lines})
    assert [outcome.price("江苏", "1kg", day) for day in ("2026-06-03", "2026-06-04")] == [Decimal("2.2"), 2]
    assert not next(row for row in outcome.tariff.details if row.destination == "西藏").served


@pytest.mark.parametrize("picks", [(), ("报价",)])
@pytest.mark.parametrize("reason", [None, *REASONS])
def test_no_dismissal_silences_a_row_a_column_or_a_fee(reason, picks):
    def without(area, **changes):
        dismissed = {area: reason} if reason else {}
        return unexplained(read(SHEET, picks=picks, recipe={**RECIPE, **changes, "dismissed": dismissed}))

    assert {"B6", "E6"} <= without("A6:E6", tables=[{**TABLE, "body": "A4:E5"}])
    assert "C5" in without("C2:C6", tables=[{**TABLE, "bands": [{"price": "B"}, TABLE["bands"][1]]}])
    assert without("A9", notes=["A8"]) == {"A9"}


def test_a_table_is_left_out_only_on_a_persons_word():
    sheet = "标快\n目的地|0-1kg\n江苏|9\n\n特惠\n目的地|0-1kg\n江苏|5"
    table = {"header": "A6:B6", "body": "A7:B7", "destinations": "A", "bands": [{"price": "B"}]}
    recipe = {"tables": [table], "dismissed": {"A1:B3": "not_picked"}}
    read(sheet, recipe=recipe, picks=["特惠"]).has_prices("江苏 1kg 5")
    assert "B3" in unexplained(read(sheet, recipe=recipe))
    assert "B3" in unexplained(read(sheet, recipe=recipe, picks=["标快"]))


def test_a_serial_column_does_not_make_its_table_a_list_of_codes():
    sheet = f"{SHEET}\n序号|目的地|0-1kg\n1|新疆|15"
    assert "C13" in unexplained(read(sheet, recipe={**RECIPE, "dismissed": {"A12:C13": "code"}}))


def test_tables_under_one_header_share_a_question():
    table = {"header": "A1:C1", "destinations": "A", "bands": [{"first_price": "B", "step_price": "C"}]}
    recipe = {"tables": [{**table, "body": "A2:C2"}, {**table, "body": "A3:C3"}]}
    read("目的地|首重1kg|续重\n湖南|4|1\n新疆|9|8", "1kg", recipe=recipe).has_prices("新疆 2kg 17")


def test_hidden_prices_are_asked():
    sheet = "目的地|0-1kg\n江苏|2\n?浙江|?3"
    assert [question.cells for question in read(sheet).open] == [["A3", "B3"]]
    read(sheet, "use").has_prices("浙江 1kg 3")
    read(sheet, "ignore").has_prices("浙江 1kg -; 江苏 1kg 2")
    assert read(sheet.replace("浙江", "安徽"), answers=read(sheet, "ignore").answers).open


def test_a_hidden_column_of_old_prices():
    read("目的地|?0-1kg|0-1kg\n江苏|?2|3", "ignore").has_prices("江苏 1kg 3")


def test_a_fault_is_asked_by_its_cell_and_is_never_zero():
    sheet = "目的地|0-1kg|1-2kg|代码\n江苏|2|!#REF!|!#N/A"
    (question,) = read(sheet).open
    assert "“#REF!” (C2)" in question.text and question.cells == ["C2"] and question.text_zh
    read(sheet, "ignore").has_prices("江苏 1kg 2; 江苏 2kg -")


@pytest.mark.parametrize("words", ["待确认", "3或4", "见备注", "3-4"])
def test_words_in_a_price_cell_are_asked(words):
    assert unexplained(read(f"目的地|0-1kg|1-2kg\n江苏|2|3\n浙江|2|{words}")) == {"C3"}


def test_a_price_cell_can_be_restated_for_its_row():
    sheet = "目的地|0-1kg|1-2kg\n江苏|2|3\n新疆|起步15之后每斤6|<"
    read(sheet, "首重1kg 15元, 续重 6元/斤").has_prices("新疆 2kg 27")


def test_every_convention_and_reason_is_documented(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "recipes.md").read_text(encoding="utf-8")
    assert [name for name in (*conventions(), *REASONS) if f"`{name}`" not in manual] == []


COLUMNS = st.sampled_from(
    ["A", "B", "C", "D", "E", "ZZZ", "4:4", "2:2", "D3", "A8", "A8#3", "A9#9", "B#2", "A1"]
)
AREAS = st.sampled_from(["A2:E3", "A4:E6", "A1", "B2:B9", "A1:ZZZ9999999", "G20:H30", "A8:A10"])
AMOUNTS = COLUMNS | st.sampled_from(["B:C", "A:ZZZ", "4:6", "B+C", "B*A8#2", "A8#3+A9#2"])
FORMULAS = st.sampled_from(
    [["price"], ["rate", "price"], ["rate", "minimum"], ["first_price", "step_price"], ["step_price"]]
)
POINTERS = st.sampled_from(
    ["band", "above", "up_to", "first_weight", "step_weight", "least_weight", "unit", "dates"]
)


@st.composite
def bands(draw):
    fee = {"fee": "加收"} if draw(st.booleans()) else {}
    return (
        {field: draw(AMOUNTS) for field in draw(FORMULAS)}
        | draw(st.dictionaries(POINTERS, COLUMNS, max_size=2))
        | fee
    )


TABLES = st.fixed_dictionaries(
    {
        "header": AREAS,
        "body": AREAS,
        "destinations": COLUMNS,
        "bands": st.lists(bands(), min_size=1, max_size=2),
    },
    optional={"within": COLUMNS, "only": st.dictionaries(COLUMNS, st.just("北京"), max_size=1)},
)
PARTS = {
    "tables": st.lists(TABLES, min_size=1, max_size=2),
    "lines": st.lists(bands().map(lambda band: band | {"destinations": "A9"}), min_size=1, max_size=1),
    "zones": st.lists(st.fixed_dictionaries({"body": AREAS, "zone": COLUMNS, "places": COLUMNS}), max_size=1),
    "dismissed": st.dictionaries(AREAS, st.sampled_from(REASONS), max_size=2),
    "divisor": COLUMNS,
    "effective_date": COLUMNS,
}


@settings(max_examples=400)
@given(
    st.sampled_from([*PARTS, "tables", "tables"]).flatmap(lambda name: st.tuples(st.just(name), PARTS[name]))
)
def test_any_valid_recipe_is_applied_and_every_amount_is_the_sheets(part):
    try:
        recipe = parse_recipe({**RECIPE, part[0]: part[1]})
    except BadInput:
        return
    reading = apply(recipe, draw(SHEET), [])
    assert reading.tariff or reading.questions or reading.problems
    for row in reading.tariff.details if reading.tariff else ():
        assert row.base_amount is None or "base_amount" in row.sources
