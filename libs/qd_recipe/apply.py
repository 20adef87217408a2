"""Applying a recipe to a sheet: the tariff, and an account of every cell, whoever wrote the recipe."""

from collections import Counter
from collections.abc import Iterable, Sequence

from qd_recipe.applying import facts
from qd_recipe.applying.accounting import account_for_table
from qd_recipe.applying.dismissals import dismiss, dismiss_rows, is_picked
from qd_recipe.applying.leftovers import notes_left
from qd_recipe.applying.lines import read_line
from qd_recipe.applying.notes import NoteReader
from qd_recipe.applying.rows import rows_of
from qd_recipe.applying.tables import TableReader
from qd_recipe.applying.workings import Workings
from qd_recipe.applying.zones import add_zones_from_elsewhere, read_zones
from qd_recipe.asking import quoted
from qd_recipe.conventions import assumptions_of
from qd_recipe.draft import Recipe, Table
from qd_recipe.hidden import settle_hidden
from qd_recipe.kinds import is_number
from qd_recipe.outcomes import Reading
from qd_recipe.questions import Answer
from qd_recipe.references import Area
from qd_recipe.topics import wording
from qd_sheets.cells import Cell, Sheet
from qd_tariff.rows import Tariff


def apply(recipe: Recipe, sheet: Sheet, answers: Sequence[Answer]) -> Reading:
    sheet, hidden = settle_hidden(sheet, answers)
    workings = Workings(sheet, answers, questions={question.topic: question for question in hidden})
    effective = facts.effective_date(workings, recipe)
    workings.dated = effective[0] if effective else None
    notes = NoteReader(workings)
    _read_cells(workings, recipe, notes)
    open_before = len(workings.questions)
    rows = rows_of(workings)
    if len(workings.questions) == open_before:
        notes.doubt_rules(rows)
    notes.ask()
    _ask_about_faults(workings)
    divisor = facts.divisor(workings, recipe)
    currency = facts.currency(workings, recipe, rows)
    stated = {"currency": currency, "effective_date": effective, "volumetric_divisor": divisor}
    tariff = Tariff(
        currency=currency[0],
        effective_date=effective[0] if effective else None,
        volumetric_divisor=divisor[0] if divisor else None,
        details=rows,
        notes=list({(note.cell, note.text): note for note in workings.notes}.values()),
        sources={name: fact[1] for name, fact in stated.items() if fact},
    )
    if not rows and not workings.questions:
        workings.problem("the recipe reads no price; point a table at the sheet's prices")
    return Reading(
        tariff=tariff if rows else None,
        questions=list(workings.questions.values()),
        problems=list(workings.problems),
        assumptions=assumptions_of(workings.conventions),
        ledger={cell.address: workings.ledger.get(cell.address, "not_a_price") for cell in sheet.cells},
        money=sorted(workings.money),
        destination_cells=sorted(workings.destination_cells),
    )


def _read_cells(workings: Workings, recipe: Recipe, notes: NoteReader) -> None:
    listed = _cells_in(workings, recipe.notes)
    reasons = {cell: why for area, why in recipe.dismissed.items() for cell in _cells_in(workings, [area])}
    for zones in recipe.zones:
        read_zones(workings, zones)
    notes.define_zones(listed)
    add_zones_from_elsewhere(workings)
    readers = _read_tables(workings, recipe.tables)
    for number, line in enumerate(recipe.lines):
        read_line(workings, line, number)
    workings.mark(
        (cell for cell in workings.pointed if is_number(cell) and cell.address in workings.used), "used"
    )
    dismiss(workings, recipe, readers)
    for reader in readers:
        account_for_table(workings, reader)
    dismiss_rows(workings, readers)
    for note in notes_left(workings):
        dismissal = "" if note.is_comment else reasons.get(note.cells[-1], "")
        notes.read(note, is_listed=not listed.isdisjoint(note.cells), dismissal=dismissal)


def _cells_in(workings: Workings, areas: Iterable[Area]) -> set[Cell]:
    return {cell for area in areas for cell in workings.grids[False].cells_in(area.spot)}


def _read_tables(workings: Workings, tables: Sequence[Table]) -> list[TableReader]:
    readers = [TableReader(workings, table) for table in tables]
    # Tables under one header share their questions. Those under two that read alike are told apart.
    alike: dict[str, list[Area]] = {}
    for about, header in dict.fromkeys((reader.about, reader.table.header) for reader in readers):
        alike.setdefault(about, []).append(header)
    for reader in readers:
        if len(headers := alike[reader.about]) > 1:
            reader.about += (
                f" {headers.index(reader.table.header) + 1}/{len(headers)} {_title(reader)}".rstrip()
            )
        reader.read()
        left_out = [cell for row in reader.left_out for cell in reader.cells.whole(row)]
        if left_out and reader.entries and is_picked(workings, left_out):
            workings.mark(left_out, "not_a_price")
    return readers


def _title(reader: TableReader) -> str:
    above = reader.workings.grids[False].rows.get(reader.table.header.spot.top - 1, [])
    return wording(above) if len(above) == 1 else ""


def _ask_about_faults(workings: Workings) -> None:
    """A fault in a column that sets no price, such as a failed look-up of a name, does no harm."""
    faults = [c for c in workings.sheet.cells if c.fault and workings.ledger.get(c.address) != "not_a_price"]
    if not faults:
        return
    rows = workings.grids[False].rows
    about = "; ".join(
        f"{wording(rows[row])} ({count})" for row, count in Counter(c.row for c in faults).items()
    )
    subject = ", ".join(quoted([cell]) for cell in faults[:6]) + ", …" * (len(faults) > 6)
    if not workings.ask("fault", about, subject, faults):
        workings.mark(faults, "unexplained")
