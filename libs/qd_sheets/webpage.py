"""A web page's tables and the text between them, as one worksheet. Billing systems export these as .xls."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple

from qd_sheets.assembly import Assembly, text_cell
from qd_sheets.cells import Cell, Merge, SheetPicture, Worksheet
from qd_sheets.formats import displayed_cell
from qd_text.numbers import parse_number

_BLOCKS = frozenset(
    {"p", "div", "li", "br", "caption", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "dd", "pre"}
)
_UNSEEN = frozenset({"script", "style", "title", "xml", "template", "select"})
_VOID = frozenset({"br", "col", "hr", "img", "input", "link", "meta", "wbr"})
# Each of these ends any that was left open.
_ENDS = {"td": ("td", "th"), "th": ("td", "th"), "tr": ("tr", "td", "th"), "p": ("p",), "li": ("li",)}
_CLASS_RULE = re.compile(r"\.([\w-]{1,80})\s{0,80}\{([^{}]*)\}")
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# A browser's own bounds.
_WIDEST_SPAN, _TALLEST_SPAN, _DEEPEST = 1000, 65_534, 512
_LAST_COLUMN, _STEP = 16_384, 32_768


class _Open(NamedTuple):
    """An element that has not ended, with what it inherits."""

    tag: str
    struck: bool = False
    hidden: bool = False
    unseen: bool = False


@dataclass
class _Pending:
    """A cell, or a line outside the tables, whose text is still coming."""

    area: Merge | None = None
    hidden: bool = False
    # Excel writes a cell's unrounded number beside what it shows.
    number: str = ""
    runs: list[tuple[str, bool]] = field(default_factory=list)


def _span(attributes: dict[str, str], name: str, most: int) -> int:
    stated = attributes.get(name, "").strip()
    return min(max(int(stated[:9]), 1), most) if stated.isdecimal() else 1


class _TableParser(HTMLParser):
    def __init__(self, assembly: Assembly, class_rules: dict[str, str]) -> None:
        super().__init__()
        self._assembly, self._class_rules = assembly, class_rules
        self._open = [_Open("")]
        self._pending = _Pending()
        self._row = self._column = 0
        # For each column, the last row that a cell from above covers.
        self._covered: dict[int, int] = {}
        self.filled_rows: set[int] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        while self._open[-1].tag in _ENDS.get(tag, ()):
            self._open.pop()
        element = self._element(tag, attributes)
        if tag not in _VOID and len(self._open) < _DEEPEST:
            self._open.append(element)
        if tag in ("table", "tr", "td", "th"):
            self.finish_cell()
        if tag == "table":
            self._covered = {}
        elif tag == "tr":
            self._row, self._column = self._row + 1, 0
        elif tag in ("td", "th"):
            self._pending = _Pending(
                self._place(attributes),
                element.hidden,
                attributes.get("x:num") or attributes.get("sdval", ""),
            )
        elif tag in _BLOCKS:
            self._break_line()

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                del self._open[depth:]
                break
            if self._open[depth].tag == "table":
                break
        if tag in ("table", "tr", "td", "th"):
            self.finish_cell()
            self._row += tag == "table"
        elif tag in _BLOCKS:
            self._break_line()

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if not element.unseen and (self._pending.hidden or not element.hidden):
            if element.tag == "sup" and self._ends_in_digit():
                # A footnote's number must not become a digit of the price before it.
                data = f" ({data})"
            self._pending.runs.append((re.sub(r"\s+", " ", data), element.struck))

    def finish_cell(self) -> None:
        pending, self._pending = self._pending, _Pending()
        cell = text_cell(0, 0, pending.runs)
        if not (cell.text or cell.struck or cell.fault):
            return
        if not pending.area:
            self._row += 1
        area = pending.area or Merge(self._row, 1, self._row, 1)
        text = "\n".join(filter(None, (" ".join(line.split()) for line in cell.text.split("\n"))))
        cell = cell._replace(text=text)
        if text and not cell.struck and (number := parse_number(pending.number)) is not None:
            cell = displayed_cell(0, 0, float(number), text)
        self._assembly.add(Cell(area.top, area.left, *cell[2:])._replace(hidden=pending.hidden))
        self.filled_rows.add(area.top)
        if area[:2] != area[2:]:
            self._assembly.merges.append(area)

    def _element(self, tag: str, attributes: dict[str, str]) -> _Open:
        classes = (self._class_rules.get(name, "") for name in attributes.get("class", "").split())
        style, parent = ";".join([*classes, attributes.get("style", "")]), self._open[-1]
        return _Open(
            tag,
            parent.struck or tag in ("s", "del", "strike") or "line-through" in style,
            parent.hidden or "hidden" in attributes or bool(_HIDING.search(style)),
            parent.unseen or tag in _UNSEEN,
        )

    def _place(self, attributes: dict[str, str]) -> Merge:
        row, left = max(self._row, 1), self._column + 1
        while self._covered.get(left, 0) >= row:
            left += 1
        bottom = row + _span(attributes, "rowspan", _TALLEST_SPAN) - 1
        self._row, self._column = row, left + _span(attributes, "colspan", _WIDEST_SPAN) - 1
        if self._column > _LAST_COLUMN:
            raise ValueError("a cell lies outside the grid")
        if bottom > row:
            self._covered |= dict.fromkeys(range(left, self._column + 1), bottom)
        return Merge(row, left, bottom, self._column)

    def _break_line(self) -> None:
        if self._pending.area:
            self._pending.runs.append(("\n", False))
        else:
            self.finish_cell()

    def _ends_in_digit(self) -> bool:
        return bool(self._pending.runs) and self._pending.runs[-1][0][-1:].isdigit()


class WebPageBook:
    def __init__(self, text: str, name: str) -> None:
        self._text = text
        self.worksheets = [Worksheet(name)]

    def read(self, assembly: Assembly, rows: int | None = None) -> None:
        parser = _TableParser(assembly, dict(_CLASS_RULE.findall(self._text)))
        # In steps, as a glance stops after a few rows.
        step = _STEP if rows else len(self._text)
        for start in range(0, len(self._text), step):
            parser.feed(self._text[start : start + step])
            if rows and len(parser.filled_rows) > rows:
                last = sorted(parser.filled_rows)[rows - 1]
                assembly.cells = {place: cell for place, cell in assembly.cells.items() if cell.row <= last}
                return
        parser.close()
        parser.finish_cell()

    def pictures(self, name: str) -> Iterator[SheetPicture]:
        return iter(())
