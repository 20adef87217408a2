"""Prices in what is about to be kept for an account, which may hold structure only."""

import re
from collections.abc import Iterator
from decimal import Decimal

from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.passages import Passage, passage_of
from qd_recipe.grammar.tokens import numbers_in
from qd_recipe.grammar.words import Words
from qd_recipe.reuse.layout import Layout
from qd_sheets.cells import Sheet
from qd_tariff.rows import Tariff
from qd_text.weights import KILOGRAM

_NOT_AMOUNTS = re.compile(
    r"(?<![A-Za-z])(?!RMB|CNY|USD|EUR|GBP|HKD)[A-Z]{1,3}\d{1,7}(?![.\d]\d)(?:#\d+)?|#\d+|(?<![\d.])\d+:\d+"
    r"|(?i:\b(?:rows?|columns?|rounds?|tables?|notes?|bands?|lines?|number))\s\d+(?:(?:-| to | and |, )\d+)*"
    r"(?![.\d]\d)|第\s?\d+\s?[行列条个轮]|(?i:\bbase.weight(?: of| is|:|=)?)\s?\d+"
)
_CLAUSE_END = Words(r"[;。\n] \._")
_CHARGES = Words(
    f"(?:{words.PRICE}|{words.FIRST}|{words.STEP}|{words.ADDED}|{words.FEE_NAME}|P|amount|pays?)"
    r"(?:[_:=,为是\"']|is|of|at|are|always){0,6}N "
    f"N_?(?:{words.PER}_?[WU]|{words.EACH_PARCEL})"
)


def prices_in(text: str, sheet: Sheet, tariff: Tariff) -> list[str]:
    """Any amount with a currency, and any bare number that is one of the quote's prices or is called one."""
    prices = _prices(sheet, tariff)
    passage = passage_of(_NOT_AMOUNTS.sub(" ", text), places=True)
    return list(
        dict.fromkeys(text for clause in passage.cut_after(_CLAUSE_END) for text in _money(clause, prices))
    )


def _money(clause: Passage, prices: set[Decimal]) -> Iterator[str]:
    charged = {
        clause.tokens[at] for found in _CHARGES.pattern.finditer(clause.shape) for at in range(*found.span())
    }
    listed = sum(token.value in prices for token in clause.all("N")) > 3
    for token in clause.all("MN"):
        is_price = token.value in prices and bool(listed or token.value % 1 or token in charged)
        if token.value and (token.kind == "M" or is_price or (token in charged and token.value % 1)):
            yield token.text


def prices_in_layout(layout: Layout, sheet: Sheet, tariff: Tariff) -> list[str]:
    """A label's bare numbers are weights, so only those with a currency count. Names are free text."""
    recipe = layout.recipe
    labels = [label for row in layout.labels.values() for label in row.values()]
    for block in layout.blocks:
        labels += [label for entry in block.pinned.values() for label in entry]
        labels += [label for lane in block.lanes for alike in lane.labels.values() for label in alike]
    tokens = [token for label in dict.fromkeys(labels) for token in passage_of(str(label)).all("M")]
    names = [band.fee or "" for table in recipe.tables for band in table.bands]
    names += [name for line in recipe.lines for name in (line.fee or "", *line.places)]
    names += [name for table in recipe.tables for name in table.only.values()]
    found = [token.text for token in tokens if token.value] + prices_in("\n".join(names), sheet, tariff)
    return list(dict.fromkeys(found))


def _prices(sheet: Sheet, tariff: Tariff) -> set[Decimal]:
    prices = {number.value for cell in sheet.cells for number in numbers_in(cell.text) if number.kind == "M"}
    for row in tariff.details:
        prices |= {row.base_amount or Decimal(0), row.increment_price or Decimal(0)}
        if row.increment_price and row.increment_weight:
            prices.add(row.increment_price * KILOGRAM / row.increment_weight)
    return prices - {Decimal(0)}
