"""How rows are put into words, for a terminal, a model or a spreadsheet."""

import re
from collections.abc import Sequence
from decimal import Decimal

from qd_tariff.rows import Row
from qd_text.weights import KILOGRAM, show_number, show_weight

# Control characters, and those that turn the direction of a line.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CELL = re.compile(r"\b[A-Z]{1,3}[1-9][0-9]*\b")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def show_some(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def show_band(bottom: Decimal, top: Decimal | None) -> str:
    if top is None:
        return f">{show_weight(bottom)}" if bottom else "any weight"
    return f"{show_weight(bottom)}-{show_weight(top)}" if bottom else f"≤{show_weight(top)}"


def show_dates(row: Row) -> str:
    ends = (("from", row.valid_from), ("until", row.valid_to))
    return " ".join(f"{word} {day}" for word, day in ends if day)


def show_charge(row: Row) -> str:
    """Whose charge it is: `上海`, or `上海 单带费 from 2026-06-15`."""
    fee = (row.fee_name or "fee") if row.is_strip_fee else ""
    return printable(" ".join(filter(None, (row.destination, fee, show_dates(row)))))


def show_row(row: Row) -> str:
    return f"{show_charge(row)}, {show_band(row.limit_bottom, row.limit_top)}"


def show_price(row: Row) -> str:
    """`1.65`, `8 first 1kg + 6/1kg`, `3 + 0.6/1kg` or `previous + 3.5/1kg`."""
    if not row.served:
        return "not served"
    parts = ["previous"] if row.continues_previous else []
    stepped = row.increment_price is not None or row.increment_weight is not None
    is_rate_alone = row.base_amount == 0 and stepped and (row.continues_previous or row.base_weight == 0)
    if not is_rate_alone:
        first = "?" if row.base_weight is None else show_weight(row.base_weight)
        parts.append(
            _amount(row.base_amount) + (f" first {first}" if stepped and row.base_weight != 0 else "")
        )
    if row.increment_weight == 1 and row.increment_price is not None:
        parts.append(f"{show_number(row.increment_price * KILOGRAM)}/kg by the gram")
    elif stepped:
        step = "?" if row.increment_weight is None else show_weight(row.increment_weight)
        parts.append(f"{_amount(row.increment_price)}/{step}")
    return " + ".join(parts)


def cells_of(*rows: Row) -> list[str]:
    """The cells that the rows' numbers came from."""
    sources = (source for row in rows for source in row.sources.values() if not source.startswith("picture:"))
    return list(dict.fromkeys(cell for source in sources for cell in _CELL.findall(source)))


def _amount(money: Decimal | None) -> str:
    return "?" if money is None else show_number(money)
