import random
import re

import pytest

from qd_sheets.assembly import Assembly
from qd_sheets.pages.layout import PrintedPage, lay_out
from qd_sheets.pages.ruling import RuledLines, Stroke
from qd_sheets.pages.snippets import Rect, Snippet


def scattered(chance):
    """A page of words and rules that roughly, and only roughly, keep to a grid."""
    words = []
    for number in range(chance.randrange(1, 70)):
        left = chance.randrange(7) * 70 + chance.choice([0, 0, 0, 9, 31])
        top = chance.randrange(14) * 18 + chance.choice([0, 0, 0, 4, 9])
        text = chance.choice(["{}", "{}", "w{}w", "Zone {} of the north"]).format(1000 + number)
        words.append(Snippet(Rect(left, top, left + 6 * len(text), top + 10), text, 10))

    def strokes(count, step, length):
        starts = (chance.choice([-9, -9, length / 3]) for _ in range(count))
        every = [
            Stroke(n * step - 4, start, chance.choice([1, 1, 0.6]) * length) for n, start in enumerate(starts)
        ]
        share = chance.choice([0, 0.6, 1])
        return [stroke for stroke in every if chance.random() < share]

    return PrintedPage(600, 300, words, RuledLines(strokes(15, 18, 490), strokes(8, 70, 250)))


@pytest.mark.parametrize("seed", range(5))
def test_no_word_is_lost_repeated_or_run_into_another(seed):
    chance = random.Random(seed)
    for _ in range(60):
        page, assembly = scattered(chance), Assembly("page 1")
        lay_out(page, assembly)
        found = re.findall(r"\d+", " ".join(cell.text for cell in assembly.sheet().cells))
        assert sorted(found) == [str(1000 + number) for number in range(len(page.words))]
