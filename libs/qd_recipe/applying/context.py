"""Clauses that their own words leave harmless, but that their place on the sheet does not."""

from qd_recipe.applying.workings import Loose, Workings
from qd_recipe.grammar import cues, qualifiers
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.notes import Aside, Part
from qd_recipe.grammar.reasons import looks_like_money, reason_named
from qd_recipe.grammar.words import Words
from qd_text.spelling import fold

# A heading may stand this many rows above its table.
_REACH = 2
_CARRIED = ("transit_time", "remark", "weighing", "compensation", "prepayment")
# Chinese puts what a clause is about first. A place elsewhere, or with nothing said of it, is part of a name.
_ABOUT_A_PLACE = Words(
    f"^[_L*(]*(?:{words.NOTE_HEADING}[_:]*)?(?:目前|暂时|{words.PLACE_FILLER})*P.*{cues.PREDICATE} "
    r"^[\x00-\x7f]*$"
)


def in_its_context(workings: Workings, note: Loose, part: Part) -> Part:
    if not isinstance(part, Aside) or part.unexplained:
        return part
    if part.reason == "remote_address" and _may_price_remote_places(workings):
        return Aside(part.text, unexplained=looks_like_money(part.text))
    # A reason that is only carried on from the clause before says nothing of this one's place.
    is_excused = part.reason and (part.reason not in _CARRIED or reason_named(part.text, part.text))
    if not is_excused and _speaks_of_a_place(part) and (note.beside or _is_a_footnote(workings, note)):
        return Aside(part.text, unexplained=True)
    return part


def _may_price_remote_places(workings: Workings) -> bool:
    """Abroad, what is remote is an address. At home it may be a province of the table."""
    kinds = {place.kind for offer in workings.offers for place in offer.where.destination.places}
    is_abroad = kinds <= {"country", "zone", "others"} and ("country" in kinds or not workings.is_chinese)
    return not is_abroad or any(words.REMOTE.within(fold(cell.text)) for cell in workings.beside)


def _speaks_of_a_place(clause: Aside) -> bool:
    """The ways to withdraw or reprice a place are too many to list, so the harmless words are listed."""
    named = (place for token in clause.text.all("P") for place in token.places)
    if all(place.kind in ("others", "zone") for place in named):
        return False
    says_more = not clause.text.without(qualifiers.WHERE_AND_HOW_HEAVY, words.NOTE_HEADING).is_blank
    return says_more and clause.text.has(_ABOUT_A_PLACE) and not clause.text.has(cues.BESIDE_A_PLACE)


def _is_a_footnote(workings: Workings, note: Loose) -> bool:
    """It is under a table and heads none, so it is no letterhead or title."""
    row, rows = note.cells[-1].row, workings.grids[False].rows
    below = (cell for later in range(row + 1, row + 1 + _REACH) for cell in rows.get(later, ()))
    is_heading = any(workings.ledger.get(cell.address) == "used" for cell in below)
    return not is_heading and any(cell.row < row for cell in workings.beside)
