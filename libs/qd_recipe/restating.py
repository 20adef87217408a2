"""A note in a person's plainer words. What is stored has `#n`, the note's n-th number, for each amount."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from qd_errors import BadInput
from qd_recipe.grammar.notes import read_note
from qd_recipe.grammar.passages import Passage, passage_of
from qd_recipe.grammar.statements import Statement
from qd_recipe.grammar.tokens import Token, numbers_in
from qd_sheets.cells import Cell
from qd_text.numbers import parse_number
from qd_text.spelling import fold

_REFERENCE = re.compile(r"#(\d{1,3})")
_FORM = "`ignore`, or a restatement such as `北京 加收 1元/票` or `新疆 首重1kg 15元, 续重 12元/kg`"


class Cited(NamedTuple):
    source: str
    kind: str
    value: Decimal


def numbers_of(cells: Sequence[Cell], *, comment: bool = False) -> list[Cited]:
    cited = []
    for cell in cells:
        text, where = (cell.comment, f"comment:{cell.address}") if comment else (cell.text, cell.address)
        for nth, number in enumerate(numbers_in(text), 1):
            source = where if parse_number(text) is not None else f"{where}#{nth}"
            cited.append(Cited(source, number.kind, number.value))
    return cited


def stored_form(restated: str, numbers: Sequence[Cited]) -> str:
    """Raises BadInput for words that the grammar cannot read, or an amount that the note does not have."""
    typed = fold(restated)
    named = [int(nth) for nth in _REFERENCE.findall(typed)]
    if not all(0 < nth <= len(numbers) for nth in named):
        raise BadInput(f"the note has {len(numbers)} numbers, so #{max(named)} is none of them")
    text = _filled(typed, numbers)
    if not _statements(passage_of(text, places=True)):
        raise BadInput(f"{restated[:60]!r} cannot be read; answer {_FORM}")
    amounts = passage_of(text, places=True).all("MN")
    if named and len(named) != len(amounts):
        raise BadInput("write every amount as #n, the note's n-th number, or none of them")
    references = named or [_position(amount, amounts, numbers) for amount in amounts]
    for amount, nth in reversed(list(zip(amounts, references, strict=True))):
        unit = "元" if amount.kind == "M" else ""
        text = f"{text[: amount.start]} #{nth}{unit} {text[amount.end :]}"
    return " ".join(text.split())


def statements_from(stored: str, numbers: Sequence[Cited], source: str) -> list[Statement]:
    """With this month's amounts. Weights and places cite `source`, the answer."""
    named = [int(nth) for nth in _REFERENCE.findall(stored)]
    if not all(0 < nth <= len(numbers) for nth in named):
        return []
    text = passage_of(_filled(stored, numbers), places=True)
    if len(text.all("MN")) != len(named):
        return []
    cited = iter(numbers[nth - 1].source for nth in named)
    tokens = [
        token and token._replace(source=next(cited) if token.kind in "MN" else source)
        for token in text.tokens
    ]
    return _statements(Passage(text.shape, tuple(tokens)))


def _filled(text: str, numbers: Sequence[Cited]) -> str:
    return _REFERENCE.sub(lambda nth: f"{numbers[int(nth[1]) - 1].value:f}", text)


def _statements(text: Passage) -> list[Statement]:
    parts = [part for part in read_note(text, bare_prices=True) if not part.text.is_blank]
    statements = [part for part in parts if isinstance(part, Statement)]
    return statements if len(statements) == len(parts) else []


def _position(amount: Token, amounts: Sequence[Token], numbers: Sequence[Cited]) -> int:
    """Equal amounts are matched in their order, since next month they may differ."""
    equal = [nth for nth, number in enumerate(numbers, 1) if number.value == amount.value]
    equal = [nth for nth in equal if numbers[nth - 1].kind in "MN"] or [
        nth for nth in equal if numbers[nth - 1].kind == "Q"
    ]
    uses = [other for other in amounts if other.value == amount.value]
    if not equal:
        raise BadInput(f"the note has no amount {amount.value}; a price can only come from the sheet")
    if len(equal) > 1 and len(equal) != len(uses):
        choices = " or ".join(f"#{nth}" for nth in equal)
        raise BadInput(f"the note has {amount.value} more than once; write {choices} in its place")
    return equal[uses.index(amount) if len(equal) > 1 else 0]
