"""Prices in words that are about to be kept for an account, which may hold structure only."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby

from qd_recipe.draft import Recipe
from qd_sheets.cells import Quote
from qd_tariff.rows import Tariff
from qd_text.grammar import Rule
from qd_text.tokens import Tokens, tokens_in
from qd_text.units import KILOGRAM

# Addresses, and numbers that only count rows or the like.
_ADDRESSES = re.compile(
    r"(?<![A-Za-z])(?!RMB|CNY|USD|EUR|GBP|HKD)[A-Z]{1,3}\d{1,7}(?![.\d]\d)(?:#\d+)?"
    r"|#\d+(?: ?元)?|(?<![\d.])\d+:\d+"
)
_COUNTED = Rule(
    "counted_part number ((dash | comma | listed_and) number)* | number counted_part | number dash weight"
)
_FILLER = Rule("!(number | weight)?")
_CHARGED = Rule(
    f"(priced_word | place) {_FILLER} {_FILLER} {_FILLER} amount:number | amount:number priced_per"
)
# More of a quote's prices than this in one sentence are a list of them.
_MOST_BY_CHANCE = 3


def prices_in(text: str, quote: Quote, tariff: Tariff) -> list[str]:
    """The prices in a text.

    They are any amount with a currency, and any bare number that is one of the quote's prices or is
    called one.
    """
    prices, tokens = _prices(quote, tariff), tokens_in(_ADDRESSES.sub(" ", text))
    sentences = groupby(tokens, lambda token: token.is_a("stop", "semicolon", "line_break"))
    return list(
        dict.fromkeys(found for _, sentence in sentences for found in _money(tuple(sentence), prices))
    )


def prices_in_recipe(recipe: Recipe, quote: Quote, tariff: Tariff) -> list[str]:
    """The prices in a recipe's names and wordings, which are free text."""
    names = [band.fee or "" for table in recipe.tables for band in table.bands]
    names += [name for line in recipe.lines for name in (line.fee or "", *line.places)]
    names += [charge.name for charge in recipe.charges]
    return prices_in("\n".join(filter(None, names)), quote, tariff)


def _money(sentence: Tokens, prices: set[Decimal]) -> Iterator[str]:
    counted = {token for match in _COUNTED.all(sentence) for token in match.tokens}
    numbers = [token for token in sentence if token.is_a("number", "money") and token not in counted]
    charged = {match.first("amount") for match in _CHARGED.all(sentence)}
    is_list = sum(token.value in prices for token in numbers) > _MOST_BY_CHANCE
    for token in numbers:
        has_cents = token.value % 1 != 0
        is_price = token.value in prices and (is_list or has_cents or token in charged)
        if token.value and (token.kind == "money" or is_price or (token in charged and has_cents)):
            yield token.text


def _prices(quote: Quote, tariff: Tariff) -> set[Decimal]:
    texts = {cell.text for cell in quote.sheet.cells if not cell.text.replace(".", "").isdecimal()}
    prices = {token.value for text in texts for token in tokens_in(text) if token.kind == "money"}
    for row in tariff.details:
        prices |= {row.base_amount or Decimal(0), row.increment_price or Decimal(0)}
        if row.increment_price and row.increment_weight:
            prices.add(row.increment_price * KILOGRAM / row.increment_weight)
    return prices - {Decimal(0)}
