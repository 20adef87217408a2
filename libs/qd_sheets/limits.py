"""The stated limits on a file. Each is checked before the work that it bounds."""

from qd_errors import TooLarge
from qd_messages import say

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 4096 * MEGABYTE
MAX_WORKSHEETS = 5000
# A part that is parsed whole: the list of worksheets, the styles, or a quote without its blank cells.
MAX_PART_BYTES = 128 * MEGABYTE
# Enough for a zone chart of 165,000 rows and twelve columns.
MAX_QUOTE_CELLS = 2_000_000
MAX_MERGED_CELLS = 2_000_000
MAX_CELL_CHARACTERS = 32_767
MAX_PICTURE_BYTES = 30 * MEGABYTE
MAX_PICTURES = 200
MAX_PIXELS = 50_000_000
MAX_PICTURE_HEIGHT = 48_000
MAX_PAGES = 1000
MAX_PAGE_CHARACTERS = 100_000
# Pages of a PDF with no text, each of which takes seconds to recognise.
MAX_SCANS = 30
# Rows times columns of a bill, a list of parcels or a golden file.
MAX_TABLE_CELLS = 50_000_000
MAX_TABLE_COLUMNS = 1000


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(say("sheets.too_large", what=what, megabytes=limit // MEGABYTE))


def check_count(where: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise TooLarge(say("sheets.too_many", where=where, limit=limit, things=things))
