"""Dates in prose, where the year and even the month may be left to the context."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.passages import Passage
from qd_recipe.grammar.tokens import Token
from qd_recipe.grammar.words import Words
from qd_text.dates import DateParts, date_parts

_PERIOD = Words(
    rf"D_?起?_?{words.RANGE}_?D止? {words.UNTIL}_?D D_?{words.UNTIL} {words.SINCE}_?D D_?{words.SINCE} D"
)
_QUARTER = timedelta(days=92)


class Period(NamedTuple):
    start: Token | None
    end: Token | None


def take_periods(text: Passage) -> tuple[list[Period], Passage]:
    periods = []
    for found in text.each(_PERIOD):
        start, *later = found.all("D")
        has_no_start, has_no_end = (not later and found.has(cue) for cue in (words.UNTIL, words.SINCE))
        periods.append(Period(None if has_no_start else start, None if has_no_end else [start, *later][-1]))
    return periods, text.without(_PERIOD)


def first_day(token: Token) -> date | None:
    """Where the token has its own year."""
    parts = date_parts(token.text)
    return _day(parts, last=False) if parts else None


def is_same_day(one: str, other: str) -> bool:
    """As far as both say: 20日 may be 2026年6月20日, but 6月 is not 6月1日."""
    ours, theirs = date_parts(one), date_parts(other)
    if not (ours and theirs) or ours.day != theirs.day:
        return False
    return all(not (a and b) or a == b for a, b in zip(ours, theirs, strict=True))


def is_past(text: Passage, today: date) -> bool:
    """Whether all that it dates has ended. A date with no year is taken to be in this one."""
    ends = [date_parts(period.end.text) if period.end else None for period in take_periods(text)[0]]
    days = [
        end and _day(DateParts(end.year or today.year, end.month or today.month, end.day), last=True)
        for end in ends
    ]
    return bool(days) and all(day and day < today for day in days)


def days_of(period: Period, near: date | None) -> tuple[date | None, date | None] | None:
    """None where the days cannot be known. A missing year is the first that is not long past at `near`."""
    start, end = (date_parts(token.text) if token else DateParts() for token in period)
    if start is None or end is None or (period.start and not start.month):
        return None
    end = end._replace(month=end.month or start.month)
    wraps = bool(period.start and period.end and end.month < start.month)
    stated = start.year or (end.year and end.year - wraps)
    for year in [stated] if stated else range(near.year - 1, near.year + 2) if near else []:
        first = _day(start._replace(year=year), last=False) if period.start else None
        last = _day(end._replace(year=end.year or year + wraps), last=True) if period.end else None
        if (
            bool(first) != bool(period.start)
            or bool(last) != bool(period.end)
            or (first or date.min) > (last or date.max)
        ):
            continue
        # What began earlier this year and has no end still holds.
        past = _QUARTER * (3 if near and year == near.year and not last else 1)
        if stated or (near and (last or first or near) > near - past):
            return first, last
    return None


def _day(parts: DateParts, *, last: bool) -> date | None:
    try:
        return date(*parts[:2], parts.day or (monthrange(*parts[:2])[1] if last else 1))
    except ValueError:
        return None
