"""What becomes of main's edits: the account's layer, proposed rules, and examples."""

import json

import openpyxl
import pytest

from qd_errors import BadInput, NotFound, TooLarge, Unavailable, WrongState
from quotedispatch import Upload
from quotedispatch.cli import main as command
from tests.agents.playing import MAY_RECIPE, OK, ask, cast, competent, heard_by, retry, run_may, tagged
from tests.agents.sheets import RIGHT, SMALL, WRONG, recipe
from tests.model_server import error
from tests.runs.sheets import new_account, price, promoted, quote

STRUCTURAL = "If a column is headed 首重, it is the first price, and 续重 is the step price."
GENERAL = "Match each money field to its column's label."
HEADER = "目的地,首重1kg（元）,续重（元/kg）"
SCRATCH = "C was read as a rate."


def by_its_prompt(request):
    """An extractor that is right only once its prompt tells it how."""
    notes = ["A8"] if "加收" in request.last else []
    return recipe(notes=notes) if STRUCTURAL in request.system else WRONG


def learned(server, dispatch, account, *edits):
    server.play(cast(extractor=by_its_prompt, main=[retry(("structural", STRUCTURAL), *edits), OK]))
    result = dispatch.run(SMALL, account=account, extractor="model")
    assert (result.status, result.rounds) == ("converged", 2)
    return dispatch.promote(result.run_id, by="tester")


def test_a_changed_sheet_starts_from_the_evolved_prompt_and_is_right_at_once(server, start):
    dispatch, account = start(), new_account()
    promotion = learned(server, dispatch, account, ("general", GENERAL), ("scratch", SCRATCH))
    server.play(cast(extractor=by_its_prompt))

    changed = dispatch.run(quote(6, zhejiang="5.5", notes=["广东加收1元/票"]), account=account)

    assert f"+- {STRUCTURAL}" in dispatch.review(promotion.run_id).rounds[1].prompt_diff
    assert [edit.text for edit in dispatch.asset(account).asset.lesson.edits] == [STRUCTURAL]
    assert [(rule.text, rule.status) for rule in dispatch.rules()] == [(GENERAL, "proposed")]
    assert (changed.status, changed.rounds, changed.reused) == ("converged", 1, False)
    assert price(dispatch, changed, "广东", "2kg") == "9.00"
    prompt = heard_by(server, "extractor")[-1].system
    assert (GENERAL in prompt, SCRATCH in prompt) == (False, False)
    assert "加收" in tagged(heard_by(server, "main")[-1].last, "sheet_changes")


def test_new_prices_alone_call_no_model_and_another_account_learns_nothing(server, start):
    dispatch, account = start(), new_account()
    learned(server, dispatch, account)
    server.play(competent(RIGHT))

    reused = dispatch.run(quote(6, zhejiang="5.5"), account=account)
    dispatch.run(SMALL, account=new_account(), extractor="model")

    assert (reused.reused, reused.model_calls) == (True, 0)
    assert STRUCTURAL not in heard_by(server, "extractor")[-1].system


def test_an_accounts_edit_can_be_dropped_and_ids_never_clash(server, start):
    dispatch, account = start(), new_account()
    learned(server, dispatch, account)
    [old] = dispatch.asset(account).asset.lesson.edits
    server.play(
        cast(extractor=recipe(notes=["A8"]), main=[retry(("structural", "Read notes."), drop=[old.id]), OK])
    )

    changed = dispatch.run(quote(6, notes=["广东加收1元/票"]), account=account)
    dispatch.promote(changed.run_id, by="tester")

    [new] = dispatch.asset(account).asset.lesson.edits
    assert (new.text, new.id != old.id) == ("Read notes.", True)


def test_main_can_ask_again_what_was_answered_for_an_earlier_sheet(server, start, may, tmp_path):
    dispatch, account = start(), new_account()
    server.play(competent(MAY_RECIPE))
    dispatch.promote(run_may(dispatch, may, account=account).run_id, by="tester")
    [cached] = dispatch.asset(account).asset.lesson.answers
    book = openpyxl.load_workbook(may)
    book.active["A30"] = "上海单带费规则另行通知"
    book.save(tmp_path / "june.xlsx")
    server.play(cast(extractor=MAY_RECIPE, main=[ask(cached.topic, "Is it still 3kg?", cells=["A24"]), OK]))

    asking = dispatch.run(tmp_path / "june.xlsx", account=account, extractor="model")
    shown = tagged(server.requests[-1].last, "earlier_answers")
    result = dispatch.answer(
        asking.run_id, {q.key: "ignore" if q.kind == "small_print" else "1kg" for q in asking.questions}
    )

    assert (cached.topic in shown, "3kg" in shown) == (True, True)
    assert price(dispatch, result, "上海", "3kg") == "4.10"


def test_what_main_asks_again_has_the_options_that_code_acts_on(server, start):
    rows, answers, expected = ["浙江,5,1", "广东,6,2", "四川,7,3", "广东,8,2"], ["first", "last"], "8.00"

    def sheet(*notes):
        return Upload("quote.csv", "\n".join([HEADER, *rows, "", *notes]).encode())

    dispatch, account = start(), new_account()
    server.play(cast())
    promoted(dispatch, account, sheet(), q1=answers[0])
    [cached] = dispatch.asset(account).asset.lesson.answers
    server.play(cast(main=[ask(cached.topic, "Still so?", options=["upper", "lower"]), OK]))

    asking = dispatch.run(sheet("月结"), account=account)

    assert asking.questions[0].options == [*answers, "ignore"]
    assert price(dispatch, dispatch.answer(asking.run_id, {"q1": answers[1]}), "广东", "1kg") == expected


