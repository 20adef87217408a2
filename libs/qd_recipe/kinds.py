"""What a cell looks like, before its place in any table is known."""

from functools import lru_cache

from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.labels import Label, read_label
from qd_recipe.grammar.passages import passage_of
from qd_recipe.grammar.phrases import read_phrase
from qd_recipe.grammar.words import Words
from qd_sheets.cells import Cell
from qd_text.numbers import parse_number
from qd_text.spelling import fold

_PAIR = Words("[MN]_?[/+]_?[MN]")
_NUMBER_AND_WORDS = Words(r"^N_?\((?!U) ^N_?/_?[UW]$")
_FEE_IN_BRACKETS = Words(r"^[^L(]+\([^)]*M")
_LONGEST_REST = 12
_LONGEST_LABEL = 80

_number = lru_cache(maxsize=1 << 14)(parse_number)


def label_of(cell: Cell | None) -> Label:
    """The cell read as a label. 江西省 is a place, and so no label for a column of provinces."""
    return _label(cell.text) if cell else Label()


@lru_cache(maxsize=1 << 14)
def _label(text: str) -> Label:
    if len(text) > _LONGEST_LABEL:
        return Label()
    label = read_label(passage_of(text))
    is_named_place = label.role in ("destination", "city", "zone") and read_destination(text).is_clear
    return label._replace(role="") if is_named_place else label


def is_number(cell: Cell | None) -> bool:
    return cell is not None and _number(cell.text) is not None


def is_pair(cell: Cell | None) -> bool:
    """A first price and a further rate in one cell: 8/5."""
    return cell is not None and _PAIR.fills(passage_of(cell.text).shape)


def roles_in_pair(label: Label) -> tuple[str, str]:
    """In the order of its header: 首重/续重, or the other way round."""
    both = (row for row in label.text.shape.split("|") if words.FIRST.within(row) and words.STEP.within(row))
    before_first = words.FIRST.pattern.split([label.text.shape, *both][-1])[0]
    return ("step_price", "first_price") if words.STEP.within(before_first) else ("first_price", "step_price")


def is_amount(cell: Cell | None) -> bool:
    """A number, or a price in prose."""
    return cell is not None and (is_number(cell) or _is_prose_price(cell.text))


@lru_cache(maxsize=1 << 14)
def _is_prose_price(text: str) -> bool:
    passage = passage_of(text)
    if passage.all("M") or _PAIR.fills(passage.shape) or passage.has(_NUMBER_AND_WORDS):
        return True
    return len(passage.all("N")) > 1 and bool(read_phrase(passage))


def is_struck(cell: Cell | None) -> bool:
    return cell is not None and bool(cell.struck) and not cell.text


def is_blank(cell: Cell | None) -> bool:
    """Empty, or marked as not offered."""
    return not (cell and cell.text) or (not is_number(cell) and words.NOT_OFFERED.fills(fold(cell.text)))


def stands_for_a_price(cell: Cell | None) -> bool:
    """An amount, or what is put in the place of one."""
    return cell is not None and (is_amount(cell) or is_blank(cell) or words.DITTO.fills(cell.text))


def is_place(cell: Cell | None) -> bool:
    if not cell or not cell.text or is_number(cell):
        return False
    named, label = read_destination(cell.text), label_of(cell)
    if not named.places:
        return words.VAGUE_PLACE.fills(fold(cell.text))
    is_code_alike = label.role in words.WEIGHT_COLUMNS or (
        label.role in ("band", "code") and label.rest.is_blank
    )
    is_label = is_code_alike or (label.is_price and not (named.is_clear or label.text.has(_FEE_IN_BRACKETS)))
    return len(named.rest) <= _LONGEST_REST and not is_label


def is_band(cell: Cell | None) -> bool:
    """1-2kg, or 首重1kg: a label that says which weights its row is for."""
    label = label_of(cell)
    return (label.bounds is not None or label.role in ("first_price", "step_price")) and label.rest.is_blank
