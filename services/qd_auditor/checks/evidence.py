"""All that the auditor is shown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qd_recipe.draft import Recipe
from qd_recipe.full import FullBand, FullRecipe, PriceList
from qd_recipe.outcomes import Reading
from qd_recipe.questions import Answer
from qd_recipe.sources import CellSource
from qd_runtime.rounds import Author
from qd_sheets.cells import Quote


class AuditEvidence(NamedTuple):
    # With a person's corrections.
    quote: Quote
    draft: Recipe
    author: Author
    answers: Sequence[Answer]
    reading: Reading
    full: FullRecipe

    def bands(self) -> Iterator[tuple[PriceList, FullBand]]:
        return ((prices, band) for prices in self.full.prices for band in prices.bands)

    def text_at(self, source: CellSource) -> str:
        sheet = self.quote.worksheet(source.worksheet)
        cell = sheet.at(source.row, source.column) if sheet else None
        if cell is None:
            return ""
        return cell.comment if source.in_comment else cell.text
