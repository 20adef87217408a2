"""A run for each product of a file."""

import json

import pytest

from quotedispatch import BadInput, Upload
from quotedispatch.cli import main
from tests.runs.sheets import new_account, price, quote
from tests.sheets.files import saved, xlsx_book


def services(first="首重", **first_prices):
    worksheets = {
        name: [("目的地", first, "续重(元/kg)"), ("浙江", first_price, 1), ("广东", 6, 2)]
        for name, first_price in first_prices.items()
    }
    return Upload("book.xlsx", saved(xlsx_book(**worksheets)))


def test_each_product_has_a_run_and_one_answer_goes_to_all(dispatch):
    warehouse = new_account().warehouse
    asked = dispatch.run_all(services(标快=5, 特惠=4), warehouse=warehouse, site="01").runs
    assert [(run.account.express_type, run.status) for run in asked] == [
        ("标快", "awaiting_answers"),
        ("特惠", "awaiting_answers"),
    ]

    runs = dispatch.answer_all(asked[1].run_id, {"q1": "3kg"}).runs

    assert sorted(price(dispatch, run, "浙江", "3kg") for run in runs) == ["4.00", "5.00"]
    for run in runs:
        dispatch.promote(run.run_id, by="tester")
    later = dispatch.run_all(services(标快=5.2, 特惠=4.2), warehouse=warehouse, site="01").runs
    assert [run.reused for run in later] == [True, True]


@pytest.mark.parametrize(
    ("labels", "express_types"),
    [
        (["2026年5月标快", "特惠（5月）"], ["标快", "特惠"]),
        (["Ground May 2026", "Air 2026-05-01"], ["Ground", "Air"]),
        (["5月报价", "6月报价"], ["5月报价", "6月报价"]),
    ],
)
def test_a_month_in_a_label_makes_no_new_account(dispatch, labels, express_types):
    book = services("首重1kg", **dict(zip(labels, (5, 4), strict=True)))
    runs = dispatch.run_all(book, warehouse=new_account().warehouse, site="01").runs
    assert [run.account.express_type for run in runs] == express_types


def test_products_named_for_their_month_are_reused(dispatch):
    ids = {"warehouse": new_account().warehouse, "site": "01"}
    for run in dispatch.run_all(services("首重1kg", **{"5月标快": 5, "5月特惠": 4}), **ids).runs:
        dispatch.promote(run.run_id, by="tester")
    june = dispatch.run_all(services("首重1kg", **{"6月特惠": 4.2, "6月标快": 5.2}), **ids).runs
    found = {run.account.express_type: (run.reused, price(dispatch, run, "浙江", "1kg")) for run in june}
    assert found == {"标快": (True, "5.20"), "特惠": (True, "4.20")}


def test_a_run_by_itself_has_no_others_to_answer(dispatch):
    with pytest.raises(BadInput, match="not made together"):
        dispatch.answer_all(dispatch.run(quote(first="首重")).run_id, {"q1": "3kg"})


def test_the_command_prints_every_run_and_the_worst_status(tmp_path, capsys):
    (path := tmp_path / "book.xlsx").write_bytes(services(标快=5, 特惠=4).source)
    assert main(["run", str(path), "--all", "--json"]) == 3
    first, _ = json.loads(capsys.readouterr().out)["runs"]
    assert main(["answer", first["run_id"], "q1=3kg", "--all"]) == 0
    assert capsys.readouterr().out.count("converged") == 2
