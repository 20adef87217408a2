"""What a note can state. A statement is read only if every word of it is understood."""

from typing import Literal, NamedTuple

from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds, take_bounds
from qd_recipe.grammar.dates import Period, take_periods
from qd_recipe.grammar.destinations import take_exceptions
from qd_recipe.grammar.labels import LONGEST_READ, read_label
from qd_recipe.grammar.passages import Passage
from qd_recipe.grammar.phrases import Charge, read_phrase
from qd_recipe.grammar.tokens import Token
from qd_recipe.grammar.words import Words
from qd_text.places.gazetteer import Place
from qd_text.weights import KILOGRAM

Kind = Literal[
    "price",
    "fee",
    "minimum",
    "unserved",
    "zone",
    "first_weight",
    "step_weight",
    "light_step",
    "heavy_step",
    "least_weight",
    "whole_weight",
    "excess",
    "for_each_parcel",
    "flat",
    "by_weight",
    "partly_by_weight",
    "last_weight",
    "rounded",
    "example",
    "explanation",
    "limit",
    "divisor",
    "effective",
]

_PLACES = Words("P")
_WEIGHT = Words("[WU]")
_UP_TO_A_WEIGHT = Words(f"(?:W_?(?:{words.RANGE}|<w)_?)?≤?[WU]{words.AT_MOST_AFTER}?")
_NEXT_WEIGHT = Words("[WU](?!_?[以及])")
# 3kg起步 may be the first weight, or the least that is charged.
_FIRST_OR_LEAST = Words("W_?起步 起步[_:为是]*W")
_PLUS = Words(r"^[_:|(]*\+")
_ADDED_FIRST = Words(f"^[^MN]*?(?<![每增]){words.ADDED}")
_ADDING = Words(f"(?<![每增])(?<!每增){words.ADDED}")
_PLACE_AFTER_AN_AMOUNT = Words("[MN].*P")
# 英国偏远地区 is a part of that place, where 新疆、西藏偏远地区 is those two.
_REMOTE_PART = Words(f"P[_:的]*{words.REMOTE} {words.REMOTE}_areas?_(?:of|in)_P")
_PLACES_FOLLOW = Words(f"^[^PMN]*M[^PMN]*{words.DUE_FOR}[_:]*P[_.。;]*$")
_DIVISOR = Words(rf"{words.DIVIDED_BY}[_:|]*(?:N:)?[NQ] [NQ](?=的?(?:系数|[抛泡]比|计[抛泡]))")
_ZONE = Words(r"^[_L]*P_?(?:[:|(=]|包[括含]:?)_?P[_)。;.]*$")


class Statement(NamedTuple):
    kind: Kind
    text: Passage
    # None is everywhere, or whatever the note stands beside.
    places: Token | None = None
    excepted: tuple[Place, ...] = ()
    charges: tuple[Charge, ...] = ()
    # A fee's name, or the word that adds it; a zone's name.
    name: str = ""
    periods: tuple[Period, ...] = ()
    # The weight, divisor or date stated.
    number: Token | None = None
    bounds: Bounds | None = None

    @property
    def is_bare_price(self) -> bool:
        first = self.charges[0] if self.kind == "price" else None
        return first is not None and not (first.bounds or first.first_price or first.rate)


def read_statement(text: Passage) -> Statement | None:
    if len(text.shape) > LONGEST_READ:
        return None
    body = text.without(words.LIST_MARK, words.NOTE_HEADING)
    found = next(filter(None, (read(body) for read in _READERS)), None)
    return found._replace(text=text) if found else None


def _take_places(text: Passage) -> tuple[Token | None, Passage]:
    found, rest = text.take(_PLACES)
    return (found.first("P"), rest.without(words.PLACE_FILLER)) if found else (None, rest)


def _says_no_more(rest: Passage) -> bool:
    return rest.without(words.PRICE, words.FILLER).is_blank


def _charge(text: Passage) -> Statement | None:
    if not text.all("MN") or text.has(words.RAISED_TO):
        return None
    periods, rest = take_periods(text)
    named, rest = rest.take(words.FEE_NAME)
    rest = rest.without(words.PERIOD, words.INCLUDED) if periods else rest
    # In 首重8元，每续1kg加3元 the word for adding is part of the formula.
    added = rest.take(words.ADDED)[0] if rest.has(_ADDED_FIRST) else None
    excepted, rest = take_exceptions(rest)
    if rest.has(_PLACES_FOLLOW):
        rest = rest.without(words.DUE_FOR)
    elif rest.has(_PLACE_AFTER_AN_AMOUNT):
        return None
    places, rest = _take_places(rest.without(words.EVERY_PARCEL))
    if places and text.has(_REMOTE_PART) and (len(places.places) == 1 or places.places[0].kind == "country"):
        return None
    plus, rest = rest.take(_PLUS)
    charges = tuple(read_phrase(rest.without(_ADDING)))
    if [charge.minimum is not None and not charge.has_money for charge in charges] == [True]:
        is_plain = not (periods or named or added or excepted)
        return Statement("minimum", text, places, number=charges[0].minimum) if is_plain else None
    if not charges or any(map(_is_above_its_band, charges)):
        return None
    if (named or added or plus) and text.has(words.WAYBILL):
        # It may be in the price already, prepaid or bought apart.
        return None
    if named and (
        (named.has(words.FOR_SOME_PLACES) and not places) or (named.has(words.FOR_SOME_DAYS) and not periods)
    ):
        return None
    if named or added or plus:
        if not (charges[0].bounds or charges[0].first_price) and charges[0].says(words.EXCESS):
            return None
        name = str(named) if named else "surcharge" if str(text).isascii() else "加收"
        return Statement("fee", text, places, excepted, charges, name, tuple(periods))
    return None if periods else Statement("price", text, places, excepted, charges)


