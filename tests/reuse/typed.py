"""Small sheets typed as text, for cases that are written out by hand."""

from decimal import Decimal

from qd_reader.answering import accept_answer
from qd_reader.reading import read
from qd_sheets.cells import Cell, Merge, Quote, Sheet, position_of
from qd_tariff.rating import Parcel, Rater


def typed(text, merges=()):
    """One line for each row, with `|` between its cells."""
    rows = (line.split("|") for line in text.strip("\n").splitlines())
    cells = [
        Cell(row, column, part.strip())
        for row, parts in enumerate(rows, 1)
        for column, part in enumerate(parts, 1)
        if part.strip()
    ]
    corners = ([position_of(corner) for corner in merge.split(":")] for merge in merges)
    return Quote(Sheet("报价", tuple(cells), tuple(Merge(*first, *last) for first, last in corners)))


def answered(recipe, quote, *texts):
    """Answers to the recipe's questions, in their order."""
    questions = read(recipe, quote, []).questions
    pairs = zip(questions, texts, strict=True)
    return [answer for question, text in pairs for answer in accept_answer(question, text, quote)]


def charged(tariff, place, kilograms):
    price = Rater(tariff).rate(Parcel(destination=place, weight_g=Decimal(str(kilograms)) * 1000)).price
    return price if price is None else float(price)
