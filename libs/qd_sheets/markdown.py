"""Markdown: each line of a table or of prose is a row. The rule under a table's header is not."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from qd_messages import say
from qd_sheets import limits
from qd_sheets.assembly import text_cell
from qd_sheets.cells import Cell

_RULE_CELL = re.compile(r":?-+:?")
_PIPE = re.compile(r"(?<!\\)\|")
_LINE_MARK = re.compile(r"\A(?:#{1,6} +|[-*+] +|> +(?![\d=]))+")
_DECORATION = re.compile(r"```.*|[-*_= ]{3,}")
_STRIKE_MARK = re.compile(r"~~|</?(?:del|s|strike)>", re.IGNORECASE)
# A lone * stays unless it wraps the whole cell: 长*宽*高 is a product. Nor may two numbers run together.
_EMPHASIS = re.compile(r"(?<![\d*])\*{2,3}|\*{2,3}(?![\d*])|__|`|</?(?:b|i|u|em|strong)>", re.IGNORECASE)
_WRAPPED = re.compile(r"\A([*_])([^*_]+)\1\Z")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,8};")
# What converters built on pandas write for an empty cell.
_PLACEHOLDER = re.compile(r"NaN|Unnamed: \d+")


def _split(line: str) -> list[str]:
    values = _PIPE.split(line.removeprefix("|"))
    return [value.strip() for value in (values if values[-1] else values[:-1])]


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and all(map(_RULE_CELL.fullmatch, _split(line)))


def looks_like_markdown(text: str) -> bool:
    lines = [line.strip() for line in text[:65_536].splitlines() if "|" in line]
    return any(map(_is_rule, lines)) or sum(line[:1] == line[-1:] == "|" for line in lines) > 1


def _plain(text: str) -> str:
    text = _ESCAPED.sub(r"\1", _BREAK.sub("\n", _EMPHASIS.sub("", text)))
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _runs(value: str) -> Iterator[tuple[str, bool]]:
    """The cell's runs of text, each with whether it is struck out.

    Marks pair up from the left; one left over is text.
    """
    value = _WRAPPED.sub(r"\2", value)
    marks = list(_STRIKE_MARK.finditer(value))
    start = 0
    for opening, closing in zip(marks[::2], marks[1::2], strict=False):
        yield _plain(value[start : opening.start()]), False
        yield _plain(value[opening.end() : closing.start()]), True
        start = closing.end()
    yield _plain(value[start:]), False


def markdown_cells(text: str) -> Iterator[Cell]:
    lines = [line.strip() for line in text.splitlines()]
    longest = max(map(len, lines), default=0)
    limits.check_count(say("sheets.line"), longest, 10 * limits.MAX_CELL_CHARACTERS, say("sheets.characters"))
    row = table_rows = 0
    for line, following in pairwise([*lines, ""]):
        in_table = line.startswith("|") or ("|" in line and (table_rows > 0 or _is_rule(following)))
        table_rows = table_rows + 1 if in_table else 0
        # Further down, a row of dashes is a row of prices that are not offered.
        if table_rows == 2 and _is_rule(line):
            continue
        row += 1
        if in_table:
            values = _split(line)
        else:
            values = [] if _DECORATION.fullmatch(line) else [_LINE_MARK.sub("", line)]
        for column, value in enumerate(values, 1):
            if value and not _PLACEHOLDER.fullmatch(value):
                yield text_cell(row, column, _runs(value))
