"""Pieces written as rows."""

from decimal import Decimal

from qd_tariff.folding.pieces import Piece, RowPart
from qd_tariff.formula import MONEY_PLACES, WEIGHT_PLACES, trimmed
from qd_tariff.ladders import Ladder
from qd_tariff.rows import Row
from qd_tariff.spans import HEAVIEST

# By fee name, with None for the freight.
Ladders = dict[str | None, Ladder]


def ladders_from(pieces: list[Piece], destination: str) -> Ladders:
    """The pieces as ladders of rows.

    Neighbouring pieces with the same numbers from the same cells make one row.
    """
    bands: dict[str | None, list[tuple[int, int, RowPart | None]]] = {None: []}
    for piece in pieces:
        for part in piece.parts or [None]:
            ladder, bottom = bands.setdefault(part.fee if part else None, []), piece.bottom
            if ladder and ladder[-1][1:] == (bottom, part):
                bottom = ladder.pop()[0]
            ladder.append((bottom, piece.top, part))
    # Weights above the last band have no price, and need no row to say so.
    if len(bands[None]) > 1 and bands[None][-1][2] is None:
        bands[None].pop()
    return {fee: [_row(destination, *band) for band in ladder] for fee, ladder in bands.items()}


def _row(destination: str, bottom: int, top: int, part: RowPart | None) -> Row:
    limit_top = None if top == HEAVIEST else _grams(top)
    if part is None:
        return Row(destination=destination, limit_bottom=_grams(bottom), limit_top=limit_top, served=False)
    is_stepped = bool(part.increment_price)
    return Row(
        destination=destination,
        limit_bottom=_grams(bottom),
        limit_top=limit_top,
        base_weight=_grams(part.base_weight) if is_stepped else limit_top,
        base_amount=trimmed(part.base_amount, MONEY_PLACES),
        increment_weight=_grams(part.increment_weight) if is_stepped else None,
        increment_price=trimmed(part.increment_price, MONEY_PLACES) if is_stepped else None,
        is_strip_fee=part.fee is not None,
        fee_name=part.fee,
        sources=part.sources,
    )


def _grams(weight: int) -> Decimal:
    return trimmed(weight, WEIGHT_PLACES)
