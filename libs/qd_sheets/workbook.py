"""Opens a file of any supported format, which is told from its content and not its name."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, Protocol, Self, cast

from qd_errors import BadInput
from qd_messages import Sentence, say
from qd_sheets import limits
from qd_sheets.assembly import Assembly
from qd_sheets.cells import Picture, Sheet, Worksheet

if TYPE_CHECKING:
    from qd_sheets.pages.book import PagedBook

__all__ = ["GLANCE_ROWS", "Workbook", "Worksheet", "open_workbook", "refusing"]

Format = Literal["xlsx", "xls", "text", "pdf", "picture"]

GLANCE_ROWS = 40

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0", re.DOTALL)
_ARCHIVE = re.compile(rb"Rar!|7z\xbc\xaf|\x1f\x8b")
# A download may put a few bytes before a PDF's header.
_PDF = re.compile(rb"%PDF|.{1,1000}%PDF-\d\.\d\s+%", re.DOTALL)
# A pictured table has this many rows with a number beside a label; a notice's list of fees is shorter.
_FEWEST_PICTURED_ROWS = 3


class Reader(Protocol):
    worksheets: list[Worksheet]

    def read(self, assembly: Assembly, rows: int | None = None) -> None: ...
    def pictures(self, name: str) -> Iterator[Picture]: ...


def _one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text[:400]).split())


def _cause(error: Exception) -> Sentence:
    match error:
        case BadInput():
            return error.sentence
        case FileNotFoundError():
            return say("sheets.no_such_file")
        case IsADirectoryError():
            return say("sheets.is_folder")
        case PermissionError():
            return say("sheets.no_permission")
    return say("sheets.damaged", detail=_one_line(str(error)[:120]) or type(error).__name__)


@contextmanager
def refusing(filename: str) -> Iterator[None]:
    """Whatever a parser makes of a bad file becomes one line that starts with the file's name."""
    try:
        yield
    except Exception as error:
        cause = _cause(error)
        if cause.code == "sheets.cannot_read":
            raise
        kind = type(error) if isinstance(error, BadInput) else BadInput
        shown = cause if cause.isprintable() else _one_line(cause)
        raise kind(say("sheets.cannot_read", filename=_one_line(filename), cause=shown)) from error


def _open_file(source: Path | bytes) -> BinaryIO:
    file = io.BytesIO(source) if isinstance(source, bytes) else io.FileIO(source)
    if file.seekable():
        return file
    with io.BufferedReader(file) as pipe:
        return io.BytesIO(pipe.read(limits.MAX_FILE_BYTES + 1))


def _format_of(file: BinaryIO) -> Format:
    limits.check_size(say("sheets.it"), file.seek(0, io.SEEK_END), limits.MAX_FILE_BYTES)
    file.seek(0)
    start = file.read(1024)
    file.seek(0)
    if not start:
        raise BadInput(say("sheets.empty"))
    if _ARCHIVE.match(start):
        raise BadInput(say("sheets.archive"))
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return "xls"
    return "picture" if _PICTURE.match(start) else "pdf" if _PDF.match(start) else "text"


def _reader_of(form: Format, file: BinaryIO, filename: str) -> Reader:
    match form:
        case "xlsx":
            from qd_sheets.xlsx.book import XlsxBook

            return XlsxBook(file)
        case "xls":
            from qd_sheets.xls import XlsBook

            return XlsBook(file.read())
        case "text":
            from qd_sheets.text import TextBook

            return TextBook(file.read(), filename)
        case "pdf":
            from qd_sheets.pages.pdf import PdfBook

            return PdfBook(file.read())
        case "picture":
            from qd_sheets.pages.book import picture_file

            return picture_file(file.read())


def _holds_table(sheet: Sheet) -> bool:
    rows = Counter(cell.row for cell in sheet.cells if cell.column > 1 and any(map(str.isdigit, cell.text)))
    return len(rows) >= _FEWEST_PICTURED_ROWS or max(rows.values(), default=0) >= _FEWEST_PICTURED_ROWS


