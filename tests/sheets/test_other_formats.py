import random
import struct

import pytest
import xlwt

from qd_errors import BadInput
from qd_sheets.assembly import NO_VALUE
from qd_sheets.cells import Cell, Merge, Worksheet
from qd_sheets.workbook import GLANCE_ROWS, open_workbook
from tests.sheets.files import (
    first_sheet,
    links,
    raw_xlsx,
    saved,
    texts,
    unzipped,
    worksheet,
    xls_book,
    xlsx_book,
    zipped,
)
from tests.sheets.test_bad_files import mangled

PAGE = """<html><head><title>5</title><style>.old {text-decoration: line-through}</style></head>
<h2>五月报价</h2><TABLE><tr><th rowspan=2>目的地<th colspan="2">1kg<br>以内
<tr><td>首重<td>续重
<tr><td>广东&nbsp;</td><td><s>8</s>6</td><td x:num="1.255">¥1.26</td></tr>
<tr style="display: none"><td>北京</td><td class=old>9</td><td>#REF!</td></tr>
<tr><td>新疆<span hidden>7</span></td><td>12<sup>1</sup></td></tr>
</table><p>上海加收1元<script>9</script></html>"""

OFFICE = "urn:oasis:names:tc:opendocument:xmlns"
ODS = f"""<o:document-content xmlns:o="{OFFICE}:office:1.0" xmlns:t="{OFFICE}:table:1.0"
xmlns:x="{OFFICE}:text:1.0" xmlns:s="{OFFICE}:style:1.0"><o:automatic-styles>
<s:style s:name="old"><s:text-properties s:text-line-through-style="solid"/></s:style>
<s:style s:name="gone"><s:table-properties t:display="false"/></s:style></o:automatic-styles>
<o:body><o:spreadsheet><t:table t:name="报价"><t:table-row>
<t:table-cell t:number-rows-spanned="2"><x:p>广东</x:p></t:table-cell>
<t:table-cell t:number-columns-repeated="2" o:value-type="currency" o:value="1064.255"><x:p>1.064,26 €</x:p>
</t:table-cell></t:table-row><t:table-row t:visibility="collapse"><t:covered-table-cell/>
<t:table-cell><x:p><x:span x:style-name="old">8</x:span>6</x:p></t:table-cell>
<t:table-cell t:formula="of:=B1"/></t:table-row>
<t:table-row t:number-rows-repeated="1048000"><t:table-cell t:number-columns-repeated="16384"/></t:table-row>
</t:table><t:table t:name="旧价" t:style-name="gone"/></o:spreadsheet></o:body></o:document-content>"""

