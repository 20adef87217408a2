"""The numbers, dates and units in a text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.words import Words
from qd_text.dates import MONTHS
from qd_text.numbers import parse_number
from qd_text.places.gazetteer import Place
from qd_text.spelling import fold
from qd_text.weights import KILOGRAM, UNIT_GRAMS

# Weight, money, bare number, ratio, other quantity, date, list mark, unit of weight, places.
Kind = Literal["W", "M", "N", "R", "Q", "D", "L", "U", "P"]

_UNITS = tuple(UNIT_GRAMS)
_DIGITS = r"(?!1st\b)\d{1,15}(?:\.\d{1,20})?|(?<![\w.])\.\d{1,6}"
_SHORT_MONTHS = "|".join(name[:3] for name in MONTHS)
_MONTH = rf"(?<![a-z])(?:{_SHORT_MONTHS})(?:[a-z]{{0,5}}(?:ry|ch|il|e|y|st|ber)|t)?(?![a-z])\.?"
_DATE = (
    r"(?:(?:19|20)\d\d ?年 ?)?\d\d? ?月份?"
    r"(?: ?\d\d?(?: ?[日号]|(?=[-~至到]\d\d?[日号月])))?"
    r"|(?:19|20)\d\d(?:[-/.]\d\d?){2}(?!\d)|20[1-3]\d[01]\d[0-3]\d(?!\d)|\d\d?/\d\d?/\d\d(?:\d\d)?(?!\d)"
    rf"|(?:\d\d? )?{_MONTH},? (?:19|20)\d\d|{_MONTH} \d\d?(?!\d|\.\d)(?:, ?20\d\d)?"
    rf"|\d\d? {_MONTH}|\d\d?[日号]|(?<![\d.¥$€£])20[23]\d[-./](?:1[0-2]|0?[1-9])(?![\d./元块]| ?(?:k?g|公斤))"
)
_NUMBERING = (
    rf"\(\d\d?\)|\d\d?(?:[、)]|[.,:](?!\d))|第[{words.NUMERALS}\d]{{1,3}}条|[{words.NUMERALS}]{{1,3}}、"
)
_LIST_MARK = rf"(?:^|(?<=[\n。;])|(?<=  )|(?<=[注明]:)) ?(?:{_NUMBERING})"
_IDENTIFIER = r"\d{3,4}(?:[- ]\d{3,4}){2}|0\d{2,3}-\d{7,8}|20\d\d-0\d{2,5}|\d{7,}|\d\d:\d\d(?::\d\d)?(?!\d)"
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?: ?- ?[\d,]+)? ?kg)")
_BETWEEN_BOUNDS = Words(rf"_?(?:\(不?含\))?(?:{words.RANGE}|[<≤≦]=?[^\d<≤≦]{{1,8}}[<≤≦]=?)_?")


class Token(NamedTuple):
    kind: Kind
    # Where it is in the folded text, with its unit.
    start: int
    end: int
    text: str
    value: Decimal = Decimal(0)
    # Grams in its unit.
    unit: Decimal | None = None
    # `A24#2`, or `C4` for a cell that is one number.
    source: str = ""
    places: tuple[Place, ...] = ()

    @property
    def grams(self) -> Decimal:
        """For a weight in a note, where one with no unit is in kilograms."""
        return self.value * (self.unit or KILOGRAM)


class Number(NamedTuple):
    """The digits of one number, at `fold(text)[start:end]`, and the kind of token that they are part of."""

    kind: Kind
    start: int
    end: int
    value: Decimal


@cache
def _scanner() -> re.Pattern[str]:
    unit = f"(?:{'|'.join(sorted(UNIT_GRAMS, key=len, reverse=True))})(?![a-z])"
    return re.compile(
        rf"(?P<L>{_LIST_MARK})|(?P<D>{_DATE})|(?P<Q>{_IDENTIFIER})"
        rf"|(?P<before>{words.MONEY_BEFORE} ?)?"
        rf"(?P<digits>(?(before)\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|(?!))|{_DIGITS}"
        rf"|[{words.NUMERALS}两半]{{1,3}}(?=公斤|千克|斤|元|块|毛))"
        rf"(?: ?(?:(?P<W>{unit})|(?P<M>{words.MONEY_AFTER})|(?P<tenths>{words.TENTHS})"
        rf"|(?P<R>{words.RATIO})|(?P<counted>{words.COUNTED})))?"
        rf"|(?<![a-z])(?P<U>{unit})".replace("_", " ")
    )


@lru_cache(maxsize=1 << 14)
def tokens_in(text: str) -> tuple[Token, ...]:
    """Each `source` is as yet only the `#n` of the token's first number."""
    folded = fold(text)
    if (value := parse_number(text)) is not None:
        plain = not folded.strip("0123456789.,+- '")
        return (Token("N" if plain else "M", 0, len(folded), folded, value),)
    # In Chinese a comma between digits parts two clauses.
    folded = _DECIMAL_COMMA.sub(".", folded) if "," in folded and text.isascii() else folded
    tokens, count = [], 0
    for found in _scanner().finditer(folded):
        token = _token(found)
        tokens.append(token._replace(source=f"#{count + 1}") if token.kind not in "UD" else token)
        count += len(list(_digits(token, folded)))
    for index in range(len(tokens) - 2, -1, -1):
        low, high = tokens[index : index + 2]
        if low.kind == "N" and high.kind in "WMQR" and _BETWEEN_BOUNDS.fills(folded[low.end : high.start]):
            tokens[index] = low._replace(kind=high.kind, unit=high.unit)
    return tuple(tokens)


