"""What reading a sheet by a recipe, and checking that reading, comes to."""

from typing import Literal

from qd_messages import Sentence
from qd_recipe.full import FullRecipe
from qd_recipe.questions import Question
from qd_tariff.records import Record
from qd_tariff.rows import Tariff

Use = Literal["used", "not_a_price", "unexplained"]


class Assumption(Record):
    name: str
    text: Sentence
    text_zh: str = ""


class Reading(Record):
    """What came of reading a quote by a recipe.

    It may converge only with a tariff, no question, no problem and no unexplained cell.
    """

    tariff: Tariff | None = None
    # What the tariff was evaluated from. Readings of stored format 1 have none.
    full_recipe: FullRecipe | None = None
    # What only a person can settle. Every unexplained cell is in one of these.
    questions: list[Question] = []
    # Faults of the recipe itself, each saying where and how to mend it.
    problems: list[Sentence] = []
    assumptions: list[Assumption] = []
    # Every cell's address, and what became of it.
    ledger: dict[str, Use] = {}
    # Every number that was read as money (`C4`, `A24#2`), and the cells read as a table's destinations.
    money: list[str] = []
    destination_cells: list[str] = []


class Finding(Record):
    """One of the auditor's checks. Confirmed ones are counted together, one finding for each check."""

    check: str
    outcome: Literal["confirmed", "contradicted", "unverifiable"]
    text: Sentence
    cells: list[str] = []
    # As a question's topic: what a person's word on this finding is bound to.
    topic: str = ""
