"""Dates as people spell them, whole or in part."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from qd_text.chinese_numbers import WHOLE_NUMBER, chinese_number
from qd_text.lexicon import spellings_of
from qd_text.spelling import fold

_TIME = r"(?:(?:t| |, )? ?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|[-+]\d\d:?\d\d)?)?"
_YEAR = r"(?P<year>(?:19|20|21)\d\d)(?!\d)"
_SHORT_YEAR = r"(?P<year>(?:19|20|21)\d\d|[1-4]\d)(?!\d)"
_PART = rf"\d\d?|{WHOLE_NUMBER}"
_CHINESE_YEAR = rf"(?P<year>\d{{4}}|[1-4]\d|{WHOLE_NUMBER}) ?年"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?(?!\d)"
_MONTH_NAME = r"(?<![^\W\d_])(?P<month>[a-zà-żа-я]{3,12})(?![a-zà-żа-я])\.?"
_NO_UNIT = r"(?![.,]\d|[元块%]| ?(?:k?g\b|lb|公斤))"
# The first that fits at a position wins, so longer forms come first.
_FORMS = (
    rf"(?:{_CHINESE_YEAR}度? ?)?第?(?P<quarter>[1-4一二三四])季度",
    rf"(?<![a-z])q(?P<quarter>[1-4])[ /-]?{_YEAR}",
    rf"{_YEAR}[ /-]?q(?P<quarter>[1-4])(?!\d)",
    rf"(?:{_CHINESE_YEAR} ?)?(?P<month>{_PART}) ?月 ?(?P<day>{_PART})(?: ?[日号]|(?= ?[-~—至到起]|$))",
    rf"(?:{_CHINESE_YEAR} ?)?(?P<month>{_PART}) ?月份?(?!结)",
    rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?!\d)(?: ?[日号])?",
    r"(?P<year>(?:19|20|21)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?: ?\d{6})?(?!\d)",
    # Nobody who writes the month first writes it with points.
    rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
    rf"(?P<either>\d\d?)[-/.](?P<other>\d\d?)[-/.]{_YEAR}",
    rf"(?P<either>\d\d?)(?P<mark>[/.])(?P<other>\d\d?)(?P=mark){_SHORT_YEAR}(?![/.]\d)",
    rf"{_DAY}\.?[- ]?(?:of |de )?{_MONTH_NAME},?[- ]?(?:de )?{_YEAR}",
    rf"{_DAY}-{_MONTH_NAME}-{_SHORT_YEAR}",
    rf"{_MONTH_NAME} ?{_DAY}(?:, ?| ){_YEAR}",
    rf"{_MONTH_NAME},?[- ]?{_YEAR}",
    rf"{_DAY}\.? (?:of |de )?{_MONTH_NAME}",
    rf"{_MONTH_NAME} {_DAY}{_NO_UNIT}",
    rf"(?<![¥$€£])(?P<year>20[23]\d)[-./](?P<month>1[0-2]|0?[1-9])(?![\d/]){_NO_UNIT}",
    r"(?P<year>20\d\d|二[〇零]\w\w) ?年度?",
)
# The end of 6月10日-20日, or of June 15-20, 2026.
_LAST_DAY = rf" ?(?:[-~—–至到]|to ) ?(?P<whole>(?P<day>\d\d?)(?:[日号]|(?:st|nd|rd|th)?,? {_YEAR}))"


class DateParts(NamedTuple):
    """0 where a part is left out."""

    year: int = 0
    month: int = 0
    day: int = 0


class DateMention(NamedTuple):
    start: int
    end: int
    # `3/4/2026` has two, and the day-first one leads. A quarter is its first month.
    readings: tuple[DateParts, ...]
    is_quarter: bool = False


def dates_in(folded: str) -> list[DateMention]:
    """Each date in folded text, from the left."""
    if not re.search(r"\d|[月年季]", folded):
        return []
    mentions: list[DateMention] = []
    for mention in sorted(_candidates(folded), key=lambda mention: mention.start):
        if not mentions or mention.start >= mentions[-1].end:
            mentions += [mention, *_last_day_after(mention, folded)]
    return mentions


def without_dates(label: str) -> str:
    """The label as it is written, less its dates: 特惠（5月） gives 特惠."""
    # Folded letter by letter, so that a date's place is the same in the label.
    folded = "".join(fold(letter)[:1] or " " for letter in label)
    for mention in reversed(dates_in(folded)):
        label = label[: mention.start] + label[mention.end :]
    return " ".join(re.sub(r"[(（][\s~-]*[)）]", "", label).strip(" -_~").split())


@lru_cache(maxsize=1 << 12)
def date_readings(text: str) -> list[date]:
    """Every day that the whole text can mean, with or without a time of day."""
    folded = fold(text)
    first = next(iter(dates_in(folded)), None) if len(folded) < 60 else None
    if not first or first.start or not re.fullmatch(_TIME, folded[first.end :], re.ASCII):
        return []
    return [date(*parts) for parts in first.readings if all(parts)]


def yearless_day(text: str) -> DateParts | None:
    """The month and day of a text that is a day with no year, such as `5月25日` or `05-25 09:00`."""
    folded = fold(text)
    if found := re.fullmatch(rf"(\d\d?)[-/](\d\d?){_TIME}", folded, re.ASCII):
        parts = DateParts(0, int(found[1]), int(found[2]))
        return parts if parts.month and parts.day and _exists(parts) else None
    first = next(iter(dates_in(folded)), None) if len(folded) < 60 else None
    if not first or first.start or not re.fullmatch(_TIME, folded[first.end :], re.ASCII):
        return None
    return next((parts for parts in first.readings if parts.day and not parts.year), None)


def parse_date(text: str) -> date | None:
    """A text that is one date, with or without a time of day. None where it could be two."""
    readings = date_readings(text)
    return readings[0] if len(readings) == 1 else None


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?<![\d])(?<!\d\.){form}") for form in _FORMS]


@cache
def _month_numbers() -> dict[str, int]:
    return {name: number for number in range(1, 13) for name in spellings_of(f"month_{number}")}


def _candidates(folded: str) -> Iterator[DateMention]:
    for pattern in _patterns():
        for found in pattern.finditer(folded):
            parts = {name: _number(text) for name, text in found.groupdict("").items() if name != "mark"}
            if readings := _readings(parts):
                yield DateMention(*found.span(), readings, "quarter" in parts)


def _last_day_after(first: DateMention, folded: str) -> list[DateMention]:
    found = re.compile(_LAST_DAY).match(folded, first.end)
    if not (found and first.readings[0].day):
        return []
    last = DateParts(int(found["year"] or first.readings[0].year), first.readings[0].month, int(found["day"]))
    return [DateMention(*found.span("whole"), (last,))] if _exists(last) else []


def _number(text: str) -> int:
    """A part of a date as a number: 0 if it is left out, and -1 for a word that is no month."""
    if not text or text.isdecimal():
        return int(text or 0)
    return int(chinese_number(text)) if re.fullmatch(WHOLE_NUMBER, text) else _month_numbers().get(text, -1)


def _readings(parts: dict[str, int]) -> tuple[DateParts, ...]:
    year = parts.get("year", 0)
    if 0 < year < 100:
        year += 2000
    if "quarter" in parts:
        readings = [DateParts(year, 3 * parts["quarter"] - 2)]
    elif "either" in parts:
        one, other = parts["either"], parts["other"]
        readings = [DateParts(year, other, one), DateParts(year, one, other)] if one and other else []
    elif 0 in (parts.get("month"), parts.get("day")):
        readings = []
    else:
        readings = [DateParts(year, parts.get("month", 0), parts.get("day", 0))]
    return tuple(filter(_exists, dict.fromkeys(readings)))


def _exists(parts: DateParts) -> bool:
    try:
        # 2000 is a leap year, so 2月29日 exists until its year is known.
        return 1900 < date(parts.year or 2000, parts.month or 1, parts.day or 1).year < 2200
    except ValueError:
        return False
