"""What a PDF page paints in which order, which tells the text that shows from the text that is covered."""

import ctypes
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from qd_sheets.pages.snippets import Rect

# Left, bottom, right and top, in the PDF's points.
Bounds = tuple[float, float, float, float]

_DEEPEST_FORM = 8
_THICKEST_LINE = 2.5
# In grey levels from the background.
_FAINTEST_TEXT = 90
_SEGMENTS_OF_A_RECTANGLE, _MOST_SEGMENTS_OF_A_COVER = 5, 500
_EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)


class Coat(NamedTuple):
    """How one piece of text is painted."""

    # Its place in the order of painting.
    order: int = 0
    # Only what lies within shows.
    clip: Bounds = _EVERYWHERE
    # Opaque rectangles that are painted over some of it later.
    covers: Sequence[Bounds] = ()

    def shows(self, x: float, y: float) -> bool:
        return _holds(self.clip, x, y) and not any(_holds(cover, x, y) for cover in self.covers)


class Paint(NamedTuple):
    # By the `identity` of each piece of text.
    coats: dict[int | None, Coat]
    # Thin lines and strike-out marks: whatever could strike text out.
    lines: list[Bounds]


def _holds(bounds: Bounds, x: float, y: float) -> bool:
    return bounds[0] <= x <= bounds[2] and bounds[1] <= y <= bounds[3]


def _shared(one: Bounds, other: Bounds) -> Bounds:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def identity(piece: object) -> int | None:
    """The address of one of PDFium's objects, which is the same whichever call gave the object."""
    return ctypes.c_void_p.from_buffer(piece).value  # type: ignore[arg-type]


def _texts_within(form: object, depth: int) -> Iterator[object]:
    for index in range(raw.FPDFFormObj_CountObjects(form) if depth < _DEEPEST_FORM else 0):
        piece = raw.FPDFFormObj_GetObject(form, index)
        if raw.FPDFPageObj_GetType(piece) == raw.FPDF_PAGEOBJ_FORM:
            yield from _texts_within(piece, depth + 1)
        else:
            yield piece


def _strike_marks(page: pdfium.PdfPage) -> Iterator[Bounds]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT and raw.FPDFAnnot_GetRect(note, box):
            yield box.left, box.bottom, box.right, box.top
        raw.FPDFPage_CloseAnnot(note)


def _bounds(piece: object) -> Bounds:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(piece, *edges)
    return left.value, bottom.value, right.value, top.value


def _clip(piece: object) -> Bounds | None:
    """The rectangle outside which the piece does not show; None if it is clipped to another shape."""
    paths, clip = raw.FPDFPageObj_GetClipPath(piece), _EVERYWHERE
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(paths)):
        segments, corners = raw.FPDFClipPath_CountPathSegments(paths, path), []
        if not 0 < segments <= _SEGMENTS_OF_A_RECTANGLE:
            return None
        for segment in range(segments):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(paths, path, segment), x, y)
            corners.append((x.value, y.value))
        across, up = zip(*corners, strict=True)
        clip = _shared(clip, (min(across), min(up), max(across), max(up)))
    return clip


def _outlines(path: object) -> list[set[tuple[float, float]]]:
    """The corners of each of a path's shapes, on the page."""
    shapes: list[set[tuple[float, float]]] = []
    x, y, stored = ctypes.c_float(), ctypes.c_float(), raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(path, stored)
    matrix = pdfium.PdfMatrix.from_raw(stored)
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        if not shapes or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            shapes.append(set())
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        shapes[-1].add(matrix.on_point(x.value, y.value))
    return shapes


def _opaque_rectangles(path: object) -> list[Bounds]:
    """The rectangles that a path fills, so that nothing shows through; none unless that is certain."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    is_simple = raw.FPDFPath_CountSegments(path) <= _MOST_SEGMENTS_OF_A_COVER
    if not (fill.value and is_simple) or raw.FPDFPageObj_HasTransparency(path) or not (window := _clip(path)):
        return []
    rectangles = []
    for corners in _outlines(path):
        across, up = map(set, zip(*corners, strict=True))
        if (len(corners), len(across), len(up)) != (4, 2, 2):
            return []
        rectangles.append((min(across), min(up), max(across), max(up)))
    # One rectangle within another is a hole in a frame.
    middles = [((left + right) / 2, (bottom + top) / 2) for left, bottom, right, top in rectangles]
    if any(sum(_holds(one, *middle) for one in rectangles) > 1 for middle in middles):
        return []
    return [_shared(rectangle, window) for rectangle in rectangles]


def _over(bounds: Bounds, covers: list[Bounds]) -> list[Bounds]:
    left, bottom, right, top = bounds
    return [one for one in covers if one[1] < top and one[3] > bottom and one[0] < right and one[2] > left]


def paint_of(page: pdfium.PdfPage) -> Paint:
    coats: dict[int | None, Coat] = {}
    lines = list(_strike_marks(page))
    covers: list[Bounds] = []
    # From the last that is painted, so that each text meets only what comes after it.
    for index in reversed(range(raw.FPDFPage_CountObjects(page))):
        piece = raw.FPDFPage_GetObject(page.raw, index)
        kind, bounds = raw.FPDFPageObj_GetType(piece), _bounds(piece)
        if kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM):
            texts = [piece] if kind == raw.FPDF_PAGEOBJ_TEXT else list(_texts_within(piece, 1))
            clip, over = _clip(piece) or _EVERYWHERE, _over(bounds, covers)
            for text in reversed(texts):
                coats[identity(text)] = Coat(-len(coats), clip, over)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            if min(bounds[2] - bounds[0], bounds[3] - bounds[1]) < _THICKEST_LINE:
                lines.append(bounds)
            else:
                covers += _opaque_rectangles(piece)
    return Paint(coats, lines)


def shows(word: Rect, text: pdfium.PdfTextPage, first: int, grey: Image.Image) -> bool:
    """Whether the word that starts at this character can be seen on the page's picture."""
    # Its edges are left out, as they may touch a rule or a neighbour.
    inset = min(word.width / 4, 2)
    left, top = max(word.left + inset, 0), max(word.top + 1, 0)
    right, bottom = min(word.right - inset + 1, grey.width), min(word.bottom - 1, grey.height)
    if right - left < 1 or bottom - top < 1:
        return False
    shades = grey.crop((left, top, right, bottom)).tobytes()
    if len(set(shades)) > 1:
        return True
    # A font that is neither in the file nor on this computer draws nothing here, but does for its author.
    piece, colour = raw.FPDFText_GetTextObject(text, first), [ctypes.c_uint() for _ in range(4)]
    raw.FPDFText_GetFillColor(text, first, *colour)
    is_drawn = (
        raw.FPDFTextObj_GetTextRenderMode(piece) != raw.FPDF_TEXTRENDERMODE_INVISIBLE and colour[3].value > 0
    )
    stands_out = (
        abs(sum(channel.value for channel in colour[:3]) / 3 - max(shades, default=255)) > _FAINTEST_TEXT
    )
    return is_drawn and stands_out and not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(piece))
