"""What is asked of a person, and what they said."""

from collections.abc import Sequence
from typing import Literal

from qd_messages import Sentence
from qd_tariff.records import Record

Kind = Literal[
    "table",
    "small_print",
    "first_weight",
    "step_weight",
    "unit",
    "basis",
    "currency",
    "effective_date",
    "only_destination",
    "destination",
    "note",
    "dispute",
    "other",
]


class Item(Record):
    """One of the things that a question asks about together: a clause, an unknown name or a product."""

    text: str
    cells: list[str] = []
    # As a question's topic: what the answer about this item is remembered by.
    topic: str = ""
    # Near misses, which are offered and never assumed; or a clause's numbers, which `#n` counts.
    options: list[str] = []
    # Why a clause that was understood, or its restatement, could not be applied.
    reason: Sentence | None = None


class Question(Record):
    # Given by the run: q1, q2 and so on.
    key: str = ""
    kind: Kind
    text: Sentence
    text_zh: str = ""
    options: list[str] = []
    suggested: str | None = None
    # What is being asked, with no address and no money in it: the same on next month's sheet.
    topic: str
    cells: list[str] = []
    items: list[Item] = []
    # The places whose prices wait on it, where its answer is to hold for those alone.
    places: list[str] = []


class Answer(Record):
    """A person's answer on one topic.

    It is safe to keep in an asset: an amount in `value` is a reference to a number in a cell.
    """

    topic: str
    kind: Kind
    value: str
    # The question's key in this run; empty for an answer that came from the account's asset.
    key: str = ""
    # The places that it was given for. Empty where it holds for any.
    places: list[str] = []


def picks_as_answers(picks: Sequence[str]) -> list[Answer]:
    """A pick is a person's word too: without one, no recipe may leave a table out."""
    return [Answer(topic=f"pick:{pick}", kind="table", value=pick) for pick in picks]
