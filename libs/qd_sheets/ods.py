"""An OpenDocument spreadsheet. Calamine would lose its merges, hidden rows, units and struck-out prices."""

import re
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element

from qd_errors import BadInput
from qd_messages import say
from qd_sheets.assembly import NO_VALUE, Assembly, text_cell
from qd_sheets.cells import Cell, Merge, SheetPicture, Worksheet
from qd_sheets.formats import displayed_cell
from qd_sheets.styles import PLAIN, Style, styled
from qd_sheets.xlsx import overlays
from qd_sheets.xlsx.package import Package, local_attribute

CONTENT_PART = "content.xml"

_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_SIDES = {"t": "top", "l": "left", "b": "bottom", "r": "right"}
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_ERROR = re.compile(r"Err:\d+|#\S+[!?]|#N/A")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _count(element: Element, attribute: str) -> int:
    return max(int(local_attribute(element, attribute) or 1), 1)


def _properties(style: Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for part in style for key, value in part.items()}


def _style(properties: dict[str, str]) -> Style:
    def colour(key: str) -> str:
        return properties[key][1:].upper() if properties.get(key, "").startswith("#") else ""

    everywhere = properties.get("border", "none")
    return Style(
        struck=properties.get("text-line-through-style", "none") != "none",
        fill=colour("background-color"),
        ink=colour("color"),
        bold=properties.get("font-weight") == "bold",
        borders="".join(
            s for s, side in _SIDES.items() if properties.get(f"border-{side}", everywhere) != "none"
        ),
    )


def _numbered(elements: Iterator[Element], repeats: str, last: int) -> Iterator[tuple[range, Element]]:
    """Each row, column or cell with the numbers that it stands for: a run of equal ones is stored once."""
    first = 1
    for element in elements:
        end = min(first + _count(element, repeats), last + 1)
        yield range(first, end), element
        first = end


def _rows(table: Element) -> Iterator[tuple[range, Element]]:
    return _numbered(table.iterfind(".//{*}table-row"), "number-rows-repeated", _LAST_ROW)


def _cells(row: Element) -> Iterator[tuple[range, Element]]:
    return _numbered(iter(row), "number-columns-repeated", _LAST_COLUMN)


def _is_hidden(line: Element) -> bool:
    return local_attribute(line, "visibility") in ("collapse", "filter")


class OdsBook:
    def __init__(self, file: BinaryIO) -> None:
        self._package = Package(file)
        if b"encryption-data" in b"".join(
            self._package.read(part) for part in self._optional("META-INF/manifest.xml")
        ):
            raise BadInput(say("sheets.encrypted"))
        root = self._package.tree(CONTENT_PART)
        self._tables = {
            local_attribute(one, "name"): one for one in root.iterfind("{*}body/{*}spreadsheet/{*}table")
        }
        if not self._tables:
            raise BadInput(say("sheets.zip"))
        properties: dict[str, dict[str, str]] = {}
        for tree in [*map(self._package.tree, self._optional("styles.xml")), root]:
            for style in tree.iterfind("*/{*}style"):
                inherited = properties.get(local_attribute(style, "parent-style-name"), {})
                properties[local_attribute(style, "name")] = inherited | _properties(style)
        self._styles = {name: _style(own) for name, own in properties.items()}
        self.worksheets = [
            Worksheet(
                name, properties.get(local_attribute(table, "style-name"), {}).get("display") == "false"
            )
            for name, table in self._tables.items()
        ]

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        table, filled_rows = self._tables[assembly.name], 0
        column_styles: dict[int, str] = {}
        for columns, stored in _numbered(
            table.iterfind(".//{*}table-column"), "number-columns-repeated", _LAST_COLUMN
        ):
            column_styles |= dict.fromkeys(columns, local_attribute(stored, "default-cell-style-name"))
            if _is_hidden(stored):
                assembly.hidden_columns.update(columns)
        for numbers, stored in _rows(table):
            filled = [(columns, cell) for columns, cell in _cells(stored) if len(cell) or _has_value(cell)]
            if _is_hidden(stored):
                assembly.hidden_rows.update(numbers)
            for row in numbers if filled else ():
                if filled_rows == rows:
                    return
                filled_rows += 1
                for column, cell in ((column, cell) for columns, cell in filled for column in columns):
                    style = local_attribute(cell, "style-name") or column_styles.get(column, "")
                    self._add(assembly, row, column, cell, self._styles.get(style, PLAIN))

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        parts = (local_attribute(image, "href") for image in self._tables[name].iterfind(".//{*}image"))
        return overlays.as_pictures(
            self._package, [((1, 1), part) for part in parts if part in self._package]
        )

    def _optional(self, part: str) -> list[str]:
        return [part] if part in self._package else []

    def _add(self, assembly: Assembly, row: int, column: int, stored: Element, style: Style) -> None:
        assembly.add(styled(self._cell(row, column, stored, style), style))
        height, width = _count(stored, "number-rows-spanned"), _count(stored, "number-columns-spanned")
        if height * width > 1:
            assembly.merges.append(Merge(row, column, row + height - 1, column + width - 1))
        if notes := stored.findall("*//{*}p"):
            assembly.comments.append(((row, column), "\n".join("".join(note.itertext()) for note in notes)))

    def _cell(self, row: int, column: int, stored: Element, style: Style) -> Cell:
        runs = [
            run
            for line in stored.iterfind("{*}p")
            for run in [*self._runs(line, style.struck), ("\n", False)]
        ]
        shown = "".join(text for text, _ in runs).strip()
        if local_attribute(stored, "formula"):
            if "error" in stored.attrib.values() or _ERROR.fullmatch(shown):
                return Cell(row, column, "", fault=shown or "#VALUE!")
            if not runs and not local_attribute(stored, "value-type"):
                return Cell(row, column, "", fault=NO_VALUE)
        if day := local_attribute(stored, "date-value"):
            runs = [(day.replace("T", " ").removesuffix(" 00:00:00"), style.struck)]
        elif (number := local_attribute(stored, "value")) and not style.struck:
            return displayed_cell(row, column, float(number), shown)
        return text_cell(row, column, runs)

    def _runs(self, element: Element, struck: bool) -> Iterator[tuple[str, bool]]:
        yield _SPACES.get(_name(element), element.text or ""), struck
        for child in element:
            own = self._styles.get(local_attribute(child, "style-name"), PLAIN)
            yield from self._runs(child, struck or own.struck)
            yield child.tail or "", struck


def _has_value(cell: Element) -> bool:
    return bool(cell.attrib) and bool(local_attribute(cell, "value-type") or local_attribute(cell, "formula"))
