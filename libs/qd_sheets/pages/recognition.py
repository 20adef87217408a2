"""The words and rules of a picture, recognised offline by the `ocr` extra."""

from importlib.util import find_spec

from PIL import Image

from qd_errors import BadInput
from qd_messages import say
from qd_sheets.pages.layout import PrintedPage
from qd_sheets.pages.ruling import RuledLines

_THINNEST = 16


def ocr_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def require_ocr() -> None:
    if not ocr_installed():
        raise BadInput(say("sheets.needs_ocr"))


def recognise_page(image: Image.Image) -> PrintedPage:
    """What the picture shows. This blocks for a second or more: call it in a thread."""
    darkest, lightest = zip(*image.getextrema(), strict=True)
    if min(image.size) < _THINNEST or darkest == lightest:
        return PrintedPage(*image.size, [], RuledLines([], []))
    require_ocr()
    from qd_sheets.pages.lettering import read_lettering

    return read_lettering(image)
