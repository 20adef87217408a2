"""How a cell is dressed, in whichever format it was stored."""

from typing import NamedTuple

from qd_sheets.cells import Cell

WHITE, BLACK = "FFFFFF", "000000"
_FILL, _BORDERS = Cell._fields.index("fill"), Cell._fields.index("borders")


class Style(NamedTuple):
    number_format: str = "General"
    struck: bool = False
    fill: str = ""
    ink: str = ""
    bold: bool = False
    borders: str = ""


PLAIN = Style()


def styled(cell: Cell, style: Style) -> Cell:
    """The cell with the style's colours, weight and borders. Black on white counts as plain."""
    fill, ink = "" if style.fill == WHITE else style.fill, "" if style.ink == BLACK else style.ink
    # Several times as quick as `_replace`, for a call that is made for every cell.
    return Cell._make((*cell[:_FILL], fill, ink, style.bold, style.borders, *cell[_BORDERS + 1 :]))


def colour_code(channels: tuple[int, int, int] | None) -> str:
    """Red, green and blue as `RRGGBB`; empty for the automatic colour."""
    return bytes(channels).hex().upper() if channels else ""
