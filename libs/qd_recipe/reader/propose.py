"""A recipe from the layout alone. What it cannot explain it leaves unread, and applying the recipe asks."""

from collections.abc import Sequence
from itertools import islice

from pydantic import ValidationError

from qd_errors import BadInput, TooLarge
from qd_recipe.draft import Recipe, Table
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.headers import Grid
from qd_recipe.hidden import settle_hidden
from qd_recipe.kinds import label_of
from qd_recipe.questions import Answer, Question
from qd_recipe.reader.bands import bands_of, pointer
from qd_recipe.reader.blocks import Block, sections_of
from qd_recipe.reader.choices import Choice, choices_in
from qd_recipe.reader.columns import Columns, tables_in
from qd_recipe.reader.margins import labelled_numbers, notes_to_read, states_a_charge, states_freight
from qd_recipe.reader.picking import choose
from qd_recipe.reader.titles import titles_of, unpicked_areas
from qd_recipe.reader.zones import find_zones
from qd_sheets.cells import Cell, Sheet
from qd_tariff.records import Record

MOST_TABLES = 200


class Proposal(Record):
    recipe: Recipe | None = None
    questions: list[Question] = []


def has_prices(sheet: Sheet) -> bool:
    return any(tables_in(sheet)) or _is_prose(sheet)


def propose(sheet: Sheet, picks: Sequence[str], answers: Sequence[Answer]) -> Proposal:
    sheet, hidden = settle_hidden(sheet, answers)
    if hidden:
        return Proposal(questions=hidden)
    grid, tables = Grid(sheet), _tables(sheet)
    free = set(sheet.cells).difference(*(grid.cells_in(block.area) for block, _ in tables))
    titles = titles_of(grid, [block for block, _ in tables], free)
    choices = [
        choice
        for (block, columns), own in zip(tables, titles, strict=True)
        for section in sections_of(block)
        for choice in choices_in(section, columns, (section.heading,) if section.heading else own)
    ]
    chosen = choose(sheet, choices, picks, answers)
    if isinstance(chosen, Question):
        return Proposal(questions=[chosen])
    try:
        return Proposal(recipe=_recipe(grid, choices, chosen, free))
    except ValidationError as error:
        raise TooLarge(
            f"worksheet {sheet.name} is more than a recipe holds: {error.errors()[0]['msg']}"
        ) from None


def _is_prose(sheet: Sheet) -> bool:
    return any(map(states_freight, sheet.cells))


def _tables(sheet: Sheet) -> list[tuple[Block, Columns]]:
    tables = list(islice(tables_in(sheet), MOST_TABLES + 1))
    if len(tables) > MOST_TABLES:
        raise TooLarge(f"worksheet {sheet.name} has more than {MOST_TABLES} tables")
    if not tables and not _is_prose(sheet):
        raise BadInput(f"worksheet {sheet.name} has no table of prices by destination and weight")
    return sorted(tables, key=lambda table: table[0].area)


def _recipe(grid: Grid, choices: list[Choice], chosen: list[Choice], free: set[Cell]) -> Recipe:
    unpicked = unpicked_areas(grid, choices, chosen)
    last = max((choice.block.area.bottom for choice in choices), default=0)
    # Where one table has notes of its own, those after the last table may be the last table's alone.
    if unpicked and all(choice.block.area.bottom < last for choice in chosen):
        above = {cell for cell in free if cell.row < last}
        free = above if any(map(states_a_charge, above)) else free
    free = free.difference(*map(grid.cells_in, unpicked))
    fields = {
        "tables": list(filter(None, map(_table, chosen))),
        "zones": find_zones(grid, chosen, free),
        "notes": list(dict.fromkeys(notes_to_read(grid, chosen, free))),
        "dismissed": dict(labelled_numbers(grid, free)) | {str(area): "not_picked" for area in unpicked},
    }
    return Recipe.model_validate(fields)


def _table(choice: Choice) -> Table | None:
    block, columns = choice.block, choice.columns
    named = [
        cell
        for cell in choice.titles
        if read_destination(cell.text).places and label_of(cell).role != "origin"
    ]
    elsewhere = named or block.header.cells(block.anchor)
    fields = {
        "header": str(block.grid.turned(block.header.area)),
        "body": str(block.grid.turned(block.body)),
        "destinations": pointer(block, columns.destination) if columns.destination else elsewhere[-1].address,
        "within": pointer(block, columns.within) if columns.within else None,
        "only": {pointer(block, column): text for column, text in choice.only.items()},
        "bands": bands_of(block, columns, choice.prices),
    }
    return Table.model_validate(fields) if fields["bands"] else None
