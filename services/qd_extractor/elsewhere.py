"""What the other worksheets say of a quote: the places of its zones, or a change to its prices."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from qd_errors import BadInput
from qd_recipe.asking import IGNORE
from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.notes import Part, read_note
from qd_recipe.grammar.passages import Passage, passage_in, passage_of
from qd_recipe.grammar.statements import Statement
from qd_recipe.grammar.words import Words
from qd_recipe.kinds import is_number
from qd_recipe.questions import Answer, Question
from qd_recipe.reader.columns import tables_in
from qd_recipe.reader.zones import zones_from_worksheets
from qd_sheets.cells import Cell, Sheet
from qd_sheets.workbook import Workbook
from qd_text.spelling import fold

_FEW_WORKSHEETS = 6
_ADDS_OR_TAKES_OFF = Words(f"(?:{words.ADDED}|[减降]|下调|优惠)_?[MNR]")
_MOST_QUOTED, _LONGEST_QUOTE = 5, 120


class Sign(NamedTuple):
    """Something on a worksheet that may change a price. An answer holds while `content` stays the same."""

    shown: str
    content: str


def zones_of(quote: Sheet, names: list[str], read: Callable[[str], Sheet]) -> list[Answer]:
    """Among many worksheets, only those whose names speak of zones are read."""
    lists = [name for name in names if len(names) <= _FEW_WORKSHEETS or _names_zones(passage_of(name))]
    others = [name for name in lists if name != quote.name]
    return zones_from_worksheets(quote, map(read, others)) if others else []


def signs_on(book: Workbook, name: str, read: Callable[[str], Sheet]) -> list[Sign]:
    """None on a worksheet with freight of its own, since its notes are about that."""
    prices = [label for _, columns in tables_in(book.glance(name)) for label in columns.prices.values()]
    if not all(label.fee or label.text.has(words.ADDED) for label in prices):
        return []
    try:
        sheet, pictures = read(name), book.pictures(name)
    except BadInput as error:
        return [Sign(f"{name.strip()} ({error})", name)]
    signs = [
        Sign(f"a picture ({name} {picture.anchor})", hashlib.sha256(picture.content).hexdigest())
        for picture in pictures
    ]
    # A number at the start of its row only counts the notes.
    has_figures = any(is_number(cell) and cell.row == before.row for before, cell in pairwise(sheet.cells))
    is_unread_quote = words.TITLE.within(fold(name)) and has_figures
    is_list = _alters(passage_of(name)) and any(
        "P" in passage_in([c], places=True).shape for c in sheet.cells
    )
    for cells in [sheet.cells] if prices or is_unread_quote or is_list else _notes_on_prices(sheet):
        text = " ".join(cell.text for cell in cells)
        signs.append(Sign(f"“{text[:_LONGEST_QUOTE]}” ({name} {cells[0].address})", text))
    return signs


def question_about(quote: Sheet, signs: Mapping[str, Sequence[Sign]]) -> Question | None:
    """A recipe cannot point at another worksheet, so a person must say that it does not apply."""
    found = [sign for name, own in signs.items() if name != quote.name for sign in own]
    if _states_a_change(passage_of(quote.name)):
        found.append(Sign(f"the name “{quote.name}”", quote.name))
    if not found:
        return None
    quoted = " ".join(sign.shown for sign in found[:_MOST_QUOTED])
    if len(found) > _MOST_QUOTED:
        quoted += f" (+{len(found) - _MOST_QUOTED})"
    # The digest keeps the amounts out of an asset.
    digest = hashlib.sha256("\n".join(sign.content for sign in found).encode()).hexdigest()[:16]
    return Question(
        kind="note",
        topic=f"elsewhere:{digest}",
        text=f"Something outside the quote may change its prices: {quoted}. "
        "If it does, copy it under the quote and run the sheet again. If not, answer `ignore`.",
        text_zh=f"报价表之外的内容可能影响价格：{quoted}。"
        "若有影响，请把它复制到报价下方后重新上传；若无影响，请回答 ignore。",
        options=[IGNORE],
    )


def _states_a_change(name: Passage) -> bool:
    is_discount = any(ratio.text.endswith("折") for ratio in name.all("R"))
    return is_discount or name.has(_ADDS_OR_TAKES_OFF)


def _names_zones(name: Passage) -> bool:
    return name.has(words.NAMING["zone"]) or name.has(words.NAMING["destination"])


def _notes_on_prices(sheet: Sheet) -> Iterator[Sequence[Cell]]:
    """Each such cell, or the row of a place that stands beside or under a word such as 加收."""
    is_altered = False
    for _, in_row in groupby((cell for cell in sheet.cells if cell.text), lambda cell: cell.row):
        row = list(in_row)
        texts = {cell: passage_in([cell], places=True) for cell in row if not is_number(cell)}
        is_altered = is_altered or any(text.has(words.ADDED) for text in texts.values())
        is_headed = is_altered and len(texts) < len(row)
        if notes := [[cell] for cell, text in texts.items() if _may_change_a_price(text)]:
            yield from notes
        elif (is_headed or any(map(_alters, texts.values()))) and _states_for_places(row):
            yield row


def _alters(text: Passage) -> bool:
    return any(map(text.has, (cues.ALARMS, cues.WITHDRAWN, words.ADDED, words.UNSERVED)))


def _may_change_a_price(note: Passage) -> bool:
    """A total has an amount and a heading has an alarming word, but neither has both, or a place."""
    is_about_a_place = "P" in note.shape and note.shape != "P"
    is_suspect = is_about_a_place or note.has(cues.REPRICED) or (note.all("MRNQW") and _alters(note))
    return bool(is_suspect) and any(map(_bears_on_a_price, read_note(note)))


def _states_for_places(row: Sequence[Cell]) -> bool:
    note = passage_in(row, places=True)
    return bool(note.all("P")) and _may_change_a_price(note)


def _bears_on_a_price(part: Part) -> bool:
    return part.kind not in ("zone", "effective") if isinstance(part, Statement) else part.unexplained
