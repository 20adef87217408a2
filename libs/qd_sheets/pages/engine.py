"""The two models that come in rapidocr's wheel: one finds lines of text, and one reads them."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from qd_sheets.pages.images import strips
from qd_sheets.pages.snippets import Rect

if TYPE_CHECKING:
    from rapidocr import RapidOCR

# The engine keeps state between its steps.
_ONE_AT_A_TIME = Lock()
# Its models are too small to gain from more.
_MOST_THREADS = 4


@cache
def _engine() -> "RapidOCR":
    # Otherwise onnxruntime keeps a device id in the home folder, and reports its use to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    threads = int(os.environ.get("OMP_NUM_THREADS") or min(os.cpu_count() or 1, _MOST_THREADS))
    settings = {
        "Global.log_level": "critical",
        "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        # Otherwise a narrow strip is enlarged until its shorter side is 736 pixels.
        "Det.limit_side_len": 320,
        # Otherwise each short number is padded to the width of a sentence, and takes as long.
        "Rec.rec_img_shape": [3, 48, 64],
    }
    return RapidOCR(params=settings)


def _as_array(image: Image.Image) -> np.ndarray:
    """The pixels in OpenCV's order: blue, green, red."""
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[:, :, ::-1])


def find_text(image: Image.Image) -> Iterator[Rect]:
    """A loose rectangle around each line of text."""
    for strip in strips(image):
        with _ONE_AT_A_TIME:
            found = _engine()(_as_array(strip.image), use_det=True, use_cls=False, use_rec=False)
        # Where there is no text, the result has no boxes, or they are None.
        boxes = getattr(found, "boxes", None)
        for corners in () if boxes is None else boxes:
            (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
            rect = Rect(left, top + strip.top, right, bottom + strip.top)
            if int(rect.middle) in strip.whole_lines:
                yield rect


def read_lines(lines: Sequence[Image.Image]) -> list[tuple[str, float]]:
    """The text of each picture of one line, with a confidence from 0 to 1."""
    if not lines:
        return []
    with _ONE_AT_A_TIME:
        found = _engine().recognize_txt([_as_array(line) for line in lines])
    return [
        (text.strip(), round(float(score), 3))
        for text, score in zip(found.txts or (), found.scores, strict=True)
    ]
