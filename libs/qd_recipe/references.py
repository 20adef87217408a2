"""How a recipe points at the sheet. Every pointer is a `Reference`, made of one or more `Spot`s."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import ClassVar, NamedTuple, Self

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from qd_recipe.sources import worksheet_prefix
from qd_sheets.cells import column_letters, column_number

_COLUMN, _ROW, _NTH = "[A-Z]{1,3}", "[1-9][0-9]{0,6}", "(?:#[1-9][0-9]{0,2})?"
_WORKSHEET = r"(?:'(?:[^']|'')+'|\w+)!"
_CELL = f"(?:{_WORKSHEET})?{_COLUMN}{_ROW}"
_ONE = f"(?:{_CELL}|{_COLUMN}|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}){_NTH}"
_PARTS = re.compile(f"({_WORKSHEET})?([A-Z]*)([0-9]*)(?::([A-Z]*)([0-9]*))?(?:#([0-9]+))?")
_SPOT = re.compile(f"(?:{_WORKSHEET})?[^-+*]+")
_SIGNED_SPOT = re.compile(f"([-+*]?)({_SPOT.pattern})")


class Spot(NamedTuple):
    """A rectangle. Whole columns have rows 0, whole rows have columns 0, and `nth` is 0 without a `#`."""

    top: int
    left: int
    bottom: int
    right: int
    nth: int = 0
    # Empty for the worksheet of the table that the spot belongs to, or else the product's.
    worksheet: str = ""

    def __str__(self) -> str:
        first = f"{column_letters(self.left)}{self.top or ''}"
        last = f"{column_letters(self.right)}{self.bottom or ''}"
        area = first if first == last and self.left else f"{first}:{last}"
        area = worksheet_prefix(self.worksheet) + area
        return f"{area}#{self.nth}" if self.nth else area

    def holds(self, row: int, column: int) -> bool:
        in_rows = not self.top or self.top <= row <= self.bottom
        return in_rows and (not self.left or self.left <= column <= self.right)

    def transposed(self) -> "Spot":
        return Spot(self.left, self.top, self.right, self.bottom, self.nth, self.worksheet)


@lru_cache(maxsize=4096)
def spot_of(text: str) -> Spot:
    found = _PARTS.fullmatch(text)
    if not found:
        raise ValueError(f"{text!r} does not point at cells")
    prefix, left, top, right, bottom, nth = found.groups("")
    rows = sorted((int(top or 0), int(bottom or top or 0)))
    columns = sorted((column_number(left), column_number(right or left)))
    worksheet = prefix[1:-2].replace("''", "'") if prefix.startswith("'") else prefix[:-1]
    return Spot(rows[0], columns[0], rows[1], columns[1], int(nth or 0), worksheet)


@lru_cache(maxsize=4096)
def _spots_of(text: str) -> tuple[Spot, ...]:
    return tuple(map(spot_of, _SPOT.findall(text)))


class Reference(str):
    __slots__ = ()
    form: ClassVar[str]
    expected: ClassVar[str]

    @property
    def spots(self) -> tuple[Spot, ...]:
        return _spots_of(self)

    @property
    def spot(self) -> Spot:
        return self.spots[0]

    def moved(self, move: Callable[[Spot], Spot]) -> Self:
        return type(self)(_SPOT.sub(lambda part: str(move(spot_of(part[0]))), self))

    @classmethod
    def _checked(cls, text: str) -> Self:
        # Every second piece is a worksheet's name, which keeps its case and its spaces.
        pieces = re.split(f"({_WORKSHEET})", text)
        pieces[::2] = [piece.replace(" ", "").upper() for piece in pieces[::2]]
        tidy = "".join(pieces)
        if not re.fullmatch(cls.form, tidy):
            raise ValueError(f"{text!r} is not {cls.expected}")
        return cls(tidy)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: type, _handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(
            cls._checked, core_schema.str_schema(max_length=240)
        )


class Area(Reference):
    """`A28`, `A2:H3`, or `Terms!A1:A9` on another worksheet."""

    __slots__ = ()
    form = f"{_CELL}(?::{_COLUMN}{_ROW})?"
    expected = "a cell or a range, such as A28 or A2:H3"


class Pointer(Reference):
    """One cell (`G3`, `Terms!A3`), or column `G` or row `6:6` of each entry. `#2` is its second number."""

    __slots__ = ()
    form = _ONE
    expected = "a cell (G3), a column (G) or a row (6:6), with #n for its n-th number"


class Amount(Reference):
    """Money: a pointer, a sum of products (`G+I3#1`, `C*B20-A9`), or a run of columns or rows (`C:F`)."""

    __slots__ = ()
    form = f"-?{_ONE}(?:[-+*]{_ONE}){{0,7}}"
    expected = "where money is: C4, A24#2, C, C:F, 7:156, or a sum or product such as C+D. Never a number"

    def terms(self) -> Iterator[list[Spot]]:
        """The factors of each term of the sum."""
        return (factors for _, factors in self.signed_terms())

    def signed_terms(self) -> list[tuple[bool, list[Spot]]]:
        """For each term of the sum, whether it is subtracted, and its factors."""
        terms: list[tuple[bool, list[Spot]]] = []
        for sign, spot in _SIGNED_SPOT.findall(self):
            if sign != "*":
                terms.append((sign == "-", []))
            terms[-1][1].append(spot_of(spot))
        return terms
