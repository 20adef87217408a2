"""With models, a clause is spared a person only if main and the auditor both find it harmless."""

import pytest

from tests.agents.playing import AGREE, OK, cast, tagged
from tests.agents.sheets import RIGHT
from tests.runs.sheets import price, quote

SLOGAN, FEE = "使命必达，一路相伴", "新疆路远，酌情多掏2元"


def auditor_finding_harmless(*numbers):
    return lambda request: {"harmless": numbers} if tagged(request.last, "small_print") else AGREE


@pytest.mark.parametrize(
    ("note", "by_main", "by_auditor", "status"),
    [
        (SLOGAN, [1, 2], [1, 2], "converged"),
        (SLOGAN, [1, 2], [], "awaiting_answers"),
        (SLOGAN, [], [1, 2], "awaiting_answers"),
        (FEE, [1, 2], [1, 2], "awaiting_answers"),
    ],
)
def test_both_must_agree_and_neither_may_pass_a_place_or_an_amount(
    server, start, note, by_main, by_auditor, status
):
    server.play(cast(main={**OK, "harmless": by_main}, auditor=auditor_finding_harmless(*by_auditor)))

    result = start().run(quote(notes=[note]))

    assert result.status == status
    assert [question.kind for question in result.questions] == ["small_print"] * (status != "converged")


def test_a_clause_that_was_waved_through_is_shown_to_models_by_its_cell(server, start):
    server.play(cast(main=OK, auditor=auditor_finding_harmless()))
    dispatch = start()

    result = dispatch.answer(dispatch.run(quote(notes=[SLOGAN])).run_id, {"q1": "ignore"})

    audit = server.requests[-1].last
    assert result.status == "converged"
    assert "A8 ignored" in audit
    assert "clause:" not in audit


def test_a_models_line_settles_the_clause_that_it_cites(server, start):
    line = {"destinations": "A8", "places": ["新疆"], "fee": "路远", "price": "A8#1"}
    confirming = {**AGREE, "confirmed": [{"doubt": 1, "quote": "酌情多掏2元"}]}
    server.play(cast(extractor={**RIGHT, "lines": [line]}, auditor=confirming))
    dispatch = start()

    result = dispatch.run(quote(notes=[FEE]), extractor="model")

    assert (result.status, price(dispatch, result, "新疆", "1kg")) == ("converged", "17.00")
