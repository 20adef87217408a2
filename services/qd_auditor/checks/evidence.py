"""What the sheet itself says of each number that a tariff cites."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from qd_auditor.checks.sites import Entry, Sites
from qd_recipe.asking import ADD, IGNORE, quoted, topic_of
from qd_recipe.draft import MONEY_FIELDS, Recipe
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds
from qd_recipe.grammar.currencies import Currencies
from qd_recipe.grammar.labels import Label
from qd_recipe.grammar.notes import read_note
from qd_recipe.grammar.passages import Passage, passage_in, passage_of
from qd_recipe.grammar.phrases import terms_in
from qd_recipe.grammar.statements import Statement
from qd_recipe.grammar.tokens import Token
from qd_recipe.grammar.words import Words
from qd_recipe.kinds import roles_in_pair
from qd_recipe.questions import Answer
from qd_recipe.references import Spot
from qd_recipe.topics import masked, wording
from qd_sheets.cells import Cell, Sheet
from qd_tariff.rows import Row, Tariff
from qd_text.numbers import parse_number

_CITED = re.compile(r"(comment:)?([A-Z]{1,3}[1-9][0-9]{0,6})(#[0-9]+)?")
_UNIT_STATED = Words(f"{words.UNIT_STATED} {words.ALL_PER_WEIGHT}")


class Said(NamedTuple):
    """One amount, with what the words around it, its header and its entry say that it is."""

    cell: Cell
    amount: Token
    label: Label = Label()
    is_fee: bool = False
    entry: Entry | None = None
    # Where the amount is in prose that the grammar reads whole.
    statement: Statement | None = None
    # Where a person has said what its words mean.
    is_restated: bool = False

    @property
    def column(self) -> int:
        return self.entry.header.grid.position(self.cell)[1] if self.entry else 0

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(dict.fromkeys((*self.label.cells, self.cell)))

    @property
    def words(self) -> str:
        """Its label, quoted."""
        return quoted(self.label.cells or [self.cell])


class Evidence:
    def __init__(self, recipe: Recipe, sheet: Sheet, answers: Sequence[Answer], tariff: Tariff) -> None:
        self.recipe, self.sheet, self.answers, self.tariff = recipe, sheet, answers, tariff
        self.sites = Sites(recipe, sheet)
        self.currencies = Currencies(sheet.cells)
        self.rows_to: dict[str, list[Row]] = defaultdict(list)
        for row in tariff.details:
            self.rows_to[row.destination].append(row)
        self._terms: dict[tuple[str, str], list[Said]] = {}
        self._tokens: dict[str, Token | None] = {}
        self._statements: dict[Cell, list[Statement]] = {}

    def cell(self, source: str) -> Cell | None:
        found = _CITED.fullmatch(source)
        return self.sheet.get(found[2]) if found else None

    def place_cell(self, row: Row) -> Cell | None:
        return self.cell(row.sources.get("destination", ""))

    def token(self, source: str) -> Token | None:
        """A source with no `#` is a cell that is one number, or the unit in a label."""
        if source not in self._tokens and (cell := self.cell(source)):
            text = cell.comment if source.startswith("comment:") else cell.text
            tokens = passage_of(text, source.partition("#")[0]).all("WMNRQU")
            self._tokens[source] = next((token for token in tokens if token.source == source), None)
        return self._tokens.get(source)

    def answered(self, *forms: str) -> list[Answer]:
        return [answer for answer in self.answers if answer.topic.partition(":")[0] in forms]

    @cached_property
    def has_added_column(self) -> bool:
        """A person said that some column's numbers are a fee."""
        return any(answer.value == ADD for answer in self.answered("column"))

    def answers_on(self, cell: Cell) -> list[Answer]:
        """A person's words on the note that this cell is, or is a part of."""
        if not (answers := self.answered("note", "notes", "comment")):
            return []
        texts = [masked(passage_of(text, places=True)) for text in (cell.text, cell.comment) if text]
        return [answer for answer in answers if any(text in answer.topic for text in texts)]

    def is_placed(self, cell: Cell) -> bool:
        """A person said which places it means."""
        return any(answer.topic == topic_of("place", wording([cell])) for answer in self.answered("place"))

    @cached_property
    def units_stated(self) -> list[Decimal]:
        """As in 重量单位：斤 or 单位：元/吨."""
        texts = (passage_in([cell]) for cell in self.sheet.cells if not cell.text[:1].isdigit())
        return [found.all("U")[0].grams for text in texts for found in text.each(_UNIT_STATED)]

    def statements(self, cell: Cell) -> list[Statement]:
        if cell not in self._statements:
            entry = self.sites.in_table(cell)
            cells = entry.prose_around(cell) if entry else self._note_around(cell)
            parts = read_note(passage_in(cells, places=True), bare_prices=entry is not None)
            self._statements[cell] = [part for part in parts if isinstance(part, Statement)]
        return self._statements[cell]

    def is_beside_entries(self, cell: Cell) -> bool:
        """Whether it stands next to some rows of a table, and not all."""
        bodies = [table.body.spot for table in self.recipe.tables if not table.across]
        ends = [
            row for body in bodies if body.top <= cell.row <= body.bottom for row in (body.top, body.bottom)
        ]
        return any(self.sheet.at(row, cell.column) is not cell for row in ends)

    def is_not_picked(self, cell: Cell) -> bool:
        return any(area.holds(cell.row, cell.column) for area in self._not_picked)

    @cached_property
    def _not_picked(self) -> list[Spot]:
        return [area.spot for area, reason in self.recipe.dismissed.items() if reason == "not_picked"]

    @cached_property
    def notes(self) -> list[tuple[Cell, Statement]]:
        """What is stated outside the tables' headers, and outside any table that was not picked."""
        apart = [*(table.header.spot for table in self.recipe.tables), *self._not_picked]
        prose = [cell for cell in self.sheet.cells if len(cell.text) > 3 and parse_number(cell.text) is None]
        kept = [cell for cell in prose if not any(spot.holds(cell.row, cell.column) for spot in apart)]
        return [(cell, statement) for cell in kept for statement in self.statements(cell)]

    @cached_property
    def stated(self) -> dict[str, list[tuple[Cell, Statement]]]:
        """The notes, by their kind."""
        by_kind = defaultdict(list)
        for cell, note in self.notes:
            by_kind[str(note.kind)].append((cell, note))
        return by_kind

    def terms(self, row: Row, field: str) -> list[Said]:
        """The amounts that a field is the sum of; of a product, its first factor."""
        key = row.sources.get(field, ""), row.sources.get("destination", "")
        if key not in self._terms:
            sources = (term.partition("*")[0] for term in key[0].split("+"))
            self._terms[key] = [said for source in sources if (said := self._said(source, self.cell(key[1])))]
        return self._terms[key]

    def amounts(self, row: Row) -> list[Said]:
        return self.terms(row, "base_amount") + self.terms(row, "increment_price")

    @cached_property
    def freight(self) -> dict[Entry, list[Row]]:
        """The rows of freight that each entry of a table gives."""
        rows: dict[Entry, list[Row]] = defaultdict(list)
        for row in (row for row in self.tariff.details if not row.is_strip_fee):
            entries = (said.entry for said in self.amounts(row) if said.entry and said.entry.table)
            if entry := next((entry for entry in entries if entry.row > entry.header.area.bottom), None):
                rows[entry].append(row)
        return rows

    def _said(self, source: str, place: Cell | None) -> Said | None:
        cell, amount = self.cell(source), self.token(source)
        if not (cell and amount) or amount.kind == "U":
            return None
        return self._read(
            cell, amount, across=place is not None and place.column == cell.column and place.row < cell.row
        )

    def _read(self, cell: Cell, amount: Token, *, across: bool) -> Said:
        entry, is_number = self.sites.in_table(cell), "#" not in amount.source
        is_note = not (is_number and entry)
        if is_note and any(answer.value not in (IGNORE, ADD) for answer in self.answers_on(cell)):
            return Said(cell, amount, entry=entry, is_restated=True)
        if entry and entry.row <= entry.header.area.bottom:
            stated = entry.header.stated(entry.header.grid.position(cell)[1])
            own = next((label for token, label in stated if token and token.source == amount.source), Label())
            return Said(cell, amount, own._replace(cells=(cell,)), entry=entry)
        said = next(self._stated(cell, amount), None) if is_note else None
        if said and not (entry and _is_one_amount(said)):
            return said._replace(entry=entry)
        if not (entry or is_number):
            return Said(cell, amount, _own_label(cell, amount)._replace(role="", cells=(cell,)))
        return _tabled(Said(cell, amount, entry=entry or self.sites.by_position(cell, across=across)))

    def _stated(self, cell: Cell, amount: Token) -> Iterator[Said]:
        for statement in self.statements(cell):
            if statement.kind == "minimum" and statement.number == amount:
                yield Said(cell, amount, Label("minimum", cells=(cell,)), statement=statement)
            for charge in statement.charges:
                for role in MONEY_FIELDS:
                    if (token := getattr(charge, role)) and token.source == amount.source:
                        text = sum((label.text for label in charge.labels), Passage())
                        label = Label(role, charge.bounds, charge.first_weight, charge.per, charge.unit, text)
                        yield Said(
                            cell,
                            amount,
                            label._replace(cells=(cell,)),
                            statement.kind == "fee",
                            None,
                            statement,
                        )

    def _note_around(self, cell: Cell) -> list[Cell]:
        """A note may be spread over the cells of its row: 北京加收 | 1元/票."""
        beside = list(
            dropwhile(lambda other: other is not cell and _opens_notes(other), self.sites.row_of(cell))
        )
        return beside if len(beside) <= 6 else [cell]


