"""Columns that follow a whole ladder under words that are not known, such as `Bulky`."""

from collections.abc import Sequence
from decimal import Decimal

from qd_reader.completing.amounts import plain_number
from qd_reader.completing.slots import MoneyColumn
from qd_reader.completing.views import TableView

_SHORTEST_LADDER = 3


def is_beyond(tail: MoneyColumn, ladder: Sequence[MoneyColumn], view: TableView, rows: Sequence[int]) -> bool:
    """Whether the column cannot change the price of a parcel that the ladder has.

    The ladder must be of rising totals, and have an end. In every entry the column must cost more than
    the heaviest band, as no fee or minimum does.
    """
    labels = [money.label.label for money in ladder]
    are_closed = all(one.role == "price" and one.bounds and one.bounds.top and not one.fee for one in labels)
    if len(ladder) < _SHORTEST_LADDER or not are_closed:
        return False
    amounts = [[_amount(view, row, money) for money in (ladder[0], ladder[-1], tail)] for row in rows]
    whole = [(first, last, own) for first, last, own in amounts if first and last]
    return bool(whole) and all(own and first < last < own for first, last, own in whole)


def _amount(view: TableView, row: int, money: MoneyColumn) -> Decimal | None:
    cell = view.at(row, money.column)
    return plain_number(cell.text) if cell else None
