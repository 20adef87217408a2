"""Notes that only explain their table leave its prices alone. Their dangerous twins are shown."""

from pathlib import Path

import pytest

from tests.small_print.quotes import read_quote


def sheets(kind):
    _, *sections = (Path(__file__).parent / "notes.txt").read_text(encoding="utf-8").split("\n## ")
    for title, *lines in (section.strip().split("\n") for section in sections):
        table, *prices = (line[2:] for line in lines if line.startswith("= "))
        for note in lines[1 + len(prices) :] if title.partition(",")[0] == kind else []:
            yield pytest.param(f"{table}\n\n{note}".replace("⏎", "\n"), *prices, id=note)


@pytest.mark.parametrize(("sheet", "prices"), [*sheets("harmless")])
def test_a_note_that_agrees_with_its_table_is_not_shown(sheet, prices):
    read_quote(sheet).has_prices(prices)


@pytest.mark.parametrize(("sheet", "prices"), [*sheets("harmless or shown")])
def test_a_harmless_note_in_unknown_words_changes_no_price(sheet, prices):
    outcome = read_quote(sheet)
    (read_quote(sheet, "ignore") if outcome.shown else outcome).has_prices(prices)


@pytest.mark.parametrize("sheet", [*sheets("asked")])
def test_a_note_at_odds_with_its_table_is_asked_with_no_suggestion(sheet):
    assert any(question.suggested is None for question in read_quote(sheet).questions)
