"""An Excel 97-2003 file."""

import io
from collections.abc import Iterator
from functools import cached_property, partial

import xlrd

from qd_errors import BadInput
from qd_messages import say
from qd_sheets.assembly import NO_VALUE, Assembly, runs_from_changes, text_cell
from qd_sheets.cells import Cell, Merge, SheetPicture, Worksheet
from qd_sheets.formats import BUILT_IN, EPOCH_1900, EPOCH_1904, number_cell
from qd_sheets.styles import PLAIN, Style, colour_code, styled
from qd_sheets.xls_pictures import placed_pictures, stored_pictures
from qd_sheets.xls_records import uncalculated, without_small_streams

_SOLID, _BOLD = 1, 600


def _opened(content: bytes) -> xlrd.Book:
    read = partial(
        xlrd.open_workbook,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
        # PHPExcel, behind many billing systems, gives two streams one sector. Excel does not mind.
        ignore_workbook_corruption=True,
    )
    try:
        return read(file_contents=content)
    except (IndexError, xlrd.compdoc.CompDocError):
        return read(file_contents=without_small_streams(content))


class XlsBook:
    def __init__(self, content: bytes) -> None:
        # An encrypted .xlsx is kept in the same kind of container as an .xls.
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise BadInput(say("sheets.encrypted"))
        try:
            self._book = _opened(content)
        except xlrd.XLRDError as error:
            if "encrypted" in str(error):
                raise BadInput(say("sheets.encrypted")) from error
            if "Can't find workbook" in str(error):
                raise BadInput(say("sheets.office_document")) from error
            raise
        hidden = map(bool, self._book._sheet_visibility)
        self.worksheets = list(map(Worksheet, self._book.sheet_names(), hidden))
        self._epoch = EPOCH_1904 if self._book.datemode else EPOCH_1900
        self._styles = list(map(self._style, self._book.xf_list))

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        source = self._book.sheet_by_name(assembly.name)
        filled = (row for row in range(source.nrows) if any(value != "" for value in source.row_values(row)))
        for count, row in enumerate(filled):
            if count == rows:
                break
            for column, cell in enumerate(source.row(row)):
                if cell.value != "":
                    assembly.add(styled(self._cell(source, row, column, cell), self._styles[cell.xf_index]))
        for row, column in uncalculated(self._book.mem, self._start(assembly.name)) if rows is None else ():
            assembly.add(Cell(row, column, "", fault=NO_VALUE))
        assembly.merges = [
            Merge(top + 1, left + 1, bottom, right) for top, bottom, left, right in source.merged_cells
        ]
        assembly.hidden_rows = {row + 1 for row, info in source.rowinfo_map.items() if info.hidden}
        assembly.hidden_columns = {column + 1 for column, info in source.colinfo_map.items() if info.hidden}
        assembly.comments = [
            ((row + 1, column + 1), note.text) for (row, column), note in source.cell_note_map.items()
        ]

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        return placed_pictures(self._book.mem, self._start(name), self._stored_pictures)

    def _start(self, name: str) -> int:
        return int(self._book._sh_abs_posn[self._book.sheet_names().index(name)])

    @cached_property
    def _stored_pictures(self) -> list[tuple[str, bytes]]:
        return stored_pictures(self._book.mem, self._book.base)

    def _cell(self, source: xlrd.sheet.Sheet, row: int, column: int, cell: xlrd.sheet.Cell) -> Cell:
        style = self._styles[cell.xf_index]
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return Cell(row + 1, column + 1, "", fault=xlrd.error_text_from_code.get(cell.value, "#VALUE!"))
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return number_cell(row + 1, column + 1, cell.value, style, self._epoch)
        text = str(bool(cell.value)).upper() if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        fonts = source.rich_text_runlist_map.get((row, column), [])
        changes = [(start, self._font(font).struck) for start, font in fonts]
        return text_cell(row + 1, column + 1, runs_from_changes(text, style.struck, changes))

    def _style(self, stored: xlrd.formatting.XF) -> Style:
        colours, border, background = self._book.colour_map, stored.border, stored.background
        lines = (
            border.top_line_style,
            border.left_line_style,
            border.bottom_line_style,
            border.right_line_style,
        )
        is_filled = background.fill_pattern == _SOLID
        return self._font(stored.font_index)._replace(
            number_format=self._number_format(stored.format_key),
            fill=colour_code(colours.get(background.pattern_colour_index)) if is_filled else "",
            borders="".join(side for side, line in zip("tlbr", lines, strict=True) if line),
        )

    def _font(self, index: int) -> Style:
        if index >= len(self._book.font_list):
            return PLAIN
        font = self._book.font_list[index]
        ink = colour_code(self._book.colour_map.get(font.colour_index))
        return Style(struck=bool(font.struck_out), ink=ink, bold=font.weight >= _BOLD)

    def _number_format(self, key: int) -> str:
        stored = self._book.format_map.get(key)
        # Where the file defines no format, xlrd fills in America's, with dollars.
        is_own = stored and stored.format_str not in (None, xlrd.formatting.std_format_strings.get(key))
        return str(stored.format_str) if is_own else BUILT_IN.get(key, "General")
