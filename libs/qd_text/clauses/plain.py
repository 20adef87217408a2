"""Clauses that set no price. Each is plain as a whole, by having only words of one subject."""

from typing import NamedTuple

from qd_text.clauses.fees import FUEL, PER_PARCEL, TAX
from qd_text.clauses.meanings import Fee, Included, Meaning, Plain
from qd_text.clauses.periods import DAYS
from qd_text.clauses.scopes import PLACE_LIST, Scope, has_any, has_only, without
from qd_text.clauses.sizes import SIZE
from qd_text.grammar import Rule
from qd_text.tokens import Token, Tokens


class _Subject(NamedTuple):
    name: str
    # Its words beyond `with_NAME`, and those that may be negated beyond its own.
    words: tuple[str, ...] = ()
    negated: tuple[str, ...] = ()
    # A part with a figure needs one of these, or a word of the subject, so that the figure is the subject's.
    figure_needs: tuple[str, ...] = ()
    not_priced: bool = False


_FIGURES = ("money", "percentage", "factor")
_OF_PARCELS = ("parcels", "all_of")
_CHARGED = (*_FIGURES, "charging", "adding", "plus", "slash", "counter", "piece", "weight_unit", "fee_word")
_OF_SIZES = (
    *(
        "number",
        "length",
        "length_unit",
        "length_word",
        "width_word",
        "height_word",
        "sides_sum",
        "three_sides",
    ),
    *("less", "less_or_equal", "plus", "times", "band_at_most_before"),
)
_SUBJECTS = (
    _Subject(
        "compensation", (*_FIGURES, *_OF_PARCELS, "freight", "currency", "slash"), (), ("with_compensation",)
    ),
    _Subject("transit_time", ("place", "place_word", "toward", "dash", "time", "number", *_OF_PARCELS)),
    _Subject("payment", ("freight", "charging", "percentage", "time", *_OF_PARCELS)),
    _Subject("goods", (*_OF_PARCELS, "serving"), ("serving",)),
    _Subject("scales", ("weight_word", "actual_weight", "charging", "freight", *_OF_PARCELS)),
    _Subject("terms", ("this_sheet", "freight", "takes_effect")),
    _Subject("labels", _OF_PARCELS, ("serving",)),
    _Subject("size_limit", (*_OF_SIZES, *_OF_PARCELS)),
    _Subject("thanks"),
    _Subject(
        "prepayment", (*_FIGURES, "slash", "freight", "offsetting", "about_payment"), (), ("offsetting",)
    ),
    _Subject("invoice", ("charging",)),
    _Subject(
        "handling", (*_CHARGED, *_OF_PARCELS, "freight", "fee_name"), ("charging", "adding"), ("least",), True
    ),
    _Subject("extras", (*_CHARGED, "by_choice", "dash", "number"), (), ("least", "by_choice"), True),
)
_SPAN = Rule("number ((dash | until) number)? time_unit")
_PARTS = Rule("!comma+")
_LEADING_PLACES = Rule(f"{PLACE_LIST} (with_goods | about_goods | particle)")
_SIZE_LIMIT = Rule(f"(weight_limit | {PER_PARCEL} | parcels | particle | list_comma | joining | {SIZE})+")
_LONGEST_ALLOWED = Rule("length_limit colon? length")
_OF_A_LETTER = Rule("party | particle | comma | offering | this_sheet")
_LEAD_IN = Rule(
    f"{_OF_A_LETTER}* (following {_OF_A_LETTER}* (freight | title_word) | (freight | title_word) following)"
)
_THING = Rule("percentage? (tax | fuel) | included_thing | fee_name | flag_residential fee_name?")
_LEAVING_OUT = Rule("excepting | not_includes | leaves_out")
_NONE_DUE = Rule(
    "(not_fuel | not_fee_name | not_everyday fee_name) (fuel | fee_name | either | flag_residential)*"
)
REASON = Rule("because (particle | joining | list_comma)* cause (cause | particle | joining | list_comma)*")
_NO_CHANGE = Rule("(place | everyday | freight | parcels)* unchanged | place place_word? not_adding")


def read_plain(tokens: Tokens) -> Meaning | None:
    if has_any(tokens, "heading_word") and has_only(
        tokens, "heading_word", "following", "number", "joining", "parcels"
    ):
        # 附件1 and 表2 are numbered, but 加收 2 is not.
        is_numbered = has_any(tokens, "number")
        return (
            None
            if is_numbered and has_any(tokens, "adding", "fee_name", "freight", "reducing", "discounting")
            else Plain(about="heading")
        )
    if REASON.whole(tokens):
        return Plain(about="reason")
    if _NO_CHANGE.whole(tokens) and all(place.kind == "others" for token in tokens for place in token.places):
        return Plain(about="reason")
    if _LEAD_IN.whole(tokens):
        return Plain(about="heading")
    if has_any(tokens, "region_word") and has_only(tokens, "region_word", "place_word", "parcels"):
        return Plain(about="region")
    if has_any(tokens, "in_service") and has_only(tokens, "in_service"):
        return Plain(about="in_service")
    if _LONGEST_ALLOWED.whole(tokens) or (_SIZE_LIMIT.whole(tokens) and _is_a_size_limit(tokens)):
        return Plain(about="size_limit")
    rest = without(tokens, _SPAN)
    subject = next((subject for subject in _SUBJECTS if _is_about(subject, rest)), None)
    if subject:
        return Plain(about=subject.name, not_priced=subject.not_priced and has_any(rest, *_FIGURES))
    is_a_span = len(rest) < len(tokens) and has_only(rest)
    return Plain(about="transit_time") if is_a_span and not DAYS.search(tokens) else None


