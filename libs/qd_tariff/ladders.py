"""Rows gathered into ladders: the bands of one destination's freight, or of one of its fees."""

from collections.abc import Hashable, Iterable

from qd_tariff.addresses import destination_key
from qd_tariff.rows import Row

Ladder = list[Row]


def fee_of(row: Row) -> str | None:
    """None for the freight."""
    return (row.fee_name or "fee") if row.is_strip_fee else None


def ladders_of(rows: Iterable[Row]) -> list[Ladder]:
    """In the tariff's order, each with its bands rising. A fee is one ladder for each range of dates."""
    ladders: dict[Hashable, Ladder] = {}
    for row in rows:
        key = (destination_key(row.destination), fee_of(row), row.valid_from, row.valid_to)
        ladders.setdefault(key, []).append(row)
    return [sorted(ladder, key=lambda row: row.limit_bottom) for ladder in ladders.values()]


def equally_priced(ladders: Iterable[Ladder]) -> list[list[Ladder]]:
    """Charges that differ only in destination, grouped."""
    groups: dict[Hashable, list[Ladder]] = {}
    for ladder in ladders:
        groups.setdefault(tuple(map(_terms, ladder)), []).append(ladder)
    return list(groups.values())


def _terms(row: Row) -> Hashable:
    return tuple(value for field, value in vars(row).items() if field not in ("destination", "sources"))
