"""The corpus's sheets are reused exactly when they should be."""

import json

import pytest

from quotedispatch import Account, QuoteDispatch

pytestmark = pytest.mark.corpus

WAVED_THROUGH = {"small_print": "ignore", "destination": "keep"}


def converged(dispatch, folder, case, account):
    known = WAVED_THROUGH | {answer["kind"]: answer["answer"] for answer in case.get("answers", [])}
    result = dispatch.run(folder / case["sheet"], account=account, pick=case.get("pick", []))
    for _ in range(3):
        if result.questions:
            result = dispatch.answer(
                result.run_id, {asked.key: known[asked.kind] for asked in result.questions}
            )
    assert result.status == "converged", case["sheet"]
    return result


def confirmed(dispatch, folder, case):
    account = Account(warehouse=case["prices"], express_type="STD", site="01")
    dispatch.promote(converged(dispatch, folder, case, account).run_id, by="tester")
    return account


def test_only_the_later_sheets_with_the_same_labels_are_reused(corpus, tmp_path):
    for folder in (corpus / "family", corpus / "real"):
        cases = json.loads((folder / "cases.json").read_text(encoding="utf-8"))
        by_sheet = {case["sheet"]: case for case in cases}
        for case in (case for case in cases if "after" in case):
            with QuoteDispatch(tmp_path / case["prices"]) as dispatch:
                account = confirmed(dispatch, folder, by_sheet[case["after"]])
                later = dispatch.run(folder / case["sheet"], account=account)
            assert later.reused == case.get("reused", False), (case["sheet"], later.changes)


def test_a_carriers_next_year_is_reused_with_no_question(corpus, tmp_path):
    folder = corpus / "wild"
    case = {"sheet": "ups-us-daily-2025.xlsx", "prices": "ups", "pick": ["UPS Ground"]}
    with QuoteDispatch(tmp_path) as dispatch:
        later = dispatch.run(folder / "ups-us-daily-2026.xlsx", account=confirmed(dispatch, folder, case))
        assert (later.changes, later.questions, later.reused) == ([], [], True)
        report = dispatch.promote(
            later.run_id, golden=folder / "ups-us-daily-2026.prices.csv", by="tester"
        ).report
    assert report.differences == []
