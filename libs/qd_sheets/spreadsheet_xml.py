"""Excel 2003's XML spreadsheet, which billing systems also export as .xls."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from qd_sheets.assembly import NO_VALUE, Assembly, text_cell
from qd_sheets.cells import Cell, Merge, SheetPicture, Worksheet
from qd_sheets.formats import EPOCH_1900, number_cell
from qd_sheets.styles import PLAIN, Style
from qd_sheets.xlsx.package import local_attribute

_LAST_NUMBER = 1_048_576
_NAMED_FORMATS = {"Percent": "0.00%", "Fixed": "0.00", "Standard": "0.00"}


def _style(stored: Element) -> Style:
    number_format = "".join(local_attribute(one, "Format") for one in stored.iterfind("{*}NumberFormat"))
    is_struck = any(local_attribute(font, "StrikeThrough") == "1" for font in stored.iterfind("{*}Font"))
    is_code = any(digit in number_format for digit in "0#")
    return Style(number_format if is_code else _NAMED_FORMATS.get(number_format, "General"), is_struck)


def _numbered(elements: Iterator[Element], further: str) -> Iterator[tuple[range, Element]]:
    """Each row, column or cell with the numbers that it covers: the next ones, unless it has an index."""
    following = 1
    for element in elements:
        first = int(local_attribute(element, "Index") or following)
        following = first + 1 + int(local_attribute(element, further) or 0)
        if not 0 < first < following <= _LAST_NUMBER + 1:
            raise ValueError("a cell lies outside the grid")
        yield range(first, following), element


def _runs(element: Element, struck: bool) -> Iterator[tuple[str, bool]]:
    yield element.text or "", struck
    for child in element:
        yield from _runs(child, struck or child.tag.endswith("}S"))
        yield child.tail or "", struck


def _cell(row: int, column: int, stored: Element, style: Style) -> Cell:
    data = stored.find("{*}Data")
    if data is None:
        return Cell(row, column, "", fault=NO_VALUE if local_attribute(stored, "Formula") else "")
    kind, text = local_attribute(data, "Type"), (data.text or "").strip()
    if kind == "Number" and text:
        return number_cell(row, column, float(text), style, EPOCH_1900)
    if kind == "DateTime":
        return text_cell(row, column, [(text[:19].replace("T", " ").removesuffix(" 00:00:00"), style.struck)])
    return text_cell(row, column, _runs(data, style.struck))


class SpreadsheetXmlBook:
    def __init__(self, text: str) -> None:
        if "<!DOCTYPE" in text:
            raise ValueError("it declares a DOCTYPE")
        root = fromstring(text.lstrip())
        self._styles = {
            local_attribute(one, "ID"): _style(one) for one in root.iterfind("{*}Styles/{*}Style")
        }
        self._sheets = {local_attribute(one, "Name"): one for one in root.iterfind("{*}Worksheet")}
        self.worksheets = [
            Worksheet(name, "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", ""))
            for name, sheet in self._sheets.items()
        ]

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        sheet, filled_rows = self._sheets[assembly.name], 0
        for columns, stored in _numbered(sheet.iterfind("{*}Table/{*}Column"), "Span"):
            if local_attribute(stored, "Hidden") == "1":
                assembly.hidden_columns.update(columns)
        for numbers, stored in _numbered(sheet.iterfind("{*}Table/{*}Row"), "Span"):
            before = len(assembly.cells)
            if local_attribute(stored, "Hidden") == "1":
                assembly.hidden_rows.update(numbers)
            self._read_row(assembly, numbers[0], stored)
            filled_rows += len(assembly.cells) > before
            if filled_rows == rows:
                return

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        return iter(())

    def _read_row(self, assembly: Assembly, row: int, stored: Element) -> None:
        for columns, cell in _numbered(stored.iterfind("{*}Cell"), "MergeAcross"):
            style = local_attribute(cell, "StyleID") or local_attribute(stored, "StyleID")
            assembly.add(_cell(row, columns[0], cell, self._styles.get(style, PLAIN)))
            bottom = row + int(local_attribute(cell, "MergeDown") or 0)
            if bottom > row or len(columns) > 1:
                assembly.merges.append(Merge(row, columns[0], bottom, columns[-1]))
            assembly.comments += [
                ((row, columns[0]), "".join(one.itertext())) for one in cell.iterfind("{*}Comment")
            ]
