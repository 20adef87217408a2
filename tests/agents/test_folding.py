"""A model is shown every word of a quote, in a request of bounded size."""

import json

import pytest

from qd_agents.prompts import extractor_bundle
from qd_agents.views import show_task
from qd_reader.products.workbook import find_products
from qd_runtime.settings import Settings
from qd_sheets.cells import Cell, Quote, Sheet
from qd_sheets.workbook import open_workbook

LONGEST_REQUEST = 40_000


def request_for(quote):
    return extractor_bundle(Settings(), []).system_prompt().text + show_task(quote, [])


def sheet_of(name, rows):
    cells = (
        Cell(row, column, str(text))
        for row, line in enumerate(rows, 1)
        for column, text in enumerate(line, 1)
    )
    return Sheet(name, tuple(cells))


def test_numbers_fold_and_every_destination_and_note_stays():
    header = ["国家", *(f"{kilograms}kg" for kilograms in range(1, 31))]
    entries = [[f"地区{number}", *(100.5 + number + at for at in range(30))] for number in range(600)]
    request = request_for(Quote(sheet_of("报价", [header, *entries, ["偏远另议"]])))
    assert len(request) < LONGEST_REQUEST
    assert [
        words
        for words in [*header, *(entry[0] for entry in entries), "偏远另议"]
        if f'"{words}"' not in request
    ] == []


def test_a_chart_folds_to_its_first_and_last_entries():
    prices = [["kg", "Zone 2", "Zone 3"], [1, 5.5, 6.5], [2, 7.5, 8.5]]
    chart = [["ZIP", "Zone"], *([f"{code:05}", 2 + code % 2] for code in range(10_000, 30_000))]
    request = request_for(Quote(sheet_of("Rates", prices), (sheet_of("Zones", chart),)))
    assert ("10000" in request, "29999" in request, "25000" in request) == (True, True, False)


def test_words_past_the_limit_are_said_to_be_cut():
    request = request_for(Quote(sheet_of("long", [["x" * 1000]] * 500)))
    assert (len(request) < LONGEST_REQUEST, "not shown" in request) == (True, True)


@pytest.mark.corpus
@pytest.mark.parametrize("folder", ["real", "domestic", "wild"])
def test_a_first_request_is_short_for_every_sheet_of_the_corpus(corpus, folder):
    cases = json.loads((corpus / folder / "cases.json").read_text(encoding="utf-8"))
    picked = {
        (case["sheet"], tuple(case.get("pick", []))) for case in cases if case.get("needs") != "picture"
    }
    for name, picks in sorted(picked):
        with open_workbook(corpus / folder / name, name) as book:
            quotes = find_products(book, [], picks).quotes.values()
        assert max(len(request_for(quote)) for quote in quotes) < LONGEST_REQUEST, name