class Workbook:
    """A worksheet is read only when asked for. Every failure is a `BadInput`."""

    def __init__(self, file: BinaryIO, filename: str, form: Format, reader: Reader) -> None:
        self.filename = filename
        self._file = file
        self.format = form
        self.reader = reader
        self.worksheets = reader.worksheets
        self._names = {worksheet.name for worksheet in self.worksheets}
        limits.check_count(
            say("sheets.it"), len(self._names), limits.MAX_WORKSHEETS, say("sheets.worksheets")
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
        if self._pages:
            self._pages.close()

    def read(self, name: str) -> Sheet:
        return self._read(name, None)

    def glance(self, name: str) -> Sheet:
        """The first rows that are not empty: enough to tell what a worksheet holds, whatever its length."""
        return self._read(name, GLANCE_ROWS)

    def pictures(self, name: str) -> list[Picture]:
        with refusing(self.filename):
            pictures = []
            for picture in self.reader.pictures(self._known(name)):
                pictures.append(picture)
                limits.check_size(
                    say("sheets.picture_at", address=picture.anchor),
                    len(picture.content),
                    limits.MAX_PICTURE_BYTES,
                )
                limits.check_count(
                    say("sheets.worksheet", name=name),
                    len(pictures),
                    limits.MAX_PICTURES,
                    say("sheets.pictures"),
                )
            return pictures

    def plain_text(self, name: str) -> str:
        """A page's words in no set order, for far less than reading it. A scan or a picture has none."""
        with refusing(self.filename):
            if self._pages:
                return self._pages.plain_text(self._known(name))
            return "\n".join(cell.text for cell in self.glance(name).cells)

    def page_image(self, name: str) -> Picture:
        """The page of a PDF or a picture as a PNG, of which each cell's `box` is a part."""
        from qd_sheets.pages.images import as_picture

        with refusing(self.filename):
            if not self._pages:
                raise BadInput(say("sheets.no_pages"))
            return as_picture(self._pages.image(self._known(name)))

    def pictured_tables(self, names: Iterable[str]) -> "Workbook | None":
        """The pictures on these worksheets that hold a table, as a workbook; None if there are none.

        A picture on `Sheet1` becomes the worksheet `Sheet1 picture 1`. Notices and logos are left out.
        """
        contents = {
            f"{name} picture {number}": picture.content
            for name in names
            for number, picture in enumerate(self.pictures(name), 1)
        }
        if not contents:
            return None
        from qd_sheets.pages.book import PictureBook
        from qd_sheets.pages.recognition import require_ocr

        with refusing(self.filename):
            require_ocr()
            limits.check_count(say("sheets.it"), len(contents), limits.MAX_SCANS, say("sheets.pictures"))
        reader, tables = PictureBook(contents), []
        book = Workbook(io.BytesIO(), self.filename, "picture", reader)
        for worksheet in book.worksheets:
            # A drawing in a format that cannot be opened is no table.
            with suppress(BadInput):
                if _holds_table(book.read(worksheet.name)):
                    tables.append(worksheet)
        book.worksheets = tables
        return book if tables else None

    @property
    def _pages(self) -> "PagedBook | None":
        return cast("PagedBook", self.reader) if self.format in ("pdf", "picture") else None

    def content(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    def _read(self, name: str, rows: int | None) -> Sheet:
        with refusing(self.filename):
            assembly = Assembly(self._known(name))
            self.reader.read(assembly, rows)
            return assembly.sheet()

    def _known(self, name: str) -> str:
        if name not in self._names:
            raise BadInput(say("sheets.no_worksheet", name=name))
        return name


def open_workbook(source: Path | bytes, filename: str) -> Workbook:
    with refusing(filename), ExitStack() as on_failure:
        file = on_failure.enter_context(_open_file(source))
        form = _format_of(file)
        book = Workbook(file, filename, form, _reader_of(form, file, filename))
        on_failure.pop_all()
        return book
