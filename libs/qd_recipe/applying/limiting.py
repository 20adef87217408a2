"""Words beside an entry that take its price away, or keep it to a part of its place."""

from collections.abc import Sequence

from qd_recipe.applying.workings import Where
from qd_recipe.grammar import qualifiers
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.labels import Label
from qd_recipe.grammar.passages import passage_in
from qd_recipe.kinds import is_blank, is_number
from qd_sheets.cells import Cell
from qd_text.spelling import fold

# What these columns withdraw is their own service or price, and not the entry.
_APART = (*words.NOT_PRICES, "oversize", "divisor", "origin", "code")
_LONGEST_REMARK = 30
_ON_OTHER_MATTERS = ("transit_time", "product")


def limits_its_entry(cell: Cell, over: Label, beside: Sequence[Where]) -> bool:
    if over.role in _APART or over.is_price or is_number(cell):
        return False
    return _withdraws(cell, over) or (over.role not in _ON_OTHER_MATTERS and _narrows(cell, over, beside))


def _withdraws(cell: Cell, over: Label) -> bool:
    if qualifiers.NO.fills(fold(cell.text)):
        return over.text.has(qualifiers.IS_SERVED)
    if qualifiers.YES.fills(fold(cell.text)):
        return over.text.has(qualifiers.IS_HALTED)
    text = passage_in([cell], places=True)
    # A remark with a subject of its own is a note like any other.
    has_subject = text.all("PMW") or text.has(qualifiers.SOME_PARCELS) or len(text.shape) > _LONGEST_REMARK
    return text.has(qualifiers.ANOTHER_PRICE) or (text.has(qualifiers.WITHDRAWN) and not has_subject)


def _narrows(cell: Cell, over: Label, beside: Sequence[Where]) -> bool:
    """It names a part of the entry's place: the only part that is priced, or one that is not."""
    if is_blank(cell) or words.WHOLE_PROVINCE.fills(fold(cell.text)) or over.text.has(qualifiers.ON_THE_WAY):
        return False
    if qualifiers.ONLY_A_PART.within(fold(cell.text)):
        return True
    if over.role == "remark" and not read_destination(cell.text).is_clear:
        return False
    own = {place.name for where in beside for place in where.destination.places}
    named = read_destination(cell.text).places
    if over.text.has(qualifiers.LEAVES_OUT):
        return bool(named) or over.role in words.NAMING
    if over.text.has(qualifiers.DISTRICTS):
        return own.isdisjoint(place.name for place in named)
    return any(place.name not in own and not own.isdisjoint(place.within) for place in named)
