"""What is known so far, while one recipe is applied to one sheet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from qd_recipe.asking import IGNORE, question, topic_of
from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.destinations import Destination, read_destination
from qd_recipe.grammar.passages import Passage, passage_of
from qd_recipe.grammar.phrases import Charge
from qd_recipe.grammar.statements import Statement
from qd_recipe.grammar.tokens import Token
from qd_recipe.headers import Grid
from qd_recipe.outcomes import Use
from qd_recipe.questions import Answer, Question
from qd_sheets.cells import Cell, Sheet
from qd_tariff.rows import Note
from qd_text.places.gazetteer import Place
from qd_text.weights import KILOGRAM, POUND, parse_weight

_CHINESE = re.compile("[一-鿿]")
Days = tuple[date | None, date | None]


class Weight(NamedTuple):
    grams: Decimal
    source: str


class Where(NamedTuple):
    destination: Destination
    source: str


class Offer(NamedTuple):
    """The bands that one entry, line or statement gives its places, as freight or as a fee."""

    where: Where
    charges: tuple[Charge, ...]
    # What tells its questions from those of other tables and notes.
    about: str
    fee: str | None = None
    days: Days = (None, None)
    # A note or line says outright that a place is not served; a table only leaves cells empty.
    in_table: bool = False


class Loose(NamedTuple):
    """Cells that are read together as one note, and the entry that they stand beside, if any."""

    cells: tuple[Cell, ...]
    beside: tuple[Where, ...] = ()
    is_comment: bool = False
    # It stands where a price or label should, so no reason can set it aside.
    must_be_read: bool = False
    is_price: bool = False


@dataclass
class Workings:
    sheet: Sheet
    given: Sequence[Answer]
    dated: date | None = None
    offers: list[Offer] = field(default_factory=list)
    # Statements that are not prices: first weights, steps, the divisor.
    rules: list[Statement] = field(default_factory=list)
    divisors: list[Token] = field(default_factory=list)
    zones: dict[str, list[tuple[tuple[Place, ...], str]]] = field(default_factory=dict)
    # The entries under each name in a table's column of zones. Those under none have the empty name.
    grouped: dict[str, list[Where]] = field(default_factory=dict)
    # Sources of the numbers that were read, and of those that were read as money.
    used: set[str] = field(default_factory=set)
    money: set[str] = field(default_factory=set)
    ledger: dict[str, Use] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    loose: list[Loose] = field(default_factory=list)
    beside: dict[Cell, list[Where]] = field(default_factory=dict)
    # Cells that a pointer names one by one. It may read only a part of such a cell.
    pointed: set[Cell] = field(default_factory=set)
    destination_cells: set[str] = field(default_factory=set)
    questions: dict[str, Question] = field(default_factory=dict)
    problems: dict[str, None] = field(default_factory=dict)
    conventions: dict[str, None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.grids = {across: Grid(self.sheet, across) for across in (False, True)}
        self._answers: dict[str, Answer] = {}
        for answer in self.given:
            form, _, about = answer.topic.partition(":")
            is_many = form == "notes" and answer.value == IGNORE
            self._answers.update(dict.fromkeys(about.split("\n") if is_many else [answer.topic], answer))

    @cached_property
    def _words(self) -> list[Passage]:
        """Text that holds no amount: titles, headers and notes on units."""
        texts = {cell.text for cell in self.sheet.cells if not cell.text.replace(".", "").isdigit()}
        return [passage for passage in map(passage_of, texts) if not passage.all("M")]

    @cached_property
    def for_all_others(self) -> list[Cell]:
        named = (
            (cell, read_destination(cell.text)) for cell in self.sheet.cells if not cell.text[:1].isdigit()
        )
        return [cell for cell, own in named if own.is_clear and any(p.kind == "others" for p in own.places)]

    @cached_property
    def is_chinese(self) -> bool:
        return any(_CHINESE.search(cell.text) for cell in self.sheet.cells)

    @cached_property
    def unit_stated(self) -> Decimal | None:
        """As in 重量单位：克."""
        stated = {
            found.all("U")[0].unit for text in self._words if (found := text.take(words.UNIT_STATED)[0])
        }
        return stated.pop() if len(stated) == 1 else None

    @cached_property
    def units_named(self) -> set[Decimal]:
        """Kilograms or pounds, if the sheet speaks of just one of them."""
        units = {token.unit for text in self._words for token in text.all("UW") if token.unit} & {
            KILOGRAM,
            POUND,
        }
        return units if len(units) == 1 else set()

    @cached_property
    def bare_units(self) -> set[Decimal]:
        return {token.grams for text in self._words for token in text.all("U")}

    @cached_property
    def priced_per(self) -> set[Decimal]:
        """As in 单位：元/kg, which may be meant of the further rates alone."""
        texts = (text for text in self._words if not text.has(cues.REASONS["optional_service"]))
        return {found.all("U")[0].grams for text in texts for found in text.each(words.ALL_PER_WEIGHT)}

    @cached_property
    def says_per_parcel(self) -> bool:
        return any(text.has(words.EACH_PARCEL) for text in self._words)

    @cached_property
    def says_per_weight(self) -> bool:
        """Whether a title or corner, and no label of a further rate, says that prices are per weight."""
        labels = {
            cell for offer in self.offers for c in offer.charges for label in c.labels for cell in label.cells
        }
        cells = [cell for cell in self.sheet.cells if cell not in labels and len(cell.text) > 3]
        texts = [passage_of(cell.text) for cell in cells if not cell.text.replace(".", "").isdigit()]
        return any(
            text.has(words.PRICE_PER_WEIGHT) and not (text.all("MNW") or text.has(words.STEP))
            for text in texts
        )

    def answer(self, form: str, about: str) -> Answer | None:
        return self._answers.get(topic_of(form, about))

    def ask(
        self,
        form: str,
        about: str,
        subject: str,
        cells: Sequence[Cell],
        options: Sequence[str] = (),
        suggested: str = "",
    ) -> Answer | None:
        """The answer if there is one; else the question is raised, once."""
        answer = self.answer(form, about)
        if not answer and topic_of(form, about) not in self.questions:
            self.questions[topic_of(form, about)] = question(form, about, subject, cells, options, suggested)
        return answer

    def convention(self, name: str) -> str:
        self.conventions[name] = None
        return f"convention:{name}"

    def problem(self, text: str) -> None:
        self.problems[text] = None

    def mark(self, cells: Iterable[Cell | None], use: Use) -> None:
        """A cell that was used stays so, unless something in it is unexplained."""
        for cell in filter(None, cells):
            if use == "unexplained" or self.ledger.get(cell.address, "not_a_price") == "not_a_price":
                self.ledger[cell.address] = use

    def read(self, *tokens: Token | None, money: bool = False) -> None:
        sources = [token.source for token in tokens if token]
        self.used.update(sources)
        if money:
            self.money.update(sources)

    def cell_of(self, token: Token) -> Cell | None:
        address = token.source.replace("*", "+").partition("+")[0].partition("#")[0]
        return self.sheet.get(address) if address[:1].isupper() else None


def source_of(answer: Answer) -> str:
    return f"answer:{answer.key or 'kept'}"


def weight_answered(answer: Answer | None) -> Weight | None:
    return Weight(parse_weight(answer.value), source_of(answer)) if answer else None
