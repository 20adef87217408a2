import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qd_errors import BadInput
from qd_sheets.cells import Cell
from qd_sheets.markdown import markdown_cells
from tests.sheets.files import first_sheet, texts

ROWS = [
    ["5月报价, 含税"],
    [],
    ["目的地", "首重", "续重"],
    ["江苏;浙江,安徽", "5", "1.5"],
    ["上海\n崇明", "6", "2"],
]


def written(rows, separator=",", ending="\n"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator=ending, quoting=csv.QUOTE_MINIMAL).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "gb18030", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    ("separator", "ending"), [(",", "\r\n"), (";", "\n"), ("\t", "\n"), ("|", "\r\n"), ("，", "\n")]
)
def test_any_separator_and_encoding_gives_the_same_cells(separator, ending, encoding):
    sheet = first_sheet(written(ROWS, separator, ending).encode(encoding), "quote.xls")
    expected = [
        Cell(row, column, text) for row, values in enumerate(ROWS, 1) for column, text in enumerate(values, 1)
    ]
    assert list(sheet.cells) == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("北京,8", "gbk"), ("目的地,續重\n廣東,2", "big5"), ("Country,Price €\nCôte d’Ivoire,2", "cp1252")],
)
def test_short_files_in_older_encodings(text, encoding):
    assert [cell.text for cell in first_sheet(text.encode(encoding)).cells] == text.replace("\n", ",").split(
        ","
    )


def test_a_comma_is_decimal_where_its_neighbours_are():
    assert texts(first_sheet("地区;首重;续重\r广东;2,6;1,064"))["C2"] == "1.064"
    assert texts(first_sheet('地区,首重,续重\n广东,2.6,"1,064"'))["C2"] == "1,064"
    assert "decimals or thousands" in first_sheet("地区;a;b;c\n广东;2,6;2.6;1,064").get("D2").fault


def test_what_excel_adds_to_a_csv():
    cells = first_sheet('sep=;\n="007";#REF!').cells
    assert cells == (Cell(2, 1, "007"), Cell(2, 2, "", fault="#REF!"))


def test_an_open_quotation_mark_does_not_swallow_the_rows_below():
    with pytest.raises(BadInput, match="line 2 has an unmatched quotation mark"):
        first_sheet('地区,价格\n"广东,5\n北京,6\n')


def test_markdown_tables_and_prose():
    lines = [
        "# 报价",
        "地区 | **首重**",
        ":-- | --:",
        "江苏<br>浙江 | ~~8~~6",
        r"| a\|b &lt; c | 1~2 |",
        "| - | - |",
        "",
        "- 抛货按 长*宽*高/8000 | 取大",
        "---",
        ">3kg 另议",
    ]
    sheet = first_sheet("\n".join(lines), "quote.txt")
    assert " ".join(texts(sheet)) == "A1 A2 B2 A3 B3 A4 B4 A5 B5 A7 A9"
    assert "¦".join(texts(sheet).values()) == (
        "报价¦地区¦首重¦江苏\n浙江¦6¦a|b < c¦1~2¦-¦-¦抛货按 长*宽*高/8000 | 取大¦>3kg 另议"
    )
    assert sheet.get("B3").struck == "8"


def test_markdown_keeps_a_product_written_with_stars():
    assert texts(first_sheet("2**3 or **5**元, `6`", "quote.md")) == {"A1": "2**3 or 5元, 6"}


@given(
    st.lists(st.sampled_from([*"|-~*_\\<>&#;: \n`18北", "~~", "<del>", "</del>", "<br>", "|---|"])).map(
        "".join
    )
)
def test_any_markdown_gives_cells_in_reading_order(text):
    places = [cell[:2] for cell in markdown_cells(text)]
    assert places == sorted(set(places))


@pytest.mark.timeout(20)
@pytest.mark.parametrize("piece", ["~~", "|", "|-", "<del>", "*", "**1", "\\", "&", "- ", " ", "# "])
def test_a_long_run_of_one_mark_is_not_slow(piece):
    assert list(markdown_cells(f"{piece * 50_000}\n北京"))[-1].text == "北京"


def test_a_number_with_the_noise_of_binary_arithmetic_is_as_in_the_workbook():
    sheet = first_sheet(b"weight,price\n7.9990000000000006,4.0999999999999996\n", "quote.csv")
    assert [cell.text for cell in sheet.cells[2:]] == ["7.999", "4.1"]
