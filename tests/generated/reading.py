"""A generated quote taken through the reader, the rules and the audit, with an operator at hand."""

import os
from functools import lru_cache
from typing import NamedTuple

from qd_auditor.checks.audit import audit
from qd_reader.answering import accept_answer
from qd_reader.drafting import propose
from qd_reader.reading import read as read_quote
from qd_sheets.cells import Quote
from qd_sheets.workbook import open_workbook
from qd_tariff.rating import Parcel, Rater
from qd_tariff.rules import check
from tests.generated.answering import reply
from tests.generated.drawing import draw
from tests.generated.inventing import invent
from tests.generated.quotes import parcels
from tests.generated.saving import as_file

MOST_TURNS = 6


class Outcome(NamedTuple):
    recipe: object
    answers: list
    reading: object
    # Why it did not converge; empty if it did.
    obstacles: list

    @property
    def tariff(self):
        return self.reading and self.reading.tariff


def seeds(count):
    """`SEED_FACTOR=50 pytest` tries fifty times as many."""
    return range(count * int(os.environ.get("SEED_FACTOR", "1")))


def opened(quote):
    """The sheet as it comes back from the quote's own file."""
    filename, content = as_file(quote)
    with open_workbook(content, filename) as book:
        return book.read(book.worksheets[0].name)


def obstacles(recipe, sheet, answers, reading, author="reader"):
    """What the rules and the audit hold against a reading of a sheet, or of a whole quote."""
    broken = [violation.problem for violation in check(reading.tariff) if not violation.warning]
    findings = audit(recipe, author, sheet if isinstance(sheet, Quote) else Quote(sheet), answers, reading)
    return broken + [f"{f.check} {f.outcome}: {f.text}" for f in findings if f.outcome != "confirmed"]


def read(quote, sheet, answers=(), recipe=None):
    """By the built-in reader, unless a recipe is given."""
    answers, given, cells = list(answers), recipe, Quote(sheet)
    for _ in range(MOST_TURNS):
        proposal = None if given else propose(cells, [], answers)
        recipe = given or proposal.recipe
        reading = read_quote(recipe, cells, answers) if recipe else None
        if not (questions := reading.questions if reading else proposal.questions):
            stopped = reading.problems or obstacles(recipe, cells, answers, reading)
            return Outcome(recipe, answers, reading, stopped)
        for question in questions:
            if not (text := reply(quote, sheet, question)):
                return Outcome(recipe, answers, None, [f"asks: {question.text}"])
            answers += accept_answer(question.model_copy(update={"key": f"q{len(answers) + 1}"}), text, cells)
    return Outcome(recipe, answers, None, ["keeps asking"])


@lru_cache(maxsize=64)
def converged(seed):
    quote = invent(seed)
    sheet = draw(quote)
    outcome = read(quote, sheet)
    assert outcome.obstacles == []
    return quote, sheet, outcome


def wrong_prices(quote, tariff):
    rater = Rater(tariff)
    rated = (
        (place, grams, rater.rate(Parcel(destination=place, weight_g=grams, date=day)).price, right)
        for place, grams, day, right in parcels(quote)
    )
    return [f"{place} {grams}g: {got}, not {right}" for place, grams, got, right in rated if got != right]