def _is_above_its_band(charge: Charge) -> bool:
    """In 不超过20kg，超过部分每公斤2元 the price is for what the band leaves out."""
    is_capped = charge.bounds is not None and charge.bounds.top is not None and not charge.bounds.bottom
    return is_capped and not charge.first_price and charge.says(words.EXCESS)


def _unserved(text: Passage) -> Statement | None:
    cue, rest = text.take(words.UNSERVED)
    places, rest = _take_places(rest)
    is_whole = cue and places and not cue.all("PWMND") and _says_no_more(rest.without(words.UNSERVED))
    return Statement("unserved", text, places) if is_whole else None


def _zone(text: Passage) -> Statement | None:
    if not text.has(_ZONE):
        return None
    zone, places = text.all("P")
    is_zone = [place.kind for place in zone.places] == ["zone"]
    return Statement("zone", text, places, name=zone.places[0].name) if is_zone else None


def _weight(text: Passage) -> Statement | None:
    if text.all("MN") or not text.all("WU") or text.has(_FIRST_OR_LEAST):
        return None
    places, rest = _take_places(text)
    cue, rest = rest.take(words.ROUNDED_UP)
    if cue:
        return _rounding(text, places, cue, rest)
    least, others = rest.take(words.LEAST_WEIGHT)
    if least and len(others.all("W")) == 1 and _says_no_more(others.without(_WEIGHT)):
        return Statement("least_weight", text, places, number=others.first("W"))
    label = read_label(rest)
    if not label.rest.is_blank:
        return None
    if label.role == "first_price" and label.first_weight and not label.per:
        return Statement("first_weight", text, places, number=label.first_weight, bounds=label.bounds)
    if label.role == "step_price" and label.per and not label.bounds:
        return Statement("step_weight", text, places, number=label.per)
    return None


def _rounding(text: Passage, places: Token | None, cue: Passage, rest: Passage) -> Statement | None:
    """不足1kg按1kg: a step, unless it is said of the first weight or is too light to be one."""
    taken, rest = rest.take(_NEXT_WEIGHT)
    weight = taken.first("WU") if taken else None
    bounds, rest = take_bounds(rest)
    if not weight or any((short.value, short.unit) != (weight.value, weight.unit) for short in cue.all("W")):
        return None
    if not _says_no_more(rest.without(words.FIRST, words.ROUNDING_FILLER)):
        return None
    kind: Kind = "first_weight" if text.has(words.FIRST) else "step_weight"
    if cue.all("W") and kind == "step_weight" and not text.has(words.STEP):
        kind = kind if KILOGRAM / 2 <= weight.grams <= KILOGRAM else "least_weight"
    return Statement(kind, text, places, number=weight, bounds=bounds)


def _limit(text: Passage) -> Statement | None:
    """限重2kg, 重量要求:0-2kg, or 5kg以上不收."""
    if len([weight for weight in text.all("W") if weight.grams > 1]) != 1:
        return None
    places, rest = _take_places(text)
    cue, rest = rest.take(words.AT_MOST)
    if not cue and (rest.has(words.UNSERVED) or rest.has(words.REFUSED)):
        bounds, rest = take_bounds(rest.without(words.UNSERVED, words.REFUSED))
        cue = text if bounds and bounds.bottom else None
    is_plain = cue and _says_no_more(rest.without(_UP_TO_A_WEIGHT, words.EACH_PARCEL, words.PARCEL))
    return Statement("limit", text, places, number=text.last("W")) if is_plain else None


def _divisor(text: Passage) -> Statement | None:
    found, rest = text.take(_DIVISOR)
    if not found or not text.has(words.VOLUMETRIC) or rest.all("MNRWP") or rest.has(cues.ALARMS):
        return None
    number = found.all("NQ")[-1]
    return Statement("divisor", text, number=number) if number.value >= 100 else None


def _effective(text: Passage) -> Statement | None:
    days = text.all("D")
    if not days or text.all("MRW") or text.has(cues.ALARMS) or not text.has(words.EFFECTIVE):
        return None
    periods, rest = take_periods(text)
    if rest.all("PN") or not periods[0].start:
        return None
    return Statement("effective", text, number=days[0])


_READERS = (_charge, _unserved, _zone, _weight, _limit, _divisor, _effective)
