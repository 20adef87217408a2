"""A text file, as a workbook of one worksheet."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import PurePath

from qd_errors import BadInput
from qd_messages import say
from qd_sheets.assembly import Assembly
from qd_sheets.cells import SheetPicture, Worksheet
from qd_sheets.delimited import delimited_cells
from qd_sheets.markdown import looks_like_markdown, markdown_cells

_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "big5hkscs",
    "cp1252",
)
_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|.*?<t[dh]\b)|MIME-Version:", re.IGNORECASE | re.DOTALL)


def decode(content: bytes) -> str:
    import chardet

    encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))["encoding"]
    if encoding is None:
        raise BadInput(say("sheets.unknown_format"))
    return content.decode(encoding).removeprefix("\ufeff")


def is_markup(text: str) -> bool:
    return bool(_MARKUP.match(text))


def archived_page(text: str) -> str:
    """The pages within a single-file web archive (.mht); any other text as it is."""
    if not text.startswith("MIME-Version:"):
        return text
    import email

    parts = email.message_from_bytes(text.encode()).walk()
    pages = (part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html")
    return "".join(decode(page) for page in pages if isinstance(page, bytes))


def worksheet_name(filename: str) -> str:
    return PurePath(filename).stem or "sheet"


class TextBook:
    def __init__(self, text: str, filename: str) -> None:
        self.text = _CODE_FENCE.sub("", text) if text.startswith("```") else text
        if not self.text or self.text.isspace():
            raise BadInput(say("sheets.empty"))
        self.is_markdown = looks_like_markdown(self.text) or filename.lower().endswith((".md", ".markdown"))
        self.worksheets = [Worksheet(worksheet_name(filename))]

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        found = markdown_cells(self.text) if self.is_markdown else delimited_cells(self.text)
        for _, cells in islice(groupby(found, lambda cell: cell.row), rows):
            for cell in cells:
                assembly.add(cell)

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        return iter(())
