"""What a header, or the words around an amount, says that a number is."""

from functools import lru_cache
from typing import NamedTuple

from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds, take_bounds
from qd_recipe.grammar.passages import Passage
from qd_recipe.grammar.tokens import Token
from qd_recipe.grammar.words import Words
from qd_sheets.cells import Cell
from qd_text.weights import KILOGRAM

# `per_parcel` is a part of a formula (挂号费, 面单费), and `first_and_step` is 首重/续重.
PRICE_ROLES = frozenset(
    {"price", "per_parcel", "first_price", "step_price", "first_and_step", "rate", "minimum"}
)

# In characters. No label or statement is longer, and reading one would take time out of step with it.
LONGEST_READ = 400

_GAP = rf"(?:[_(:|+含]|{words.PRICE}|重量|[为是按均都]){{0,6}}"
_BAND_GOES_ON = rf"(?!_?(?:{words.RANGE}_?X|{words.OVER_AFTER}|\+(?!_?[^\x00-\x7f])|[<≤]))"
FIRST_WEIGHT = Words(
    rf"{words.FIRST}{_GAP}(?:[/≤]_?|0_?-_?)?X{_BAND_GOES_ON}{words.INCLUDED}?(?:_?{words.AT_MOST_AFTER})? "
    rf"(?<![-~≤<>])(?<![-~≤<>]_)W(?:{words.AT_MOST_AFTER})?_?{words.FIRST}(?!{_GAP}X) {words.FIRST}_?U"
)
_STEP_WEIGHT = Words(rf"{words.STEP}{_GAP}X{_BAND_GOES_ON}(?!_?{words.AT_MOST_AFTER}) {words.STEP}_?U")
_ADDED_FOR_A_STEP = Words(f"^(?=每){words.STEP}_?[WU]加$")
_PER_WEIGHT = Words(rf"{words.PER}_?[WU] /N")
_WEIGHT_THEN_STEP = Words(f"^W_?{words.STEP}(?!.*[WU])")
_NOT_A_WEIGHT = Words(rf"{words.PRICE} {words.WAYBILL} {words.EACH_PARCEL}")
_UNDERSTOOD = (
    words.EACH_PARCEL,
    words.PARCEL_UNIT,
    words.WAYBILL,
    words.PART_OF_FORMULA,
    words.WHOLE_WEIGHT,
    words.EXCESS,
    words.STEP,
    words.FIRST,
    words.RATE,
    words.MINIMUM,
    words.CARRIAGE,
    words.PRICE,
    words.FILLER,
    Words(r"U / \+"),
)


class Label(NamedTuple):
    # One of PRICE_ROLES, a key of the vocabulary's tables of columns, or empty where the text says nothing.
    role: str = ""
    bounds: Bounds | None = None
    first_weight: Token | None = None
    # The weight that a price is quoted for: 续重0.5kg, 元/kg.
    per: Token | None = None
    # A unit stated on its own: 重量(kg).
    unit: Token | None = None
    text: Passage = Passage()
    # What the grammar did not understand: a product's name, a condition.
    rest: Passage = Passage()
    # The header's cells, where it is a header.
    cells: tuple[Cell, ...] = ()
    # Where the price is on top of the freight: the fee's name, or the word that adds it.
    fee: str = ""

    @property
    def is_price(self) -> bool:
        return self.role in PRICE_ROLES

    @property
    def may_be_a_weight(self) -> bool:
        """首重 or 续重(kg), with no weight and no word of price. The columns beside it say which it is."""
        says_more = self.text.all("WN") or self.text.has(words.PER) or self.text.has(words.PRICE)
        return self.role in ("first_price", "step_price") and not says_more

    def is_weight_of(self, later: "Label") -> bool:
        """As 首重 is of 首重费, where nothing else tells them apart."""
        is_plain = self.rest.is_blank and later.rest.is_blank and not (later.text.all("W") or later.fee)
        is_priced = later.role == self.role and later.text.has(words.PRICE)
        return self.may_be_a_weight and is_priced and is_plain

    @property
    def says_each_parcel(self) -> bool:
        return (
            self.role == "per_parcel" or self.text.has(words.EACH_PARCEL) or self.text.has(words.PARCEL_UNIT)
        )


