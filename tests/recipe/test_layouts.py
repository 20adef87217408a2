import json
from pathlib import Path

import pytest

from qd_recipe.questions import Answer
from tests.recipe.sheets import LAYOUTS, drawing, read

BY_NAME = {layout.partition("\n")[0]: layout for layout in LAYOUTS}
# The recipe that release 0.2 wrote for each layout, with the answers that it stored.
STORED = [
    json.loads(line)
    for line in (Path(__file__).parent / "drafts_of_0_2.jsonl").read_text(encoding="utf-8").splitlines()
]


def marked(layout, mark):
    return [line[2:] for line in layout.split("\n") if line.startswith(f"{mark} ")]


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.partition("\n")[0])
def test_a_layout_reads_to_its_prices_or_to_a_question(layout):
    prices = marked(layout, "=")
    outcome = read(drawing(layout), *marked(layout, ":"), picks=marked(layout, ">"), waves=bool(prices))
    if prices:
        outcome.has_prices(*prices)
        assert not outcome.doubts
    else:
        assert any(question.suggested is None and question.kind != "currency" for question in outcome.open)


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["layout"])
def test_a_recipe_and_answers_of_release_0_2_give_the_same_prices(stored):
    layout = BY_NAME[stored["layout"]]
    answers = [Answer(topic=topic, kind=kind, value=value) for topic, kind, value in stored["answers"]]
    outcome = read(drawing(layout), recipe=stored["recipe"], answers=answers, waves=True)
    outcome.has_prices(*marked(layout, "="))
