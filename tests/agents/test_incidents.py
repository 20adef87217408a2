"""Ways in which a model misreads a sheet or passes a fault, and what stops each."""

import json

import pytest

from tests.agents.playing import (
    AGREE,
    MAY_RECIPE,
    OK,
    ask,
    cast,
    competent,
    dissent,
    heard_by,
    may_with,
    retry,
    run_may,
    tagged,
)
from tests.agents.sheets import RIGHT, SMALL, WRONG, recipe
from tests.model_server import Say, error
from tests.runs.sheets import price, quote

REMOTE_AT_3KG = may_with(2, first_weight="C12#1")
HAINAN_AT_3KG = may_with(1, first_weight="C12#1")
HEAVY_BAND_FROM_3KG = may_with(0, 1, first_weight="F2#2")


def test_a_first_weight_against_its_header_never_converges(server, start, may):
    confirming = {"verdict": "agree", "confirmed": [{"doubt": 1, "quote": "首重1公斤"}]}
    server.play(cast(extractor=REMOTE_AT_3KG, auditor=confirming))

    result = run_may(start(), may)

    [dispute] = result.questions
    assert (dispute.kind, "“首重1公斤” (C15)" in dispute.text) == ("dispute", True)


def test_a_change_that_main_did_not_ask_for_is_flagged(server, start, may):
    edit = retry(("general", "A band with a further rate starts at its lower limit."), targets=["海南省"])
    server.play(cast(extractor=[HAINAN_AT_3KG, HEAVY_BAND_FROM_3KG], main=[edit, OK]))

    start().run(may, extractor="model")

    flagged, asked = tagged(heard_by(server, "main")[1].last, "changed").splitlines()
    assert flagged.startswith("NOT ASKED FOR: 江苏, 浙江")
    assert flagged.endswith("above 3kg: base_weight 0 -> 3000")
    assert asked == "海南 above 0g: base_weight 3000 -> 1000"


def test_a_fault_that_main_tires_of_meets_an_auditor_with_no_history(server, start):
    diagnosis = retry(("scratch", "C is a step price."), reason="My diagnosis.")
    server.play(cast(extractor=WRONG, main=[diagnosis, OK, OK]))

    result = start().run(SMALL, extractor="model")

    first, second = heard_by(server, "auditor")
    assert (first.raw, len(first.messages)) == (second.raw, 1)
    assert b"diagnosis" not in first.raw
    assert [question.kind for question in result.questions] == ["dispute"]


def test_a_dissent_goes_back_to_main_and_is_mended(server, start):
    server.play(cast(extractor=[WRONG, RIGHT], main=[OK, retry(("scratch", "B is the first price.")), OK]))
    dispatch = start()

    result = dispatch.run(SMALL, extractor="model")

    assert "(B2)" in tagged(heard_by(server, "main")[1].last, "auditor_dissent")
    assert (result.status, price(dispatch, result, "新疆", "2kg")) == ("converged", "27.00")
    assert [round_.verdict for round_ in dispatch.review(result.run_id).rounds][1:] == [
        "dissents",
        "ok",
        "agrees",
    ]


@pytest.mark.parametrize(
    "objection",
    [dissent("Zhejiang is misread.", "B3"), {"verdict": "dissent"}, {**dissent("It is misread."), **AGREE}],
)
@pytest.mark.parametrize(("decision", "status"), [("accept", "converged"), ("reject", "not_converged")])
def test_after_two_dissents_a_person_decides(server, start, objection, decision, status):
    server.play(cast(extractor=RIGHT, auditor=objection))
    dispatch = start()

    disputed = dispatch.run(SMALL, extractor="model")

    assert len(heard_by(server, "auditor")) == 2
    assert dispatch.answer(disputed.run_id, {"q1": decision}).status == status


@pytest.mark.parametrize(
    ("quoted", "status"), [("每件 2元", "converged"), ("some words", "awaiting_answers")]
)
def test_the_model_settles_a_doubt_only_with_the_cells_own_words(server, start, quoted, status):
    with_fee = {**RIGHT, "lines": [{"fee": "服务费", "price": "A8#1"}]}
    doubts = [{"doubt": number, "quote": quoted} for number in (1, 2)]
    server.play(cast(extractor=with_fee, auditor={**AGREE, "confirmed": doubts}))

    result = start().run(quote(notes=["本司每件2元"]), extractor="model")

    assert "[A8]" in tagged(server.requests[-1].last, "doubts")
    assert result.status == status


