"""A worksheet past a stated limit is refused before the slow work, and one within it is read."""

import pytest

from qd_errors import TooLarge
from qd_reader.layout import limits, panels
from qd_reader.layout.limits import MOST_PROSE_CHARACTERS, MOST_TABLES, check_prose
from qd_reader.layout.panels import layout_of
from qd_sheets.cells import Cell, Sheet
from tests.reader.books import draft_of

TABLE = [["目的地", "首重1kg", "续重1kg"], ["上海", "5", "1"], ["北京", "6", "2"], []]


def sheet_of(rows):
    cells = (Cell(y, x, text) for y, row in enumerate(rows, 1) for x, text in enumerate(row, 1))
    return Sheet("Rates", tuple(cells))


def lines_of(characters, length):
    return [[f"{number:a>{length}}"] for number in range(characters // length)]


def test_too_many_notes_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.delattr(panels, "find_charts")
    with pytest.raises(TooLarge, match="Rates has more than 300,000 characters of notes"):
        layout_of(sheet_of([*TABLE, *lines_of(MOST_PROSE_CHARACTERS + 100, 100)]))


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(lines_of(MOST_PROSE_CHARACTERS, 100), id="at the limit"),
        pytest.param(lines_of(2 * MOST_PROSE_CHARACTERS, 19), id="a list of short names"),
        pytest.param([[*line, "2"] for line in lines_of(2 * MOST_PROSE_CHARACTERS, 100)], id="a chart"),
    ],
)
def test_lists_and_charts_are_no_notes(rows):
    assert check_prose(sheet_of(rows)) is None


def test_too_many_tables_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.delattr(panels, "hypotheses_of")
    with pytest.raises(TooLarge, match="Rates has more than 1,000 tables"):
        layout_of(sheet_of(TABLE * (MOST_TABLES + 1)))


def test_a_product_with_too_many_prices_gets_no_draft(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PRICES", 4)
    assert draft_of(TABLE)["tables"]
    with pytest.raises(TooLarge, match="Rates has more than 4 prices"):
        draft_of([*TABLE[:-1], ["广东", "7", "3"]])


def test_the_same_cells_are_laid_out_once_under_any_name():
    chart = [["Postcode", "Zone"], *([f"{10_000 + number}", f"{1 + number % 3}"] for number in range(9))]
    own, named = (layout_of(sheet_of([*TABLE, *chart]), name) for name in ("", "Rates"))
    assert own.panels is named.panels
    assert [found.worksheet for found in (*own.charts, *named.charts)] == ["", "Rates"]
