"""How a cell is dressed, in whichever format it was stored."""

from typing import NamedTuple

from qd_sheets.cells import Cell

WHITE, BLACK = "FFFFFF", "000000"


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
    return cell._replace(
        fill="" if style.fill == WHITE else style.fill,
        ink="" if style.ink == BLACK else style.ink,
        bold=style.bold,
        borders=style.borders,
    )


def colour_code(channels: tuple[int, int, int] | None) -> str:
    """Red, green and blue as `RRGGBB`; empty for the automatic colour."""
    return bytes(channels).hex().upper() if channels else ""
