"""A cell's words without what changes from month to month: its amounts, its dates and its list of places."""

import re
from functools import lru_cache

from qd_sheets.cells import Cell
from qd_text.grammar import Rule
from qd_text.tokens import Token, Tokens, tokens_in

NUMBER, PLACES, LIST_MARK = "#", "<places>", "<n>"
_DATE = "<date>"

_PERIOD = Rule("(number dash)? (date | year) ((number? dash)? date)* ends_period*")
_NAMES_ONLY = Rule(
    "place (place | list_comma | comma | slash | stop | semicolon | line_break | open | close)*"
)
# The 0 of 0-0.5kg is a weight too.
_LOWER_BOUND = Rule("bound:number !(number | money | weight) ? !(number | money | weight) ? weight")


def cell_mask(cell: Cell) -> str:
    """The mask of its text, with anything that is struck out, hidden or commented on."""
    marks = [f"<struck {mask(cell.struck, keeps_places=True)}>"] if cell.struck else []
    if cell.hidden:
        marks.append("<hidden>")
    if cell.comment:
        marks.append(f"<comment {mask(cell.comment, keeps_places=True)}>")
    return mask(cell.text) + "".join(marks)


@lru_cache(maxsize=1 << 14)
def mask(text: str, *, keeps_places: bool = False) -> str:
    """The folded text with `#` for each amount. Places stay in a note, and go from a list or a zone's."""
    tokens = tokens_in(text)
    if not keeps_places and _NAMES_ONLY.whole(tokens):
        return PLACES
    hides_places = not keeps_places and _defines_a_zone(tokens)
    bounds = {match.first("bound") for match in _LOWER_BOUND.all(tokens)}
    dated = {token for match in _PERIOD.all(tokens) for token in match.tokens}
    pieces = []
    for token in tokens:
        if token in dated:
            pieces.append(_DATE)
        elif hides_places and (_is_member(token) or token.is_a("list_comma")):
            pieces.append(PLACES)
        else:
            pieces.append(token.text if token in bounds else _masked(token))
    return _joined(pieces)


def months_in(text: str) -> str:
    """Its dates that have no day."""
    return " ".join(token.text for token in tokens_in(text) if token.dates and not token.dates[0].day)


def _masked(token: Token) -> str:
    if token.kind == "list_mark":
        return LIST_MARK
    return NUMBER if token.is_a("number", "money", "percentage", "factor", "identifier") else token.text


def _is_member(token: Token) -> bool:
    return bool(token.places) and all(place.kind != "zone" for place in token.places)


def _defines_a_zone(tokens: Tokens) -> bool:
    """Whether a zone leads, other places follow, and there is no amount, as in 一区：江苏、浙江."""
    named = [token for token in tokens if token.places]
    has_amount = any(token.is_a("number", "money", "percentage", "factor") for token in tokens)
    return len(named) > 1 and not _is_member(named[0]) and any(map(_is_member, named)) and not has_amount


def _joined(pieces: list[str]) -> str:
    """The pieces with a space only between Latin words, and with each run of dates or places as one."""
    text = re.sub(r"(?<![a-z]) | (?![a-z])", "", " ".join(" ".join(pieces).split()))
    return re.sub(rf"({_DATE}|{PLACES})\1+", r"\1", text)
