"""A PDF, as a workbook with a worksheet for each page."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import RLock

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from qd_errors import BadInput
from qd_messages import say
from qd_sheets import limits
from qd_sheets.cells import SheetPicture
from qd_sheets.pages import recognition, text_layer
from qd_sheets.pages.book import PagedBook, page_name
from qd_sheets.pages.images import as_picture, levelled
from qd_sheets.pages.layout import PrintedPage
from qd_sheets.pages.ruling import RuledLines, find_ruling
from qd_sheets.pages.snippets import usual_size

# PDFium may be called from only one thread at a time, even for different documents.
_PDFIUM = RLock()
# Pixels to a point, and the most along a page's longer side.
_TEXT_SCALE, _SCAN_SCALE, _LONGEST_SIDE = 2.0, 2.5, 4000
# A scan may carry a few real words, such as a page number or the scanner's name.
_MOST_CHARACTERS_OF_A_SCAN = 40
_SMALLEST_PICTURE_SHARE = 0.1


def _scale(page: pdfium.PdfPage, wanted: float) -> float:
    return float(min(wanted, _LONGEST_SIDE / max(page.get_size())))


def _rendered(page: pdfium.PdfPage, scale: float) -> Image.Image:
    with closing(page.render(scale=scale, may_draw_forms=False)) as bitmap:
        image: Image.Image = bitmap.to_pil().convert("RGB")
        return image


def _to_pixels(page: pdfium.PdfPage, scale: float) -> text_layer.ToPixels:
    left, bottom, right, top = page.get_bbox()
    turns: dict[int, text_layer.ToPixels] = {
        0: lambda x, y: ((x - left) * scale, (top - y) * scale),
        90: lambda x, y: ((y - bottom) * scale, (x - left) * scale),
        180: lambda x, y: ((right - x) * scale, (y - bottom) * scale),
        270: lambda x, y: ((top - y) * scale, (right - x) * scale),
    }
    return turns[page.get_rotation()]


def _large_pictures(page: pdfium.PdfPage) -> Iterator[pdfium.PdfImage]:
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = image.get_bounds()
        if (right - left) * (top - bottom) > _SMALLEST_PICTURE_SHARE * math.prod(page.get_size()):
            yield image


def _is_scan(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> bool:
    is_sparse = text.count_chars() < _MOST_CHARACTERS_OF_A_SCAN and any(_large_pictures(page))
    return is_sparse or not text_layer.is_readable(text)


class PdfBook(PagedBook):
    def __init__(self, content: bytes) -> None:
        with _PDFIUM:
            try:
                self._document = pdfium.PdfDocument(content)
            except pdfium.PdfiumError as error:
                if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                    raise BadInput(say("sheets.encrypted")) from error
                raise BadInput(say("sheets.damaged_pdf")) from error
            count = len(self._document)
        if count > limits.MAX_PAGES:
            self.close()
        limits.check_count(say("sheets.it"), count, limits.MAX_PAGES, say("sheets.pages"))
        super().__init__([page_name(number) for number in range(1, count + 1)])
        self._recognised: set[str] = set()
        self._has_text = any(self.plain_text(sheet.name).strip() for sheet in self.worksheets)
        if not self._has_text:
            self._check_scans()

    def close(self) -> None:
        with _PDFIUM:
            self._document.close()

    def plain_text(self, name: str) -> str:
        with self._opened(name) as (page, text):
            return "" if _is_scan(page, text) else text_layer.plain(text.get_text_range())

    def image(self, name: str) -> Image.Image:
        with self._opened(name) as (page, text):
            image = _rendered(page, _scale(page, _SCAN_SCALE))
            return levelled(image) if _is_scan(page, text) else image

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        """The large pictures of a page that has text: a notice, or a table that was pasted in."""
        with self._opened(name) as (page, text):
            images = [] if _is_scan(page, text) else list(_large_pictures(page))
            for image in images:
                pixels = math.prod(image.get_px_size())
                limits.check_count(say("sheets.the_picture"), pixels, limits.MAX_PIXELS, say("sheets.pixels"))
            return iter([as_picture(image.get_bitmap().to_pil().convert("RGB")) for image in images])

    def printed(self, name: str) -> PrintedPage:
        with self._opened(name) as (page, text):
            if not _is_scan(page, text):
                return self._text_page(name, page, text)
        # Without OCR, a text PDF is not refused for the photograph on its cover.
        if self._has_text and not recognition.ocr_installed():
            return PrintedPage(1, 1, [], RuledLines([], []))
        self._recognised.add(name)
        limits.check_count(say("sheets.it"), len(self._recognised), limits.MAX_SCANS, say("sheets.scans"))
        return recognition.recognise_page(self.image(name))

    def _text_page(self, name: str, page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> PrintedPage:
        limits.check_count(name, text.count_chars(), limits.MAX_PAGE_CHARACTERS, say("sheets.characters"))
        scale = _scale(page, _TEXT_SCALE)
        image = _rendered(page, scale)
        grey = image.convert("L")
        words, slanted = text_layer.read_words(page, text, grey, _to_pixels(page, scale), scale)
        ruling = (
            find_ruling(image, [word.rect for word in words], usual_size(words))
            if words
            else RuledLines([], [])
        )
        return PrintedPage(*grey.size, words, ruling, slanted)

    def _check_scans(self) -> None:
        """Refuses a PDF with no text unless it has something to recognise, and that can be done."""
        with _PDFIUM:
            pages = (self._document[index] for index in range(len(self._document)))
            is_empty = not any(raw.FPDFPage_CountObjects(page) for page in pages)
            if is_empty:
                raise BadInput(say("sheets.empty"))
        limits.check_count(say("sheets.it"), len(self.worksheets), limits.MAX_SCANS, say("sheets.scans"))
        recognition.require_ocr()

    @contextmanager
    def _opened(self, name: str) -> Iterator[tuple[pdfium.PdfPage, pdfium.PdfTextPage]]:
        """The page, turned so that its text is upright, and its text layer."""
        with _PDFIUM, closing(self._document[self.number_of(name)]) as page:
            text = page.get_textpage()
            direction = text_layer.main_direction(text)
            if direction not in (None, page.get_rotation()):
                page.set_rotation(direction)
                text = page.get_textpage()
            yield page, text
