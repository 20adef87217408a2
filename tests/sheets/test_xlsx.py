import re
import subprocess
import sys
from datetime import datetime

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Border, Color, Font, PatternFill, Side

from qd_sheets.assembly import NO_VALUE
from qd_sheets.cells import Cell, Merge, SheetPicture
from qd_sheets.workbook import open_workbook
from qd_sheets.xlsx.package import Package
from qd_sheets.xlsx.worksheet import WorksheetReader
from tests.sheets.files import (
    LINKS,
    MAIN,
    PNG,
    first_sheet,
    links,
    raw_xlsx,
    saved,
    texts,
    unzipped,
    worksheet,
    xlsx_book,
    zipped,
)

PRICE = '<row r="1"><c r="A1"><v>5</v></c></row>'


def test_every_cell_under_a_merge_has_its_value():
    book = xlsx_book(S=[["新疆", 15], ["西藏"]])
    book["S"].merge_cells("B1:B2")
    sheet = first_sheet(saved(book))
    assert sheet.get("B2") == sheet.get("B1") == Cell(1, 2, "15")


def test_a_merge_ends_with_the_cells_and_hides_what_lies_under_it():
    rows = PRICE + '<row r="2"><c r="A2"><v>9</v></c><c r="B2"><v>6</v></c></row>'
    sheet = first_sheet(
        raw_xlsx(worksheet(rows, after='<mergeCells><mergeCell ref="A1:A1048576"/></mergeCells>'))
    )
    assert sheet.merges == (Merge(1, 1, 2, 1),)
    assert texts(sheet) == {"A1": "5", "B2": "6"}


def test_hidden_rows_and_columns_are_marked_unless_a_merge_still_shows():
    book = xlsx_book(S=[[1, 2, 3, 4], [5, 6, 7, 8], [None, 9]])
    book["S"].row_dimensions[2].hidden = True
    book["S"].column_dimensions.group("C", "D", hidden=True)
    book["S"].merge_cells("A2:A3")
    assert [cell.address for cell in first_sheet(saved(book)).cells if cell.hidden] == [
        "C1",
        "D1",
        "B2",
        "C2",
        "D2",
    ]


def test_a_struck_out_8_before_a_6_is_6():
    book = xlsx_book(S=[[CellRichText(TextBlock(InlineFont(strike=True), "8"), "6"), 7, "北京"]])
    book["S"]["B1"].font = book["S"]["C1"].font = Font(strike=True)
    found = [(cell.text, cell.struck) for cell in first_sheet(saved(book)).cells]
    assert found == [("6", "8"), ("", "7"), ("", "北京")]


def test_a_run_without_a_font_takes_the_cells_own():
    content = raw_xlsx(
        worksheet('<row r="1"><c r="A1" t="s" s="1"><v>0</v></c></row>'),
        strings='<si><r><t>8</t></r><r><rPr><strike val="0"/></rPr><t>6</t></r><rPh><t>x</t></rPh></si>',
        styles='<fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs>',
    )
    assert first_sheet(content).cells == (Cell(1, 1, "6", "8"),)


def test_faults_are_named_and_never_empty_or_zero():
    cells = first_sheet(saved(xlsx_book(S=[["=1+1", "#REF!"]]))).cells
    assert cells == (Cell(1, 1, "", fault=NO_VALUE), Cell(1, 2, "", fault="#REF!"))


@pytest.mark.parametrize(
    ("settings", "zero"), [("", ("0", "")), ('<calcPr fullCalcOnLoad="1"/>', ("", NO_VALUE))]
)
def test_a_formulas_saved_value_is_read_unless_it_is_a_stand_in(settings, zero):
    row = '<row r="1"><c r="A1"><f>1+1</f><v>2</v></c><c r="B1"><f>1-1</f><v>0</v></c></row>'
    cells = first_sheet(raw_xlsx(worksheet(row), settings=settings)).cells
    assert [(cell.text, cell.fault) for cell in cells] == [("2", ""), zero]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (7.1000000000000005, "General", "7.1"),
        (100.1 - 100, "General", "0.1"),
        (2.345, "0.0", "2.345"),
        (0.000015, "0.00E+00", "0.000015"),
        (0.075, "0.0%", "7.5%"),
        (0.5, '0.0"kg"', "0.5kg"),
        (3, r"0\ \l\b\s", "3 lbs"),
        (2, '"Zone "0', "Zone 2"),
        (1, 'G/通用格式"公斤"', "1公斤"),
        (1064.7, '_("$"* #,##0.00_);_("$"* (#,##0.00);_("$"* "-"??_)', "$1064.7"),
        (4.5, "[$€-2] #,##0.00;[Red]-0", "€ 4.5"),
        (4.5, "0.00_);[Red]\\(0.00\\)", "4.5"),
        (0, '0.00;-0.00;"-"', "-"),
        (0, '_ "¥"* #,##0.00_ ;_ "¥"* -#,##0.00_ ;_ "¥"* "-"??_ ', "-"),
        (0.5, "# ?/?", "0.5"),
        (46143, 'yyyy"年"m"月"d"日"', "2026-05-01"),
        (datetime(2026, 5, 1, 8, 30), "yyyy-mm-dd h:mm", "2026-05-01 08:30:00"),
        (1500, '0.000,"kg"', "1.5kg"),
        (1500, '#,##0"g"', "1500g"),
        (350, r"0\.00", "3.5"),
        (35_000, '0"."0,"万"', "3.5万"),
        (True, "General", "TRUE"),
    ],
)
def test_a_number_shows_its_format_but_is_not_rounded(value, number_format, text):
    book = xlsx_book(S=[[value]])
    book["S"]["A1"].number_format = number_format
    assert texts(first_sheet(saved(book))) == {"A1": text}


