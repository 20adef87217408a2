"""Files that will be opened in a spreadsheet, where text must stay text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from qd_errors import TooLarge
from qd_messages import say
from qd_tariff.table import width_of
from qd_tariff.wording import printable

Value = str | int | Decimal | date | None

# Polars uses these too, so they have no look-around.
STARTS_FORMULA = r"^\s*[-=+@＝＋－＠]|^[\t\r]"
SIGNED_NUMBER = r"^[-+][0-9]*\.?[0-9]+$"

MOST_ROWS = 1_048_576

_starts_formula = re.compile(STARTS_FORMULA).match
_MONEY_FORMAT = "#,##0.00"
_WIDEST_COLUMN = 70
_ROWS_MEASURED = 50


def as_csv_text(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet would work out."""
    return f"'{text}" if _starts_formula(text) and not re.search(SIGNED_NUMBER, text) else text


def csv_bytes(rows: Iterable[Iterable[Value]]) -> bytes:
    """The rows as CSV in UTF-8, with no byte-order mark."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_csv_field, row) for row in rows)
    return text.getvalue().encode()


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise TooLarge(say("export.too_many_rows", most=MOST_ROWS))


def workbook_bytes(worksheets: Mapping[str, Sequence[Sequence[Value]]]) -> bytes:
    """An xlsx file. Each worksheet's first row is its header."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell_of(sheet: Any, value: Value, *, is_header: bool) -> object:
        """The bare value wherever that will do, since it is written much sooner than a cell."""
        value = _writable(value)
        is_money = isinstance(value, Decimal) and value.as_tuple().exponent == -2
        is_misread = isinstance(value, str) and value.startswith(("=", "#"))
        if not (is_header or is_money or is_misread):
            return value
        cell = WriteOnlyCell(sheet)
        cell.value = value
        if is_misread:
            cell.data_type = "s"
        if is_money:
            cell.number_format = _MONEY_FORMAT
        if is_header:
            cell.font = Font(bold=True)
        return cell

    check_rows(max(map(len, worksheets.values()), default=0))
    book = Workbook(write_only=True)
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for number, column in enumerate(zip(*rows[:_ROWS_MEASURED], strict=False), 1):
            sheet.column_dimensions[get_column_letter(number)].width = _column_width(column)
        for index, row in enumerate(rows):
            sheet.append([cell_of(sheet, value, is_header=index == 0) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _csv_field(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"{value:f}" if isinstance(value, Decimal) else as_csv_text(str(value))


def _writable(value: Value) -> Value:
    if not isinstance(value, str) or value.isprintable():
        return value
    return "\n".join(map(printable, value.split("\n")))


def _column_width(values: Iterable[Value]) -> int:
    return min(_WIDEST_COLUMN, 2 + max(width_of(str(value)) for value in values))
