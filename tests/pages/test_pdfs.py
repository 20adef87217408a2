import io
import random

import pypdfium2 as pdfium
import pytest
from PIL import Image
from reportlab.lib import colors
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from qd_errors import BadInput, TooLarge
from qd_sheets import limits
from qd_sheets.cells import Merge
from qd_sheets.pages import recognition
from qd_sheets.pages.pdf import PdfBook
from qd_sheets.workbook import open_workbook
from tests.pages.files import PRICES, grid, pdf, table
from tests.sheets.files import first_sheet
from tests.sheets.test_bad_files import mangled

GRID = ("GRID", (0, 0), (-1, -1), 0.5, colors.black)
CENTRED = [("ALIGN", (0, 0), (-1, -1), "CENTER"), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
LOOKS = {
    "ruled": [GRID],
    "unruled": [],
    "right-aligned": [("ALIGN", (1, 0), (-1, -1), "RIGHT")],
    "lines": [("LINEBELOW", (0, 0), (-1, -1), 0.25, colors.grey)],
    "stripes": [("ROWBACKGROUNDS", (0, 0), (-1, -1), [colors.white, colors.whitesmoke, colors.lavender])],
    "shaded columns": [("COLBACKGROUNDS", (0, 1), (-1, -1), [colors.white, colors.lavender])],
    "framed": [("BOX", (0, 0), (-1, -1), 1, colors.black), ("LINEBELOW", (0, 0), (-1, 0), 1, colors.black)],
    "columns ruled": [
        ("BOX", (0, 0), (-1, -1), 1, colors.black),
        ("LINEAFTER", (0, 0), (-1, -1), 1, colors.black),
    ],
    "one highlight": [("BACKGROUND", (1, 2), (1, 2), colors.yellow)],
    "dark header": [
        ("BACKGROUND", (0, 0), (-1, 0), colors.navy),
        ("TEXTCOLOR", (0, 0), (-1, 0), colors.white),
    ],
}


@pytest.mark.parametrize("look", LOOKS)
def test_a_table_with_the_text_around_it(look):
    def draw(page):
        page.drawString(60, 720, "Express rates, May 2026")
        table(page, PRICES, LOOKS[look])
        page.drawString(60, 560, "Fuel is not included.")

    sheet = first_sheet(pdf(draw))
    assert grid(sheet) == [["Express rates, May 2026"], *PRICES, ["Fuel is not included."]]
    assert not sheet.recognised


@pytest.mark.parametrize("look", ["ruled", "unruled", "lines"])
def test_a_header_of_two_tiers_and_wrapped_cells(look):
    rows = [
        ["Country", "Up to 2 kg", "", "Over 2 kg", ""],
        ["", "Per kg", "Per item", "Per kg", "Per item"],
        ["France,\nBelgium", "61", "18", "58", "20"],
        ["Spain", "63", "19", "60", "21"],
        ["Italy,\nMalta,\nGreece", "65", "20", "62", "22"],
        ["Poland", "67", "21", "64", "23"],
    ]
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
    sheet = first_sheet(pdf(lambda page: table(page, rows, LOOKS[look] + CENTRED + spans)))
    assert sheet.merges == (Merge(1, 1, 2, 1), Merge(1, 2, 1, 3), Merge(1, 4, 1, 5))
    assert [row[0].split() for row in grid(sheet)[2:]] == [row[0].split() for row in rows[2:]]
    assert [row[1:] for row in grid(sheet)[1:]] == [row[1:] for row in rows[1:]]


@pytest.mark.parametrize("look", ["ruled", "unruled"])
def test_two_tables_side_by_side_and_out_of_step(look):
    other = [["Pounds", "Price"], ["1", "3.10"], ["2", "3.90"], ["3", "4.70"]]

    def draw(page):
        table(page, PRICES, LOOKS[look])
        table(page, other, LOOKS[look], left=380, top=692)

    assert grid(first_sheet(pdf(draw))) == PRICES + other


def test_a_paragraph_beside_an_unruled_table_stays_whole():
    lines = [
        "Weights are rounded up to",
        "the next half kilogram, and",
        "rates exclude the current",
        "fuel charge.",
    ]

    def draw(page):
        table(page, PRICES, [], left=220)
        page.setFontSize(9)
        for number, line in enumerate(lines):
            page.drawString(40, 680 - 11 * number, line)

    assert grid(first_sheet(pdf(draw))) == [[" ".join(lines)], *PRICES]


def test_chinese_with_a_merged_price():
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    rows = [["目的地", "首重", "续重"], ["北  京", "6", "2"], ["新疆", "12", "10"], ["西藏", "", "11"]]
    style = [GRID, ("FONT", (0, 0), (-1, -1), "STSong-Light"), ("SPAN", (1, 2), (1, 3))]
    sheet = first_sheet(pdf(lambda page: table(page, rows, style)))
    assert grid(sheet)[1:] == [["北京", "6", "2"], ["新疆", "12", "10"], ["西藏", "12", "11"]]


@pytest.mark.parametrize("turn", [90, 180, 270])
@pytest.mark.parametrize("by", ["page", "text"])
def test_a_turned_page(turn, by):
    def draw(page):
        if by == "text":
            page.translate(300, 400)
            page.rotate(turn)
            page.translate(-200, -650)
        table(page, PRICES, [GRID])

    with pdfium.PdfDocument(pdf(draw)) as document:
        document[0].set_rotation(turn if by == "page" else 0)
        document.save(file := io.BytesIO())
    assert grid(first_sheet(file.getvalue())) == PRICES


def test_only_what_shows_is_read():
    def draw(page):
        page.drawString(60, 700, "Old price 123.45")
        page.setFillColor(colors.white)
        page.rect(50, 690, 200, 25, stroke=0, fill=1)
        page.drawString(60, 650, "White 7.00")
        page.setFillColor(colors.black)
        page.drawString(64, 700, "Price 9.50")
        page.drawString(64.3, 700, "Price 9.50")
        page.drawString(60, 600, "86")
        page.line(60, 604, 66.5, 604)
        page.drawString(60, 550, "12")
        page.setFontSize(7)
        page.drawString(73.5, 555, "1")

    cells = first_sheet(pdf(draw)).cells
    assert [(cell.text, cell.struck) for cell in cells] == [("Price 9.50", ""), ("6", "8"), ("12(1)", "")]


def test_a_watermark_stays_out_of_the_table():
    def draw(page):
        table(page, PRICES, [GRID])
        page.translate(70, 600)
        page.rotate(30)
        page.setFillColor(colors.grey, 0.3)
        page.setFontSize(30)
        page.drawString(0, 0, "DRAFT 2026")

    assert grid(first_sheet(pdf(draw))) == [*PRICES, ["DRAFT 2026"]]


def test_a_cells_box_is_where_its_page_image_shows_it():
    with open_workbook(pdf(lambda page: page.drawString(300, 200, "5.50")), "quote.pdf") as book:
        (cell,), picture = book.read("page 1").cells, book.page_image("page 1")
    image = Image.open(io.BytesIO(picture.content))
    image.paste("white", [round(share * side) for share, side in zip(cell.box, image.size * 2, strict=True)])
    assert image.convert("L").getextrema() == (255, 255)
    assert cell.box[2] - cell.box[0] < 0.05


def test_only_the_wanted_page_is_laid_out(monkeypatch):
    laid_out, printed = [], PdfBook.printed
    monkeypatch.setattr(PdfBook, "printed", lambda book, name: laid_out.append(name) or printed(book, name))
    pages = [lambda page, number=number: page.drawString(60, 700, f"Part {number}") for number in range(100)]
    with open_workbook(pdf(*pages), "guide.pdf") as book:
        assert book.plain_text("page 70") == "Part 69"
        assert book.glance("page 18") == book.read("page 18")
    assert laid_out == ["page 18"]


def scan(page):
    page.drawInlineImage(Image.effect_noise((60, 60), 50), 0, 0, 595, 842)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(lambda page: page.drawString(9, 9, "5"), encrypt="secret"), "encrypted"),
        (pdf(lambda page: page.drawString(9, 9, "5"))[:600], "damaged"),
        (pdf(lambda page: None), "empty"),
        (pdf(scan), r"pip install .*\[ocr\]"),
    ],
    ids=["encrypted", "damaged", "empty", "scan"],
)
def test_refusals_name_their_cause(content, cause, monkeypatch):
    monkeypatch.setattr(recognition, "find_spec", lambda name: None)
    with pytest.raises(BadInput, match=f"Cannot read quote.pdf: .*{cause}") as refusal:
        open_workbook(content, "quote.pdf")
    assert "无法读取" in refusal.value.sentence.worded("zh")


