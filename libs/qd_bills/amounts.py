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
# Under a header that says nothing, a number from here up is a code.
_SMALLEST_CODE = 10_000


@dataclass(frozen=True)
class MoneyColumns:
    # Summed, and compared with the tariff.
    amount: list[str]
    # Other charges, such as fuel.
    fees: list[str]
    # Whether the amount already holds the fees.
    has_fees_inside: bool
    is_named: bool
    # What was paid ahead for each line.
    prepaid: list[str]
    # Columns that may be money and are none of these, nor their total.
    unexplained: list[str]


def read_cents(texts: pl.Series) -> pl.Series:
    """The amounts in cents. Null where a cell is empty or unreadable."""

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
    prepaid = _prepaid_columns(finder, named)
    found = [*named, *(header for header in finder.candidates("amount") if header not in prepaid)]
    found = [header for header in found if header in named or not _is_balance(finder, header, found, prepaid)]
    unknown = [header for header in _unknown_figures(finder) if header not in prepaid]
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
        return MoneyColumns(amount, fees, says_total, bool(named), prepaid, [*unexplained, *unknown])
    parts = [header for header in plain if header != total]
    amount = named or ([total] if discounts else parts)
    if total in amount:
        return MoneyColumns(amount, fees, True, bool(named), prepaid, [*own, *unknown])
    other_parts = [header for header in parts if header not in amount]
    unexplained = [*discounts, *own, *unknown]
    return MoneyColumns(amount, [*other_parts, *fees], False, bool(named), prepaid, unexplained)


def _prepaid_columns(finder: ColumnFinder, named: list[str]) -> list[str]:
    """The columns such as 预付款. Where the bill has no other amount, `Amount paid` is the amount."""
    amounts = finder.candidates("amount")
    figures = [*amounts, *finder.figures("", "other")]
    prepaid = [header for header in figures if "margin_prepaid" in words_of(header).concepts]
    return prepaid if named or set(amounts) - set(prepaid) else []


def _is_balance(finder: ColumnFinder, header: str, amounts: list[str], prepaid: list[str]) -> bool:
    """Whether the column is another less what was prepaid."""
    if not prepaid:
        return False
    cents = {one: read_cents(finder.sample[one]).fill_null(0) for one in (*amounts, *prepaid)}
    before = sum((cents[one].abs() for one in prepaid), cents[header])
    is_prepaid = before != cents[header]
    agreeing = [(cents[other] == before).filter(is_prepaid) for other in amounts]
    return any(len(agrees) and agrees.sum() >= _ADDING_UP * len(agrees) for agrees in agreeing)


def _unknown_figures(finder: ColumnFinder) -> list[str]:
    """The columns of small numbers under a header that is not understood, or that only names a charge."""
    charges = [header for header in finder.figures("destination") if words_of(header).charge]
    values = {
        header: numbers(finder.filled(header)).drop_nulls() for header in (*finder.figures(""), *charges)
    }
    return [
        header
        for header, figures in values.items()
        if (figures.abs() < _SMALLEST_CODE).all() and not _counts_lines(figures)
    ]


def _counts_lines(figures: pl.Series) -> bool:
    return len(figures) > 2 and figures[0] <= 1 and (figures.diff() > 0).all()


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