@pytest.mark.parametrize("kind", ["structural", "general"])
def test_an_edit_with_a_price_is_scratch_and_main_is_told(server, start, kind):
    dispatch, account = start(), new_account()

    learned(server, dispatch, account, (kind, "新疆 is 15元 for the first kilogram."))

    assert "holds a price (15元)" in tagged(heard_by(server, "main")[1].last, "from_code")
    assert (len(dispatch.asset(account).asset.lesson.edits), dispatch.rules()) == (1, [])


def test_promotion_refuses_prices_that_were_not_known_when_the_edits_were_made(server, start):
    """The first round read no tariff, so nothing showed these bare numbers to be prices."""
    listing = "The rows read 5 1, 6 2, 7 3, 15 12."
    server.play(
        cast(extractor=["no", "no", RIGHT], main=[retry(("structural", listing), ("general", listing)), OK])
    )
    dispatch = start()
    result = dispatch.run(SMALL, account=new_account(), extractor="model")
    structural = dispatch.review(result.run_id).rounds[0].turns[0].edits[0]

    with pytest.raises(BadInput, match="may hold no price"):
        dispatch.promote(result.run_id, by="tester")
    promotion = dispatch.promote(result.run_id, by="tester", leave_out=[structural.id])

    assert ("refused as a rule" in promotion.remarks[0], dispatch.rules()) == (True, [])


def test_the_prompt_refuses_to_grow_past_its_limit(server, start):
    edits = [("scratch", f"{letter} {'很长' * 100}") for letter in "abcdefghijklmnopqrstuvwxyz"]
    server.play(cast(extractor=RIGHT, main=[retry(*edits), OK]))

    start().run(SMALL, extractor="model")

    assert len(heard_by(server, "extractor")[1].system.encode()) < 10_000
    assert "the prompt is full" in tagged(heard_by(server, "main")[1].last, "from_code")


def test_a_rule_is_replayed_accepted_and_withdrawn(server, start):
    dispatch = start()
    learned(server, dispatch, new_account(), ("general", GENERAL))
    [rule] = dispatch.rules()

    def prompt():
        dispatch.run(SMALL, extractor="model")
        return heard_by(server, "extractor")[-1].system

    server.play(competent(RIGHT))
    with pytest.raises(WrongState, match="by a replay"):
        dispatch.decide_rule(rule.id, "accept", by="tester")
    replay = dispatch.replay_rule(rule.id[:4]).replay
    assert (len(replay.sheets), replay.differing, replay.usage.calls) == (1, [], 1)
    assert GENERAL in server.requests[-1].system
    assert GENERAL not in prompt()
    dispatch.decide_rule(rule.id, "accept", by="tester")
    assert GENERAL in prompt()
    dispatch.decide_rule(rule.id, "withdraw", by="tester")
    assert GENERAL not in prompt()


def test_a_replay_shows_what_a_bad_rule_would_break(server, start, capsys):
    learned(server, start(), new_account(), ("general", GENERAL))
    [rule] = start().rules()
    server.play(competent(WRONG))

    statuses = [
        command(["rules", *words])
        for words in (["replay", rule.id], ["reject", rule.id, "--by", "me"], ["list"])
    ]

    said = capsys.readouterr().out
    assert statuses == [1, 0, 0]
    assert "浙江 above 0g: base_amount 5 -> 1" in said
    assert "rejected, from run" in said


def test_a_rule_cannot_be_accepted_unreplayed_unsigned_or_past_the_limit(server, start):
    dispatch = start()
    learned(server, dispatch, new_account(), ("general", "Read well. " * 140))
    [rule] = dispatch.rules()

    server.play([error(401, "bad key")])
    with pytest.raises(Unavailable, match="bad key"):
        dispatch.replay_rule(rule.id)
    with pytest.raises(WrongState):
        dispatch.decide_rule(rule.id, "accept", by="tester")
    with pytest.raises(BadInput, match="name of who"):
        dispatch.decide_rule(rule.id, "reject", by=" ")
    with pytest.raises(NotFound):
        dispatch.replay_rule("zz")
    server.play([RIGHT])
    dispatch.replay_rule(rule.id)
    with pytest.raises(TooLarge):
        dispatch.decide_rule(rule.id, "accept", by="tester")


def test_confirmed_runs_export_as_examples(server, start, tmp_path):
    dispatch, account, revoked = start(), new_account(), new_account()
    learned(server, dispatch, revoked)
    dispatch.revoke(revoked, by="tester")
    learned(server, dispatch, account)
    request = heard_by(server, "extractor")[-1]
    server.play(competent(RIGHT))
    dispatch.run(SMALL, account=new_account(), extractor="model")

    assert command(["examples", "--output", str(tmp_path / "examples.jsonl")]) == 0

    [example] = map(json.loads, (tmp_path / "examples.jsonl").read_text("utf-8").splitlines())
    assert (example["prompt"], example["sheet"]) == (request.system, request.last)
    assert example["recipe"] == {"tables": RIGHT["tables"]}
    assert dispatch.examples(account=revoked) == b""
