"""How rows are put into words, for a terminal, a model or a spreadsheet."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache

from qd_messages import Sentence, joined, say, verbatim
from qd_tariff.charges import Charge, Condition, Weighing
from qd_tariff.rows import Row
from qd_text.units import KILOGRAM
from qd_text.weights import show_number, show_weight

# The name of a notice's fee or charge is this, and then the notice's id.
OF_A_NOTICE = "notice "

# Control characters, and those that turn the direction of a line.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CELL = re.compile(r"(?:(?:'(?:[^']|'')+'|[^!+*':]+)!|\b)[A-Z]{1,3}[1-9][0-9]*\b")
_NO_DATES = verbatim("")


def printable(text: str) -> str:
    """The text with a space for each character that could upset a terminal."""
    return _UNPRINTABLE.sub(" ", text) if _UNPRINTABLE.search(text) else text


def show_some(names: Sequence[str], most: int = 6) -> Sentence:
    if len(names) > most:
        return say("general.and_more", names=list(names[:most]), count=len(names) - most)
    return say("wording.list", items=list(names))


@lru_cache(maxsize=1 << 12)
def show_band(bottom: Decimal, top: Decimal | None) -> Sentence:
    if top is None:
        return verbatim(f">{show_weight(bottom)}") if bottom else say("wording.any_weight")
    return verbatim(f"{show_weight(bottom)}-{show_weight(top)}" if bottom else f"≤{show_weight(top)}")


def show_dates(dated: Row | Condition) -> Sentence:
    """The dates in words; empty for what has none."""
    first, last = dated.valid_from, dated.valid_to
    if first and last:
        return say("wording.from_until", first=first, last=last)
    if first:
        return say("wording.from", day=first)
    return say("wording.until", day=last) if last else _NO_DATES


def show_fee_name(name: str) -> Sentence:
    """The name as the sheet has it, or for a notice's fee, in the person's language."""
    if name.startswith(OF_A_NOTICE):
        return say("wording.notice", id=printable(name.removeprefix(OF_A_NOTICE)))
    return verbatim(printable(name))


def show_ladder(row: Row) -> Sentence:
    """The name of the row's ladder: `上海`, or `上海 单带费 from 2026-06-15`."""
    fee = (show_fee_name(row.fee_name or "") or say("wording.fee")) if row.is_strip_fee else ""
    return joined(map(printable, filter(None, (row.destination, fee, show_dates(row)))))


def show_row(row: Row) -> Sentence:
    return say("wording.row", ladder=show_ladder(row), band=show_band(row.limit_bottom, row.limit_top))


def show_price(row: Row) -> Sentence:
    """The row's price in words: `1.65`, `8 first 1kg + 6/1kg`, `3 + 0.6/1kg` or `previous + 3.5/1kg`."""
    if not row.served:
        return say("wording.not_served")
    parts: list[str] = [say("wording.previous")] if row.continues_previous else []
    is_stepped = row.increment_price is not None or row.increment_weight is not None
    is_rate_alone = row.base_amount == 0 and is_stepped and (row.continues_previous or row.base_weight == 0)
    if is_stepped and row.base_weight != 0 and not is_rate_alone:
        parts.append(say("wording.first", amount=_amount(row.base_amount), weight=_weight(row.base_weight)))
    elif not is_rate_alone:
        parts.append(_amount(row.base_amount))
    if row.increment_weight == 1 and row.increment_price is not None:
        parts.append(say("wording.by_the_gram", rate=show_number(row.increment_price * KILOGRAM)))
    elif is_stepped:
        parts.append(f"{_amount(row.increment_price)}/{_weight(row.increment_weight)}")
    return verbatim(parts[0]) if len(parts) == 1 else joined(parts, " + ")


def cells_of(*sourced: Row | Charge | Weighing) -> list[str]:
    """The cells that the numbers came from, as `A24` or `Terms!A3`."""
    return cells_in(source for one in sourced for source in one.sources.values())


def cells_in(sources: Iterable[str]) -> list[str]:
    cited = (source for source in sources if not source.startswith(("picture:", "setting:")))
    return list(dict.fromkeys(cell.strip() for source in cited for cell in _CELL.findall(source)))


def _amount(money: Decimal | None) -> str:
    return "?" if money is None else show_number(money)


def _weight(grams: Decimal | None) -> str:
    return "?" if grams is None else show_weight(grams)
