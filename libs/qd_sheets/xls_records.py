"""What xlrd passes over or trips on in an .xls file. The layouts are those of [MS-XLS] and [MS-CFB]."""

import struct
from collections.abc import Iterator

from qd_sheets.assembly import Position

_FORMULA, _BOF, _EOF = 0x06, 0x809, 0x0A
_EMPTY_RESULT, _ZERO_RESULT = (b"\x03", b"\xff\xff"), bytes(8)
_EMPTY_TEXT_TOKEN, _CALCULATE_ON_LOAD = b"\x17\x00", 0x02


def records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """The kind and content of each record of the worksheet or workbook that starts here."""
    depth = 0
    while start + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, start)
        # A chart is a stream of its own within the worksheet's.
        if kind == _BOF:
            depth += 1
        elif kind == _EOF:
            depth -= 1
        if depth == 0:
            return
        if depth == 1:
            yield kind, stream[start + 4 : start + 4 + size]
        start += 4 + size


def _has_stand_in(formula: bytes) -> bool:
    result = formula[6:14]
    is_zero = result == _ZERO_RESULT and bool(formula[14] & _CALCULATE_ON_LOAD)
    return is_zero or (result[:1], result[6:]) == _EMPTY_RESULT


def uncalculated(stream: bytes, start: int) -> list[Position]:
    """The cells of a worksheet whose formulas were saved without values.

    A program that cannot calculate stores an empty text or 0 for every formula, whatever it says.
    """
    formulas = [content for kind, content in records(stream, start) if kind == _FORMULA]
    if not all(map(_has_stand_in, formulas)) or all(_EMPTY_TEXT_TOKEN in one[22:] for one in formulas):
        return []
    return [(row + 1, column + 1) for row, column in (struct.unpack_from("<HH", one) for one in formulas)]


def without_small_streams(content: bytes) -> bytes:
    """The file as if it had no small streams. They hold only its properties, and WPS miscounts them."""
    (sector_bits,), (directory,) = (
        struct.unpack_from("<H", content, 30),
        struct.unpack_from("<i", content, 48),
    )
    size_at = ((directory + 1) << min(sector_bits, 12)) + 120
    return content[:size_at] + bytes(4) + content[size_at + 4 :]
