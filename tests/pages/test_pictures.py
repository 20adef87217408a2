import io
from importlib.resources import files

import pytest
from openpyxl.drawing.image import Image as Drawing
from PIL import Image, ImageDraw
from reportlab.lib import colors

from qd_errors import BadInput, TooLarge
from qd_notices import vision
from qd_sheets.cells import Cell, Sheet
from qd_sheets.pages import recognition
from qd_sheets.pages.readings import disagreement, with_transcript
from qd_sheets.workbook import open_workbook
from qd_transport import HttpClient
from tests.model_server import ModelServer
from tests.pages.files import PRICES, grid, pdf, table
from tests.sheets.files import first_sheet, saved, xlsx_book

needs_ocr = pytest.mark.skipif(not recognition.ocr_installed(), reason="the ocr extra is not installed")

GRID = [("GRID", (0, 0), (-1, -1), 0.5, colors.grey)]
RECOGNISED = Sheet(
    "page 1",
    tuple(
        Cell(row, column, text, confidence=0.99)
        for row, texts in enumerate([["广东", "5.5", "2"], ["北京", "6", "3"], ["上海", "6", "3"]], 1)
        for column, text in enumerate(texts, 1)
    ),
)


def screenshot(style, rows=PRICES):
    content = pdf(lambda page: table(page, rows, style, left=15, top=135), pagesize=(240, 150))
    with open_workbook(content, "quote.pdf") as book:
        return Image.open(io.BytesIO(book.page_image("page 1").content))


def stored(image, form="PNG"):
    image.save(file := io.BytesIO(), form)
    return file.getvalue()


@needs_ocr
@pytest.mark.parametrize(("style", "form", "tilt"), [(GRID, "PNG", 0), ([], "JPEG", 0), (GRID, "JPEG", 2.5)])
def test_a_screenshot_or_a_tilted_photograph(style, form, tilt):
    image = screenshot(style).rotate(tilt, Image.Resampling.BICUBIC, fillcolor="white")
    sheet = first_sheet(stored(image, form))
    assert grid(sheet)[1:] == PRICES[1:]
    assert sheet.recognised
    assert all(cell.box and cell.confidence for cell in sheet.cells)


@needs_ocr
def test_a_scan_is_recognised_and_its_hidden_text_is_not_believed():
    def draw(page):
        page.drawInlineImage(screenshot(GRID).convert("RGB"), 0, 0, 240, 150)
        guess = page.beginText(20, 70)
        guess.setTextRenderMode(3)
        guess.textLines("0.5 3.50 18.30 and more of what a scanner guessed")
        page.drawText(guess)

    sheet = first_sheet(pdf(draw, pagesize=(240, 150)))
    assert sheet.recognised
    assert grid(sheet)[1:] == PRICES[1:]


@needs_ocr
def test_a_pasted_table_is_a_worksheet_and_a_notice_is_not(example_sheets):
    pasted = xlsx_book(S=[])
    pasted["S"].add_image(Drawing(io.BytesIO(stored(screenshot(GRID)))), "B2")
    with open_workbook(saved(pasted), "pasted.xlsx") as book, book.pictured_tables(["S"]) as pictures:
        assert grid(pictures.read("S picture 1"))[1:] == PRICES[1:]
    with open_workbook(example_sheets / "june-new-prices.xlsx", "june.xlsx") as book:
        assert book.pictured_tables(["报价"]) is None


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(recognition, "find_spec", lambda name: None)
    with pytest.raises(BadInput, match=r"pip install .*\[ocr\]"):
        open_workbook(stored(Image.new("L", (50, 50))), "quote.png")


def test_too_many_pixels():
    with pytest.raises(TooLarge, match="50,000,000 pixels"):
        open_workbook(stored(Image.new("1", (8000, 8000))), "quote.png")


@pytest.mark.parametrize(
    ("first", "second", "other"),
    [("¥5.5", "Y５.5", ""), ("5.5", "55", "55"), ("8", "", "?"), ("S", "5", "5")],
)
def test_readings_differ_only_by_their_numbers(first, second, other):
    assert disagreement(first, second) == other


@pytest.mark.parametrize(
    ("transcript", "disputed"),
    [
        ("五月\n广东 | 5.5 | 2\n北京 | 6 | 3\n上海 | 6 | 3", {}),
        ("广东 | 5.5 | 2\n北京 | 8 | 3\n上海 | 6 | 3", {"B2": "8"}),
        ("广东 | ? | 2\n北京 | 6 | 3\n上海 | 6 | 3", {"B1": "?"}),
    ],
)
def test_a_transcript_marks_the_numbers_that_it_disputes(transcript, disputed):
    sheet = with_transcript(RECOGNISED, transcript)
    assert {cell.address: cell.other_reading for cell in sheet.cells if cell.other_reading} == disputed
    assert grid(sheet) == grid(RECOGNISED)


async def test_a_vision_model_is_not_told_the_first_reading():
    prompt = (files("qd_prompts") / "vision_table.md").read_text(encoding="utf-8")
    picture = stored(Image.new("L", (50, 50)))
    with ModelServer(["广东 | 6.5 | 2\n北京 | 6 | 3"]) as server:
        async with HttpClient() as client:
            result = await vision.second_reading(
                client, server.model("llamacpp:any"), prompt, RECOGNISED, picture
            )
    assert result.output.get("B1").other_reading == "6.5"
    (message,) = server.requests[0].json["messages"]
    assert [part["text"] for part in message["content"] if part["type"] == "text"] == [prompt]


@needs_ocr
def test_a_price_that_looks_struck_out_is_doubted():
    image = screenshot(GRID)
    cell = first_sheet(stored(image)).get("C3")
    left, top, right, bottom = (share * side for share, side in zip(cell.box, image.size * 2, strict=True))
    ImageDraw.Draw(image).line([left, (top + bottom) / 2, right, (top + bottom) / 2], "black", 2)
    assert [cell.address for cell in first_sheet(stored(image)).cells if cell.other_reading] == ["C3"]
