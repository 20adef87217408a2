"""The pictures of an .xls file, which xlrd passes over. The layout is that of [MS-XLS] and [MS-ODRAW]."""

import struct
from collections.abc import Iterator

from qd_sheets.cells import SheetPicture, address_of
from qd_sheets.xls_records import records

_CONTINUE, _OBJECT, _DRAWING_GROUP, _DRAWING = 0x3C, 0x5D, 0xEB, 0xEC
_STORED_PICTURE, _SHAPE_OPTIONS, _ANCHOR = 0xF007, 0xF00B, 0xF010
_PICTURE_NUMBER = 0x4104
_SIGNATURES = {b"\x89PNG\r\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}


def _joined(stream: bytes, start: int, wanted: int) -> bytes:
    """A drawing in one piece: it is stored in records of at most 8 KB."""
    pieces, last = [], 0
    for kind, content in records(stream, start):
        if kind == wanted or (kind == _CONTINUE and last in (wanted, _OBJECT)):
            pieces.append(content)
        last = last if kind == _CONTINUE else kind
    return b"".join(pieces)


def _atoms(drawing: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each record's kind, instance and content. Containers are stepped into."""
    start = 0
    while start + 8 <= len(drawing):
        version, kind, size = struct.unpack_from("<HHI", drawing, start)
        start += 8
        if version & 0xF != 0xF:
            yield kind, version >> 4, drawing[start : start + size]
            start += size


def stored_pictures(stream: bytes, workbook_start: int) -> list[tuple[str, bytes]]:
    """The workbook's pictures, as media type and content. Shapes refer to them by number, from 1."""

    def unwrapped(entry: bytes) -> tuple[str, bytes]:
        for signature, media_type in _SIGNATURES.items():
            if (start := entry.find(signature, 61, 80)) > 0:
                return media_type, entry[start:]
        return "application/octet-stream", entry

    atoms = _atoms(_joined(stream, workbook_start, _DRAWING_GROUP))
    return [unwrapped(content) for kind, _, content in atoms if kind == _STORED_PICTURE]


def placed_pictures(
    stream: bytes, worksheet_start: int, stored: list[tuple[str, bytes]]
) -> Iterator[SheetPicture]:
    places: dict[int, str] = {}
    number, anchor = 0, "A1"
    for kind, count, content in _atoms(_joined(stream, worksheet_start, _DRAWING)) if stored else ():
        if kind == _SHAPE_OPTIONS:
            number = dict(struct.iter_unpack("<HI", content[: 6 * count])).get(_PICTURE_NUMBER, 0)
            # A picture within a group has no anchor of its own, and keeps the group's.
            number = 0 if number in places else number
            places.setdefault(number, anchor)
        elif kind == _ANCHOR:
            _, column, _, row = struct.unpack_from("<4H", content)
            places[number] = anchor = address_of(row + 1, column + 1)
    return (
        SheetPicture(place, *stored[number - 1])
        for number, place in places.items()
        if 0 < number <= len(stored)
    )
