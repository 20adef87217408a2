"""Numbers outside the tables that were read. Their labels must bear out the reason for leaving them."""

from collections.abc import Sequence
from decimal import Decimal

from qd_recipe.applying.tables import TableReader
from qd_recipe.applying.workings import Workings
from qd_recipe.draft import Recipe
from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.labels import Label, read_label
from qd_recipe.grammar.notes import read_note
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.reasons import NOT_PRICED
from qd_recipe.grammar.statements import Statement
from qd_recipe.kinds import is_number, label_of
from qd_sheets.cells import Cell
from qd_tariff.rows import Note
from qd_text.numbers import parse_number
from qd_text.spelling import fold

_CENT = Decimal("0.01")
_LABELLED = {*words.NOT_PRICES, "transit_time", "oversize", "code"}


def dismiss(workings: Workings, recipe: Recipe, readers: Sequence[TableReader]) -> None:
    """Dismissals of numbers. One of prose is checked clause by clause, when the note is read."""
    grid = workings.grids[False]
    areas = [(area.spot, reason) for area, reason in recipe.dismissed.items()]
    unpicked = [area for area, reason in areas if reason == "not_picked"]
    if unpicked and is_picked(workings, [cell for area in unpicked for cell in grid.cells_in(area)]):
        last = max((cell.row for cell in workings.sheet.cells if is_number(cell)), default=0)
        left = min((table.body.spot.left for table in recipe.tables), default=0)
        for area in unpicked:
            # Notes under all the tables are for all of them, unless they stand to the side with their own.
            cells = [
                cell
                for cell in grid.cells_in(area)
                if cell.row <= last or area.left > left or len(grid.rows[cell.row]) > 1
            ]
            if _is_other_prices(cells, readers):
                workings.mark(cells, "not_a_price")
    for area, reason in areas:
        if reason in _LABELLED:
            _dismiss_labelled(workings, list(grid.cells_in(area)), reason)


def is_picked(workings: Workings, left_out: Sequence[Cell]) -> bool:
    """Whether a person chose, and chose something that is not among the cells left out."""
    gone = set(left_out)
    kept = {fold(cell.text) for cell in workings.sheet.cells if cell not in gone and not is_number(cell)}
    for answer in workings.given:
        chosen = [fold(part) for part in answer.value.split(words.LABEL_JOINT)]
        if answer.kind == "table" and any(part in text for part in chosen for text in kept):
            return True
        if answer.topic.startswith("table:") and answer.value.startswith(words.UNNAMED_TABLE):
            return True
    return False


def _is_other_prices(cells: Sequence[Cell], readers: Sequence[TableReader]) -> bool:
    for reader in readers:
        if inside := [at for at in map(reader.grid.position, cells) if reader.body.holds(*at)]:
            return _is_other_variant(inside, reader)
    return _is_other_table(cells, readers)


def _is_other_variant(positions: Sequence[tuple[int, int]], reader: TableReader) -> bool:
    """Whole columns that price what the columns read do, or that are named apart."""
    rows, columns = (set(axis) for axis in zip(*positions, strict=True))
    is_whole = all(row in rows for row in reader.entries if reader.grid.at(row, min(columns)))
    read = {_kind(reader.header.label(column)) for column in reader.price_columns}
    labels = map(reader.header.label, columns)
    return is_whole and all(_kind(label) in read or not label.rest.is_blank for label in labels)


def _is_other_table(cells: Sequence[Cell], readers: Sequence[TableReader]) -> bool:
    """A table, not of fees, with a title of its own or with the places of those that were read."""
    texts = [passage_in([cell], places=True) for cell in cells if cell.text and not is_number(cell)]
    labels = [read_label(text) for text in texts if not text.all("MP")]
    prices = [label for label in labels if label.is_price or label.role == "band"]
    if not labels or (prices and all(label.fee for label in prices)):
        return False
    named = {place for text in texts for token in text.all("P") for place in token.places}
    wheres = (where for reader in readers for own in reader.entries.values() for where in own)
    priced = {place for where in wheres for place in where.destination.places}
    is_titled = _has_title(cells) and not words.REGIONS.within(fold(cells[0].text))
    return is_titled or (bool(prices) and 2 * len(named & priced) >= len(named))


