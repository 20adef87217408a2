from datetime import date, datetime
from decimal import Decimal

import polars as pl
import pytest

from qd_errors import BadInput, TooLarge
from qd_sheets import grids
from qd_sheets.columns import dates, numbers
from qd_sheets.records import NoHeader, read_records
from qd_sheets.xlsx.worksheet import NO_VALUE
from tests.sheets.files import first_sheet, raw_xlsx, saved, worksheet, xls_book, xlsx_book

ROWS = [
    ["May parcels"],
    [],
    [None, "目的地", " Weight "],
    [None, " 广东 ", 1.5],
    [],
    [None, "北京", "面议"],
    [None, "上海"],
]


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_records(
        content, "parcels", headers=lambda cells: len({"目的地", "weight"} & set(cells)), **options
    )


def delimited(separator, ending, quote=""):
    lines = (separator.join(f"{quote}{value or ''}{quote}" for value in row) for row in ROWS)
    return ending.join(lines)


@pytest.mark.parametrize(
    "content",
    [
        saved(xlsx_book(报价=[["目的地", "首重"]], 明细=ROWS)),
        saved(xls_book(报价=[["目的地", "首重"]], 明细=ROWS)),
        delimited(",", "\n"),
        delimited(",", "\r\n", '"').encode("utf-8-sig"),
        delimited(";", "\r").encode("gbk"),
        delimited("\t", "\r\n").encode("utf-16"),
        delimited(", ", "\n", '"'),
        delimited("，", "\n"),
        "# May parcels\n\n|目的地|Weight|\n|-|-|\n|广东|1.5|\n|||\n|北京|面议|\n|上海||",
    ],
    ids=["xlsx", "xls", "csv", "quoted", "gbk", "utf-16", "spaced", "full-width", "markdown"],
)
def test_every_form_gives_the_same_lines_and_row_numbers(content):
    records = read(content)
    assert records.frame.to_dict(as_series=False) == {
        "目的地": ["广东", "北京", "上海"],
        "Weight": ["1.5", "面议", None],
    }
    assert (records.header_row, records.rows.to_list()) == (3, [4, 6, 7])
    assert (records.column_named("ＷＥＩＧＨＴ"), records.column_named("price")) == ("Weight", None)


def test_a_clean_csv_goes_straight_to_polars(monkeypatch):
    monkeypatch.delattr(grids, "_irregular_grid")
    assert read("title\n目的地,weight\n" + '"广东,深圳",1\n\n' * 1000).rows[-1] == 2001


COMMAS = [
    ["目的地", "weight", "price"],
    ["广东", "3,200", "2,5"],
    ["北京", "3.200", "4"],
    ["上海", "0,5", "4"],
]


@pytest.mark.parametrize(
    "content",
    ["\n".join(map(";".join, COMMAS)), saved(xlsx_book(S=COMMAS)), saved(xls_book(S=COMMAS))],
    ids=["csv", "xlsx", "xls"],
)
def test_decimal_commas_in_one_column_settle_the_others(content):
    assert first_sheet(content).get("B2").text == "3.200"
    weights = read(content).frame["weight"]
    assert numbers(weights).to_list() == [Decimal("3.2"), None, Decimal("0.5")]
    assert "decimals or thousands" in weights[1]


def test_a_code_fence_around_the_table_is_no_line():
    assert read("```csv\n目的地,weight\n广东,1\n```\n").frame.rows() == [("广东", "1")]


def test_odd_quotes_lose_no_line():
    records = read('目的地,weight\n5" box,1\n"北\n京",2\n6" box,3\n')
    assert records.frame.rows() == [('5" box', "1"), ("北\n京", "2"), ('6" box', "3")]


def test_a_line_longer_than_the_header_is_refused():
    assert read("目的地,weight\n广东,1,,\n").frame.rows() == [("广东", "1")]
    with pytest.raises(BadInput, match="row 3 has more cells than the header"):
        read("目的地,weight\n广东,1\n北京,1,5\n")


def test_blank_and_repeated_headers_get_names():
    assert read("目的地,,weight,weight,row\n广东,a,1,2,3").frame.columns == [
        "目的地",
        "column B",
        "weight",
        "weight (D)",
        "row",
    ]


@pytest.mark.parametrize(
    "content",
    ["目的地,weight", saved(xlsx_book(S=[["目的地", "weight"]])), "|目的地|weight|\n|-|-|"],
    ids=len,
)
def test_a_header_alone_is_an_empty_table(content):
    assert read(content).frame.shape == (0, 2)


