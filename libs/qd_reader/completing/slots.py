"""Where each band of a table has its money."""

from typing import NamedTuple

from qd_reader.completing.terms import CitedLabel
from qd_reader.completing.views import TableView
from qd_recipe.draft import Band, Table
from qd_recipe.references import Spot

# A sum of products: for each term, whether it is subtracted, and its factors in the view's terms.
Sums = list[tuple[bool, list[Spot]]]


class MoneyColumn(NamedTuple):
    sums: Sums
    label: CitedLabel

    @property
    def column(self) -> int:
        """Its own column of the body; 0 for a cell that all entries share."""
        spot = self.sums[0][1][0]
        return 0 if spot.top else spot.left

    @property
    def is_one_cell(self) -> bool:
        (is_subtracted, factors), *others = self.sums
        return not (is_subtracted or others or factors[1:] or factors[0].nth)


class BandSlot(NamedTuple):
    """One band of the draft, for one column of its run if it has one."""

    band: Band
    money: dict[str, MoneyColumn]
    fee: str = ""
    # The draft gave only `price`, and so left the formula to the labels.
    is_open: bool = False


def money_columns(table: Table, view: TableView) -> list[int]:
    """The columns of the body that the draft takes money from."""
    spots = (
        view.turned(spot) for band in table.bands for amount in band.amounts.values() for spot in amount.spots
    )
    pointed = {column for spot in spots if not spot.top for column in view.columns_in(spot)}
    return sorted(pointed - skipped_columns(table, view))


def skipped_columns(table: Table, view: TableView) -> set[int]:
    spots = (view.turned(pointer.spot) for pointer in table.skip)
    return {column for spot in spots if not spot.top for column in view.columns_in(spot)}
