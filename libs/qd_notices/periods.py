"""The days that a notice names, with the years that it leaves out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from qd_notices import vocabulary as words
from qd_text.dates import MONTHS, date_parts, parse_date

_MONTH = rf"\b(?:{'|'.join(f'{month}|{month[:3]}' for month in MONTHS)}|sept)\b\.?"
_NTH = r"\d{1,2}(?!\d)(?:st|nd|rd|th)?"
_NO_AMOUNT = rf"(?![\d.]*\d| ?(?:{words.CURRENCY_AFTER}|{words.KILOGRAM}|/))"
_DAY = (
    rf"(?:20\d\d ?年 ?)?\d{{1,2}} ?月(?: ?\d{{1,2}}(?!\d) ?[日号]?|份|(?=起|开始))"
    rf"|20\d\d[-/.]\d{{1,2}}[-/.]\d{{1,2}}[日号]?|\d{{1,2}}[-/.]\d{{1,2}}[-/.]20\d\d"
    rf"|{_MONTH} {_NTH}(?:,? 20\d\d)?|{_NTH} {_MONTH}(?:,? 20\d\d)?|{words.TODAY}"
    # 6.15 could be money, unless it starts a range or a word says otherwise.
    rf"|(?:1[0-2]|0?[1-9])[./]\d{{1,2}}(?:[日号]|(?=起|{words.RANGE}\d{{1,2}}[./]\d{{1,2}}{_NO_AMOUNT}))"
)
_LAST_DAY = rf"{_DAY}|\d{{1,2}}[./]\d{{1,2}}{_NO_AMOUNT}|{_NTH}[日号]?{_NO_AMOUNT}(?:,? 20\d\d)?"
_TIME = r"(?:\([^()\n]{{1,6}}\))?(?: ?(?:凌晨)?(?P<{}>\d{{1,2}}|零)(?::\d\d(?::\d\d)?|[点时](?:\d\d分|整)?))?"
_PERIOD = re.compile(
    rf"(?:(?P<since>{words.SINCE_BEFORE})|(?P<until>{words.UNTIL_BEFORE}))?(?<![\d.])(?P<first>{_DAY})"
    + _TIME.format("first_hour")
    + rf"(?:{words.RANGE}(?P<last>{_LAST_DAY}){_TIME.format('last_hour')})?"
    + rf"(?:(?P<on>{words.SINCE_AFTER})|(?P<off>{words.UNTIL_AFTER}))?"
)
ONE_DAY = timedelta(days=1)


class Unclear(Exception):
    """The notice cannot be turned into adjustments without a guess."""


class Period(NamedTuple):
    first: date | None = None
    last: date | None = None

    def holds(self, day: date) -> bool:
        return (self.first or date.min) <= day <= (self.last or date.max)

    def overlaps(self, other: "Period") -> bool:
        return self.holds(other.first or date.min) or other.holds(self.first or date.min)


class Dated(NamedTuple):
    start: int
    end: int
    period: Period
    # A day with no word of starting or ending: it may be only the day of writing.
    bare: bool


def _day(text: str, near: date, *, after: date | None = None) -> date:
    """A missing year is the nearest, and a range's end is the first such day from its start."""
    if re.fullmatch(words.TODAY, text):
        return near
    parts = date_parts(re.sub(r"^(\d+)[./](\d+)[日号]?$", r"\1月\2", text))
    if parts is None:
        raise Unclear(f"{text} is not one date")
    month, day = parts.month or (after.month if after else 0), parts.day or (0 if after else 1)
    days = []
    for year in [parts.year] if parts.year else range((after or near).year - 1, (after or near).year + 2):
        with suppress(ValueError):
            days.append(date(year, month, day))
    days = [day for day in days if not after or after <= day < after + 360 * ONE_DAY or parts.year]
    if not days:
        raise Unclear(f"{text} is not a date")
    return min(days, key=lambda day: abs(day - (after or near)))


def _last_day(day: date, hour: str | None) -> date:
    """What ends at 0:00 ended the day before."""
    return day - ONE_DAY if hour in ("0", "00", "零") else day


def _period(found: re.Match[str], near: date) -> Period:
    day = _day(found["first"], parse_date(found["last"] or "") or near)
    first = day + ONE_DAY if found["first_hour"] == "24" else day
    if found["last"]:
        last = _last_day(_day(found["last"], near, after=day), found["last_hour"])
        if last < first:
            raise Unclear(f"{found[0]} ends before it starts")
        return Period(first, last)
    if found["until"] or found["off"]:
        return Period(None, _last_day(day, found["first_hour"]))
    return Period(first, None)


def find_periods(text: str, near: date) -> Iterator[Dated]:
    found = list(_PERIOD.finditer(text))
    # A notice's own full date, such as the one that it is signed with, is a better guide than the run's.
    stated = [day for one in found if (day := parse_date(one["first"]))]
    for one in found:
        bare = not any(one[name] for name in ("since", "until", "last", "on", "off"))
        yield Dated(one.start(), one.end(), _period(one, stated[-1] if stated else near), bare)