def test_an_answer_is_pinned_through_compaction_and_never_asked_again(server, start):
    question = ask("苏州 0.3元 3kg", "Is 苏州 priced as 江苏?", suggested="yes", cells=["A3", "Z99"])
    overflow = error(400, "This model's maximum context length is 8192 tokens.")
    mended = retry(("scratch", "Look again."), reason="Round one is off.")
    server.play(cast(extractor=RIGHT, main=[question, mended, overflow, question]))
    dispatch = start()

    asking = dispatch.run(SMALL, extractor="model")
    result = dispatch.answer(asking.run_id, {"q1": "as a province"})

    [asked] = asking.questions
    assert (asked.topic, asked.suggested, asked.cells) == ("asked:苏州 ¤ 3kg", None, ["A3"])
    compacted = heard_by(server, "main")[-1]
    assert len(compacted.messages) == 1
    assert "as a province" in tagged(compacted.last, "answers")
    assert "Round one is off." in tagged(compacted.last, "your_verdicts")
    assert compacted.last.endswith("</sheet>")
    assert "as a province" in tagged(heard_by(server, "extractor")[1].last, "answers")
    assert result.status == "converged"


def test_main_asks_several_questions_and_none_that_code_asks(server, start, may):
    again = {"kind": "first_weight", "about": "上海", "text": "First weight?", "cells": ["A24"]}
    own = [{"about": about, "text": f"What of {about}?"} for about in ("北京", "苏州")]
    server.play(cast(extractor=MAY_RECIPE, main={"verdict": "await_human_input", "questions": [again, *own]}))

    result = start().run(may, extractor="model")

    assert [question.topic.partition(":")[0] for question in result.questions] == [
        "first_weight",
        "asked",
        "asked",
    ]


def test_rows_left_out_are_caught_although_main_passes_them(server, start):
    server.play(competent(recipe("A3:C5")))

    result = start().run(SMALL, extractor="model")

    assert result.status == "awaiting_answers"
    assert {"A6", "B6", "C6"} <= set(result.questions[0].cells)
    assert heard_by(server, "auditor") == []


def test_main_cannot_pass_a_fault(server, start):
    server.play(competent({**RIGHT, "lines": [{"destinations": "A3", "price": "A1#9"}]}))

    result = start(max_rounds=2).run(SMALL, extractor="model")

    assert result.status == "not_converged"
    assert "limit of 2 rounds" in result.reason
    assert "Overruled by code" in result.reason


def test_a_cut_off_reply_is_a_problem_of_its_round_and_is_never_repaired(server, start):
    cut = Say(json.dumps(recipe("A3:C4")), finish="length")
    server.play(cast(extractor=[cut, RIGHT]))
    dispatch = start()

    result = dispatch.run(SMALL, extractor="model")

    first = dispatch.review(result.run_id).rounds[0]
    assert (first.recipe, "cut off" in first.problems[0]) == (None, True)
    assert (result.status, result.rounds, result.model_calls) == ("converged", 2, 5)


def test_thinking_and_a_fence_around_the_json_are_read(server, start):
    def wrapped(document):
        return f"<think>{{not this}}</think>\nHere:\n```json\n{json.dumps(document)}\n```"

    server.play(cast(extractor=wrapped(RIGHT), main=wrapped(OK), auditor=wrapped(AGREE)))

    result = start().run(SMALL, extractor="model")

    assert (result.status, result.model_calls) == ("converged", 3)


@pytest.mark.parametrize(
    "reply",
    [
        {"verdict": "await_human_input", "reason": "新疆 is unclear."},
        {**ask("新疆", " "), "reason": "新疆 is unclear."},
        {**ask("新疆", "新疆 is unclear."), **OK},
    ],
)
def test_a_doubt_of_mains_reaches_a_person_however_it_is_put(server, start, reply):
    server.play(cast(main=reply))

    [question] = start().run(SMALL).questions

    assert "新疆 is unclear." in question.text


def test_an_answer_does_not_silence_another_question_on_the_same_subject(server, start):
    first, second = (ask("price", f"Is {cell} right?", cells=[cell]) for cell in ("B3", "B4"))
    server.play(cast(main=[first, second, second]))
    dispatch = start()

    asking = dispatch.answer(dispatch.run(SMALL).run_id, {"q1": "yes"})

    assert [question.text for question in asking.questions] == ["Is B4 right?"]
    assert dispatch.answer(asking.run_id, {"q2": "yes"}).status == "converged"
