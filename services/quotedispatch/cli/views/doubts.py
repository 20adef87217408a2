"""Doubts about a table's columns, each with the option that settles it."""

from collections.abc import Iterator, Sequence

from qd_errors import ColumnDoubt
from qd_messages import joined, say


def doubt_lines(doubts: Sequence[ColumnDoubt]) -> Iterator[str]:
    for doubt in doubts:
        option = f"--{doubt.option.replace('_', '-')}"
        yield joined(["quotedispatch:", doubt.problem, say("columns.choose", option=option)])
        for header, samples in doubt.samples.items():
            yield " ".join(f"  {header}: {', '.join(samples)}".splitlines())
