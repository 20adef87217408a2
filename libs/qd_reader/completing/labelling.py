"""The label of some cells: their own words, an author's statement on them, or a person's restatement."""

from collections.abc import Mapping, Sequence

from qd_reader.completing.counted_weights import counted_weight, named_size
from qd_reader.completing.inquiry import IGNORE, Inquiry, source_of
from qd_reader.completing.questions import Subject
from qd_reader.completing.terms import CitedLabel, Shape, stated_shape
from qd_reader.completing.views import TableView
from qd_recipe.questions import Item
from qd_recipe.quoting import masked
from qd_recipe.sources import NamedSource
from qd_recipe.statements import Statement
from qd_sheets.cells import Cell
from qd_text.phrases.labels import Label, LabelRole, label_of, read_label
from qd_text.spelling import spelling_key


class Labeller:
    def __init__(self, statements: Mapping[str, Statement], inquiry: Inquiry) -> None:
        self._statements = {spelling_key(words): statement for words, statement in statements.items()}
        self._inquiry = inquiry

    def statement_on(self, cell: Cell) -> Statement | None:
        return self._statements.get(spelling_key(cell.text)) if self._statements else None

    def label(self, view: TableView, cells: Sequence[Cell]) -> CitedLabel:
        """The label of these cells, from the top."""
        label = read_label(*(cell.text for cell in cells))
        is_odd = bool(cells and label.parts[-1].unknown)
        if is_odd and (rung := counted_weight(view, cells[-1]) or named_size(view, cells[-1])):
            label = label_of([*label.parts[:-1], rung])
        subject = Subject(" ".join(cell.text for cell in cells), tuple(map(view.address, cells)))
        stated: Shape | None = None
        for at, cell in enumerate(cells):
            if statement := self.statement_on(cell):
                shape = stated_shape(statement, NamedSource("author", view.address(cell)))
                stated = shape.over(stated) if stated else shape
                label = _as_stated(label, at, statement)
        return CitedLabel(label, tuple(map(view.source, cells)), subject, stated)

    def restated(self, subject: Subject, repeat: int = 0) -> CitedLabel | None:
        """What a person says that a label means. None while it is asked, and where they said to ignore it.

        `repeat` tells apart the columns whose labels read alike.
        """
        answer = self._inquiry.ask_item(
            Item(text=subject.words, cells=list(subject.cells[::-1]), topic=_topic(subject, repeat))
        )
        if not answer or answer.value == IGNORE:
            return None
        return CitedLabel(read_label(answer.value), (source_of(answer),), subject)

    def offer_to_ignore(self, subject: Subject) -> None:
        self._inquiry.safe_to_ignore.add(_topic(subject, 0))

    def is_in_question(self, subject: Subject) -> bool:
        """Whether its meaning is asked or was answered, so that its words need not be shown as well."""
        return self.is_restated(subject) or _topic(subject, 0) in self._inquiry.items.get("label", {})

    def is_restated(self, subject: Subject, repeat: int = 0) -> bool:
        return self._inquiry.answer(_topic(subject, repeat)) is not None


def _topic(subject: Subject, repeat: int) -> str:
    return f"label:{masked(subject.words, numbers=False)}" + (f" #{repeat + 1}" if repeat else "")


def _as_stated(label: Label, at: int, statement: Statement) -> Label:
    """The label with the words of one cell explained, and with the role that the statement gives it."""
    part = label.parts[at]
    role: LabelRole = label.role
    bounds = label.bounds
    if part.unknown and part.bounds and part.bounds.is_bare and (statement.first_weight or statement.per):
        bounds = None
    if statement.basis:
        role = "price" if statement.basis == "parcel" else "rate"
    elif part.unknown or not role:
        if statement.first_weight:
            role = "first_price"
        elif statement.per:
            role = "step_price" if role == "step_price" else "rate"
        elif statement.above or statement.up_to:
            role = role or "price"
    parts = (*label.parts[:at], part._replace(unknown="", aside="", left_over=""), *label.parts[at + 1 :])
    return label._replace(role=role, bounds=bounds, parts=parts, fee="" if part.unknown else label.fee)
