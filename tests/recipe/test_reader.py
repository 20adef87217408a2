import csv
import json
from decimal import Decimal

import pytest

from qd_errors import BadInput
from qd_recipe.draft import dump_recipe
from qd_recipe.reader.propose import has_prices, propose
from qd_recipe.reader.zones import zones_from_worksheets
from qd_sheets.finding import find_quotes
from qd_sheets.workbook import open_workbook
from qd_tariff.rating import Parcel, Rater
from tests.recipe.sheets import draw, read


def worksheet(path, picks=()):
    with open_workbook(path, path.name) as book:
        return book.read(find_quotes(book, picks).names[0])


def side_by_side(count):
    places = ["江苏", "广东", "四川"]
    rows = [[], [], [], [], []]
    for number in range(count):
        entries = [f"{places[(number + at) % 3]}|{number + 1}|{(number + at) % 3 + 1}|" for at in range(3)]
        for row, cells in zip(
            rows, [f"客户{number + 1}|||", "目的地|首重1kg|续重1kg|", *entries], strict=True
        ):
            row.append(cells)
    return "\n".join("|".join(row) for row in rows)


def test_the_example_sheet_takes_a_short_recipe_and_one_question(example_sheets):
    outcome = read(worksheet(example_sheets / "may.xlsx"), "3kg")
    assert (outcome.asked[0].kind, outcome.asked[0].suggested) == ("first_weight", None)
    assert len(json.dumps(dump_recipe(outcome.recipe))) < 600
    outcome.has_prices("江苏 3.2kg 5.4; 上海 4kg 6; 海南 5kg 16.5; 苏州 4kg 5.8; 香港 1kg -")


def test_of_twenty_tables_an_exact_pick_beats_a_partial_one():
    read(side_by_side(20), picks=["客户1"]).has_prices("江苏 2kg 2; 四川 2kg 4")
    read(side_by_side(20), picks=["17"]).has_prices("江苏 2kg 18; 四川 2kg 20")


def test_several_tables_are_asked_about_by_their_labels():
    (question,) = read(side_by_side(3)).open
    assert (question.kind, question.options, question.suggested) == (
        "table",
        ["客户1", "客户2", "客户3"],
        None,
    )


def test_a_pick_that_matches_nothing_is_refused():
    with pytest.raises(BadInput, match=r"客户9.*客户1"):
        propose(draw(side_by_side(2)), ["客户9"], [])


@pytest.mark.parametrize(
    "text", ["", "会议纪要\n北京|出席", "国家|洲|序号\n日本|亚洲|1", "Cubic Ft|Zone 2\n0.1|6.5"]
)
def test_a_sheet_with_no_prices_by_weight_is_refused(text):
    assert not has_prices(draw(text))
    with pytest.raises(BadInput, match="no table"):
        propose(draw(text), [], [])


def test_zones_come_from_the_one_worksheet_that_lists_them_all():
    sheet = draw("区域|0-1kg\nA区|5\nB区|8\n区域划分见分区表")
    listed, partial = draw("省份|分区\n江苏|A区\n广东|B区"), draw("省份|分区\n广东|A区")
    read(sheet, answers=zones_from_worksheets(sheet, [partial, listed])).has_prices("江苏 1kg 5; 广东 1kg 8")
    assert read(sheet, answers=zones_from_worksheets(sheet, [listed, listed])).open


def answered(sheet, known):
    replies = []
    while (outcome := read(sheet, *replies)).open:
        question = outcome.open[0]
        mine = [
            k["answer"] for k in known if k["kind"] == question.kind and k.get("about", "") in question.text
        ]
        if not (reply := next(iter(mine), question.suggested)):
            break
        replies.append(reply)
    return outcome


@pytest.mark.corpus
@pytest.mark.parametrize("folder", ["family", "real"])
def test_the_corpus_reads_to_its_prices(corpus, folder):
    cases = json.loads((corpus / folder / "cases.json").read_text(encoding="utf-8"))
    for case in cases:
        known = [
            a for c in cases if c is case or c["sheet"] == case.get("after") for a in c.get("answers", [])
        ]
        outcome = answered(worksheet(corpus / folder / case["sheet"], case.get("pick", [])), known)
        if case.get("may_ask") and outcome.open:
            continue
        rater = Rater(outcome.tariff)
        for row in csv.DictReader(
            (corpus / folder / case["prices"]).read_text(encoding="utf-8").splitlines()
        ):
            price = rater.rate(Parcel(destination=row["destination"], weight_g=row["weight_g"])).price
            right = pytest.approx(Decimal(row["price"]), abs=Decimal("0.0051")) if row["price"] else None
            assert price == right, (case["sheet"], row)


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["Ground Saver", "Intra AK", "AK Early AM", "Export Standard Mexico"])
def test_a_carriers_other_worksheets_read_with_no_open_question(corpus, name):
    assert answered(worksheet(corpus / "real" / "ups-2025.xlsx", [name]), []).tariff.currency == "USD"
