"""What a notice mentions, each with its position: periods, places, amounts, units and directions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Generic, Literal, TypeVar

from qd_notices import vocabulary as words
from qd_notices.passage import Breaks, Passage, mended
from qd_notices.periods import ONE_DAY, Dated, Period, Unclear, find_periods
from qd_text.places.mentions import ALL_OTHERS, find_places

Value = TypeVar("Value", covariant=True)
Unit = Literal["per_parcel", "per_kg"]

MAX_AMOUNTS = 200

_AMOUNT = re.compile(
    rf"(?P<unchanged>{words.UNCHANGED})|(?P<sign>[-+])? ?(?P<before>{words.CURRENCY_BEFORE})? ?"
    rf"(?<![\d.:])(?P<number>\d{{1,4}}(?:\.\d{{1,4}})?)(?![\d:]|[.,]\d) ?(?P<after>{words.CURRENCY_AFTER})?"
)
_UNIT = re.compile(
    rf"(?:[每/一] ?|\b(?:per|an?|each|every) )(?:(?P<kg>{words.KILOGRAM})|{words.PARCEL})|单[票件]"
)
_DIRECTION = re.compile(rf"(?P<cut>{words.CUT})|{words.RISE}")
_LEADS_TO_AMOUNT = re.compile(rf"(?:\0|{words.RISE}|{words.CUT}|\bby)[ :]*\Z")


@dataclass(frozen=True)
class Mention(Generic[Value]):
    start: int
    end: int
    value: Value


@dataclass(frozen=True)
class Amount:
    size: Decimal
    sign: str


class Mentions:
    def __init__(self, text: str, near: date) -> None:
        self._passage = passage = Passage(mended(text))
        self.text = passage.text
        dated = list(find_periods(self.text, near))
        for one in dated:
            passage.take(one.start, one.end)
        self.places: list[Mention[list[str]]] = []
        self.exceptions: list[Mention[list[str]]] = []
        self._take_places()
        if beyond := re.search(words.BEYOND, passage.left):
            raise Unclear(f"an adjustment cannot hold {beyond[0]!r}")
        self.amounts = list(self._take_amounts())
        if len(self.amounts) > MAX_AMOUNTS:
            raise Unclear(f"it has more than the limit of {MAX_AMOUNTS} amounts")
        self.units: list[Mention[Unit]] = [
            Mention(*unit.span(), "per_kg" if unit["kg"] else "per_parcel")
            for unit in _UNIT.finditer(passage.left)
        ]
        self.directions = [
            Mention(*word.span(), -1 if word["cut"] else 1) for word in _DIRECTION.finditer(passage.left)
        ]
        self.breaks = Breaks(passage.left, [amount.start for amount in self.amounts])
        self.periods: list[Mention[list[Period]]] = []
        # Last days that are stated apart from the first.
        self.endings: list[Mention[date]] = []
        self._sort_periods(dated)
        self._check_numbers_left()

    def _is_joint(self, start: int, end: int) -> bool:
        return bool(re.fullmatch(words.LIST_JOINT, self.text[start:end]))

    def _take_places(self) -> None:
        # 广东(深圳) is one place, but 广东(深圳除外) is two.
        left = re.sub(rf"\((?=[^()]*{words.EXCEPT_AFTER}\))", "[", self._passage.left)
        found = [
            Mention(one.start, one.end, [place.name for place in one.places]) for one in find_places(left)
        ]
        found += [Mention(*word.span(), [ALL_OTHERS]) for word in re.finditer(words.EVERYWHERE, left)]
        lists: list[Mention[list[str]]] = []
        for one in sorted(found, key=lambda one: one.start):
            if lists and self._is_joint(lists[-1].end, one.start) and ALL_OTHERS not in lists[-1].value:
                earlier = lists.pop()
                one = Mention(earlier.start, one.end, earlier.value + one.value)
            lists.append(one)
        for one in lists:
            before, after = left[: one.start], left[one.end :]
            self._passage.take(one.start, one.end)
            if re.search(rf"{words.EXCEPT_BEFORE}\Z", before[-20:]) or re.match(words.EXCEPT_AFTER, after):
                self.exceptions.append(one)
            elif not (
                re.search(rf"{words.SENDER_BEFORE}\Z", before[-20:]) or re.match(words.SENDER_AFTER, after)
            ):
                self.places.append(one)

    def _take_amounts(self) -> Iterator[Mention[Amount]]:
        left = self._passage.left
        for found in _AMOUNT.finditer(left):
            # A bare number is money after a verb, or as the last cell of a table's row.
            led = _LEADS_TO_AMOUNT.search(left[: found.start()][-20:]) or found["sign"]
            closed = re.match(r" ?(?:\Z|[\n;,。]|\.(?!\d))", left[found.end() :]) or _UNIT.match(
                left, found.end()
            )
            if found["unchanged"] or found["before"] or found["after"] or (led and closed):
                scale = Decimal(
                    words.FRACTIONS.get((found["after"] or " ")[0], 1) if found["after"] != "cny" else 1
                )
                self._passage.take(*found.span())
                yield Mention(
                    *found.span(), Amount(Decimal(found["number"] or 0) * scale, found["sign"] or "")
                )

    def _sort_periods(self, dated: list[Dated]) -> None:
        priced = {self.breaks.clause(amount.start) for amount in self.amounts}
        has_ranges = any(all(one.period) for one in dated)
        for start, end, (first, last), bare in dated:
            if (
                first
                and not last
                and re.match(rf"[^\0。;\n]{{0,8}}?(?:{words.RESTORED})", self._passage.left[end:])
            ):
                self.endings.append(Mention(start, end, first - ONE_DAY))
            elif last and not first:
                self.endings.append(Mention(start, end, last))
            elif not bare or self.breaks.clause(start) in priced or self.text[end : end + 1] in (",", "、"):
                periods = [Period(first, first if bare and has_ranges else last)]
                if (
                    self.periods
                    and self._is_joint(self.periods[-1].end, start)
                    and "\n" not in self.text[self.periods[-1].end : start]
                ):
                    earlier = self.periods.pop()
                    start, periods = earlier.start, earlier.value + periods
                self.periods.append(Mention(start, end, periods))
            elif self.amounts and start < self.amounts[0].start and all(one.bare for one in dated):
                raise Unclear(f"{self.text[start:end]} may or may not be the first day")

    def _check_numbers_left(self) -> None:
        """A number beside an amount, a place or a period means something. A status bar's does not."""
        meant: list[Mention[object]] = [*self.amounts, *self.places, *self.periods, *self.directions]
        clauses = {self.breaks.clause(mention.start) for mention in meant}
        for number in re.finditer(r"(?<![\d.:])(?!20\d\d)\d+(?:\.\d+)?(?![\d:])", self._passage.left):
            if self.breaks.clause(number.start()) in clauses or "." in number[0]:
                raise Unclear(f"the number {number[0]} is not understood")
