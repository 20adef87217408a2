"""Lines as few `ZoneEntry`s: postcodes that follow each other in one zone become a range."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from qd_reader.charts.entries import ChartLine
from qd_tariff.charges import Postcodes, ZoneEntry


def merged(lines: Sequence[ChartLine], prefix: str, home: str) -> list[ZoneEntry]:
    """`prefix` is the worksheet's part of an address, and `home` the place of postcodes that have none."""
    others: dict[tuple[object, ...], ChartLine] = {}
    numeric: defaultdict[tuple[str, int], dict[tuple[str, str, str], ChartLine]] = defaultdict(dict)
    for line in lines:
        if line.span and line.span[0].isdecimal():
            numeric[line.place, len(line.span[0])].setdefault((*line.span, line.zone or ""), line)
        else:
            others.setdefault(line[:3], line)
    kept = [*others.values(), *(line for alike in numeric.values() for line in _ranges(alike))]
    return [
        ZoneEntry(
            zone=line.zone,
            place=line.place or home,
            postcodes=Postcodes(first=line.span[0], last=line.span[1]) if line.span else None,
            source=prefix + line.cell.address,
        )
        for line in kept
    ]


def _ranges(lines: dict[tuple[str, str, str], ChartLine]) -> Iterator[ChartLine]:
    """Lines that overlap another stay as they are, since joining them would change which is the narrowest."""
    keys = sorted(lines)
    reached = ""
    opening: ChartLine | None = None
    start = end = ""
    for key, following in zip(keys, [*keys[1:], None], strict=True):
        first, last, _ = key
        line = lines[key]
        overlaps = first <= reached or (following is not None and following[0] <= last)
        reached = max(reached, last)
        if opening and not overlaps and line.zone == opening.zone and int(first) == int(end) + 1:
            end = last
            continue
        if opening:
            yield opening._replace(span=(start, end))
        opening, start, end = (None if overlaps else line), first, last
        if overlaps:
            yield line
    if opening:
        yield opening._replace(span=(start, end))
