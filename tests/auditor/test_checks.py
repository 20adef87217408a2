"""Each check on a fault that is its own to catch."""

import copy
from datetime import date
from decimal import Decimal

import pytest

from qd_auditor.checks.audit import audit
from qd_recipe.apply import apply
from qd_recipe.draft import parse_recipe
from tests.generated.typed import answered, typed

TEXT = """
示例快递 2026年5月 报价表
始发地 | 目的地     | 0-1kg | 1.01-3kg | 3.01kg以上 面单首重(0kg) | 3.01kg以上 续重(元/kg) | 时效
杭州   | 江苏、浙江 | 2     | 3.3      | 3                        | 0.6                    | 2
杭州   | 上海       | 2.1   | 3.4      | 3.1                      | 0.7                    | 1
杭州   | 北京       | 2.3   | 4.2      | 3.2                      | 1.5                    | 3

始发地 | 目的地 | 首重1公斤 | 续重/公斤
杭州   | 新疆   | 15        | 12
杭州   | 西藏   | 18        | 14

1、上海单带费：首重 0.5元，续重0.1元/kg。
2、苏州单带费：3公斤以内0.3元/票，超出部分0.2元/kg。
3、5月10日至5月20日，北京加收1元/票。
4、抛货按 长*宽*高/8000 计重。
5、遗失最高赔付300元/票。
"""
SHEET = typed(TEXT)
RECIPE = {
    "tables": [
        {
            "header": "A2:G2",
            "body": "A3:G5",
            "destinations": "B",
            "bands": [{"price": "C:D"}, {"first_price": "E", "step_price": "F"}],
        },
        {
            "header": "A7:D7",
            "body": "A8:D9",
            "destinations": "B",
            "bands": [{"first_price": "C", "step_price": "D"}],
        },
    ],
    "notes": ["A11:A14"],
}
ANSWERS = answered(parse_recipe(RECIPE), SHEET, "3kg")
TARIFF = apply(parse_recipe(RECIPE), SHEET, ANSWERS).tariff


def doubts(tariff=None, recipe=RECIPE, sheet=SHEET):
    """By check. The replay sees any change at all, so it is left out to let the others show."""
    recipe = parse_recipe(recipe)
    findings = audit(recipe, sheet, ANSWERS, tariff or apply(recipe, sheet, ANSWERS).tariff)
    return {f.check: f for f in findings if f.outcome != "confirmed" and f.check != "replay"}


def with_row(cited, sources=(), **changes):
    """The tariff, changed in the rows whose base amount cites that source."""
    rows = [
        row.model_copy(update={**changes, "sources": row.sources | dict(sources)})
        if row.sources["base_amount"] == cited
        else row
        for row in TARIFF.details
    ]
    assert rows != TARIFF.details
    return TARIFF.model_copy(update={"details": rows})


def with_band(table, band, **fields):
    recipe = copy.deepcopy(RECIPE)
    recipe["tables"][table]["bands"][band] = fields
    return recipe


def test_a_right_reading_is_confirmed_by_every_check():
    findings = audit(parse_recipe(RECIPE), SHEET, ANSWERS, TARIFF)
    assert {finding.outcome for finding in findings} == {"confirmed"}
    assert len({finding.check for finding in findings}) == len(findings)


@pytest.mark.parametrize(
    ("check", "tariff"),
    [
        ("values", with_row("C3", base_amount=Decimal(20))),
        ("values", with_row("C8", increment_price=Decimal("1.2"))),
        ("values", with_row("C3", {"base_amount": "convention:whole_weight"})),
        ("cited_weights", with_row("C8", base_weight=Decimal(3000))),
        ("cited_weights", with_row("A11#2", base_weight=Decimal(1000))),
        ("bands", with_row("C3", {"base_amount": "D3"}, base_amount=Decimal("3.3"))),
        ("first_weight", with_row("C8", {"base_weight": "D2#2"}, base_weight=Decimal(3000))),
        ("first_weight", with_row("E3", {"base_weight": "D2#2"}, base_weight=Decimal(3000))),
        (
            "first_weight",
            with_row("A11#2", {"base_weight": "convention:whole_weight"}, base_weight=Decimal(0)),
        ),
        ("first_weight", with_row("E3", continues_previous=True)),
        ("step", with_row("C8", increment_weight=Decimal(500), increment_price=Decimal(6))),
        ("roles", with_row("C3", {"base_amount": "G3"})),
        ("fees", with_row("A13#6", is_strip_fee=False, fee_name=None)),
        ("fees", with_row("A13#6", valid_to=date(2026, 5, 31))),
        ("places", with_row("C8", destination="青海")),
        ("places", with_row("C8", {"base_amount": "C9"}, base_amount=Decimal(18))),
        ("places", with_row("C8", {"destination": "A8"}, destination="浙江杭州")),
        ("accounting", TARIFF.model_copy(update={"details": TARIFF.details[3:]})),
        ("accounting", TARIFF.model_copy(update={"details": TARIFF.details[:-1]})),
        ("currency", TARIFF.model_copy(update={"currency": "USD"})),
        ("divisor", TARIFF.model_copy(update={"volumetric_divisor": Decimal(6000)})),
        ("divisor", TARIFF.model_copy(update={"volumetric_divisor": None})),
        ("effective_date", TARIFF.model_copy(update={"effective_date": date(2026, 6, 1)})),
    ],
)
def test_a_changed_tariff_is_contradicted(check, tariff):
    assert doubts(tariff)[check].outcome == "contradicted"


