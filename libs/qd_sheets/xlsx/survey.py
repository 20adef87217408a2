"""A quick pass over a long worksheet, for what fastexcel would get wrong or could not hold."""

import re
from collections.abc import Iterator

from qd_messages import say
from qd_sheets import limits
from qd_sheets.cells import column_number
from qd_sheets.xlsx.slimming import shared_indexes

# An error value, a struck-out run, or a formula with no value or a stand-in 0.
# Each is kept under a letter that it needs: searching for one byte is ten times as fast.
_SIGNS = {
    b"e": re.compile(rb't="e"'),
    b"k": re.compile(rb"<strike"),
    b"f": re.compile(rb"<f\b[^<>]*+(?:(?<=/)>|>[^<]*+</f>)(?!\s*<v[^<>/]*>(?!0<)[^<])"),
}
_CELL = re.compile(rb'<c r="[^<>]*+(?<!/)>.*?</c>', re.DOTALL)
_FAR_COLUMN = re.compile(rb'<c r="([A-Z]{2,3})[^<>]*+(?<!/)><[vif]')
_ROW_NUMBER = re.compile(rb'<row [^<>]*?\br="(\d+)"')
_MERGE = re.compile(rb"<mergeCell [^<>]*/>")


def _last_filled_row(block: bytes) -> int:
    value = block.rfind(b"</c>")
    row = _ROW_NUMBER.match(block, block.rfind(b"<row ", 0, value)) if value > 0 else None
    return int(row[1]) if row else 0


def unusual_blocks(blocks: Iterator[bytes], struck_texts: set[int], odd_styles: list[int]) -> Iterator[bytes]:
    """A worksheet of its own, that holds only those cells and the merges."""
    signs = dict(_SIGNS)
    if odd_styles:
        signs[b"s"] = re.compile(rb' s="(?:%s)"' % b"|".join(b"%d" % style for style in odd_styles))

    def is_unusual(xml: bytes) -> bool:
        if any(letter in xml and sign.search(xml) for letter, sign in signs.items()):
            return True
        return bool(struck_texts) and not struck_texts.isdisjoint(shared_indexes(xml))

    yield next(blocks)
    width = 26
    for block in blocks:
        # fastexcel holds the whole rectangle, so one stray cell far away could exhaust memory.
        width = max(
            [width, *(column_number(letters.decode()) for letters in set(_FAR_COLUMN.findall(block)))]
        )
        area = width * _last_filled_row(block)
        limits.check_count(say("sheets.table_extent"), area, limits.MAX_TABLE_CELLS, say("sheets.cells"))
        if is_unusual(block):
            yield b"<row>%s</row>" % b"".join(cell for cell in _CELL.findall(block) if is_unusual(cell))
        if not block.endswith(b"</row>"):
            yield b"".join(_MERGE.findall(block))
    yield b"</worksheet>"
