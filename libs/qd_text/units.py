"""The size of each unit, by its concept in the lexicon."""

from decimal import Decimal

KILOGRAM = Decimal(1000)
POUND = Decimal("453.59237")
OUNCE = POUND / 16

GRAMS = {
    "gram": Decimal(1),
    "hectogram": Decimal(100),
    "jin": Decimal(500),
    "kilogram": KILOGRAM,
    "tonne": Decimal(1_000_000),
    "ounce": OUNCE,
    "pound": POUND,
}
CENTIMETRES = {
    "millimetre": Decimal("0.1"),
    "centimetre": Decimal(1),
    "metre": Decimal(100),
    "inch": Decimal("2.54"),
    "foot": Decimal("30.48"),
}
