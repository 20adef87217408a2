"""A clause with no money in it that tells how weight is charged: 超过3kg的部分按续重计费.

Such words can bear on a price only through the first weight, the step or the formula. So they are read as
claims on those, which the rows must bear out. A clause with any word outside that subject is not read.
"""

from collections.abc import Iterator

from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds, take_bounds
from qd_recipe.grammar.labels import FIRST_WEIGHT
from qd_recipe.grammar.passages import Passage
from qd_recipe.grammar.statements import Kind, Statement
from qd_recipe.grammar.tokens import Token
from qd_recipe.grammar.words import Words
from qd_text.weights import KILOGRAM, POUND

_LESS = Words(rf"(?:重量|weight)_?[-−]_?(?:{words.FIRST}(?:重量)?_?W?|X) 减去?(?:{words.FIRST}|W)")
_EXCESS = Words(f"{words.EXCESS} {_LESS}")
_FURTHER = Words(f"{words.STEP} {_EXCESS}")
_LIGHT_OR_HEAVY = Words("[大小]货")
_LEADS_IN = Words("^[^收计算]*[,:]_*$")
_OF_STEPS = Words(f"{cues.STEP_STATED} {cues.ROUNDING} {words.PER}_?[WU]")
_FOR_A_PARCEL = Words(f"{words.WAYBILL} {words.PART_OF_FORMULA}")
# In these fractions are dropped, or the first price is left out, multiplied or stands for the further rate.
_UNUSUAL = Words(
    f"取整数部分 {cues.ROUNDED_PRICE} "
    rf"^[^+加首]*=_?(?:总|计费)?重量_?[*×x乘]以?_?{words.STEP}(?:{words.PRICE}|单价)?[。;]?_*$ "
    rf"{words.FIRST}{words.PRICE}?_?[*×x乘] \({words.FIRST}[^()]*\+[^()]*\)_?[*×x乘] "
    rf"{words.FIRST}{words.PRICE}?[均都]?[按为是=]{words.STEP} "
    rf"{words.STEP}{words.PRICE}?[均都]?[按为是=]{words.FIRST}"
)
_OF_THE_SUBJECT = (
    cues.NO_FIRST_WEIGHT,
    cues.FLAT,
    cues.ALL_THE_WEIGHT,
    cues.ROUNDING,
    words.EACH_PARCEL,
    _FURTHER,
    _FOR_A_PARCEL,
    words.FIRST,
    words.RATE,
    cues.OF_A_FORMULA,
    words.PRICE,
    words.FILLER,
)


def read_explanation(clause: Passage, before: Bounds | None) -> list[Statement]:
    """`before` is the band that the sentence has spoken of so far. The first claim has the clause's own."""
    text = clause.without(words.LIST_MARK, words.NOTE_HEADING)
    example, rest = text.take(cues.WEIGHED_AS)
    step, rest = rest.take(cues.STEP_STATED)
    less, rest = rest.take(_LESS)
    first, rest = rest.take(FIRST_WEIGHT)
    base, rest = rest.take(cues.PRICE_AT)
    own, rest = take_bounds(rest)
    is_understood = rest.without(*_OF_THE_SUBJECT).is_blank and not (text.is_blank or text.has(_UNUSUAL))
    # 基础运费 alone is a title.
    is_title = (
        text.has(words.BASE) and text.without(words.PART_OF_FORMULA, words.PRICE, words.FILLER).is_blank
    )
    if is_title or not is_understood or (own and not _is_a_band(own, text)):
        return []
    bounds = own or _carried(before, text)
    weights = [_weight(found) for found in (first, less)]
    claims = [
        *_rounding(text, example, step),
        *_formula(text, bounds, weights[0] or weights[1], _weight(base)),
    ]
    # A band alone only leads in to the next clause. As a heading, or in 2kg起收, it may say anything.
    is_idle = not claims and (not text.has(_LEADS_IN) if own else not text.has(_FURTHER))
    if is_idle or any(kind is None for kind, _ in claims):
        return []
    stated = (
        Statement(kind, example if example and kind == "example" else clause, number=number, bounds=bounds)
        for kind, number in claims
        if kind
    )
    return [Statement("explanation", clause, bounds=bounds), *stated]


