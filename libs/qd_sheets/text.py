"""A text file, as a workbook of one worksheet."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import PurePath

from qd_errors import BadInput
from qd_messages import say
from qd_sheets.assembly import Assembly
from qd_sheets.cells import Picture, Worksheet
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


def _is_markdown(text: str, filename: str) -> bool:
    if _MARKUP.match(text):
        raise BadInput("it is an HTML or XML page, whatever its name; open it in Excel and save it as .xlsx")
    return looks_like_markdown(text) or filename.lower().endswith((".md", ".markdown"))


class TextBook:
    def __init__(self, content: bytes, filename: str) -> None:
        self.text = decode(content)
        if self.text.startswith("```"):
            self.text = _CODE_FENCE.sub("", self.text)
        if not self.text or self.text.isspace():
            raise BadInput(say("sheets.empty"))
        self.is_markdown = _is_markdown(self.text, filename)
        self.worksheets = [Worksheet(PurePath(filename).stem or "sheet")]

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        found = markdown_cells(self.text) if self.is_markdown else delimited_cells(self.text)
        for _, cells in islice(groupby(found, lambda cell: cell.row), rows):
            for cell in cells:
                assembly.add(cell)

    def pictures(self, name: str) -> Iterator[Picture]:
        return iter(())