def _opens_notes(cell: Cell) -> bool:
    """备注, or a note's number in a column of its own."""
    return cell.text.isdigit() or passage_in([cell]).without(words.NOTE_HEADING).is_blank


def _is_one_amount(said: Said) -> bool:
    """In a table, `3元/kg` is a price like any other under its header, and no prose."""
    statement = said.statement
    return statement is not None and statement.kind == "price" and len(statement.text.all("MN")) == 1


def _own_label(cell: Cell, amount: Token) -> Label:
    terms = terms_in(passage_in([cell])) if "#" in amount.source else []
    return next((label for token, label in terms if token and token.source == amount.source), Label())


def _tabled(said: Said) -> Said:
    assert said.entry
    entry, column = said.entry, said.column
    over, band = entry.header.label(column), entry.band(column) or Label()
    own = _own_label(said.cell, said.amount)
    labels = [own, band, over]
    roles = [label.role for label in labels if label.role not in ("", "price", "band")]
    # Under 首重, 6元/1kg is a first price and no rate.
    role = min(roles, key=lambda role: role == "rate", default="")
    if role == "first_and_step":
        role = roles_in_pair(over)[said.amount != passage_in([said.cell]).first("MN")]
    above, up_to = entry.weight("above", column), entry.weight("up_to", column)
    bounds = [own.bounds, over.bounds, band.bounds, Bounds(above, up_to) if above or up_to else None]
    firsts = [own.first_weight, entry.weight("first_weight", column), band.first_weight, over.first_weight]
    label = Label(
        role=role or ("price" if any(label.is_price for label in labels) or any(bounds) else ""),
        bounds=next(filter(None, bounds), None),
        first_weight=next(filter(None, firsts), None),
        per=own.per or band.per or over.per,
        unit=band.unit or over.unit or entry.header.unit,
        text=over.text + band.text + own.text,
        cells=(*over.cells, *band.cells),
    )
    return said._replace(label=label, is_fee=any(label.fee for label in labels))
