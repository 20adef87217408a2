"""Weights beside unknown words, which their neighbours show to be the rungs of a ladder."""

from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

from qd_reader.completing.views import TableView
from qd_sheets.cells import Cell
from qd_text.phrases.label_parts import LabelPart, read_part
from qd_text.phrases.labels import read_label
from qd_text.phrases.vocabulary import label_tokens
from qd_text.tokens import text_of

_SHORTEST_COUNT = 3
_LONGEST_COUNT = 200


def counted_weight(view: TableView, cell: Cell) -> LabelPart | None:
    """The cell as a bare weight whose words are left to be shown, if a ladder counts through it: 6 PK.

    Whatever the words mean, weights that go up one by one from a known band are the tops of their bands.
    """
    own = _number_then_words(cell.text)
    is_counted = own and any(_is_counted(view, cell, *way) for way in ((0, 1), (1, 0)))
    return own if is_counted else None


@lru_cache(maxsize=1 << 10)
def _number_then_words(text: str) -> LabelPart | None:
    tokens = label_tokens(text)
    words = tokens[1:]
    if not (words and tokens[0].is_a("number", "weight")):
        return None
    if not all(word.kind == "unknown" or word.text == "." for word in words):
        return None
    return read_part(tokens[:1])._replace(cues=frozenset({"unknown_suffix"}), left_over=text_of(words))


def named_size(view: TableView, cell: Cell) -> LabelPart | None:
    """The cell as a bare weight whose words are left to be shown, if it is one of several rising sizes.

    In Small 2 kg, Medium 5 kg, Large 10 kg the words all differ, so they cannot all mean "from" or "per".
    """
    row, column = view.position(cell)
    for down, right in ((0, 1), (1, 0)):
        around = range(1 - _SHORTEST_COUNT, _SHORTEST_COUNT)
        sizes = [_size(view.at(row + step * down, column + step * right)) for step in around]
        if any(_are_sizes(sizes[start : start + _SHORTEST_COUNT]) for start in range(_SHORTEST_COUNT)):
            return read_label(cell.text).parts[0]._replace(unknown="")
    return None


def _size(cell: Cell | None) -> tuple[str, Decimal] | None:
    """The name and the grams of a cell that has only those."""
    label = read_label(cell.text) if cell else None
    if not (label and label.unknown and label.role == "price" and label.bounds and label.bounds.is_bare):
        return None
    grams = label.bounds.top.grams if label.bounds.top else None
    return (label.unknown, grams) if grams else None


def _are_sizes(sizes: list[tuple[str, Decimal] | None]) -> bool:
    by_name = dict(filter(None, sizes))
    return len(by_name) == len(sizes) and all(one < other for one, other in pairwise(by_name.values()))


def _is_counted(view: TableView, cell: Cell, down: int, right: int) -> bool:
    before, start = _run(view, cell, -down, -right)
    weights = [*before[::-1], *_run(view, cell, down, right)[0][1:]]
    known = read_label(start.text) if start else None
    if len(weights) < _SHORTEST_COUNT or not (known and known.bounds and known.bounds.top) or known.unknown:
        return False
    return all(0 < later - earlier <= 1 for earlier, later in pairwise([known.bounds.top.value, *weights]))


def _run(view: TableView, cell: Cell, down: int, right: int) -> tuple[list[Decimal], Cell | None]:
    """The numbers of such cells from this one on, and the first cell that is none."""
    row, column = view.position(cell)
    weights: list[Decimal] = []
    for step in range(_LONGEST_COUNT):
        other = view.at(row + step * down, column + step * right)
        part = _number_then_words(other.text) if other else None
        if not (part and part.bounds and part.bounds.top):
            return weights, other
        weights.append(part.bounds.top.value)
    return weights, None
