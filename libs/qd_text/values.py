"""A token, and the tokens that are found by their form rather than in the lexicon."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple, cast

from qd_text.dates import DateParts, dates_in
from qd_text.numerals import Numeral
from qd_text.places.gazetteer import Place

Kind = Literal[
    # In the lexicon, marks included.
    "word",
    "unknown",
    "line_break",
    "number",
    "money",
    "weight",
    "length",
    "percentage",
    "factor",
    "date",
    "time",
    "place",
    # The number of an item in a list.
    "list_mark",
    # A telephone number or another long run of digits.
    "identifier",
    # An e-mail or web address.
    "link",
]

_NUMBERING = (
    r"\(\d\d?\)|\d\d?(?:[、)]|[.,:](?!\d))|第[一二三四五六七八九十\d]{1,3}条|[一二三四五六七八九十]{1,3}、"
)
_BY_FORM = re.compile(
    r"(?P<link>(?<![a-z\d._-])[a-z\d._-]{1,64}@[a-z\d-]+(?:\.[a-z\d-]+)+|(?:https?://|www\.)[!-'*-+\--:=?-~]+)"
    rf"|(?:^|(?<=[\n。;])|(?<=  )|(?<=[注明]:)) ?(?P<list_mark>{_NUMBERING})"
    r"|(?<![\d.,])(?:(?P<time>[012]?\d:[0-5]\d(?::\d\d)?)"
    r"|(?P<identifier>\d{3,4}(?:[- ]\d{3,4}){2}|0\d{2,3}-\d{7,8}|20\d\d-0\d{2,5}|\d{8,}))(?!\d|\.\d)"
)


class Token(NamedTuple):
    kind: Kind
    # Where it is in the folded text, with its unit.
    start: int
    end: int
    text: str
    # What a rule can call it: its kind, and its concepts in the lexicon.
    concepts: frozenset[str]
    # As written: 3 for 3kg. A ratio is its fraction.
    value: Decimal = Decimal(0)
    # Grams in a weight's unit, or centimetres in a length's. A unit on its own has it too.
    unit: Decimal | None = None
    # Which of the text's numerals it is, from 1; 0 if it is none, or if it is the whole text.
    nth: int = 0
    # The codes that the currency of money, or a currency on its own, can mean.
    currencies: tuple[str, ...] = ()
    dates: tuple[DateParts, ...] = ()
    places: tuple[Place, ...] = ()

    def is_a(self, *concepts: str) -> bool:
        """Whether it has any of these concepts."""
        return not self.concepts.isdisjoint(concepts)

    @property
    def measure(self) -> Decimal:
        """A weight in grams, or a length in centimetres."""
        assert self.unit is not None, f"{self.text!r} has no unit"
        return self.value * self.unit


def token_of(kind: Kind, folded: str, start: int, end: int, *concepts: str) -> Token:
    return Token(kind, start, end, folded[start:end], frozenset((kind, *concepts)))


def values_in(folded: str, numerals: tuple[Numeral, ...]) -> list[Token]:
    """The dates, numbers and the like, from the left. None overlaps another, and every numeral is in one."""
    found = [
        token_of("date", folded, start, end, *(["quarter"] if is_quarter else []))._replace(dates=readings)
        for start, end, readings, is_quarter in dates_in(folded)
    ]
    for match in _BY_FORM.finditer(folded):
        kind = cast(Kind, match.lastgroup)
        found.append(token_of(kind, folded, *match.span(kind)))
    found += [_numeral_token(folded, numeral, nth) for nth, numeral in enumerate(numerals, 1)]
    kept: list[Token] = []
    for token in sorted(found, key=lambda token: (token.start, -token.end)):
        if not kept or token.start >= kept[-1].end:
            kept.append(token)
    return kept


def _numeral_token(folded: str, numeral: Numeral, nth: int) -> Token:
    token = token_of(numeral.form, folded, numeral.start, numeral.end)._replace(value=numeral.value, nth=nth)
    if re.fullmatch(r"20[1-4]\d", token.text):
        return token._replace(concepts=token.concepts | {"year"})
    return token._replace(currencies=("CNY",)) if numeral.form == "money" else token
