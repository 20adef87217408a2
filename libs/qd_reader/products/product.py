"""A product as a run knows it, and all those of a workbook."""

from collections.abc import Mapping
from dataclasses import dataclass

from qd_messages import Sentence
from qd_recipe.references import Area
from qd_sheets.cells import Quote
from qd_sheets.workbook import Workbook
from qd_tariff.records import Record


class Product(Record):
    """One set of prices, of which a parcel has at most one."""

    # Short, and unlike that of any other product in the workbook.
    label: str
    worksheet: str
    # Where its price cells are. Empty where no table was found.
    areas: list[Area] = []
    # The words that a pick may match: its titles, and what heads its rows or columns.
    names: list[str] = []
    # What chooses it again in this workbook.
    picks: list[str] = []
    # Those of `picks` that name it by the sheet's words. A position may be another product's next month.
    lasting_picks: list[str] = []
    # It is only for documents, returns or the like, and so is not what a run is for unless it is picked.
    is_minor: bool = False
    # Products of one worksheet that have the same prices for the same parcels have the same digest.
    digest: str = ""


@dataclass(frozen=True)
class Products:
    """The products that the picks leave. With more than one, the run asks which."""

    products: list[Product]
    # By worksheet, since the products of one worksheet share their quote.
    quotes: Mapping[str, Quote]
    left_out: list[Sentence]
    # Where the worksheets are: the workbook itself, or the one that its pictures of tables make.
    book: Workbook
