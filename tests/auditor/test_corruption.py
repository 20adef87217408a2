"""A corrupted recipe or tariff never passes the rules and the audit with changed prices."""

from random import Random

import pytest

from qd_reader.given import Given
from qd_reader.reading import read
from qd_sheets.cells import Quote
from tests.generated.corrupting import RECIPE_FAULTS, TARIFF_FAULTS, corrupt_recipe, corrupt_tariff
from tests.generated.reading import converged, obstacles, seeds, wrong_prices


@pytest.mark.parametrize("seed", seeds(15))
def test_a_corrupted_recipe_is_stopped_or_does_no_harm(seed):
    quote, sheet, right = converged(seed)
    stopped = 0
    for fault in RECIPE_FAULTS:
        if recipe := corrupt_recipe(right.recipe, sheet, fault, Random(seed)):
            reading = read(recipe, Quote(sheet), right.answers, Given(is_by_model=True))
            if (
                reading.questions
                or reading.problems
                or obstacles(recipe, sheet, right.answers, reading, "model")
            ):
                stopped += 1
            else:
                assert wrong_prices(quote, reading.tariff) == [], (fault.__name__, recipe)
    assert stopped


@pytest.mark.parametrize("seed", seeds(15))
def test_a_corrupted_tariff_is_stopped(seed):
    _, sheet, right = converged(seed)
    for fault in TARIFF_FAULTS:
        reading = right.reading.model_copy(
            update={"tariff": corrupt_tariff(right.tariff, fault, Random(seed))}
        )
        found = obstacles(right.recipe, sheet, right.answers, reading)
        assert bool(found) == (reading.tariff != right.tariff), fault.__name__
