"""Whatever no table accounts for, gathered into notes."""

from collections.abc import Iterator, Sequence

from qd_recipe.applying.workings import Loose, Workings
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.notes import read_note
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.statements import Statement
from qd_recipe.kinds import is_amount, is_number
from qd_sheets.cells import Cell
from qd_text.spelling import fold

_LONGEST_LABEL = 24


def notes_left(workings: Workings) -> list[Loose]:
    comments = [
        Loose((cell,), tuple(workings.beside.get(cell, ())), is_comment=True)
        for cell in workings.sheet.cells
        if cell.comment and (cell.text or not cell.struck)
    ]
    return list(dict.fromkeys([*workings.loose, *_blocks(_runs(workings)), *comments]))


def _runs(workings: Workings) -> Iterator[Sequence[Cell]]:
    """A row's cells are one note, unless something read, or a gap after a price, lies between them."""
    for cells in workings.grids[False].rows.values():
        run: list[Cell] = []
        for cell in cells:
            is_read = cell.address in workings.ledger
            is_apart = (
                run and cell.column > run[-1].column + 1 and is_amount(run[-1]) and not is_number(run[-1])
            )
            if run and (is_read or is_apart):
                yield _without_numbering(run)
                run = []
            run += [cell] if cell.text and not is_read else []
        if run:
            yield _without_numbering(run)


def _without_numbering(run: Sequence[Cell]) -> Sequence[Cell]:
    """备注 | 1 | 北京加收1元 is a note with its heading and number in cells of their own."""
    start = int(words.NOTE_HEADING.fills(fold(run[0].text).rstrip(":")))
    number, *rest = run[start:] or run
    is_numbered = rest and number.text.isdigit() and len(number.text) < 3 and not any(map(is_number, rest))
    return rest if is_numbered else run


def _blocks(runs: Iterator[Sequence[Cell]]) -> Iterator[Loose]:
    """Rows of numbers join the row above them, so that a table left unread is one question."""
    block: list[Cell] = []
    for run in runs:
        is_entry = any(map(is_number, run)) and (len(run) > 2 or not _is_explained(run))
        if block and not (is_entry and run[0].row - block[-1].row in (0, 1)):
            yield Loose(tuple(block))
            block = []
        if is_entry or (len(run) > 2 and all(len(cell.text) <= _LONGEST_LABEL for cell in run)):
            block += run
        else:
            yield Loose(tuple(run))
    if block:
        yield Loose(tuple(block))


def _is_explained(cells: Sequence[Cell]) -> bool:
    return all(
        isinstance(part, Statement) or part.reason for part in read_note(passage_in(cells, places=True))
    )