def read_class_step(clause: Passage) -> Statement | None:
    """小货按0.5kg进位 names no band, so it can only be checked against the steps that the table gives."""
    goods, rest = clause.without(words.LIST_MARK).take(_LIGHT_OR_HEAVY)
    step, rest = rest.take(cues.STEP_STATED)
    if not (goods and step and rest.without(words.FILLER).is_blank and len(step.all("WU")) == 1):
        return None
    return Statement("light_step" if "小" in goods.shape else "heavy_step", clause, number=_weight(step))


def read_last_weight(clause: Passage) -> Statement | None:
    """Words on parcels over 3kg change no price, if the prices end there. Nor does 仅限3kg以内."""
    bounds = take_bounds(clause)[0] or Bounds()
    edge = bounds.bottom or (bounds.top if clause.has(cues.ONLY) else None)
    is_plain = len(clause.all("W")) == 1 and not (
        clause.all("MRN") or clause.has(cues.ALARMS) or bounds.holds_bottom
    )
    return Statement("last_weight", clause, number=edge) if edge and is_plain else None


def _is_a_band(bounds: Bounds, text: Passage) -> bool:
    """Bare numbers are none. Nor is a bare weight: in 按2kg计 it may be what every parcel is charged as."""
    is_limited = any(map(text.has, (words.AT_MOST_AFTER, words.AT_MOST_BEFORE, words.UNDER_BEFORE)))
    return all(edge.unit for edge in bounds[:2] if edge) and (is_limited or bounds.bottom is not None)


def _carried(before: Bounds | None, text: Passage) -> Bounds | None:
    """After 1kg以内, the excess is what lies above 1kg."""
    return Bounds(before.top) if before and before.top and text.has(_FURTHER) else before


def _weight(text: Passage | None) -> Token | None:
    token = (text.last("WN") or text.last("U")) if text else None
    return token._replace(unit=token.unit or KILOGRAM) if token else None


def _rounding(
    text: Passage, example: Passage | None, stated: Passage | None
) -> Iterator[tuple[Kind | None, Token | None]]:
    """A claim of no kind is one that cannot be checked."""
    step = _weight(stated)
    if example:
        yield "example", None
    if stated and step:
        is_one = len({(weight.value, weight.unit) for weight in stated.all("W")}) <= 1
        # 不足3kg按3kg is a least weight, and 每公斤 says what a rate is for but not how weight is rounded.
        if not is_one or (stated.has(cues.SHORT_OF) and not KILOGRAM / 2 <= step.grams <= KILOGRAM):
            yield None, None
        elif step.kind == "W" or step.unit not in (KILOGRAM, POUND) or text.has(cues.ROUNDING):
            yield "step_weight", step
    elif text.without(cues.FLAT).has(cues.ROUNDING):
        yield "rounded", None


def _formula(
    text: Passage, bounds: Bounds | None, first: Token | None, base: Token | None
) -> Iterator[tuple[Kind | None, Token | None]]:
    bottom, top = (bounds or Bounds())[:2]
    affirmed = text.without(cues.NO_FIRST_WEIGHT)
    has_first, is_further = affirmed.has(words.FIRST), affirmed.has(_FURTHER)
    is_on_all = text.has(cues.ALL_THE_WEIGHT) or text.has(cues.TIMES_WEIGHT)
    is_whole = text.has(cues.NO_FIRST_WEIGHT) or (is_on_all and not text.has(_EXCESS))
    if first or (has_first and top):
        yield "first_weight", first or top
    if text.has(cues.ALL_BY_WEIGHT) and not (has_first or is_further):
        yield "by_weight", None
    elif text.has(cues.PRICED_BY_WEIGHT):
        yield "partly_by_weight", None
    if text.has(cues.FLAT) and (bounds or text.has(cues.ROUNDING)):
        yield "flat", None
    if text.has(_FOR_A_PARCEL) and not is_whole:
        yield (None if has_first or is_further else "whole_weight" if bounds else "for_each_parcel"), None
    if is_whole:
        yield (None if has_first else "whole_weight"), None
    elif is_further and (has_first or base or bottom or text.has(_EXCESS)):
        yield (
            (None if text.has(cues.EVERY_PARCEL_PAYS) else "excess"),
            base or (None if has_first or first else bottom),
        )
    elif base or (has_first and not (first or top)) or (is_further and not text.has(_OF_STEPS)):
        yield None, None
