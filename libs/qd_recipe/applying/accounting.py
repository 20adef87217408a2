"""The cells of a table that it did not read: set aside for what their label says, read as notes, or asked."""

from collections.abc import Sequence

from qd_recipe.applying.limiting import limits_its_entry
from qd_recipe.applying.tables import TableReader
from qd_recipe.applying.workings import Loose, Where, Workings
from qd_recipe.asking import ADD, IGNORE, quoted
from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.labels import Label
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.qualifiers import FACTOR
from qd_recipe.grammar.reasons import NOT_PRICED, looks_like_money
from qd_recipe.grammar.words import Words
from qd_recipe.kinds import is_blank, is_number
from qd_recipe.topics import wording
from qd_sheets.cells import Cell
from qd_tariff.rows import Note
from qd_text.numbers import parse_number

_HOLDS_A_WEIGHT = Words(f"(?:{words.WAYBILL}|{words.BASE})[^|(]*\\([^)W]*W[^)W]*\\)")
# 第2公斤 is what that kilogram adds, and not what a parcel of two costs.
_ODD = Words(f"{cues.ODD_UNITS} 第_?W", "(?:second|third)_U")
_NO_PRICES = {*words.NOT_PRICES, *words.DESCRIBING, *words.NAMING} - {"remark", "band", "divisor"}


def account_for_table(workings: Workings, reader: TableReader) -> None:
    grid, header = reader.grid, reader.header
    others: dict[int, dict[Cell, None]] = {}
    right, priced = min(reader.body.right, grid.width), set(reader.price_columns)
    for row, wheres in reader.entries.items():
        shown = [grid.at(row, column) for column in range(reader.body.left, right + 1)]
        # Words that touch the table's side speak of their row, as those in a column of remarks do.
        shown += [cell for cell in [grid.at(row, right + 1)] if not (grid.across or is_number(cell))]
        for cell in dict.fromkeys(filter(None, shown)):
            column = grid.position(cell)[1]
            workings.beside.setdefault(cell, []).extend(wheres)
            if header.area.holds(*grid.position(cell)):
                continue
            if column not in reader.read_columns and cell.address not in workings.ledger:
                others.setdefault(column, {})[cell] = None
            elif column in priced and _is_signed(reader, cell, column):
                workings.loose.append(Loose((cell,), tuple(wheres), must_be_read=True))
            elif column in priced and _is_partly_read(workings, cell):
                workings.loose.append(Loose((cell,), tuple(wheres), must_be_read=True, is_price=True))
    for column, cells in others.items():
        _account_for_column(workings, reader, column, list(cells))
        _account_for_words(workings, reader, column, list(cells))
    for column in reader.read_columns:
        _account_for_label(workings, reader, column, is_priced=column in priced)
    for column in header.columns:
        label = header.label(column)
        is_plain_price = label.is_price and not looks_like_money(label.rest)
        if header.is_struck(column) or label.role in _NO_PRICES or (is_plain_price and column not in others):
            workings.mark([cell for cell in header.cells(column)[-1:] if _has_no_money(cell)], "not_a_price")


def _has_no_money(cell: Cell) -> bool:
    return not passage_in([cell]).all("M")


def _is_signed(reader: TableReader, cell: Cell, column: int) -> bool:
    """Among prices, +1 is more likely a difference than a price."""
    return cell.text.startswith(("+", "＋")) and not (reader.has_fees or reader.header.label(column).per)


def _is_partly_read(workings: Workings, cell: Cell) -> bool:
    read = (
        [] if is_number(cell) else [token.source in workings.used for token in passage_in([cell]).all("MN")]
    )
    return any(read) and not all(read)


def _account_for_column(workings: Workings, reader: TableReader, column: int, cells: list[Cell]) -> None:
    label, over = reader.header.label(column), reader.header.cells(column)
    numbers = [cell for cell in cells if is_number(cell)]
    if reader.header.is_struck(column):
        workings.mark(cells, "not_a_price")
    elif label.role in _NO_PRICES:
        is_apart = label.role in words.NOT_PRICES or label.role == "oversize"
        plain = (cell for cell in cells if is_apart or _is_plain(cell, dates=not reader.has_fees))
        workings.mark(plain, "not_a_price")
        if label.role in NOT_PRICED and numbers:
            text = " ".join(cell.text for cell in over)
            workings.notes.append(Note(cell=over[-1].address, text=text, reason=label.role, not_priced=True))
    elif label.text.has(words.WEIGHT_LIMIT) and reader.has_a_top:
        workings.mark([*over[-1:], *cells], "not_a_price")
    elif label.role == "divisor":
        workings.divisors += [token for cell in numbers for token in passage_in([cell]).all("N")]
        workings.mark([*over, *numbers], "used")
    elif numbers:
        _ask_about_column(workings, reader, column, numbers)


