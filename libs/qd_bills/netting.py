"""A waybill's entries of one kind, netted: a charge that was reversed, or paid in parts, is no repeat."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

import polars as pl

# `merged` is an entry whose amount went into another's, as a part refund does.
Standing = Literal["line", "repeat", "reversal", "merged"]


class _Entry(NamedTuple):
    position: int
    charged: int
    expected: int | None
    label: str | None


Netted = tuple[int, Standing, int]


def netted(entries: pl.DataFrame) -> pl.DataFrame:
    """The entries with their `standing`, and with `charged` net of what was merged. The sum is unchanged."""
    is_credit = (pl.col("charged") < 0) & pl.col("charge").is_null()
    standings = entries.select(standing=pl.when(is_credit).then(pl.lit("reversal")).otherwise(pl.lit("line")))
    standing, charged = standings.to_series(), entries["charged"].clone()
    if entries["key"].drop_nulls().n_unique() == entries["key"].count():
        return entries.with_columns(standing)
    shared = (
        entries.with_row_index("position")
        .drop_nulls(["key", "charged"])
        .filter(pl.struct("key", "charge").is_duplicated())
    )
    groups: dict[tuple[str, str | None], list[_Entry]] = defaultdict(list)
    for key, charge, *entry in shared.select("key", "charge", *_Entry._fields).iter_rows():
        groups[key, charge].append(_Entry(*entry))
    changes = [one for (_, charge), group in groups.items() for one in _netted(group, is_freight=not charge)]
    if changes:
        positions, new_standings, amounts = zip(*sorted(changes), strict=True)
        standing.scatter(positions, new_standings)
        charged.scatter(positions, amounts)
    return entries.with_columns(standing, charged)


def _netted(group: list[_Entry], *, is_freight: bool) -> Iterator[Netted]:
    debits, credits = _uncancelled(group)
    left = {entry.position for entry in (*debits, *credits)}
    yield from ((entry.position, "reversal", entry.charged) for entry in group if entry.position not in left)
    if not debits:
        yield from ((entry.position, "reversal", entry.charged) for entry in credits)
        return
    debits[-1] = debits[-1]._replace(charged=debits[-1].charged + sum(entry.charged for entry in credits))
    yield from ((entry.position, "merged", 0) for entry in credits)
    if is_freight:
        yield from _netted_freight(debits)
        return
    # Two charges of one kind may both be due, so only an equal amount is a repeat.
    seen = set()
    for entry in debits:
        yield entry.position, "repeat" if entry.charged in seen else "line", entry.charged
        seen.add(entry.charged)


def _uncancelled(group: list[_Entry]) -> tuple[list[_Entry], list[_Entry]]:
    """The debits and credits left when each credit has cancelled the earliest debit of its amount."""
    by_amount: dict[int, deque[_Entry]] = defaultdict(deque)
    for entry in group:
        if entry.charged > 0:
            by_amount[entry.charged].append(entry)
    credits = []
    for entry in (entry for entry in group if entry.charged < 0):
        if by_amount[-entry.charged]:
            by_amount[-entry.charged].popleft()
        else:
            credits.append(entry)
    debits = sorted(entry for entries in by_amount.values() for entry in entries)
    if all(entry.charged == 0 for entry in group):
        return group[:1], []
    return debits, credits


def _netted_freight(debits: list[_Entry]) -> Iterator[Netted]:
    """The outcome of each of a waybill's debits of freight.

    Debits that together make the tariff's price, or that are labelled as different parts, are one line.
    """
    total = sum(entry.charged for entry in debits)
    whole = next((entry for entry in debits if entry.expected == total), None)
    line = whole or debits[0]
    repeats = [] if whole else [entry for entry in debits[1:] if entry.label == line.label]
    yield line.position, "line", total - sum(entry.charged for entry in repeats)
    yield from ((entry.position, "repeat", entry.charged) for entry in repeats)
    kept = {entry.position for entry in (line, *repeats)}
    yield from ((entry.position, "merged", 0) for entry in debits if entry.position not in kept)
