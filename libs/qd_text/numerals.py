"""Every number in a text, from the left. `A24#2` is the second of them."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from qd_text import chinese_numbers
from qd_text.chinese_numbers import chinese_number
from qd_text.numbers import parse_number
from qd_text.spelling import fold

# `money` is spoken money, which holds its own unit: 一块五, 1元5角, 5毛.
# `percentage` (6%, 三个点) and `factor` (85折, 2倍, 翻倍) are given as fractions: 0.06 and 0.85.
Form = Literal["number", "money", "percentage", "factor"]

_DOTTED = r"\d+(?:\.\d+){2,}(?![\d,]|\.\d)"
_GROUPED = r"(?<![\d,])[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)"
_POINT = r"\d{1,18}(?:\.\d{1,20})?|(?<![\w.])\.\d{1,6}"
_COMMA = r"(?<![\d,])(?:[1-9]\d{0,2}(?:\.\d{3})+|\d{1,15}),\d{1,2}(?![\d.]|,\d)"
_COMMA_BELOW_ONE = r"(?<![\d,.])0,\d+(?![\d.]|,\d)"
_COMMA_AFTER_A_SIGN = r"(?<=[¥$€£])\d+,\d{1,2}(?![\d.a-z公克]|,\d)"
_INTERVAL = r"[(\[（][\d.]+,[\d.]+\]|\[[\d.]+,[\d.]+[)）]"
# A Chinese numeral is a number only before a unit: 一 is also in 统一 and 一律.
_CHINESE = rf"{chinese_numbers.NUMBER}(?= ?(?:公斤|千克|[斤克吨磅元圆块毛角折倍米]|个税?点|厘米|公分))"
_ONE_DIGIT = rf"(?:\d|{chinese_numbers.DIGIT})"
_SPOKEN = (
    rf"(?:[元块圆](?P<tenths>{_ONE_DIGIT})(?:[角毛]|(?![\d.\w]| ?[-~a-z公斤克%])|(?=[每一/]))|[角毛])"
    rf"(?:(?P<hundredths>{_ONE_DIGIT})(?:分|(?![\d.\w]| ?[-~a-z公斤克%])))?钱?"
)
_SUFFIX = rf"(?: ?(?P<ratio>[%‰倍]|折(?![算合])|个税?点|percent\b)|(?P<spoken>{_SPOKEN}))?"
_SHARES = {"%": 100, "个点": 100, "个税点": 100, "percent": 100, "‰": 1000}


class Numeral(NamedTuple):
    """At `fold(text)[start:end]`, with any sign of a ratio."""

    start: int
    end: int
    value: Decimal
    form: Form = "number"


@lru_cache(maxsize=1 << 14)
def numerals_in(text: str) -> tuple[Numeral, ...]:
    """A list's number and each part of a date count too. Only a text that is one number has a sign."""
    folded = fold(text)
    if (value := parse_number(text)) is not None:
        return (Numeral(0, len(folded), value),)
    numerals = []
    for found in _scanner(_digit_spellings(text)).finditer(folded):
        if found["dotted"]:
            runs = re.compile(r"\d+").finditer(folded, *found.span())
            numerals += [Numeral(*run.span(), Decimal(run[0])) for run in runs]
        else:
            numerals.append(_numeral(found))
    return tuple(numerals)


def _digit_spellings(text: str) -> tuple[str, ...]:
    """The forms that a number may have in this text. In Chinese, a comma between digits parts two clauses."""
    if "," not in text or re.search(r"\d，\d", text) or re.search(_INTERVAL, text):
        return (_POINT,)
    if re.search("[\u3400-\u9fff]", text):
        return (_COMMA_BELOW_ONE, _GROUPED, _COMMA_AFTER_A_SIGN, _POINT)
    return (_COMMA_BELOW_ONE, _GROUPED, _COMMA, _POINT)


@lru_cache
def _scanner(spellings: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<dotted>{_DOTTED}|(?<!\d)20[23]\d\.(?:1[0-2]|0?[1-9])(?![\d.元块]| ?(?:k?g|公斤)))"
        rf"|(?P<doubled>[翻双加]倍|翻一?[番倍])|(?P<halved>半价|减半|对折)|百分之(?P<percent>{chinese_numbers.NUMBER}|{_POINT})"
        rf"|(?!1st\b)(?P<digits>{'|'.join(spellings)}|{_CHINESE}){_SUFFIX}"
    )


def _numeral(found: re.Match[str]) -> Numeral:
    start, end = found.span()
    if found["doubled"]:
        return Numeral(start, end, Decimal(2), "factor")
    if found["halved"]:
        return Numeral(start, end, Decimal("0.5"), "factor")
    if found["percent"]:
        return Numeral(start, end, _value(found["percent"]) / 100, "percentage")
    value = _value(found["digits"])
    if found["spoken"]:
        if found["tenths"]:
            value += _value(found["tenths"]) / 10
        else:
            value /= 10
        return Numeral(start, end, value + _value(found["hundredths"] or "0") / 100, "money")
    if found["ratio"] in _SHARES:
        return Numeral(start, end, value / _SHARES[found["ratio"]], "percentage")
    if found["ratio"] == "折":
        return Numeral(start, end, value / (100 if value > 10 else 10), "factor")
    return Numeral(start, end, value, "factor" if found["ratio"] else "number")


def _value(digits: str) -> Decimal:
    if not digits[-1].isdecimal():
        return chinese_number(digits)
    if "," in digits and not re.fullmatch(_GROUPED, digits):
        return Decimal(digits.replace(".", "").replace(",", "."))
    return Decimal(digits.replace(",", ""))