def _account_for_words(workings: Workings, reader: TableReader, column: int, cells: list[Cell]) -> None:
    """Words speak of their own rows, unless numbered. A date by a fee, or words under a price, are asked."""
    label = reader.header.label(column)
    for cell in cells:
        if limits_its_entry(cell, label, workings.beside[cell]):
            workings.loose.append(Loose((cell,), tuple(workings.beside[cell]), must_be_read=True))
        elif cell.address not in workings.ledger and not is_blank(cell):
            text = passage_in([cell], places=True)
            is_stray = (reader.has_fees and bool(text.all("D"))) or (
                (label.is_price or label.role in words.WEIGHT_COLUMNS) and looks_like_money(text)
            )
            beside = workings.beside[cell]
            is_stray = is_stray or _lists_more_places(reader, column, cell, beside)
            is_own = not (text.all("L") or len(beside) >= len(reader.entries) > 1)
            workings.loose.append(Loose((cell,), tuple(beside) if is_own else (), must_be_read=is_stray))
        if not cell.fault or label.role in _NO_PRICES:
            workings.mark([cell], "not_a_price")


def _lists_more_places(reader: TableReader, column: int, cell: Cell, beside: Sequence[Where]) -> bool:
    """With no label of its own, it may carry on the entry's destinations."""
    naming = reader.grid.turned(reader.table.destinations.spot).left
    if reader.header.cells(column) not in ([], reader.header.cells(naming)):
        return False
    own = {name for where in beside for p in where.destination.places for name in (p.name, *p.within)}
    named = read_destination(cell.text)
    return named.is_clear and any(place.kind != "zone" and place.name not in own for place in named.places)


def _is_plain(cell: Cell, *, dates: bool) -> bool:
    text = passage_in([cell])
    return not (text.all("M" if dates else "MD") or text.has(cues.ALARMS))


def _ask_about_column(workings: Workings, reader: TableReader, column: int, numbers: list[Cell]) -> None:
    over = reader.header.cells(column)
    about = f"{reader.about} {wording(over) or f'unlabelled {column - reader.body.left}'}"
    # Ignoring a column that adds nothing, or multiplies by one, says nothing about one that does more.
    if (values := {parse_number(cell.text) for cell in numbers}) in ({0}, {1}):
        about += " all zero" if values == {0} else " all one" * passage_in(over).has(FACTOR)
    subject = quoted(over) if over else f"no header, {quoted(numbers[:3])}"
    answer = workings.ask(
        "column", about, subject, [*over, *numbers], suggested=IGNORE if values == {0} else ""
    )
    if answer and answer.value == ADD:
        reader.add_fee(column, " ".join(over[-1].text.split())[:80] if over else "fee")
    workings.mark([*over[-1:], *numbers], "not_a_price" if answer else "unexplained")
    workings.mark(numbers if answer and answer.value == ADD else [], "used")


def _is_unusual(label: Label) -> bool:
    """续重(0.5kg进位) may still be a price for each kilogram, and 面单费(1kg内) a first price."""
    if label.role == "per_parcel" and label.text.has(_HOLDS_A_WEIGHT):
        return True
    is_rounded = label.per is not None and label.per.value != 1 and label.rest.has(cues.ROUNDING)
    return is_rounded or label.rest.has(cues.ALARMS) or label.text.has(_ODD)


def _account_for_label(workings: Workings, reader: TableReader, column: int, *, is_priced: bool) -> None:
    """Words in a price's header that the grammar did not take may be a condition, or another price."""
    label, cells = reader.header.label(column), reader.header.cells(column)
    if is_priced:
        stated = (amount for amount, _ in reader.header.stated(column) if amount)
        # A whole number with no unit is part of a name, as in 客户01.
        numbers = [
            *stated,
            *(token for token in label.rest.all("MNRW") if token.kind != "N" or token.value % 1),
        ]
        if _is_unusual(label) or not workings.used.issuperset(token.source for token in numbers):
            workings.loose.append(Loose(tuple(cells), must_be_read=True))
    elif label.role not in words.WEIGHT_COLUMNS:
        cells = list(filter(_has_no_money, cells[-1:]))
    workings.mark(cells, "used")