@pytest.mark.parametrize(
    ("limit", "draw"), [("MAX_PAGES", lambda page: page.drawString(9, 9, "5")), ("MAX_SCANS", scan)]
)
def test_too_many_pages(limit, draw, monkeypatch):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(TooLarge, match=r"limit of 1 .*pages"):
        open_workbook(pdf(draw, draw), "guide.pdf")


def test_mangled_pdfs_are_read_or_refused():
    chance, content = random.Random(3), pdf(lambda page: table(page, PRICES, [GRID]), pagesize=(300, 720))
    seen = set()
    for _ in range(30):
        try:
            seen.add(bool(first_sheet(mangled(content, chance)).cells))
        except BadInput as error:
            seen.add(error.sentence.values["cause"].code)
    assert True in seen
    assert "sheets.damaged" not in seen


@pytest.mark.corpus
def test_a_published_guide(corpus):
    with open_workbook(corpus / "wild" / "ups-malaysia-2025.pdf", "guide.pdf") as book:
        rows = grid(book.read("page 19"))
    header = next(row for row in rows if len(row) > 1)
    assert [text.split() for text in header[1:]] == [["Zone", str(zone)] for zone in range(1, 11)]
    assert sum(len(row) == len(header) for row in rows) == 20


def test_a_spreadsheets_letters_and_numbers_are_dropped_but_lettered_zones_are_not():
    framed = [["", *"ABCD"], *([str(number), *row] for number, row in enumerate(PRICES, 1))]
    zoned = [["", *"AB"], ["1", "5.10", "6.20"], ["2", "7.10", "8.20"], ["3", "9.10", "9.90"]]
    assert grid(first_sheet(pdf(lambda page: table(page, framed, [GRID])))) == PRICES
    assert grid(first_sheet(pdf(lambda page: table(page, zoned, [GRID])))) == zoned


def test_a_price_in_words_covers_the_unruled_columns_that_it_is_centred_in():
    rows = [*PRICES[:3], ["Over 1", "7.50 per kg", "", ""], *PRICES[4:]]
    sheet = first_sheet(pdf(lambda page: table(page, rows, [*CENTRED, ("SPAN", (1, 3), (3, 3))])))
    assert sheet.merges == (Merge(4, 2, 4, 4),)


def test_stacked_unruled_tables_keep_their_own_columns():
    other = [["Destination", "Fee"], ["The islands of the north", "3.10"], ["Alps", "3.90"]]

    def draw(page):
        table(page, PRICES, CENTRED)
        table(page, other, CENTRED, top=578)

    assert grid(first_sheet(pdf(draw))) == PRICES + other
