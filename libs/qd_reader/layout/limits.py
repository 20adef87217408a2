"""The stated limits on what the reader takes from one worksheet. Each is checked before the slow work."""

from collections import Counter

from qd_errors import TooLarge
from qd_messages import say
from qd_sheets.cells import Sheet

MOST_TABLES = 1000
# A run takes about 7 KB of memory for each.
MOST_PRICES = 600_000
# About a hundred pages of terms.
MOST_PROSE_CHARACTERS = 300_000
# A shorter line may be an entry in a list of places or postcodes.
_SHORTEST_PROSE = 20


def check_prose(sheet: Sheet) -> None:
    """Refuses a worksheet with too much text in lines that stand alone in their rows."""
    cells_in_row = Counter(cell.row for cell in sheet.cells)
    lines = {cell.text for cell in sheet.cells if cells_in_row[cell.row] == 1}
    if sum(len(line) for line in lines if len(line) >= _SHORTEST_PROSE) > MOST_PROSE_CHARACTERS:
        raise TooLarge(say("products.too_much_prose", worksheet=sheet.name, most=MOST_PROSE_CHARACTERS))


def check_tables(sheet: Sheet, count: int) -> None:
    if count > MOST_TABLES:
        raise TooLarge(say("products.too_many_tables", worksheet=sheet.name, most=MOST_TABLES))


def check_prices(sheet: Sheet, count: int) -> None:
    if count > MOST_PRICES:
        raise TooLarge(say("products.too_many_prices", worksheet=sheet.name, most=MOST_PRICES))
