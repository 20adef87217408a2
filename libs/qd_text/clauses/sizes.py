"""Conditions on a parcel's size: `单边超过60cm`, `30<L+W+H≤90cm`, `length > 22"<=30"`."""

from decimal import Decimal
from typing import Literal, NamedTuple

from qd_text.grammar import Match, Rule
from qd_text.tokens import Tokens
from qd_text.units import CENTIMETRES

Side = Literal["longest", "second", "shortest", "sum", "girth", "volume"]

CUBIC_CENTIMETRES = {
    "cubic_metre": Decimal(1_000_000),
    "cubic_foot": CENTIMETRES["foot"] ** 3,
    "cubic_inch": CENTIMETRES["inch"] ** 3,
    "cubic_centimetre": Decimal(1),
}
# A range is above < size <= up_to, so `under 100` ends this much earlier.
HAIR = Decimal("0.001")

_SIDES: dict[Side, str] = {
    "girth": "girth_word | length_word plus number times? width_word plus number times? height_word",
    "sum": "sides_sum | length_word plus width_word plus height_word",
    "longest": "length_word",
    "second": "width_word",
    "shortest": "height_word",
    "volume": "volume_weight",
}
_SIDE = Rule(" | ".join(f"{side}:({pattern})" for side, pattern in _SIDES.items()))
_VALUE = Rule(f"length | number (quote | {' | '.join(CUBIC_CENTIMETRES)})?")
_INCLUDED = Rule("open band_including close")
_BOUND = Rule(
    f"(band_over_before | greater)+ (over:{_VALUE} | from:{_VALUE} {_INCLUDED})"
    f"| (greater_or_equal | band_at_least_before | reaching) from:{_VALUE} band_at_least_after?"
    f"| over:{_VALUE} band_over_after | from:{_VALUE} (band_at_least_after | {_INCLUDED} band_over_after)"
    f"| start:{_VALUE} (dash | band_to) up_to:{_VALUE}"
    f"| (band_under_before | less) under:{_VALUE} | (band_at_most_before | less_or_equal) up_to:{_VALUE}"
    f"| band_at_most_before up_to:{_VALUE} {_INCLUDED} | up_to:{_VALUE} {_INCLUDED}? band_at_most_after"
)
SIZE = Rule(
    f"(over:{_VALUE} less | from:{_VALUE} less_or_equal) {_SIDE} {_BOUND}?"
    f"| {_SIDE} fee_word? particle? {_BOUND} (joining? {_BOUND})?"
    "| band_over_before over:(number volume:(cubic_foot | cubic_metre | cubic_inch))"
)


class Size(NamedTuple):
    """above < the side <= up_to, in centimetres."""

    side: Side
    above: Decimal = Decimal(0)
    up_to: Decimal | None = None


def size_of(match: Match) -> Size | None:
    """What a match of `SIZE` says. None where it names no unit, unless it is in Chinese."""
    side = next(side for side in _SIDES if match[side])
    following = match.source[match.end : match.end + 1]
    # In 0<W≤2kg, W is the weight.
    if any(token.is_a("less", "less_or_equal") for token in following):
        return None
    if (
        side == "second"
        and match[side][0].text == "w"
        and not any(token.kind == "length" for token in match.tokens)
    ):
        return None
    values = {name: match[name] for name in ("over", "from", "start", "under", "up_to") if match[name]}
    if any(len(match.each(name)) > 1 for name in values):
        return None
    units = [unit for value in values.values() if (unit := _unit(value))]
    if not units and (side == "volume" or all(token.text.isascii() for token in match.source)):
        return None
    if (side == "volume") != any(token.is_a(*CUBIC_CENTIMETRES) for token in match.tokens):
        return None
    shared = units[0] if units else Decimal(1)
    sizes = {name: value[0].value * (_unit(value) or shared) for name, value in values.items()}
    if "start" in sizes:
        # 101-120cm goes on from a range that ends at 100.
        start = values["start"][0].value
        sizes["over"] = sizes["start"] / start * (start - 1) if start % 10 == 1 else sizes["start"]
        if sizes["over"] >= sizes["up_to"]:
            return None
    above = sizes["from"] - HAIR if "from" in sizes else sizes.get("over", Decimal(0))
    return Size(side, above, sizes["under"] - HAIR if "under" in sizes else sizes.get("up_to"))


def _unit(value: Tokens) -> Decimal | None:
    last = value[-1]
    if last.is_a("quote"):
        return CENTIMETRES["inch"]
    return next((size for unit, size in CUBIC_CENTIMETRES.items() if last.is_a(unit)), last.unit)
