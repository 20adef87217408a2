"""The audit confirms the corpus's right readings, and they are reused when they should be."""

import json

import pytest

from qd_recipe.answering import accept_answer
from qd_recipe.apply import apply
from qd_recipe.questions import picks_as_answers
from qd_recipe.reader.propose import propose
from qd_recipe.reuse.layout import learn
from qd_recipe.reuse.leaks import prices_in_layout
from qd_recipe.reuse.refit import refit
from qd_sheets.finding import find_quotes
from qd_sheets.workbook import open_workbook
from tests.generated.reading import obstacles

pytestmark = pytest.mark.corpus


def cases(corpus):
    for path in (corpus / folder / "cases.json" for folder in ("family", "real")):
        for case in json.loads(path.read_text(encoding="utf-8")):
            yield path.parent, case


def sheet_of(folder, case):
    with open_workbook(folder / case["sheet"], case["sheet"]) as book:
        found = find_quotes(book, case.get("pick", []))
        return book.read(found.names[0]), found.picks_left


def settled(folder, case):
    sheet, picks = sheet_of(folder, case)
    answers = picks_as_answers(picks)
    for _ in range(5):
        proposal = propose(sheet, picks, answers)
        questions = proposal.questions or apply(proposal.recipe, sheet, answers).questions
        for question in questions:
            known = [a for a in case.get("answers", []) if a["kind"] == question.kind]
            assert known or question.suggested, question.text
            answers.append(
                accept_answer(question, known[0]["answer"] if known else question.suggested, sheet)
            )
        if not questions:
            break
    return proposal.recipe, sheet, answers


def test_each_reading_is_confirmed_and_fits_its_own_layout(corpus):
    for folder, case in cases(corpus):
        if "after" not in case and not case.get("may_ask"):
            recipe, sheet, answers = settled(folder, case)
            tariff = apply(recipe, sheet, answers).tariff
            layout = learn(recipe, sheet, answers)
            assert obstacles(recipe, sheet, answers, tariff) == [], case["sheet"]
            assert prices_in_layout(layout, sheet, tariff) == [], case["sheet"]
            fit = refit(layout, sheet, answers)
            assert fit.changes == [], case["sheet"]
            assert fit.reading.tariff == tariff, case["sheet"]


def test_only_the_later_sheets_with_the_same_labels_are_reused(corpus):
    by_name = {case["sheet"]: case for _, case in cases(corpus)}
    for folder, case in cases(corpus):
        if "after" in case:
            recipe, sheet, answers = settled(folder, by_name[case["after"]])
            fit = refit(learn(recipe, sheet, answers), sheet_of(folder, case)[0], answers)
            assert (fit.recipe is not None) == case.get("reused", False), (case["sheet"], fit.changes)
