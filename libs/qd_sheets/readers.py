"""Tells a file's format from its content, and loads the reader of that format alone."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import BinaryIO, Literal, Protocol

from qd_errors import BadInput
from qd_messages import say
from qd_sheets import limits
from qd_sheets.assembly import Assembly
from qd_sheets.cells import SheetPicture, Worksheet

# Text is CSV, Markdown, a web page or an XML spreadsheet.
Format = Literal["xlsx", "xlsb", "ods", "xls", "text", "pdf", "picture"]

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0", re.DOTALL)
_ARCHIVE = re.compile(rb"Rar!|7z\xbc\xaf|\x1f\x8b")
# A download may put a few bytes before a PDF's header.
_PDF = re.compile(rb"%PDF|.{1,1000}%PDF-\d\.\d\s+%", re.DOTALL)


class Reader(Protocol):
    worksheets: list[Worksheet]

    def read(self, assembly: Assembly, rows: int | None = None) -> None: ...
    def pictures(self, name: str) -> Iterator[SheetPicture]: ...


def _zipped_format(file: BinaryIO) -> Format:
    with zipfile.ZipFile(file) as archive:
        parts = {name.lower() for name in archive.namelist()}
    if "encrypted-package" in parts:
        raise BadInput(say("sheets.encrypted"))
    return "xlsb" if "xl/workbook.bin" in parts else "ods" if "content.xml" in parts else "xlsx"


def _text_reader(content: bytes, filename: str) -> Reader:
    from qd_sheets.text import TextBook, archived_page, decode, is_markup, worksheet_name

    text = decode(content)
    if not is_markup(text):
        return TextBook(text, filename)
    if re.search(r"<(?:\w+:)?Workbook\s[^<>]*office:spreadsheet", text[:4096]):
        from qd_sheets.spreadsheet_xml import SpreadsheetXmlBook

        return SpreadsheetXmlBook(text)
    page = archived_page(text)
    # Excel's page for a whole workbook is only a frame around files in a folder beside it.
    if not re.search("<t[dh]", page, re.IGNORECASE) or (page is text and "<frameset" in page):
        raise BadInput(say("sheets.page_without_table"))
    from qd_sheets.webpage import WebPageBook

    return WebPageBook(page, worksheet_name(filename))


def format_of(file: BinaryIO) -> Format:
    limits.check_size(say("sheets.it"), file.seek(0, io.SEEK_END), limits.MAX_FILE_BYTES)
    file.seek(0)
    start = file.read(1024)
    file.seek(0)
    if not start:
        raise BadInput(say("sheets.empty"))
    if _ARCHIVE.match(start):
        raise BadInput(say("sheets.archive"))
    if start.startswith(b"PK\x03\x04"):
        return _zipped_format(file)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return "xls"
    return "picture" if _PICTURE.match(start) else "pdf" if _PDF.match(start) else "text"


def reader_of(form: Format, file: BinaryIO, filename: str) -> Reader:
    file.seek(0)
    match form:
        case "xlsx":
            from qd_sheets.xlsx.book import XlsxBook

            return XlsxBook(file)
        case "xls":
            from qd_sheets.xls import XlsBook

            return XlsBook(file.read())
        case "text":
            return _text_reader(file.read(), filename)
        case "xlsb":
            from qd_sheets.xlsb import XlsbBook

            return XlsbBook(file.read())
        case "ods":
            from qd_sheets.ods import OdsBook

            return OdsBook(file)
        case "pdf":
            from qd_sheets.pages.pdf import PdfBook

            return PdfBook(file.read())
        case "picture":
            from qd_sheets.pages.book import picture_file

            return picture_file(file.read())
