"""A text that is one number, with any decimal mark, grouping or currency sign."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal

from qd_text.spelling import fold

DOUBTFUL_MARK = ", whose mark may be for decimals or thousands"

_CURRENCY_BEFORE = r"(?:(?:us|hk|nt)?\$|[¥€£]|rmb|cny|usd|eur|gbp|hkd|人民币)"
_CURRENCY_AFTER = r"(?:[$¥€£]|rmb|cny|usd|eur|gbp|hkd|yuan|元|圆|块|美元|美金|欧元|港币|港元)"
_POINT_NUMBER = re.compile(
    r"(?:[0-9]{1,18}|[1-9][0-9]{0,2}(?:[, '][0-9]{3}){1,5})(?:\.[0-9]{0,20})?|\.[0-9]{1,20}"
)
_COMMA_NUMBER = re.compile(r"(?:[0-9]{1,18}|[1-9][0-9]{0,2}(?:[. '][0-9]{3}){1,5}),[0-9]{1,20}")
_AMOUNT = re.compile(
    rf"([-+]?) ?{_CURRENCY_BEFORE}? ?(-?)([0-9.](?:[0-9., ']{{0,44}}[0-9.])?) ?{_CURRENCY_AFTER}?"
)
# As programs write it, with a sign and a small exponent: 3E5 is more likely a code.
_SCIENTIFIC = re.compile(r"-?[0-9](?:\.[0-9]{1,20})?e[-+]0[0-9]")
_EITHER_NUMBER = re.compile(r"\D*[1-9]\d{0,2}([.,])\d{3}\D*")


def parse_number(text: str, *, decimal_comma: bool = False) -> Decimal | None:
    """A text that is one number, with or without a currency. `1,064` is thousands unless `decimal_comma`."""
    if _SCIENTIFIC.fullmatch(fold(text)):
        return Decimal(f"{Decimal(fold(text)):f}")
    found = _AMOUNT.fullmatch(fold(text))
    if not found or (found[1] and found[2]):
        return None
    sign, digits = found[1] + found[2], found[3]
    with_comma = _COMMA_NUMBER.fullmatch(digits)
    if _POINT_NUMBER.fullmatch(digits) and not (with_comma and decimal_comma):
        return Decimal(sign + re.sub("[, ']", "", digits))
    if with_comma:
        return Decimal(sign + re.sub("[. ']", "", digits).replace(",", "."))
    return None


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks of those numbers that can be read only one way, such as `2,6` or `2.6`."""
    marks = set()
    for text in texts:
        number = parse_number(text)
        if number is not None and number != int(number) and not _EITHER_NUMBER.fullmatch(fold(text)):
            marks.update(re.findall("[.,]", fold(text))[-1:])
    return marks


def parse_number_among(text: str, marks: set[str]) -> Decimal | None:
    """`1,064` or `1.064` as its neighbours' `decimal_marks` suggest, and None where they leave doubt."""
    either = _EITHER_NUMBER.fullmatch(fold(text))
    if not either or "," not in marks:
        return parse_number(text)
    if either[1] == ",":
        return None if "." in marks else parse_number(text, decimal_comma=True)
    return parse_number(text) if "." in marks else None


def respelled(texts: Collection[str]) -> dict[str, str | None]:
    """In a file with decimal commas, the numbers that would be misread alone. None where there is doubt."""
    if "," not in decimal_marks(text for text in texts if "," in text or "，" in text):
        return {}
    marks = decimal_marks(texts)
    readings = ((text, parse_number_among(text, marks)) for text in texts)
    return {
        text: None if number is None else text.replace(",", ".")
        for text, number in readings
        if number != parse_number(text)
    }
