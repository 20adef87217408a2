import io
import struct

import pytest
import xlwt

from qd_errors import BadInput
from qd_sheets.cells import Cell, SheetPicture, Worksheet
from qd_sheets.workbook import open_workbook
from tests.sheets.files import PNG, first_sheet, saved, xls_book


def test_values_merges_and_hidden_or_struck_content():
    book = xls_book(报价=[["广东", 7.1000000000000005]], 旧价=[[1]])
    sheet, struck = book.get_sheet(0), xlwt.easyfont("struck_out on")
    book.get_sheet(1).visibility = 1
    sheet.write_merge(1, 2, 0, 0, "新疆")
    sheet.write_rich_text(1, 1, [("8", struck), ("6", xlwt.Font())])
    sheet.write(2, 1, 9, xlwt.easyxf("font: struck_out on"))
    sheet.write(3, 0, 0.5, xlwt.easyxf(num_format_str='0.0"kg"'))
    sheet.row(3).hidden = True
    sheet.row(4).set_cell_error(0, "#REF!")
    with open_workbook(saved(book), "misnamed.xlsx") as opened:
        assert opened.worksheets == [Worksheet("报价"), Worksheet("旧价", hidden=True)]
        read = opened.read("报价")
        assert opened.pictures("报价") == []
    assert read.get("A3").text == "新疆"
    assert read.cells == (
        Cell(1, 1, "广东"),
        Cell(1, 2, "7.1"),
        Cell(2, 1, "新疆"),
        Cell(2, 2, "6", "8"),
        Cell(3, 2, "", "9"),
        Cell(4, 1, "0.5kg", hidden=True),
        Cell(5, 1, "", fault="#REF!"),
    )


def test_colours_borders_and_the_files_own_currency():
    book = xls_book(S=[])
    look = "font: bold on, colour red; pattern: pattern solid, fore_colour yellow; borders: left thin"
    book.get_sheet(0).write(0, 0, 4.567, xlwt.easyxf(look, '"¥"#,##0.00'))
    assert first_sheet(saved(book)).cells == (
        Cell(1, 1, "¥4.567", fill="FFFF00", ink="FF0000", bold=True, borders="l", shown="¥4.57"),
    )


def test_an_emoji_does_not_shift_what_is_struck_out():
    book = xls_book(S=[])
    book.get_sheet(0).write_rich_text(
        0, 0, ["@@", ("8", xlwt.easyfont("struck_out on")), ("6元", xlwt.Font())]
    )
    content = saved(book).replace("@@".encode("utf-16-le"), "🔥".encode("utf-16-le"))
    assert first_sheet(content).cells == (Cell(1, 1, "🔥6元", "8"),)


def test_two_streams_may_share_a_sector():
    content = bytearray(saved(xls_book(S=[[5]])))
    root = content.index("Root Entry".encode("utf-16-le"))
    struct.pack_into("<ii", content, root + 116, 0, 4096)
    assert first_sheet(bytes(content)).cells == (Cell(1, 1, "5"),)


def test_another_office_document_is_named():
    content = saved(xls_book(S=[[5]])).replace("Workbook".encode("utf-16-le"), "Document".encode("utf-16-le"))
    with pytest.raises(BadInput, match="Word or other Office document"):
        first_sheet(content)


def record(kind, content):
    return struct.pack("<HH", kind, len(content)) + content


def atom(kind, content, version=0):
    return struct.pack("<HHI", version, kind, len(content)) + content


def test_a_picture_spread_over_several_records():
    stored = atom(0xF000, atom(0xF001, atom(0xF007, bytes(36) + atom(0xF01E, bytes(17) + PNG)), 0xF), 0xF)
    options = atom(0xF00B, struct.pack("<HI", 0x4104, 1), 0x13)
    shape = atom(0xF004, options + atom(0xF010, struct.pack("<9H", 0, 2, 0, 4, 0, 5, 0, 9, 0)), 0xF)
    book = xls_book(S=[[5]])
    # xlwt has no pictures of this kind, so its empty slots are filled with their records.
    book._Workbook__country_rec = lambda: record(0xEB, stored[:100]) + record(0x3C, stored[100:])
    book.get_sheet(0)._Worksheet__bitmaps_rec = lambda: record(0xEC, shape)
    buffer = io.BytesIO()
    book.save(buffer)
    with open_workbook(buffer.getvalue(), "old.xls") as opened:
        assert opened.pictures("S") == [SheetPicture("C5", "image/png", PNG)]
    assert first_sheet(buffer.getvalue()).cells == (Cell(1, 1, "5"),)
