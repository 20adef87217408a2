"""Lines as few `ZoneEntry`s: postcodes that follow each other in one zone become a range."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from qd_reader.charts.lines import ChartLine
from qd_tariff.charges import Postcodes, ZoneEntry
from qd_tariff.postcodes import PAST_THE_END


def merged(lines: Sequence[ChartLine], prefix: str, home: str) -> list[ZoneEntry]:
    """The lines as zone entries.

    `prefix` is the worksheet's part of an address, and `home` the place of postcodes that have none.
    """
    others: dict[tuple[object, ...], ChartLine] = {}
    numeric: defaultdict[tuple[str, int], list[ChartLine]] = defaultdict(list)
    for line in lines:
        if line.span and line.span[0].isdecimal():
            numeric[line.place, len(line.span[0])].append(line)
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


def _ranges(lines: Sequence[ChartLine]) -> Iterator[ChartLine]:
    """Lines that overlap another stay as they are, since joining them would change which is the narrowest."""
    distinct = {(line.span, line.zone): line for line in reversed(lines)}
    ordered = sorted(distinct.values(), key=attrgetter("span"))
    spans = [line.span for line in ordered if line.span]
    # The first line of the range that is being built, and the highest postcode of all lines so far.
    opening, reached = None, ""
    for line, (first, last), (following, _) in zip(
        ordered, spans, [*spans[1:], (PAST_THE_END, "")], strict=True
    ):
        overlaps = first <= reached or following <= last
        if opening and (overlaps or line.zone != opening[0].zone or int(first) != int(reached) + 1):
            yield opening[0]._replace(span=(opening[1], reached))
            opening = None
        if overlaps:
            yield line
        elif not opening:
            opening = line, first
        if last > reached:
            reached = last
    if opening:
        yield opening[0]._replace(span=(opening[1], reached))
