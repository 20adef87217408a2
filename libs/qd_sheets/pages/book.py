"""Workbooks whose worksheets are pages: what PDFs and pictures have in common, and pictures themselves."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

from PIL import Image

from qd_sheets.assembly import Assembly
from qd_sheets.cells import SheetPicture, Worksheet
from qd_sheets.pages import recognition
from qd_sheets.pages.images import levelled, open_picture
from qd_sheets.pages.layout import PrintedPage, lay_out


def page_name(number: int) -> str:
    return f"page {number}"


class PagedBook(ABC):
    """A page is worked out once, and whole: a glance at it costs as much as reading it."""

    def __init__(self, names: Sequence[str]) -> None:
        self.worksheets = [Worksheet(name) for name in names]
        self._numbers = {name: number for number, name in enumerate(names)}
        self._found: dict[str, Assembly] = {}

    @abstractmethod
    def printed(self, name: str) -> PrintedPage: ...

    @abstractmethod
    def image(self, name: str) -> Image.Image: ...

    @abstractmethod
    def plain_text(self, name: str) -> str: ...

    @abstractmethod
    def pictures(self, name: str) -> Iterator[SheetPicture]: ...

    @abstractmethod
    def close(self) -> None: ...

    def number_of(self, name: str) -> int:
        """The page's place in the book, from 0."""
        return self._numbers[name]

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        name = assembly.name
        if name not in self._found:
            found = Assembly(name)
            lay_out(self.printed(name), found)
            self._found[name] = found
        assembly.cells.update(self._found[name].cells)
        assembly.merges += self._found[name].merges


class PictureBook(PagedBook):
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        super().__init__(list(contents))
        self._contents = contents

    def printed(self, name: str) -> PrintedPage:
        return recognition.recognise_page(self.image(name))

    def image(self, name: str) -> Image.Image:
        return levelled(open_picture(self._contents[name]))

    def plain_text(self, name: str) -> str:
        return ""

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        return iter(())

    def close(self) -> None:
        self._found.clear()


def picture_file(content: bytes) -> PictureBook:
    """A picture as a book of one page. One that is damaged or too large is refused at once."""
    open_picture(content)
    recognition.require_ocr()
    return PictureBook({page_name(1): content})