XML_2003 = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Styles><Style ss:ID="kg">
<NumberFormat ss:Format='0.0"kg"'/></Style></Styles><Worksheet ss:Name="报价"><Table><Row ss:Index="2">
<Cell ss:MergeAcross="1" ss:StyleID="kg"><Data ss:Type="Number">0.5</Data></Cell>
<Cell><Data ss:Type="String"><S>8</S>6</Data></Cell><Cell ss:Index="5" ss:Formula="=RC[-1]"/>
</Row></Table></Worksheet></Workbook>"""


def record(kind, content=b""):
    head = bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])
    return head + bytes([len(content)]) + content


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb():
    def row(number, flags=0):
        return record(0, struct.pack("<IIHBBBI", number, 0, 300, 0, flags, 0, 0))

    def cell(kind, column, style, value):
        return record(kind, struct.pack("<II", column, style) + value)

    book = record(131) + record(153, bytes(12)) + record(143)
    book += record(156, struct.pack("<II", 0, 1) + wide("rId1") + wide("报价")) + record(144)
    book += record(157, bytes(26)) + record(132)
    styles = record(615, struct.pack("<I", 1)) + record(44, struct.pack("<H", 164) + wide('0.0"kg"'))
    styles += record(43, struct.pack("<HHH", 220, 0, 400)) + record(43, struct.pack("<HHH", 220, 8, 400))
    styles += record(617, struct.pack("<I", 2)) + record(47, bytes(16))
    styles += record(47, struct.pack("<HHH", 0, 164, 0) + bytes(10))
    strings = record(159, struct.pack("<II", 2, 2)) + record(19, b"\0" + wide("广东"))
    strings += record(19, b"\1" + wide("86") + struct.pack("<I4H", 2, 0, 1, 1, 0))
    sheet = record(129) + record(148, struct.pack("<4I", 0, 1, 0, 2)) + record(145)
    sheet += row(0) + cell(7, 0, 0, bytes(4)) + cell(5, 1, 1, struct.pack("<d", 0.5))
    sheet += row(1, 0x10) + cell(7, 1, 0, struct.pack("<I", 1)) + cell(3, 2, 0, b"\x17") + record(146)
    sheet += record(177, struct.pack("<I", 1)) + record(176, struct.pack("<4I", 0, 1, 0, 0)) + record(178)
    parts = [
        ("worksheet", "worksheets/sheet1.bin"),
        ("styles", "styles.bin"),
        ("sharedStrings", "sharedStrings.bin"),
    ]
    return zipped(
        {
            "_rels/.rels": links(("officeDocument", "xl/workbook.bin")),
            "xl/workbook.bin": book,
            "xl/_rels/workbook.bin.rels": links(*parts),
            "xl/styles.bin": styles,
            "xl/sharedStrings.bin": strings,
            "xl/worksheets/sheet1.bin": sheet + record(130),
        }
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_web_page_saved_as_xls(encoding):
    sheet = first_sheet(PAGE.replace("¥", "$").encode(encoding), "quote.xls")
    assert sheet.merges == (Merge(2, 1, 3, 1), Merge(2, 2, 2, 3))
    assert sheet.cells == (
        Cell(1, 1, "五月报价"),
        Cell(2, 1, "目的地"),
        Cell(2, 2, "1kg\n以内"),
        Cell(3, 2, "首重"),
        Cell(3, 3, "续重"),
        Cell(4, 1, "广东"),
        Cell(4, 2, "6", "8"),
        Cell(4, 3, "$1.255", shown="$1.26"),
        Cell(5, 1, "北京", hidden=True),
        Cell(5, 2, "", "9", hidden=True),
        Cell(5, 3, "", hidden=True, fault="#REF!"),
        Cell(6, 1, "新疆"),
        Cell(6, 2, "12 (1)"),
        Cell(8, 1, "上海加收1元"),
    )


def test_a_single_file_web_archive():
    archive = "MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    assert texts(first_sheet(archive + "<table><tr><td colspan=3D1>1=\n2</td></tr></table>")) == {"A1": "12"}


def test_a_glance_at_a_long_web_page():
    with open_workbook(b"<table>" + b"<tr><td>5<td>6" * 9000, "bill.html") as book:
        assert len(book.glance("bill").cells) == 2 * GLANCE_ROWS
        assert len(book.read("bill").cells) == 18_000


def test_markdown_that_mentions_a_tag_is_still_markdown():
    assert texts(first_sheet("| a | b |\n|---|---|\n| <s>8</s>6 | 7 |"))["A2"] == "6"


def test_an_opendocument_spreadsheet():
    with open_workbook(zipped({"content.xml": ODS}), "quote.ods") as book:
        assert book.worksheets == [Worksheet("报价"), Worksheet("旧价", hidden=True)]
        assert book.read("报价").get("A2").text == "广东"
        assert book.read("报价").cells[1:] == (
            Cell(1, 2, "1064.255 €", shown="1064.26 €"),
            Cell(1, 3, "1064.255 €", shown="1064.26 €"),
            Cell(2, 2, "6", "8", hidden=True),
            Cell(2, 3, "", hidden=True, fault=NO_VALUE),
        )


def test_a_binary_workbook():
    sheet = first_sheet(xlsb(), "quote.xlsb")
    assert sheet.merges == (Merge(1, 1, 2, 1),)
    assert sheet.cells == (
        Cell(1, 1, "广东"),
        Cell(1, 2, "0.5kg"),
        Cell(2, 2, "6", "8", hidden=True),
        Cell(2, 3, "", hidden=True, fault="#REF!"),
    )


def test_an_xml_spreadsheet():
    sheet = first_sheet(XML_2003, "quote.xls")
    assert sheet.merges == (Merge(2, 1, 2, 2),)
    assert sheet.cells == (Cell(2, 1, "0.5kg"), Cell(2, 3, "6", "8"), Cell(2, 5, "", fault=NO_VALUE))


def test_an_xlsx_under_an_xls_name():
    assert texts(first_sheet(saved(xlsx_book(S=[["广东", 5]])), "quote.xls")) == {"A1": "广东", "B1": "5"}


def test_an_xls_formula_saved_without_its_value():
    sheet = first_sheet(saved(xls_book(S=[[5, xlwt.Formula("A1+1")]])))
    assert sheet.cells == (Cell(1, 1, "5"), Cell(1, 2, "", fault=NO_VALUE))


def test_an_xls_formula_that_gives_an_empty_text_is_no_fault():
    assert first_sheet(saved(xls_book(S=[[5, xlwt.Formula('IF(A1>9;A1;"")')]]))).cells == (Cell(1, 1, "5"),)


def test_an_xls_whose_small_streams_run_past_its_end():
    content = bytearray(saved(xls_book(S=[[5]])))
    struct.pack_into("<ii", content, content.index("Root Entry".encode("utf-16-le")) + 116, 5000, 640)
    assert first_sheet(bytes(content)).cells == (Cell(1, 1, "5"),)


def test_mangled_files_are_read_or_refused():
    chance, seen = random.Random(2), set()
    parts = unzipped(xlsb())
    files = [mangled(text.encode(), chance) for text in (PAGE, XML_2003) * 80]
    files += [zipped({"content.xml": mangled(ODS.encode(), chance)}) for _ in range(80)]
    files += [zipped(parts | {name: mangled(parts[name], chance)}) for name in [*parts] * 60]
    for content in files:
        try:
            first_sheet(content)
            seen.add("read")
        except BadInput as error:
            seen.add("refused" if "\n" not in str(error) else str(error))
    assert seen == {"read", "refused"}


@pytest.mark.parametrize("value", ["NaN", "INF", "1,5"])
def test_a_numeric_cell_with_no_number_is_a_fault_of_that_cell(value):
    sheet = first_sheet(raw_xlsx(worksheet(f"<row><c><v>{value}</v></c><c><v>5</v></c></row>")))
    assert sheet.cells == (Cell(1, 1, "", fault="#NUM!"), Cell(1, 2, "5"))


def test_cells_with_no_address_or_with_it_last():
    row = '<row><c><v>1</v></c><c s="0"/><c><v>3</v></c><c t="n" r="F1"><v>6</v></c><c><v>7</v></c></row>'
    assert texts(first_sheet(raw_xlsx(worksheet(row)))) == {"A1": "1", "C1": "3", "F1": "6", "G1": "7"}


@pytest.mark.parametrize("header", ["目的地,首重\n广东,5\n", "目的地,首重,续重\n广东,5元/票,2元/kg\n"])
def test_a_csv_whose_notes_have_more_chinese_commas_than_its_rows_have_commas(header):
    note = "北京，上海，深圳，海南加收1元，月结，不含税"
    sheet = first_sheet(header + f"{note}\n" * 6)
    assert (sheet.get("A2").text, sheet.get("A3").text) == ("广东", note)


def test_a_chart_of_165000_rows():
    rows = "".join(f"<row><c><v>{code}</v></c><c><v>{code % 9}</v></c></row>" for code in range(165_000))
    assert first_sheet(raw_xlsx(worksheet(rows))).cells[-2] == Cell(165_000, 1, "164999")
