"""The days that a draft points at: a fee's, and the tariff's first and last."""

from collections.abc import Iterator
from datetime import date

from qd_reader.completing.labelling import Labeller
from qd_reader.completing.terms import FeeDays
from qd_reader.completing.views import TableView
from qd_recipe.sources import NamedSource, Stated
from qd_sheets.cells import Cell, Quote
from qd_text.clauses.periods import DAYS, dates_of, days_of, has_year
from qd_text.dates import dates_in
from qd_text.spelling import fold
from qd_text.tokens import tokens_in


class DayReader:
    def __init__(self, quote: Quote, labeller: Labeller, known_day: date | None) -> None:
        """`known_day` gives its year to a day that has none, where no date on the sheet does."""
        self._quote, self._labeller, self._known_day = quote, labeller, known_day

    def days_in(self, view: TableView, cell: Cell) -> list[FeeDays]:
        """Each period in the cell. There are none if any of them cannot be known."""
        statement = self._labeller.statement_on(cell)
        if statement and (statement.first_day or statement.last_day):
            author = NamedSource("author", view.address(cell))
            days = (statement.first_day, statement.last_day)
            return [FeeDays(*(Stated(day, author) if day else None for day in days))]
        periods = []
        for days_said in map(days_of, DAYS.all(tokens_in(cell.text, places=False))):
            near = date.min if has_year(days_said) else next(self._dated(), self._known_day)
            if not near or not (dates := dates_of(days_said, near)):
                return []
            periods.append(FeeDays(*(Stated(day, view.source(cell)) if day else None for day in dates)))
        return periods

    def _dated(self) -> Iterator[date]:
        """The dates on the product's worksheet that have a year."""
        for cell in self._quote.sheet.cells:
            for mention in (
                dates_in(fold(cell.text)) if not cell.text[-1:].isdigit() or "-" in cell.text else ()
            ):
                year, month, day = mention.readings[0]
                if year:
                    yield date(year, month or 7, day or 1)