def test_no_cell_of_a_workbook_turns_null():
    odd = ["面议", "N/A", "#REF!", "=1+1", 7.1000000000000005]
    records = read(
        saved(xlsx_book(S=[["weight"], *([line] for line in range(1500)), *([value] for value in odd)]))
    )
    assert records.frame["weight"][1500:].to_list() == ["面议", "N/A", "#REF!", NO_VALUE, "7.1"]


@pytest.mark.parametrize(
    ("number_format", "text"),
    [
        ('0.0"斤"', "1500斤"),
        ('0"(kg)"', "1500kg"),
        ('0.00"元/票"', "1500"),
        ('"A$"0.00', "1500"),
        ("0.000,", "1.5"),
        ('"¥"#,##0.00', "1500"),
        ("[h]:mm", "1904-02-08"),
    ],
)
def test_a_format_that_changes_a_numbers_meaning_is_read(number_format, text):
    book = xlsx_book(S=[["weight"], [1500], [2]])
    book["S"]["A2"].number_format = number_format
    assert read(saved(book)).frame["weight"].to_list() == [text, "2"]


def test_a_comma_in_a_remark_changes_nothing():
    rows = [["weight", "备注"], [1.125, "1,2"], [2.375, "1,200"], [3.125], [4.125], [5.125]]
    frame = read(saved(xlsx_book(S=rows))).frame
    assert frame.rows()[:2] == [("1.125", "1,2"), ("2.375", "1,200")]


def test_a_chinese_date_in_the_1904_calendar():
    rows = '<row><c r="A1" t="s"><v>0</v></c></row><row><c r="A2" s="1"><v>44681</v></c></row>'
    content = raw_xlsx(
        worksheet(rows),
        strings="<si><t>weight</t></si>",
        styles='<cellXfs><xf numFmtId="0"/><xf numFmtId="31"/></cellXfs>',
        settings='<workbookPr date1904="1"/>',
    )
    assert dates(read(content).frame["weight"]).to_list() == [date(2026, 5, 1)]


def test_a_struck_out_run_is_left_out_of_a_workbooks_line():
    rows = "".join(f'<row r="{n + 1}"><c r="A{n + 1}" t="s"><v>{n}</v></c></row>' for n in range(2))
    strings = "<si><t>weight</t></si><si><r><rPr><strike/></rPr><t>8</t></r><r><t>6</t></r></si>"
    assert read(raw_xlsx(worksheet(rows), strings=strings)).frame.rows() == [("6",)]


def test_a_merged_name_is_repeated_but_a_merged_number_is_not():
    book = xlsx_book(
        S=[["目的地", "weight", "day"], ["广东", 5, datetime(2026, 5, 1, 8)], [None, None, 46144]]
    )
    book["S"].merge_cells("A2:A3")
    book["S"].merge_cells("B2:B3")
    frame = read(saved(book)).frame
    assert frame.drop("day").rows() == [("广东", "5"), ("广东", None)]
    assert dates(frame["day"]).to_list() == [date(2026, 5, 1), date(2026, 5, 2)]


def test_two_worksheets_alike_need_a_choice():
    content = saved(xlsx_book(四月=ROWS, 五月=ROWS))
    with pytest.raises(BadInput, match="四月, 五月"):
        read(content)
    assert read(content, worksheet="五").worksheet == "五月"
    with pytest.raises(BadInput, match="no visible worksheet named 六月"):
        read(content, worksheet="六月")


def test_no_header():
    with pytest.raises(NoHeader):
        read("广东,1\n")


def test_a_stray_cell_far_away_is_refused_before_it_fills_memory():
    book = xlsx_book(S=ROWS)
    book["S"]["XFD1048576"] = 1
    with pytest.raises(TooLarge, match="farthest cell"):
        read(saved(book))


@pytest.mark.corpus
def test_a_real_bill_beside_its_quote(corpus):
    path = corpus / "real" / "yunda-sichuan-2020-with-bill.xlsx"
    records = read_records(path, path.name, headers=lambda cells: cells.count("运单编号"))
    assert (records.header_row, records.frame.height) == (2, 10_725)


def test_days_with_no_year_are_put_nearest_to_a_known_day():
    texts = pl.Series(["12-31 09:00", "01-01", "1月2日", "13-45"])
    assert dates(texts, date(2026, 12, 1)).to_list() == [
        date(2026, 12, 31),
        date(2027, 1, 1),
        date(2027, 1, 2),
        None,
    ]
    assert dates(texts).count() == 0
