import io
from datetime import date
from importlib.resources import files

import pytest
from PIL import Image

from qd_errors import BadInput, TooLarge
from qd_notices import ocr, vision
from qd_notices.adjustments import propose_adjustments
from qd_notices.notice import Adjustment
from qd_sheets.pages import recognition
from qd_sheets.pages.images import open_picture
from qd_sheets.workbook import open_workbook
from qd_transport import HttpClient
from tests.model_server import ModelServer

needs_ocr = pytest.mark.skipif(not ocr.ocr_installed(), reason="the ocr extra is not installed")


@pytest.fixture
def june(example_sheets):
    with open_workbook(example_sheets / "june-new-prices.xlsx", "june.xlsx") as book:
        return book.pictures("报价")[0].content


def png(image):
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


@needs_ocr
def test_the_june_notice_is_read_offline_and_in_silence(june, capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    adjustments = propose_adjustments(ocr.read_text(june), near=date(2026, 6, 1), is_typed=False)
    assert adjustments == [Adjustment(places=["新疆", "西藏"], valid_from=date(2026, 6, 15), per_parcel=2)]
    assert capfd.readouterr() == ("", "")
    assert list(tmp_path.iterdir()) == []


@needs_ocr
def test_a_tall_screenshot_gives_each_line_once(june):
    tall = Image.new("RGB", (800, 3600), "white")
    tall.paste(open_picture(june), (0, 1504))
    assert ocr.read_text(png(tall)).replace(" ", "") == ocr.read_text(june).replace(" ", "")


@needs_ocr
@pytest.mark.parametrize("size", [(200, 200), (1, 1), (3000, 2)])
def test_a_blank_picture_has_no_text(size):
    assert ocr.read_text(png(Image.new("RGB", size, "white"))) == ""


def test_without_the_extra_it_says_how_to_get_it(june, monkeypatch):
    monkeypatch.setattr(recognition, "find_spec", lambda name: None)
    with pytest.raises(BadInput, match=r"pip install .*\[ocr\]"):
        ocr.read_text(june)


def test_transparency_is_white():
    assert open_picture(png(Image.new("RGBA", (2, 2)))).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("size", [(8000, 8000), (15_000, 15_000), (20, 50_000)])
def test_a_picture_past_the_limit(size):
    with pytest.raises(TooLarge, match="pixels"):
        ocr.read_text(png(Image.new("1", size)))


def test_a_damaged_picture(june):
    for content in (b"", b"not a picture", june[:2000]):
        with pytest.raises(BadInput, match="damaged"):
            ocr.read_text(content)


async def test_a_vision_model_gets_the_prompt_and_the_picture_alone(june):
    prompt = (files("qd_prompts") / "notice.md").read_text(encoding="utf-8")
    with ModelServer(["新疆每票加收2元\n", vision.NO_TEXT]) as server:
        async with HttpClient() as client:
            results = [
                await vision.read_text(client, server.model("llamacpp:any"), prompt, june) for _ in range(2)
            ]
    assert [(result.output, result.usage.calls) for result in results] == [("新疆每票加收2元", 1), ("", 1)]
    (message,) = server.requests[1].json["messages"]
    parts = {part["type"]: part for part in message["content"]}
    assert parts["text"]["text"] == prompt
    assert parts["image_url"]["image_url"]["url"].startswith("data:image/jpeg;base64,")
    assert vision.NO_TEXT in prompt