@pytest.mark.parametrize(
    ("value", "number_format", "text", "shown"),
    [
        (2.345, "0.00", "2.345", "2.35"),
        (2.5, "0.00", "2.5", ""),
        (1234.5, "[$HKD] #,##0", "HKD 1234.5", "HKD 1235"),
        (0.12345, "0.0%", "12.345%", "12.3%"),
        (2.345, "General", "2.345", ""),
        (7.25, '[<10]"€"0.00;"€"0', "€7.25", ""),
    ],
)
def test_the_rounding_of_a_format_is_kept_apart(value, number_format, text, shown):
    book = xlsx_book(S=[[value]])
    book["S"]["A1"].number_format = number_format
    assert first_sheet(saved(book)).cells == (Cell(1, 1, text, shown=shown),)


def test_colours_weight_and_borders():
    book = xlsx_book(S=[[5, 5, 5]])
    first, second, third = book["S"][1]
    first.fill, first.font = PatternFill("solid", "FFFF00"), Font(b=True, color="FFFF0000")
    first.border = Border(top=Side("thin"), right=Side("thick"))
    second.fill, second.font = (
        PatternFill("solid", Color(theme=4, tint=0.7999)),
        Font(color=Color(indexed=10)),
    )
    third.fill, third.font = PatternFill("solid", Color(theme=0)), Font(color="000000")
    assert first_sheet(saved(book)).cells == (
        Cell(1, 1, "5", fill="FFFF00", ink="FF0000", bold=True, borders="tr"),
        Cell(1, 2, "5", fill="theme4+0.79", ink="FF0000"),
        Cell(1, 3, "5"),
    )


@pytest.mark.parametrize("number_format", [";;;", '"面议"'])
def test_a_format_that_shows_no_number_hides_the_cell(number_format):
    book = xlsx_book(S=[[5]])
    book["S"]["A1"].number_format = number_format
    assert first_sheet(saved(book)).cells == (Cell(1, 1, "5", hidden=True),)


def test_chinese_built_in_dates_and_the_1904_calendar():
    content = raw_xlsx(
        worksheet(PRICE),
        styles='<cellXfs><xf numFmtId="31"/></cellXfs>',
        settings='<workbookPr date1904="1"/>',
    )
    assert texts(first_sheet(content)) == {"A1": "1904-01-06"}


def test_a_comment_is_kept_even_on_an_empty_cell():
    book = xlsx_book(S=[[5]])
    book["S"]["A1"].comment, book["S"]["C3"].comment = Comment("含税", ""), Comment("北京加1元", "")
    assert first_sheet(saved(book)).cells == (
        Cell(1, 1, "5", comment="含税"),
        Cell(3, 3, "", comment="北京加1元"),
    )


def test_a_wrong_dimension_and_styles_that_openpyxl_rejects_do_not_matter():
    content = raw_xlsx(
        worksheet(
            PRICE + '<row r="9"><c r="D9" s="77"><v>6</v></c></row>',
            before='<dimension ref="A1"/><sheetViews><sheetView odd="1"/></sheetViews>',
        ),
        styles='<fonts><font><family val="99"/></font></fonts><fills><fill/></fills>',
    )
    assert texts(first_sheet(content)) == {"A1": "5", "D9": "6"}


def test_cells_without_addresses_count_on_from_the_last_one():
    rows = '<row r="2"><c r="A2"/><c r="B2"/><c><v>5</v></c><c/><c><v>6</v></c></row>'
    rows += "<row/><row><c><v>7</v></c></row>"
    assert texts(first_sheet(raw_xlsx(worksheet(rows)))) == {"C2": "5", "E2": "6", "A4": "7"}


def test_prefixed_and_strict_namespaces_read_alike(example_sheets):
    content = (example_sheets / "may.xlsx").read_bytes()
    parts = unzipped(content)
    xml = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", parts["xl/worksheets/sheet1.xml"]).replace(
        b"xmlns=", b"xmlns:x="
    )
    parts["xl/worksheets/sheet1.xml"] = xml.replace(
        MAIN.encode(), b"http://purl.oclc.org/ooxml/spreadsheetml/main"
    )
    assert first_sheet(zipped(parts)) == first_sheet(content)


