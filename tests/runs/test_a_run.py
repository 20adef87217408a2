import io
import uuid
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from quotedispatch import BadInput, NotFound, Upload, WrongState
from tests.runs.sheets import price, quote, workbook


def test_may_asks_only_what_it_leaves_open_and_then_converges(dispatch, example_sheets):
    events = []
    asked = dispatch.run(example_sheets / "may.xlsx", on_event=events.append)
    (question,) = asked.questions
    assert (asked.status, question.kind, question.suggested) == ("awaiting_answers", "first_weight", None)
    assert "A24" in question.text
    with pytest.raises(WrongState, match="draft"):
        dispatch.rate(asked.run_id, "浙江", "1kg")
    assert price(dispatch, asked, "浙江", "1kg", draft=True) == "1.95"

    done = dispatch.answer(asked.run_id[:8], {"q1": "3kg"}, on_event=events.append)

    assert (done.status, done.rounds, done.model_calls, done.audits) == ("converged", 1, 0, ["code"])
    assert done.elapsed_ms > 0
    assert price(dispatch, done, "上海", "3.2kg") == "6.00"
    size = (Decimal(40), Decimal(40), Decimal(25))
    assert price(dispatch, done, "浙江", "1kg", size_cm=size) == "6.00"
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    draft = ["extracted", "reflected", "judged"]
    assert [event.type for event in events] == [
        *["submitted", "opened", *draft, "questions_asked"],
        *["answered", *draft, "audited", "converged"],
    ]


def test_each_answer_is_stored_with_its_round_and_the_audit_is_a_round_of_its_own(dispatch, example_sheets):
    asked = dispatch.run(example_sheets / "may.xlsx")
    dispatch.answer(asked.run_id, {"q1": "3kg"})

    first, audit = dispatch.review(asked.run_id).rounds

    assert [(pair.question, pair.answer) for pair in first.human_answers] == [(asked.questions[0], "3kg")]
    assert [turn.verdict for turn in first.turns] == ["await_human_input", "ok"]
    assert (first.source, audit.source, audit.verdict) == ("reader", "auditor", "agrees")
    assert min(first.elapsed_ms, audit.elapsed_ms) > 0


@pytest.mark.parametrize("answers", [{"q1": "heavy"}, {"q9": "3kg"}, {"q1": " "}, {}])
def test_a_bad_answer_is_refused_and_the_question_stays_open(dispatch, example_sheets, answers):
    asked = dispatch.run(example_sheets / "may.xlsx")
    with pytest.raises(BadInput):
        dispatch.answer(asked.run_id, answers)
    assert dispatch.show(asked.run_id).questions == asked.questions


def test_questions_can_be_answered_one_at_a_time(dispatch):
    notes = ["上海单带费：首重0.5元，续重0.1元/kg。", "北京单带费：首重0.7元，续重0.2元/kg。"]
    asked = dispatch.run(quote(notes=notes, first="首重"))
    assert len(asked.questions) > 1
    for left in reversed(range(len(asked.questions))):
        asked = dispatch.answer(asked.run_id, {asked.questions[0].key: "1kg"})
        assert len(asked.questions) == left
    assert asked.status == "converged"
    assert dispatch.answer(asked.run_id, {"q1": "2kg"}).status == "converged"


def test_several_worksheets_are_asked_about_unless_one_is_picked(dispatch):
    book = workbook(客户1=4, 客户11=5)
    asked = dispatch.run(book)
    assert [(question.kind, question.options) for question in asked.questions] == [
        ("table", ["客户1", "客户11"])
    ]
    assert price(dispatch, dispatch.answer(asked.run_id, {"q1": "客户11"}), "浙江", "1kg") == "5.00"
    assert price(dispatch, dispatch.run(book, pick="客户1"), "浙江", "1kg") == "4.00"
    with pytest.raises(BadInput, match="客户7"):
        dispatch.run(workbook(客户1=4), pick="客户7")


def test_the_effective_date_is_the_given_one_else_the_sheets_else_today(dispatch):
    assert dispatch.run(quote(5), effective=date(2026, 5, 9)).tariff.effective_date == date(2026, 5, 9)
    assert dispatch.run(quote(5)).tariff.effective_date == date(2026, 5, 1)
    assert abs(dispatch.run(quote(None)).tariff.effective_date - date.today()).days <= 1


def test_an_exported_recipe_runs_again_to_the_same_tariff(dispatch):
    first = dispatch.run(quote())
    again = dispatch.run(quote(), recipe=dispatch.recipe(first.run_id))
    assert (again.status, again.tariff) == ("converged", first.tariff)


def test_a_recipe_with_swapped_columns_does_not_converge_on_its_own(dispatch):
    recipe = dispatch.recipe(dispatch.run(quote()).run_id)
    recipe["tables"][0]["bands"] = [{"first_price": "C", "step_price": "B"}]
    assert dispatch.run(quote(), recipe=recipe).status != "converged"


def test_the_same_run_id_makes_no_second_run(dispatch):
    run_id = uuid.uuid4()
    first = dispatch.follow(dispatch.submit(quote(), run_id=run_id).run_id)
    again = dispatch.follow(dispatch.submit(quote(zhejiang="9"), run_id=run_id).run_id)
    assert again == first


def test_a_waiting_run_can_be_cancelled_once(dispatch, example_sheets):
    asked = dispatch.run(example_sheets / "may.xlsx")
    assert asked.run_id in [run.run_id for run in dispatch.runs(status="waiting")]
    cancelled = dispatch.cancel(asked.run_id)
    assert (cancelled.status, cancelled.questions) == ("not_converged", [])
    assert "cancelled" in cancelled.reason
    assert asked.run_id not in [run.run_id for run in dispatch.runs(status="waiting")]
    with pytest.raises(WrongState):
        dispatch.cancel(asked.run_id)


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04cut short", b"Dear customer,\nthank you.\n"])
def test_a_file_that_is_no_quote_is_bad_input(dispatch, content):
    with pytest.raises(BadInput, match=r"\A.+\Z"):
        dispatch.run(Upload("quote.xlsx", content))


@pytest.mark.parametrize("start", ["", "%", ".*", "zzzz"])
def test_a_run_is_found_only_by_the_start_of_its_id(dispatch, start):
    dispatch.run(quote())
    with pytest.raises(NotFound):
        dispatch.show(start)


def test_zones_take_their_places_from_another_worksheet(dispatch):
    book = openpyxl.Workbook()
    for row in [("区域", "首重1kg", "续重(元/kg)"), ("一区", 5, 1), ("二区", 8, 4)]:
        book.active.append(row)
    zones = book.create_sheet("分区")
    for row in [("区域", "省份"), ("一区", "江苏、浙江"), ("二区", "广东、北京")]:
        zones.append(row)
    book.save(saved := io.BytesIO())
    assert price(dispatch, dispatch.run(Upload("book.xlsx", saved.getvalue())), "北京", "2kg") == "12.00"
