"""Prices and grams written 11.000, whose dot may group thousands."""

import re
from collections.abc import Sequence
from functools import partial

from qd_reader.completing import questions
from qd_reader.completing.inquiry import THOUSANDS, Inquiry
from qd_reader.completing.questions import Subject
from qd_reader.completing.rows import view_of
from qd_reader.completing.slots import money_columns
from qd_reader.layout.grid import around
from qd_recipe.draft import Table
from qd_recipe.full import Correction
from qd_recipe.sources import CellSource
from qd_sheets.cells import Cell, Quote
from qd_text.phrases.labels import read_label
from qd_text.phrases.vocabulary import label_tokens
from qd_text.units import GRAMS

_GROUPED = re.compile(r"\D{0,5}[1-9]\d{0,2}(?:\.\d{3})+\D{0,5}")
_FRACTION = re.compile(r"\d\.\d")
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d?)\.(\d{3})(?![\d.,])")
_ROUND_THOUSANDS = re.compile(r"\d\.\d00(?!\d)")
_MOST_KEY_COLUMNS = 4
# No price in these has a fraction of three digits.
_WITHOUT_CENTS = {"VND", "IDR", "JPY", "KRW", "CLP", "COP", "HUF", "ISK", "PYG"}


def thousands_in(quote: Quote, tables: Sequence[Table], inquiry: Inquiry) -> list[Correction]:
    """Each price without its dots, where all the dots of the tables may be for thousands, and are."""
    dotted: dict[CellSource, str] = {}
    for table in tables:
        if not (view := view_of(quote, table.worksheet, across=table.across)):
            continue
        columns = money_columns(table, view)
        for row in view.rows_in(view.turned(table.body.spot)):
            for cell in filter(None, (view.at(row, column) for column in columns)):
                if _GROUPED.fullmatch(cell.text):
                    dotted[view.source(cell)] = cell.text
                elif _FRACTION.search(cell.text):
                    return []
    # A number that is stored as one has no zero at the end of its fraction.
    if not any(re.search(r"0\D*$", text) or text.count(".") > 1 for text in dotted.values()):
        return []
    if not _are_thousands(quote, dotted, inquiry):
        return []
    return [
        Correction(cell=cell, was=text, text=re.sub(r"(?<=\d)\.(?=\d)", "", text))
        for cell, text in dotted.items()
    ]


def grams_in_thousands(quote: Quote, tables: Sequence[Table]) -> list[Correction]:
    """Each weight without its dots, in a column of grams that has one such as `501 a 1.000`."""
    corrections: dict[CellSource, str] = {}
    for table in tables:
        if not (view := view_of(quote, table.worksheet)):
            continue
        area = around([one.spot for one in (table.header, table.body) if one])
        for column in view.columns_in(area)[:_MOST_KEY_COLUMNS]:
            cells = [cell for row in view.rows_in(area) if (cell := view.at(row, column))]
            dotted = [cell for cell in cells if _THOUSANDS.search(cell.text)]
            if any(_ROUND_THOUSANDS.search(cell.text) for cell in dotted) and _are_grams(cells, dotted):
                corrections |= {view.source(cell): cell.text for cell in dotted}
    return [
        Correction(cell=cell, was=text, text=_THOUSANDS.sub(r"\1\2", text))
        for cell, text in corrections.items()
    ]


def _are_grams(column: Sequence[Cell], dotted: Sequence[Cell]) -> bool:
    """Whether they, or else the words over them, are weights in no unit but grams."""
    over = [cell for cell in column if cell.row < dotted[0].row]
    labels = [read_label(cell.text) for cell in (*over, *dotted)]
    units = {token.unit for cell in (*over, *dotted) for token in label_tokens(cell.text) if token.unit}
    return (
        units == {GRAMS["gram"]}
        and not any(label.currencies or label.per for label in labels)
        and any(label.role in ("weight", "above", "up_to") for label in labels)
    )


def _are_thousands(quote: Quote, dotted: dict[CellSource, str], inquiry: Inquiry) -> bool:
    texts = {cell.text for cell in quote.sheet.cells}
    named = [set(token.currencies) for text in texts for token in label_tokens(text) if token.currencies]
    if any(codes <= _WITHOUT_CENTS for codes in named):
        inquiry.assume("dots_for_thousands")
        return True
    subject = Subject(next(iter(dotted.values())), tuple(cell.address for cell in dotted))
    answer = inquiry.ask("dots:", partial(questions.dots, subject))
    # Meanwhile they are read as thousands, so that 1.250.000 is not asked about as well.
    return answer is None or answer.value == THOUSANDS