def read_coverage(tokens: Tokens) -> list[Meaning] | None:
    """What the prices include or leave out. Fuel that they leave out is due, with no figure."""
    around = (
        "this_sheet",
        "freight",
        "joining",
        "either",
        "everyday",
        "all_of",
        "slash",
        "toward",
        "charging",
    )
    if _NONE_DUE.search(tokens) and has_only(without(tokens, _NONE_DUE), *around):
        return [Included(names=(FUEL,) if has_any(tokens, "not_fuel") else ())]
    leaves_out = _LEAVING_OUT.search(tokens)
    verbs = _LEAVING_OUT if leaves_out else Rule("includes")
    things = [match.tokens for match in _THING.all(tokens)]
    if not (things and verbs.search(tokens) and has_only(without(without(tokens, verbs), _THING), *around)):
        return None
    names = tuple(_name_of(thing) for thing in things)
    if not leaves_out:
        return [Included(names=names)]
    if any(has_any(thing, "percentage") or _is_a_fee(thing) for thing in things):
        return None
    due = [FUEL] if FUEL in names else []
    # In China, tax is due only where an invoice is asked for.
    if TAX in names and all(token.text.isascii() for token in tokens):
        due.append(TAX)
    fees = [Fee(scope=Scope(), kind="percentage", name=name, figure=None, is_for_all=True) for name in due]
    return [Plain(about="untaxed" if set(names) <= {TAX, FUEL} else "left_out", not_priced=not due), *fees]


def _name_of(thing: Tokens) -> str:
    return next((name for name in (FUEL, TAX) if has_any(thing, name)), thing[0].text)


def _is_a_fee(thing: Tokens) -> bool:
    return thing[0].is_a("fee_name") and not thing[0].is_a("fuel")


def _is_a_size_limit(tokens: Tokens) -> bool:
    """最长边不超过120cm, and not 最长边超过120cm, which heads what such parcels pay."""
    sizes = list(SIZE.all(tokens))
    return bool(sizes) and all(
        size["up_to"] and not has_any(size.tokens, "band_at_most_after") for size in sizes
    )


def _is_about(subject: _Subject, tokens: Tokens) -> bool:
    own = (f"about_{subject.name}", f"not_about_{subject.name}")
    if not has_any(tokens, *own):
        return False
    # Only a payment that comes off the bill again adds nothing to it.
    if subject.name == "prepayment" and has_any(tokens, *_FIGURES) and not has_any(tokens, "offsetting"):
        return False
    if subject.name == "goods" and (places := _LEADING_PLACES.at(tokens)):
        tokens = tokens[places.end - 1 :]
    if not all(_belongs(token, subject) for token in tokens):
        return False
    parts = [part.tokens for part in _PARTS.all(tokens)]
    if any(has_any(part, *_FIGURES) and not has_any(part, *own, *subject.figure_needs) for part in parts):
        return False
    # A refusal is of the goods only in the part that names them.
    if any(has_any(part, "not_serving") and not has_any(part, *own) for part in parts):
        return False
    return not subject.not_priced or _is_for_some_parcels(subject, tokens)


def _belongs(token: Token, subject: _Subject) -> bool:
    words = (f"about_{subject.name}", f"with_{subject.name}", "everyday", "calendar", "time_unit")
    if token.is_a("negated"):
        may_be_negated = (*words, *subject.negated, "particle")
        # 不收 and 不发 are refusals, whatever else those words can mean.
        is_a_refusal = token.is_a("not_serving") and "serving" not in subject.negated
        is_the_subjects = token.is_a(f"not_about_{subject.name}", f"not_with_{subject.name}")
        is_allowed = token.is_a(*(f"not_{word}" for word in may_be_negated))
        return is_allowed and (is_the_subjects or not is_a_refusal or subject.name == "handling")
    return has_only((token,), *words, *subject.words)


def _is_for_some_parcels(subject: _Subject, tokens: Tokens) -> bool:
    """Whether a charge is one that an ordinary parcel does not pay."""
    if subject.name == "handling":
        # 退件价格 on its own may say what the table is for.
        return has_any(
            tokens, *_FIGURES, "charging", "not_charging", "adding", "with_handling"
        ) or not has_any(tokens, "freight")
    is_priced = has_any(tokens, *_FIGURES, "number")
    return has_any(tokens, "by_choice") or not (
        is_priced and (PER_PARCEL.search(tokens) or not _has_piece(tokens))
    )


def _has_piece(tokens: Tokens) -> bool:
    return has_any(tokens, "piece", "percentage")