def numbers_in(text: str) -> list[Number]:
    """Every number in a cell, from the left: `A24#2` is the second of them."""
    return [number for token in tokens_in(text) for number in _digits(token, fold(text))]


def _digits(token: Token, folded: str) -> Iterator[Number]:
    if token.kind in "DL" or (token.kind == "Q" and re.fullmatch(_IDENTIFIER, token.text)):
        for run in re.compile(r"\d+").finditer(folded, token.start, token.end):
            yield Number(token.kind, *run.span(), Decimal(run[0]))
    elif token.kind != "U":
        digits = re.compile(rf"\.?\d(?:[\d., ']*\d)?|[{words.NUMERALS}两半]+").search(folded, token.start)
        yield Number(token.kind, *(digits.span() if digits else (token.start, token.end)), token.value)


def _token(found: re.Match[str]) -> Token:
    token = Token("U", *found.span(), found[0])
    if found["U"]:
        return token._replace(value=Decimal(1), unit=UNIT_GRAMS[found["U"]])
    if not found["digits"]:
        return token._replace(kind="L" if found["L"] else "D" if found["D"] else "Q")
    value = _value(found["digits"])
    if found["W"]:
        return token._replace(kind="W", value=value, unit=UNIT_GRAMS[found["W"]])
    if found["before"] or found["M"] or found["tenths"]:
        return token._replace(kind="M", value=value / 10 if found["tenths"] else value)
    in_a_name = re.search(
        r"(?<![a-z])(?:[a-vyz]|[a-z]{2,})$", found.string[max(0, token.start - 4) : token.start]
    )
    is_year = re.fullmatch("20[1-3][0-9]", found[0])
    counted = found["counted"] or is_year or (in_a_name and not found.string[: token.start].endswith(_UNITS))
    return token._replace(kind="R" if found["R"] else "Q" if counted else "N", value=value)


def _value(digits: str) -> Decimal:
    if digits[-1].isdigit():
        return Decimal(digits.replace(",", ""))
    if digits == "半":
        return Decimal("0.5")
    tens, ten, units = digits.replace("两", "二").rpartition("十")
    count = words.NUMERALS.find(units[-1]) + 1 if units else 0
    return Decimal(count + 10 * bool(ten) * (words.NUMERALS.find(tens) + 1))