@lru_cache(maxsize=1 << 12)
def read_label(text: Passage) -> Label:
    """A header of several rows comes as one passage, top row first."""
    if len(text.shape) > LONGEST_READ:
        return Label(text=text, rest=text)
    lowest = text.shape.rpartition("|")[2]
    role = (
        _first_fit(words.NOT_PRICES, text.shape)
        or _first_fit(words.DESCRIBING, lowest)
        or _weight_column(text, lowest)
        or _place_column(text, lowest)
    )
    if role:
        return Label(role, unit=text.first("U"), text=text, rest=text)
    first, rest = text.take(FIRST_WEIGHT)
    step, rest = rest.take(_STEP_WEIGHT)
    per, rest = rest.take(_PER_WEIGHT)
    bounds, rest = take_bounds(_without_wider_band(rest.without(_PER_WEIGHT)))
    rest = rest.without(words.BOX_SIZE)
    quoted_for = per.first("WUN") if per else None
    if step and (not quoted_for or quoted_for.kind == "U"):
        quoted_for = step.first("WNU")
    # In 1kg续重 the weight is the step. In 3kg续重 it is more likely where the steps start.
    if text.has(_WEIGHT_THEN_STEP) and bounds and bounds.top and bounds.top.grams <= KILOGRAM:
        quoted_for, bounds = bounds.top, None
    fee = _fee(text)
    role = _price_role(text, quoted_for is not None, bounds) or (
        "price" if fee else _first_fit(words.NAMING, lowest)
    )
    if role not in PRICE_ROLES and (words.PRICE.within(lowest) or (not role and text.has(words.PRICE))):
        role = "price"
    role = role or _first_fit(words.DESCRIBING, text.shape)
    if fee or text.has(words.INCLUDING):
        rest = rest.without(words.FEE_NAME, words.ADDED)
    first_weight = first.first("WNU") if first else None
    unit = rest.first("U") or (None if text.has(words.PER) else text.first("U"))
    return Label(role, bounds, first_weight, quoted_for, unit, text, rest.without(*_UNDERSTOOD), fee=fee)


def _without_wider_band(text: Passage) -> Passage:
    """3kg以内 over 0.5kg以内 only heads a group of bands."""
    at = text.shape.rfind("|")
    if at < 0 or not text[:at].has(words.AT_MOST_AFTER):
        return text
    (wide, upper), (own, _) = take_bounds(text[:at]), take_bounds(text[at:])
    if not (wide and own and wide.top and own.top) or wide.bottom or not own.top.unit:
        return text
    return upper + text[at:] if own.top.grams <= wide.top.grams else text


def _fee(text: Passage) -> str:
    others = text.without(
        words.INCLUDING, _ADDED_FOR_A_STEP, words.STEP, words.PART_OF_FORMULA, words.CARRIAGE
    )
    return str(others.take(words.FEE_NAME)[0] or others.take(words.ADDED)[0] or "")


def _first_fit(roles: dict[str, Words], shape: str) -> str:
    return next((role for role, spellings in roles.items() if spellings.within(shape)), "")


def _weight_column(text: Passage, lowest: str) -> str:
    if text.all("WNM") or _NOT_A_WEIGHT.within(lowest):
        return ""
    if role := _first_fit(words.WEIGHT_COLUMNS, lowest) or _first_fit(words.WEIGHT_COLUMNS, text.shape):
        return role
    # 首重(kg) is a weight, and 首重/kg a price.
    if "(U" in lowest and text.has(words.FIRST):
        return "first_weight"
    return ""


def _place_column(text: Passage, lowest: str) -> str:
    """A title that names a band does not make prices of the zone numbers under it."""
    return _first_fit(words.NAMING, lowest) if text.all("W") and words.HEADS_PLACES.fills(lowest) else ""


def _price_role(text: Passage, per_weight: bool, bounds: Bounds | None) -> str:
    first, step = text.has(words.FIRST), text.has(words.STEP) or text.has(words.EXCESS)
    lowest = text.shape.rpartition("|")[2]
    if first and step:
        first, step = words.FIRST.within(lowest), words.STEP.within(lowest) or words.EXCESS.within(lowest)
        step = step or not first
    cues = {
        "first_and_step": first and step,
        "first_price": first,
        "step_price": step,
        "minimum": text.has(words.MINIMUM),
        "rate": not words.WAYBILL.fills(lowest)
        and (per_weight or (text.has(words.RATE) and not text.has(words.EACH_PARCEL))),
        "per_parcel": text.has(words.WAYBILL) or text.has(words.PART_OF_FORMULA),
        "price": bounds is not None or text.has(words.EACH_PARCEL),
    }
    return next((role for role, fits in cues.items() if fits), "")
