"""Dates as people spell them."""

import re
from datetime import date
from typing import NamedTuple

from qd_text.spelling import fold

MONTHS = ("january february march april may june july august september october november december").split()  # noqa: SIM905

_TIME = r"(?:(?:t| |, )? ?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|[-+]\d\d:?\d\d)?)?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_DATES = (
    r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d{1,2}) ?[-/.月] ?(?P<day>\d{1,2}) ?[日号]?",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?: ?\d{6})?",
    rf"{_DAY}[- ]?{_MONTH},?[- ]?(?P<year>\d{{4}})",
    rf"{_MONTH} ?{_DAY}(?:, ?| )(?P<year>\d{{4}})",
    r"(?P<day>\d{1,2})[-/.](?P<month>\d{1,2})[-/.](?P<year>\d{4})",
    r"(?P<month>\d{1,2})[-/.](?P<day>\d{1,2})[-/.](?P<year>\d{4})",
)


class DateParts(NamedTuple):
    """0 where a part is left out."""

    year: int = 0
    month: int = 0
    day: int = 0


def _month_number(month: str) -> int:
    if month.isdigit():
        return int(month)
    return next((number for number, name in enumerate(MONTHS, 1) if name.startswith(month)), 0)


def date_readings(text: str) -> list[date]:
    """Every date that the whole text can mean. `3/4/2026` has two, and the day-first one leads."""
    readings = []
    for pattern in _DATES:
        found = re.fullmatch(pattern + _TIME, fold(text), re.ASCII)
        if found and 1900 < int(found["year"]) < 2200:
            try:
                readings.append(date(int(found["year"]), _month_number(found["month"]), int(found["day"])))
            except ValueError:
                continue
    return list(dict.fromkeys(readings))


def parse_date(text: str) -> date | None:
    """A text that is one date, with or without a time of day. None where it could be two."""
    readings = date_readings(text)
    return readings[0] if len(readings) == 1 else None


def date_parts(text: str) -> DateParts | None:
    """As much as a date in folded prose states: `6月`, `june 15` or `20日`. None where it could be two."""
    if readings := date_readings(text):
        return DateParts(*readings[0].timetuple()[:3]) if len(readings) == 1 else None
    numbers = [int(run) for run in re.findall(r"\d+", text)]
    year = next((number for number in numbers if number > 1900), 0)
    rest = [number for number in numbers if number != year]
    if name := re.search("[a-z]{3}", text):
        return DateParts(year, _month_number(name[0]), *rest[:1])
    # The end of `june 15-20, 2026` has a year but no month.
    if "月" in text or (year and not re.search(r"[, ]\d{4}$", text)):
        return DateParts(year, *rest[:2])
    return DateParts(year, day=rest[0]) if len(rest) == 1 else None
