"""A notice's text as the grammar needs it: with the lines that the picture broke mended."""

import re
from collections.abc import Callable
from itertools import takewhile

from qd_text.dates import dates_in
from qd_text.spelling import fold

_HAN = "\u4e00-\u9fff"
_BROKEN = re.compile(
    rf"(?<=[{_HAN}、])\n(?=[{_HAN}、/])|(?<=\d)\n(?=[{_HAN}])|(?<=[年月自从至调收涨])\n(?=\d)"
)
# 11.1-11.10, or 11.11 before an amount, as a table's rows write their days.
_SHORT_DAY = r"(1[0-2]|[1-9])\.(3[01]|[12]\d|0?[1-9])"
_SHORT_RANGE = re.compile(rf"(?<![\d.]){_SHORT_DAY} ?[-~—至] ?{_SHORT_DAY}(?![\d.]| ?[元块%k公])")
_SHORT_START = re.compile(rf"^{_SHORT_DAY}(?= [-+]?\d|起)")
_ENDS_IN_AN_AMOUNT = re.compile(r"\d ?[元块%]?(?: ?/ ?\w{1,3})?$")
_AMOUNT = re.compile(r"[-+]?[\d.]+(?:[元块%](?:/\w{1,3})?)?")
_SHORTEST_BROKEN_LINE = 8


def mended(text: str) -> str:
    # Before folding, a small letter still shows that a sentence goes on.
    text = re.sub(r"(?<=[A-Za-z,\d]) *\n(?=[a-z]{2})", " ", text)
    lines = [_with_whole_days(line) for line in map(_plain, text.splitlines()) if line]
    lines = _with_days_down(lines)
    whole = lines[:1]
    for line in lines[1:]:
        if _goes_on(whole[-1], line):
            whole[-1] += line
        else:
            whole.append(line)
    return "\n".join(whole)


def _plain(line: str) -> str:
    """The folded line, without the rules of a Markdown table, as a vision model writes one."""
    return "" if re.fullmatch(r"[-|: ]*", line) else " ".join(fold(line).replace("|", " ").split())


def _with_whole_days(line: str) -> str:
    return _SHORT_START.sub(r"\1月\2日", _SHORT_RANGE.sub(r"\1月\2日-\3月\4日", line))


def _with_days_down(lines: list[str]) -> list[str]:
    """A table with its days across the top and their amounts under them gets a row for each period."""
    turned = lines[:1]
    for line in lines[1:]:
        heading, periods = _heading_and_cells(turned[-1], _is_period)
        label, amounts = _heading_and_cells(line, _AMOUNT.fullmatch)
        if len(periods) == len(amounts) > 1:
            turned[-1:] = [f"{heading} {label}".strip(), *map(" ".join, zip(periods, amounts, strict=True))]
        else:
            turned.append(line)
    return [line for line in turned if line]


def _heading_and_cells(line: str, is_cell: Callable[[str], object]) -> tuple[str, list[str]]:
    """The words before the cells that end the line, and those cells."""
    words = line.split()
    count = len(list(takewhile(is_cell, reversed(words))))
    return " ".join(words[: len(words) - count]), words[len(words) - count :]


def _is_period(word: str) -> bool:
    days = dates_in(word)
    return bool(days) and days[0].start == 0 and days[-1].end == len(word)


def _goes_on(line: str, following: str) -> bool:
    """Whether the picture's edge broke a sentence here. A title and a table's row end with their line."""
    if re.search(r"\d\n[年月日号元毛]", f"{line[-1]}\n{following[0]}"):
        return True
    is_a_row = _ENDS_IN_AN_AMOUNT.search(line) or (" " in following and _ENDS_IN_AN_AMOUNT.search(following))
    is_a_title = line.endswith(("通知", "公告")) or len(line) < _SHORTEST_BROKEN_LINE
    return not (is_a_row or is_a_title) and bool(_BROKEN.search(f"{line[-1]}\n{following[0]}"))