def test_markup_within_text_does_not_shift_the_shared_texts():
    strings = "<si><t><![CDATA[<si>]]></t></si><!-- <si> --><si/><si><t>a_x000D_\nb</t></si>"
    row = '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>2</v></c></row>'
    assert texts(first_sheet(raw_xlsx(worksheet(row), strings=strings))) == {"A1": "<si>", "B1": "a\nb"}


def test_formatted_blank_rows_are_not_parsed(monkeypatch):
    blanks = "".join(f'<row r="{n}" s="1"><c r="A{n}" s="1"/></row>' for n in range(2, 1_000_000))
    content = raw_xlsx(worksheet(f'{PRICE}{blanks}<row r="1000000"><c r="A1000000"><v>6</v></c></row>'))
    parsed, parse_row = [], WorksheetReader._read_row
    monkeypatch.setattr(
        WorksheetReader, "_read_row", lambda *arguments: parsed.append(1) or parse_row(*arguments)
    )
    assert texts(first_sheet(content)) == {"A1": "5", "A1000000": "6"}
    assert len(parsed) < 10_000


def test_many_worksheets_share_the_work_on_texts_and_styles(monkeypatch):
    wanted = [index * 7919 % 300_000 for index in range(250)]
    sheets = [worksheet(f'<row r="1"><c r="A1" t="s"><v>{index}</v></c></row>') for index in wanted]
    content = raw_xlsx(*sheets, strings="".join(f"<si><t>{index:020}</t></si>" for index in range(300_000)))
    opened, chunks = [], Package._chunks
    monkeypatch.setattr(
        Package, "_chunks", lambda package, part: opened.append(part) or chunks(package, part)
    )
    with open_workbook(content, "many.xlsx") as book:
        assert [int(book.read(sheet.name).cells[0].text) for sheet in book.worksheets] == wanted
    assert (opened.count("xl/sharedStrings.xml"), opened.count("xl/styles.xml")) == (2, 1)


def test_a_floating_picture(example_sheets):
    with open_workbook(example_sheets / "june-new-prices.xlsx", "june.xlsx") as book:
        (picture,) = book.pictures("报价")
    assert (picture.anchor, picture.media_type, picture.content[:4]) == ("J2", "image/png", b"\x89PNG")


def test_a_wps_picture_in_a_cell_is_a_picture():
    formula = 'DISPIMG("ID_1",1)'
    row = f'<row r="2"><c r="B2" t="str"><f>_xlfn.{formula}</f><v>={formula}</v></c></row>'
    picture = '<pic><cNvPr name="ID_1"/><blip r:embed="rId1"/></pic>'
    listing = f'<cellImages xmlns="a" xmlns:r="{LINKS}">{picture}</cellImages>'
    parts = {
        "xl/cellimages.xml": listing,
        "xl/_rels/cellimages.xml.rels": links(("image", "media/image1.png")),
        "xl/media/image1.png": PNG,
    }
    with open_workbook(raw_xlsx(worksheet(PRICE + row), worksheet(PRICE), parts=parts), "wps.xlsx") as book:
        assert book.pictures("S1") == [SheetPicture("B2", "image/png", PNG)]
        assert book.pictures("S2") == []
        assert texts(book.read("S1")) == {"A1": "5"}


def test_a_text_box_is_a_comment_on_the_cell_under_it():
    box = "<from><col>1</col><row>2</row></from>"
    box += "<sp><txBody><p><r><t>北京</t></r><r><t>加1元</t></r></p></txBody></sp>"
    parts = {
        "xl/worksheets/_rels/sheet1.xml.rels": links(("drawing", "../drawings/drawing1.xml")),
        "xl/drawings/drawing1.xml": f'<wsDr xmlns="a"><twoCellAnchor>{box}</twoCellAnchor></wsDr>',
    }
    assert first_sheet(raw_xlsx(worksheet(PRICE), parts=parts)).get("B3").comment == "北京加1元"


def test_a_printed_footer_that_states_an_amount_is_a_comment():
    book = xlsx_book(S=[["目的地", "首重"]])
    book.active.oddFooter.left.text, book.active.oddFooter.left.size = "北京加收1元", 12
    book.active.oddFooter.right.text, book.active.oddFooter.right.color = "Page &P of 2", "FF0000"
    assert first_sheet(saved(book)).get("A1").comment == "北京加收1元"


def test_a_command_can_read_a_workbook_without_heavy_imports(example_sheets):
    script = f"""
import sys, pathlib
from qd_sheets.workbook import open_workbook
assert open_workbook(pathlib.Path({str(example_sheets / "may.xlsx")!r}), "may.xlsx").read("报价").cells
assert not {{"numpy", "PIL", "polars", "chardet", "xlrd", "openpyxl"}} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
