"""A parcel's size as people write it."""

import re
from decimal import Decimal

from qd_text.numbers import parse_number
from qd_text.spelling import fold

CENTIMETRE = Decimal(1)

_SPELLINGS = {
    CENTIMETRE: "cm cms 厘米 公分",
    Decimal("0.1"): "mm 毫米",
    Decimal(100): "m 米",
    Decimal("2.54"): 'in inch inches " 英寸',
    Decimal("30.48"): "ft feet foot 英尺",
}
_UNIT_CM = {unit: size for size, units in _SPELLINGS.items() for unit in units.split()}
_SIDE = re.compile(r"\s*([\d.,]+)\s*([^\d\s.]*)\.?\s*")

Size = tuple[Decimal, Decimal, Decimal]


def parse_side(text: str, unit: Decimal = CENTIMETRE) -> Decimal | None:
    """`30`, or `12 in`, in centimetres. A unit in the text wins over `unit`."""
    found = _SIDE.fullmatch(fold(text))
    if not found or (found[2] and found[2] not in _UNIT_CM) or (number := parse_number(found[1])) is None:
        return None
    return number * _UNIT_CM.get(found[2], unit)


def parse_size(text: str, unit: Decimal = CENTIMETRE) -> Size | None:
    """`40x30x20`, or `16 x 12 x 8 in`, in centimetres. The last side's unit is that of any bare side."""
    texts = re.split("[x×*]", fold(text))
    if last := _SIDE.fullmatch(texts[-1]):
        unit = _UNIT_CM.get(last[2], unit)
    match [parse_side(side, unit) for side in texts]:
        case [Decimal() as length, Decimal() as width, Decimal() as height]:
            return length, width, height
    return None


def length_unit_in(header: str) -> Decimal | None:
    """The centimetres in the unit that ends a header such as `length_mm` or `长(英寸)`."""
    label = fold(header).rstrip(" )].")
    units = (unit for unit in sorted(_UNIT_CM, key=len, reverse=True) if label.endswith(unit))
    unit = next((unit for unit in units if not re.search("[a-z]$", label.removesuffix(unit))), None)
    return _UNIT_CM[unit] if unit else None
