"""How much of a tariff some evidence has tested, and whether that is enough for the truth gate."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from qd_tariff.ladders import Ladder, equally_priced, ladders_of
from qd_tariff.rows import Row, Tariff
from qd_tariff.spans import Span, Term
from qd_tariff.wording import show_band, show_charge, show_some

# The least share of each that the evidence must test.
LEAST = {"sets of prices": 0.7, "destinations": 0.2, "prices": 0.25}

# A row's identity, and whether the price is its further rate rather than its first amount.
Price = tuple[int, bool]


class Coverage(NamedTuple):
    # Of the tariff's distinct prices.
    share: float
    untested: list[str]
    # Why it is too little, or empty.
    shortfall: str


def prices_used(terms: Iterable[Term], weight: int) -> set[Price]:
    return {(id(term.row), further) for term in terms for further in (False, weight > term.numbers[0])}


def prices_tested(agreed: pl.DataFrame, spans: list[Span]) -> set[Price]:
    """Those that priced the lines which agreed with the evidence. Each line has a `span` and a `weight`."""
    heaviest = agreed.group_by("span").agg(pl.col("weight").max())
    return {
        price for span, weight in heaviest.iter_rows() for price in prices_used(spans[span].terms, weight)
    }


def coverage_of(tariff: Tariff, tested: set[Price]) -> Coverage:
    """Destinations with equal prices are one set of prices: testing a band for one tests it for all."""
    groups = equally_priced(
        charge for charge in ladders_of(tariff.details) if any(row.served for row in charge)
    )
    hits = [_hits(group, tested) for group in groups]
    prices = [(further, hit) for group in hits for (_, further), hit in group.items()]
    freight = {
        id(charge): _touched(charge, tested)
        for group in groups
        for charge in group
        if not charge[0].is_strip_fee
    }
    shares = {
        "sets of prices": _share([any(group.values()) for group in hits]),
        "destinations": _share(list(freight.values())),
        "prices": _share([hit for _, hit in prices]),
    }
    short = [
        f"{shares[what]:.0%} of the {what} ({least:.0%} is needed)"
        for what, least in LEAST.items()
        if shares[what] < least
    ]
    rates = [hit for further, hit in prices if further]
    if len(rates) * 10 > len(prices) and not any(rates):
        short.append("no further rate (add parcels above the first weight)")
    untested = [
        line for group, hit in zip(groups, hits, strict=True) for line in _untested(group, hit, tested)
    ]
    return Coverage(round(shares["prices"], 4), untested, f"it tests {' and '.join(short)}" if short else "")


def _share(hits: list[bool]) -> float:
    return sum(hits) / len(hits) if hits else 0


def _touched(charge: Ladder, tested: set[Price]) -> bool:
    return any((id(row), False) in tested for row in charge)


def _hits(group: list[Ladder], tested: set[Price]) -> dict[tuple[int, bool], bool]:
    """Whether each price of the group was tested, by its band's index."""
    return {
        (index, further): any((id(charge[index]), further) in tested for charge in group)
        for index, row in enumerate(group[0])
        if row.served
        for further in {False, row.increment_price is not None}
    }


def _untested(group: list[Ladder], hits: dict[tuple[int, bool], bool], tested: set[Price]) -> list[str]:
    lines = []
    if idle := [show_charge(charge[0]) for charge in group if not _touched(charge, tested)]:
        lines.append(f"{show_some(idle, 40)}: any weight")
    missed = [_part(group[0][index], further) for (index, further), hit in hits.items() if not hit]
    if missed and len(idle) < len(group):
        lines.append(f"{show_some([show_charge(charge[0]) for charge in group])}: {show_some(missed, 12)}")
    return lines


def _part(row: Row, further: bool) -> str:
    return show_band(row.limit_bottom, row.limit_top) + " (further rate)" * further
