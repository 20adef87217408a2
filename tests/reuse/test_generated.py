"""Both ways of failing: not reusing what is the same, and reusing what is not."""

from functools import cache
from random import Random

import pytest

from qd_reader.given import Given
from qd_reader.reuse.layout import Layout, learn
from qd_reader.reuse.refit import refit
from qd_sheets.cells import Quote
from tests.generated.drawing import draw
from tests.generated.edits import HARMLESS, MEANINGFUL, new_prices
from tests.generated.inventing import invent
from tests.generated.reading import converged, obstacles, read, seeds, wrong_prices


@cache
def learned(seed):
    quote, sheet, may = converged(seed)
    layout = Layout.model_validate_json(
        learn(may.recipe, may.reading, Quote(sheet), [], may.answers).model_dump_json()
    )
    return quote, layout, [answer.model_copy(update={"key": ""}) for answer in may.answers]


@pytest.mark.parametrize("seed", seeds(20))
def test_prices_dates_order_and_grouping_are_always_reused(seed):
    quote, layout, answers = learned(seed)
    random = Random(seed)
    for edit in random.sample(HARMLESS, len(HARMLESS)):
        quote = edit(quote, random) or quote
        fit = refit(layout, Quote(draw(quote)), [], answers, Given())
        if any("not given for" in change for change in fit.changes):
            # An answer reaches no place that it was not given for.
            assert edit.__name__ == "row_added"
            return
        assert fit.changes == [], edit.__name__
    assert obstacles(fit.recipe, draw(quote), answers, fit.reading) == []
    assert wrong_prices(quote, fit.reading.tariff) == []


@pytest.mark.parametrize("edit", MEANINGFUL)
@pytest.mark.parametrize("start", seeds(2))
def test_a_change_of_meaning_ends_in_right_prices_or_a_question(start, edit):
    seed, june = next(edited(edit, start * 50))
    _, layout, answers = learned(seed)
    fit = refit(layout, Quote(draw(june)), [], answers, Given())
    assert bool(fit.changes) == (fit.recipe is None)
    outcome = read(june, draw(june), answers, fit.recipe)
    if not outcome.obstacles:
        assert not june.needs_a_person
        assert wrong_prices(june, outcome.tariff) == []


def edited(edit, start):
    """The quotes in which the edit shows."""
    for seed in range(start, start + 1000):
        may = new_prices(invent(seed), Random(seed))
        if (june := edit(may, Random(seed))) and draw(june) != draw(may):
            yield seed, june
