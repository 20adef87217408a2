"""A tariff as short text, for a terminal or a model."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from qd_tariff.ladders import Ladder, equally_priced, ladders_of
from qd_tariff.rows import Row, Tariff
from qd_tariff.wording import printable, show_band, show_dates, show_price
from qd_text.weights import show_number

WIDTH = 110
# The least that a column of names is given, and the most that a name heading a column may take.
NAMES_WIDTH = 20

Group = list[Ladder]


def compact_table(tariff: Tariff, *, most_lines: int | None = None) -> str:
    """Destinations with equal prices share a line. `most_lines` cuts the middle out of a long grid."""
    groups = equally_priced(ladders_of(tariff.details))
    fees = [group for group in groups if group[0][0].is_strip_fee]
    freight = [group for group in groups if not group[0][0].is_strip_fee]
    unserved = [group for group in freight if not any(row.served for row in group[0])]
    by_bands: dict[tuple[str, ...], list[Group]] = {}
    for group in freight:
        if any(row.served for row in group[0]):
            by_bands.setdefault(tuple(map(_band, group[0])), []).append(group)
    blocks = [[_heading(tariff)]]
    for bands, alike in by_bands.items():
        blocks += [_shortened(grid, most_lines) for grid in _grids(bands, alike)]
    blocks.append([line for group in fees for line in _fee(group)])
    blocks.append(
        _wrapped(["Not served:", *(name for group in unserved for name in _names(group))], WIDTH)
        if unserved
        else []
    )
    return "\n\n".join("\n".join(block) for block in blocks if block)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Columns padded by the width that a terminal gives each character."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    padded = (
        (text + " " * (width - width_of(text)) for text, width in zip(row, widths, strict=True))
        for row in rows
    )
    return ["  ".join(row).rstrip() for row in padded]


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _heading(tariff: Tariff) -> str:
    parts = [f"Prices in {printable(tariff.currency)}"]
    if tariff.effective_date:
        parts.append(f"effective {tariff.effective_date}")
    if tariff.volumetric_divisor:
        parts.append(f"volumetric divisor {show_number(tariff.volumetric_divisor)}")
    return ", ".join(parts)


def _band(row: Row) -> str:
    return f"{show_band(row.limit_bottom, row.limit_top)} {show_dates(row)}".strip()


def _names(group: Group) -> list[str]:
    names = [printable(charge[0].destination) for charge in group]
    return [f"{name}," for name in names[:-1]] + names[-1:]


def _grids(bands: tuple[str, ...], groups: list[Group]) -> Iterator[list[str]]:
    """Bands run across where they fit, and otherwise down."""
    prices = [[show_price(row) for row in group[0]] for group in groups]
    room = WIDTH - 3 - max(map(width_of, aligned([bands, *prices])))
    rows = [["", *bands]]
    for group, line in zip(groups, prices, strict=True):
        first, *more = _wrapped(_names(group), max(room, NAMES_WIDTH))
        rows += [[first, *line], *([f" {names}", *[""] * len(line)] for names in more)]
    across = aligned(rows)
    if max(map(width_of, across)) <= WIDTH:
        yield across
    elif len(bands) > len(groups):
        yield from _bands_down(bands, groups, prices)
    else:
        yield from _in_pieces(list(zip(*rows, strict=True)))


def _bands_down(bands: tuple[str, ...], groups: list[Group], prices: list[list[str]]) -> Iterator[list[str]]:
    titles = [" ".join(_names(group)) for group in groups]
    if max(map(width_of, titles)) > NAMES_WIDTH:
        titles = [f"[{number}]" for number in range(1, len(groups) + 1)]
        yield [
            line
            for title, group in zip(titles, groups, strict=True)
            for line in _wrapped([title, *_names(group)], WIDTH)
        ]
    yield from _in_pieces(
        [["", *bands], *([title, *line] for title, line in zip(titles, prices, strict=True))]
    )


def _in_pieces(columns: Sequence[Sequence[str]]) -> Iterator[list[str]]:
    """As many grids as the width needs, each led by the first column."""
    widths = [max(map(width_of, column)) + 2 for column in columns]
    starts = [1]
    for index in range(2, len(columns)):
        if widths[0] + sum(widths[starts[-1] : index + 1]) > WIDTH + 2:
            starts.append(index)
    for start, end in pairwise([*starts, len(columns)]):
        yield aligned(list(zip(columns[0], *columns[start:end], strict=True)))


def _shortened(lines: list[str], most: int | None) -> list[str]:
    if most is None or len(lines) <= most + 1:
        return lines
    tail = most // 3
    return [*lines[: most - tail], f"… {len(lines) - most} more lines", *lines[len(lines) - tail :]]


def _fee(group: Group) -> list[str]:
    charge = group[0]
    title = printable(f"+ {charge[0].fee_name or 'fee'} {show_dates(charge[0])}").strip()
    everything = not charge[0].limit_bottom and charge[0].limit_top is None
    prices = [
        show_price(row) if everything else f"{show_band(row.limit_bottom, row.limit_top)}: {show_price(row)};"
        for row in charge
    ]
    *names, last = _names(group)
    return _wrapped([f"{title} for", *names, f"{last}:", *prices[:-1], prices[-1].rstrip(";")], WIDTH)


def _wrapped(pieces: Sequence[str], width: int) -> list[str]:
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if width_of(lines[-1]) + 1 + width_of(piece) > width:
            lines.append(piece)
        else:
            lines[-1] += f" {piece}"
    return lines
