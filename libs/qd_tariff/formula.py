"""The price formula, in whole numbers, so that it is exact and runs on one parcel or a column of them."""

from decimal import Context, Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Final, TypeAlias, TypeVar

from qd_text.weights import show_number

if TYPE_CHECKING:
    import polars as pl

Whole = TypeVar("Whole", int, "pl.Expr")
Truth: TypeAlias = "bool | pl.Expr"

# Decimal places kept. An ounce needs nine; at the stated limits every product still fits in 128 bits.
WEIGHT_PLACES: Final = 12
MONEY_PLACES: Final = 18
SIZE_PLACES: Final = 6
CENT: int = 10 ** (MONEY_PLACES - 2)

LARGEST_AMOUNT = Decimal(10**8)
LARGEST_FRACTION = Decimal(3)
LARGEST_CENTS: int = 10**18
SMALLEST_STEP_GRAMS = Decimal("0.01")
LONGEST_SIDE_CM = Decimal(10_000)

_WIDE = Context(prec=60)
_FRACTION_PLACES: Final = 12
_DIVISOR_PLACES: Final = 12
_GRAM_PLACES: Final = 3
# A pound has five decimals in grams.
_VOLUMETRIC_PLACES: Final = 5


@lru_cache(maxsize=1 << 14)
def whole(number: Decimal, places: int) -> int:
    """The number as a count of its last decimal place: 1.5 with 2 places is 150."""
    return round(number.scaleb(places, _WIDE))


def decimal(number: int, places: int) -> Decimal:
    """The reverse of `whole`."""
    return Decimal(number).scaleb(-places, _WIDE)


@lru_cache(maxsize=1 << 14)
def trimmed(number: int, places: int) -> Decimal:
    """The same as `decimal`, without trailing zeros."""
    return Decimal(show_number(decimal(number, places)))


def steps(weight: Whole, base_weight: Whole, increment_weight: Whole) -> Whole:
    """How many increments are started above the base weight."""
    return divide_up(larger(weight, base_weight) - base_weight, increment_weight)


def band_price(
    weight: Whole, base_weight: Whole, base_amount: Whole, increment_weight: Whole, increment_price: Whole
) -> Whole:
    return base_amount + steps(weight, base_weight, increment_weight) * increment_price


def cents(total: Whole) -> Whole:
    """The total in cents, rounded half up."""
    return (total + CENT // 2) // CENT


def volumetric_weight(volume: Whole, divisor: Decimal) -> Whole:
    """The weight of a volume, which is the product of three sides, to the nearest 0.00001 g.

    A divisor such as 139 cubic inches a pound never ends as a decimal. Without the rounding, a box of
    exactly 10 lb could come out a trace heavier, and be charged for 11.
    """
    scale: int = 10 ** (_GRAM_PLACES + _VOLUMETRIC_PLACES + _DIVISOR_PLACES - 3 * SIZE_PLACES)
    by, last_place = whole(divisor, _DIVISOR_PLACES), int(10 ** (WEIGHT_PLACES - _VOLUMETRIC_PLACES))
    return (volume * scale + by // 2) // by * last_place


def times(number: Whole, fraction: Decimal) -> Whole:
    """The product, worked out in two parts so that neither overflows."""
    numerator, denominator = _ratio(fraction)
    return number // denominator * numerator + number % denominator * numerator // denominator


@lru_cache(maxsize=1 << 8)
def _ratio(fraction: Decimal) -> tuple[int, int]:
    return round(fraction, _FRACTION_PLACES).as_integer_ratio()


def divide_up(dividend: Whole, divisor: Whole | int) -> Whole:
    return (dividend + divisor - 1) // divisor


def larger(one: Whole, other: Whole | int) -> Whole:
    result: Whole = choose(one > other, one, other)
    return result


def choose(holds: Truth, then: Whole | int, otherwise: Whole | int) -> Any:
    """An `if` that also works row by row on a column."""
    if isinstance(holds, bool):
        return then if holds else otherwise
    import polars as pl

    return pl.when(holds).then(then).otherwise(otherwise)
