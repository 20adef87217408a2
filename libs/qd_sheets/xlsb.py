"""A binary .xlsb file. Calamine reads its values, and the looks that it passes over are read by [MS-XLSB]."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from qd_messages import say
from qd_sheets import limits
from qd_sheets.assembly import Assembly, Position, runs_from_changes, text_cell
from qd_sheets.cells import Cell, Merge, SheetPicture, Worksheet
from qd_sheets.formats import BUILT_IN, EPOCH_1900, number_cell
from qd_sheets.styles import PLAIN, Style, styled
from qd_sheets.xlsx import overlays
from qd_sheets.xlsx.package import Package

WORKBOOK_PART = "xl/workbook.bin"

_ROW, _TEXT, _FONT, _FORMAT, _STYLE, _COLUMNS, _SHEET, _CELL_STYLES = 0, 19, 43, 44, 47, 60, 156, 617
_VALUES, _SHARED_VALUE = range(2, 12), 7
_HIDDEN_ROW, _STRUCK, _BOLD = 0x10, 0x08, 600
_LAST_COLUMN = 16_384


class _Looks(NamedTuple):
    styles: dict[Position, int]
    # Which shared text each cell shows.
    texts: dict[Position, int]
    hidden_rows: set[int]
    hidden_columns: set[int]


def _varying(part: bytes, start: int) -> tuple[int, int]:
    """A number of seven bits to the byte, and where it ends."""
    number = 0
    for offset, byte in enumerate(part[start : start + 4]):
        number |= (byte & 0x7F) << 7 * offset
        if byte < 0x80:
            return number, start + offset + 1
    raise ValueError("a record is cut short")


def _records(part: bytes) -> Iterator[tuple[int, bytes]]:
    start = 0
    while start < len(part):
        kind, start = _varying(part, start)
        size, start = _varying(part, start)
        yield kind, part[start : start + size]
        start += size


def _wide_text(record: bytes, start: int) -> tuple[str, int]:
    """A text that follows its length, and where it ends."""
    end = start + 4 + 2 * struct.unpack_from("<I", record, start)[0]
    return record[start + 4 : end].decode("utf-16-le", "replace"), end


def _looks(part: bytes) -> _Looks:
    looks, row = _Looks({}, {}, set(), set()), 0
    for kind, record in _records(part):
        if kind == _ROW:
            row = struct.unpack_from("<I", record)[0] + 1
            if record[11] & _HIDDEN_ROW:
                looks.hidden_rows.add(row)
        elif kind in _VALUES:
            column, style = struct.unpack_from("<II", record)
            looks.styles[row, column + 1] = style & 0xFFFFFF
            if kind == _SHARED_VALUE:
                looks.texts[row, column + 1] = struct.unpack_from("<I", record, 8)[0]
        elif kind == _COLUMNS and record[16] & 1:
            first, last = struct.unpack_from("<II", record)
            looks.hidden_columns.update(range(first + 1, min(last + 1, _LAST_COLUMN) + 1))
    return looks


@contextmanager
def _without_panic() -> Iterator[None]:
    """Turns a panic into a ValueError.

    Calamine panics at some damaged files, with an error that is no `Exception` and cannot be imported.
    """
    try:
        yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":
            raise ValueError(str(error)) from error
        raise


class XlsbBook:
    def __init__(self, content: bytes) -> None:
        self._package = Package(io.BytesIO(content))
        with _without_panic():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.worksheets = [
            Worksheet(sheet.name, sheet.visible != SheetVisibleEnum.Visible)
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        ]
        self._parts: dict[str, str] = {}
        links = self._package.links(WORKBOOK_PART)
        for kind, record in _records(self._package.read(WORKBOOK_PART)):
            if kind == _SHEET:
                link, end = _wide_text(record, 8)
                self._parts[_wide_text(record, end)[0]] = links[link].part if link in links else ""

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        looks = _looks(self._package.read(self._parts[assembly.name]))
        # Calamine holds the whole rectangle, so one stray cell far away could exhaust memory.
        height = max((row for row, _ in looks.styles), default=0)
        width = max((column for _, column in looks.styles), default=0)
        limits.check_count(
            say("sheets.table_extent"), height * width, limits.MAX_TABLE_CELLS, say("sheets.cells")
        )
        with _without_panic():
            sheet = self._book.get_sheet_by_name(assembly.name, load_merged_cells=True)
            lines = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        filled = [index + 1 for index in range(len(lines)) if lines[index].count("") < len(lines[index])]
        for row in filled[:rows]:
            for column, value in enumerate(lines[row - 1], 1):
                if value != "":
                    assembly.add(self._cell(row, column, value, looks))
        assembly.merges = [
            Merge(top + 1, left + 1, bottom + 1, right + 1)
            for (top, left), (bottom, right) in sheet.merged_cell_ranges
        ]
        assembly.hidden_rows, assembly.hidden_columns = looks.hidden_rows, looks.hidden_columns

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        return overlays.as_pictures(
            self._package, overlays.floating_pictures(self._package, self._parts[name])
        )

    def _cell(self, row: int, column: int, value: object, looks: _Looks) -> Cell:
        style = self._styles.get(looks.styles.get((row, column), 0), PLAIN)
        if isinstance(value, CellError):
            return Cell(row, column, "", fault=value.value)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return styled(number_cell(row, column, value, style, EPOCH_1900), style)
        text = str(value).upper() if isinstance(value, bool) else str(value)
        changes = self._font_changes.get(looks.texts.get((row, column), -1), [])
        return styled(text_cell(row, column, runs_from_changes(text, style.struck, changes)), style)

    def _linked_records(self, kind: str) -> Iterator[tuple[int, bytes]]:
        for part in self._package.linked(WORKBOOK_PART, kind):
            yield from _records(self._package.read(part))

    @cached_property
    def _fonts(self) -> dict[int, Style]:
        fonts = (
            struct.unpack_from("<2xHH", one) for kind, one in self._linked_records("styles") if kind == _FONT
        )
        return dict(
            enumerate(Style(struck=bool(flags & _STRUCK), bold=weight >= _BOLD) for flags, weight in fonts)
        )

    @cached_property
    def _styles(self) -> dict[int, Style]:
        formats, styles = dict(BUILT_IN), list[Style]()
        for kind, record in self._linked_records("styles"):
            if kind == _FORMAT:
                formats[struct.unpack_from("<H", record)[0]] = _wide_text(record, 2)[0]
            elif kind == _CELL_STYLES:
                # The named styles come first, and no cell refers to them.
                styles.clear()
            elif kind == _STYLE:
                number_format, font = struct.unpack_from("<2xHH", record)
                styles.append(
                    self._fonts.get(font, PLAIN)._replace(number_format=formats.get(number_format, ""))
                )
        return dict(enumerate(styles))

    @cached_property
    def _font_changes(self) -> dict[int, list[tuple[int, bool]]]:
        """For each shared text in several fonts, where each run starts and whether it is struck out."""
        changes = {}
        texts = (record for kind, record in self._linked_records("sharedstrings") if kind == _TEXT)
        for index, record in enumerate(texts):
            if record[0] & 1:
                start = _wide_text(record, 1)[1] + 4
                runs = record[start : start + 4 * struct.unpack_from("<I", record, start - 4)[0]]
                changes[index] = [
                    (at, self._fonts.get(font, PLAIN).struck) for at, font in struct.iter_unpack("<HH", runs)
                ]
        return changes