def test_the_replay_sees_a_change_that_cites_nothing():
    tariff = TARIFF.model_copy(
        update={"details": [*TARIFF.details, TARIFF.details[0].model_copy(update={"served": False})]}
    )
    findings = audit(parse_recipe(RECIPE), SHEET, ANSWERS, tariff)
    assert [finding.check for finding in findings if finding.outcome != "confirmed"] == ["replay"]


@pytest.mark.parametrize(
    ("check", "recipe"),
    [
        ("first_weight", with_band(1, 0, first_price="C", step_price="D", first_weight="A12#2")),
        ("first_weight", with_band(1, 0, price="C", rate="D")),
        ("roles", with_band(1, 0, first_price="D", step_price="C", first_weight="C7", step_weight="C7")),
        ("roles", with_band(1, 0, first_price="C+A15#2", step_price="D")),
        ("fees", with_band(1, 0, first_price="C", step_price="D", fee="加收")),
        ("bands", with_band(1, 0, first_price="C", step_price="D", above="D2#1")),
        ("bands", with_band(1, 0, first_price="C", step_price="D", up_to="A12#2")),
        ("divisor", {**RECIPE, "divisor": "G3"}),
    ],
)
def test_a_recipe_that_misreads_a_label_is_doubted(check, recipe):
    assert check in doubts(recipe=recipe)


def test_first_and_step_price_swapped_within_a_note():
    line = {"destinations": "A11", "fee": "单带费", "first_price": "A11#3", "step_price": "A11#2"}
    recipe = {**RECIPE, "lines": [line | {"first_weight": "C7", "step_weight": "C7"}]}
    assert doubts(recipe=recipe)["roles"].outcome == "contradicted"


def test_a_line_on_words_that_the_grammar_cannot_read_goes_to_a_person():
    sheet = typed(TEXT + "6、西藏路远，每件酌情多要2元。")
    recipe = {**RECIPE, "lines": [{"destinations": "A16", "fee": "路远", "price": "A16#2"}]}
    assert {check: found.outcome for check, found in doubts(recipe=recipe, sheet=sheet).items()} == {
        "roles": "unverifiable"
    }


def test_a_fee_named_so_that_it_replaces_another_goes_to_a_person():
    sheet = typed(TEXT + "6、江苏单带费：0.4元/票。\n7、南京加收1元/票。")
    line = {"destinations": "A17", "price": "A17#2"}
    recipes = [
        {**RECIPE, "notes": ["A11:A16"], "lines": [line | {"fee": name}]} for name in ("加收", "单带费")
    ]
    assert [list(doubts(recipe=recipe, sheet=sheet)) for recipe in recipes] == [[], ["fees"]]


@pytest.mark.parametrize(
    ("check", "rows", "body", "band"),
    [
        ("accounting", "甘肃 | 9 | 6\n宁夏 | 同上 | 同上", "A2:C2", {"price": "B", "rate": "C"}),
        ("first_weight", "甘肃 | 9 | 6", "A2:C2", {"price": "B", "rate": "C", "least_weight": "B2"}),
        ("roles", "甘肃 | 9 | 6", "A2:C2", {"price": "B", "rate": "C+B2"}),
        ("places", "甘肃 | 9 | 6 | | 加收1元/票\n宁夏 | 8 | 5", "A2:C3", {"price": "B", "rate": "C"}),
    ],
)
def test_what_applying_a_recipe_may_let_through(check, rows, body, band):
    table = {"header": "A1:C1", "body": body, "destinations": "A", "bands": [band]}
    sheet = typed(f"目的地 | 面单费 | 单价(元/kg)\n{rows}")
    assert check in doubts(recipe={"tables": [table], "notes": ["E2"]}, sheet=sheet)


def test_serial_numbers_are_no_destinations():
    table = {"header": "A1:D1", "body": "A2:D3", "destinations": "A", "bands": [{"price": "C:D"}]}
    sheet = typed("序号 | 目的地 | 1kg | 2kg\n1 | 江苏 | 3 | 4\n2 | 北京 | 4 | 6")
    assert doubts(recipe={"tables": [table]}, sheet=sheet)["places"].outcome == "contradicted"


def test_one_fault_in_many_rows_is_one_finding_whose_topic_lasts():
    recipe = with_band(1, 0, first_price="C", step_price="D", first_weight="A12#2")
    may = doubts(recipe=recipe)["first_weight"]
    june = doubts(recipe=recipe, sheet=typed(TEXT.replace("| 15 ", "| 16 ")))["first_weight"]
    assert may.text == "“首重1公斤” (C7) states the first weight, but the base weight is 3kg."
    assert may.cells == ["C7", "C8", "C9"]
    assert may.topic == june.topic