def _has_title(cells: Sequence[Cell]) -> bool:
    return len(cells) > 1 and cells[0].row < cells[1].row


def _kind(label: Label) -> tuple[object, ...]:
    return label.role, label.fee, label.bounds and label.bounds.key


def _dismiss_labelled(workings: Workings, cells: Sequence[Cell], reason: str) -> None:
    """A label with the reason's words covers its row and its column; a title covers all under it."""
    labels = [cell for cell in cells if not is_number(cell) and read_label(passage_in([cell])).role == reason]
    rows, columns = {cell.row for cell in labels}, {cell.column: cell.row for cell in reversed(labels)}
    has_title = _has_title(cells) and cells[0] in labels[:1]
    if reason not in words.NOT_PRICES:
        has_title = has_title and not any(label_of(cell).text.all("WUM") for cell in cells)
    covered = [
        cell
        for cell in cells
        if has_title or cell.row in rows or columns.get(cell.column, cell.row + 1) <= cell.row
    ]
    workings.mark((cell for cell in covered if not _states_a_price(cell)), "not_a_price")
    if covered and reason in NOT_PRICED:
        workings.notes.append(
            Note(cell=labels[0].address, text=labels[0].text, reason=reason, not_priced=True)
        )


def _states_a_price(cell: Cell) -> bool:
    parts = () if is_number(cell) else read_note(passage_in([cell], places=True))
    return any(part.charges if isinstance(part, Statement) else False for part in parts)


def dismiss_rows(workings: Workings, readers: Sequence[TableReader]) -> None:
    """Rows of bare numbers that need no dismissal: scratch sums, and those whose label says what they are."""
    for cells in workings.grids[False].rows.values():
        shown = [cell for cell in cells if cell.text]
        if any(workings.ledger.get(cell.address) == "used" for cell in shown) or not any(
            map(is_number, shown)
        ):
            continue
        texts = [cell for cell in shown if not is_number(cell)]
        role = read_label(passage_in(texts)).role if len(texts) == 1 else ""
        is_sum = all(words.TOTAL.within(fold(cell.text)) and len(cell.text) < 12 for cell in texts)
        if role in _LABELLED and not passage_in(texts).has(cues.REPRICED):
            _dismiss_labelled(workings, shown, role)
        elif is_sum and (texts or not any(_continues(reader, shown) for reader in readers)):
            workings.mark(shown, "not_a_price")


def _continues(reader: TableReader, row: Sequence[Cell]) -> bool:
    """Whether a row of numbers is laid out like one of the table's own."""
    body, header = reader.table.body.spot, reader.table.header.spot
    columns = {cell.column for cell in row}
    if reader.table.across:
        return any(header.left <= column <= header.right for column in columns) and len(columns) > 1
    is_inside = body.top <= row[0].row <= body.bottom and columns & set(reader.price_columns)
    is_next = row[0].row == body.bottom + 1 and columns >= set(reader.price_columns)
    if is_inside or (is_next and not any(_sums_up(reader, cell) for cell in row)):
        return True
    return reader.table.destinations.spot.left in columns and len(columns) > 1


def _sums_up(reader: TableReader, cell: Cell) -> bool:
    """Whether it is the total or the mean of its column."""
    above = (parse_number(reader.grid.text(row, cell.column)) for row in reader.entries)
    prices = [price for price in above if price is not None]
    total, value = sum(prices, Decimal(0)), parse_number(cell.text) or Decimal(0)
    return len(prices) > 1 and any(abs(total / count - value) < _CENT for count in (1, len(prices)))
