"""A bill's columns of money: which is the freight, which are other charges, and which only add those up."""

from dataclasses import dataclass
from decimal import Decimal

import polars as pl

from qd_sheets.columns import numbers, through_distinct
from qd_tariff.column_words import words_of
from qd_tariff.columns import ColumnFinder
from qd_tariff.formula import decimal

# As accountants write a negative amount: (23.50) or 23.50-.
_CREDIT = r"^(?:[(（](.+)[)）]|(.*[0-9])-)$"
_LARGEST_AMOUNT = 10**12
# The share of the lines on which a column must be the sum of the others, to be their total.
_ADDING_UP = 0.95


@dataclass(frozen=True)
class MoneyColumns:
    # Summed, and compared with the tariff.
    amount: list[str]
    # Other charges, such as fuel.
    fees: list[str]
    # Whether the amount already holds the fees.
    has_fees_inside: bool
    is_named: bool
    # Columns of money that are none of these, nor their total.
    unexplained: list[str]


def read_cents(texts: pl.Series) -> pl.Series:
    """Null where a cell is empty or unreadable."""

    def read(distinct: pl.Series) -> pl.Series:
        amounts = pl.lit(numbers(distinct.str.replace(_CREDIT, "-${1}${2}")))
        cents = (pl.when(amounts.abs() < _LARGEST_AMOUNT).then(amounts) * 100).round(
            mode="half_away_from_zero"
        )
        return pl.select(cents.cast(pl.Int64)).to_series()

    return through_distinct(texts, read)


def money_of(cents: object) -> Decimal:
    """A count of cents, as polars gives it, as money."""
    return decimal(cents if isinstance(cents, int) else 0, 2)


def money_columns(finder: ColumnFinder) -> MoneyColumns:
    named = finder.named("amount")
    found = [*named, *finder.candidates("amount")]
    discounts = [header for header in found if _is_discount(header) and header not in named]
    own = [header for header in found if words_of(header).has("own") and header not in named]
    fees = [
        header for header in found if words_of(header).charge and header not in {*named, *discounts, *own}
    ]
    plain = [header for header in found if header not in {*discounts, *own, *fees}]
    if not plain:
        # On a worksheet of returns, 退回件费用 is the amount.
        plain, fees = fees, []
    total = _total_among(finder.sample, plain, fees, discounts)
    if total is None:
        amount = named or list(filter(None, [finder.one("amount", needed=True, among=plain)]))
        says_total = any("margin_total" in words_of(header).concepts for header in amount)
        unexplained = [header for header in found if header not in {*amount, *fees}]
        return MoneyColumns(amount, fees, says_total, bool(named), unexplained)
    parts = [header for header in plain if header != total]
    amount = named or ([total] if discounts else parts)
    if total in amount:
        return MoneyColumns(amount, fees, True, bool(named), own)
    other_parts = [header for header in parts if header not in amount]
    return MoneyColumns(amount, [*other_parts, *fees], False, bool(named), [*discounts, *own])


def _is_discount(header: str) -> bool:
    return words_of(header).has("discount") and not words_of(header).has("net")


def _total_among(sample: pl.DataFrame, plain: list[str], fees: list[str], discounts: list[str]) -> str | None:
    """The plain column that is the sum of the other plain ones and the fees, less the discounts."""
    if len(plain) < 2:
        return None
    cents = {header: read_cents(sample[header]).fill_null(0) for header in (*plain, *fees, *discounts)}
    net = sum(cents[header] for header in (*plain, *fees)) - sum(cents[header].abs() for header in discounts)
    for header in reversed(plain):
        agrees = ((net - 2 * cents[header]).abs() <= 1).filter(cents[header] != 0)
        if len(agrees) and agrees.sum() >= _ADDING_UP * len(agrees):
            return header
    return None
