"""Which columns hold a table's destination: one, a province and a city, or an address."""

from collections.abc import Sequence

import polars as pl

from qd_sheets.columns import per_value
from qd_tariff.addresses import Unplaced, names_two_places
from qd_tariff.column_words import words_of
from qd_tariff.probes import addresses
from qd_tariff.provisions import destinations_of
from qd_tariff.rows import Tariff
from qd_text.places.mentions import ALL_OTHERS, place_named

# The share of sampled lines that a column must place, and the share on which two columns may disagree.
PLACED = 0.5
DISAGREEING = 0.2

Lineage = tuple[str, ...]


def as_one_address(frame: pl.DataFrame, headers: Sequence[str]) -> pl.Series:
    """The columns as one address. A part that repeats those before it replaces them."""
    parts = frame.select(
        pl.nth(frame.columns.index(header)).alias(str(index)) for index, header in enumerate(headers)
    )
    address = pl.col("0").fill_null("")
    for part in (pl.col(name).fill_null("") for name in parts.columns[1:]):
        address = (
            pl.when(part.str.starts_with(address))
            .then(part)
            .otherwise((address + " " + part).str.strip_chars())
        )
    return parts.select(address).to_series()


def addresses_of(frame: pl.DataFrame, headers: Sequence[str]) -> tuple[pl.Series, int]:
    """Each line's address, and how many lines go by the first column alone because the others contradict it.

    That happens where an outlet serves a town across a provincial border.
    """
    whole = as_one_address(frame, headers)
    if len(headers) == 1:
        return whole, 0
    first = frame[headers[0]]
    at_odds = per_value(whole, names_two_places, pl.Boolean) & first.is_not_null()
    return first.zip_with(at_odds, whole), int(at_odds.sum())


class DestinationColumns:
    def __init__(self, sample: pl.DataFrame, tariffs: Sequence[Tariff]) -> None:
        self._sample = sample
        self._possible = [column.name for column in sample if column.count() and not _is_origin(column.name)]
        self._known: dict[str, Lineage] = {}
        self._destinations = destinations_of(*tariffs)
        self._places = {place_named(name) for name in addresses(*tariffs)}

    def find(self) -> tuple[list[str], list[str]]:
        """The column that places most lines, then each that makes them more exact; and any that disagree."""
        candidates = [header for header in self._possible if words_of(header).role == "destination"]
        unlabelled = [header for header in self._possible if words_of(header).role in ("", "other")]
        towards = [header for header in candidates if words_of(header).has("towards")]
        for headers in (towards, candidates, unlabelled):
            if placing := [header for header in headers if self._served([header]) >= PLACED]:
                break
        else:
            labelled = towards or candidates
            placing = [header for header in labelled if self._placed([header])] or labelled[:1]
        if not placing:
            return [], []
        chosen = [max(placing, key=lambda header: (round(self._served([header]), 1), -self._depth([header])))]
        if rivals := [header for header in placing if self._disagree(chosen, [header])]:
            return chosen, rivals
        has_cities = any(place.kind in ("city", "district", "unknown") for place in self._places)
        return self.refined(chosen) if has_cities else chosen, []

    def refined(self, chosen: list[str]) -> list[str]:
        """The chosen columns, then each that makes their places more exact."""
        # Under a header that is merged across them, the city's column has none of its own.
        candidates = [
            header
            for header in self._possible
            if words_of(header).role == "destination" or header.startswith("column ")
        ]
        while finer := self._finer(chosen, candidates):
            chosen = [*chosen, finer]
        return chosen

    def _finer(self, chosen: list[str], candidates: list[str]) -> str | None:
        """The next column that places the parcels more exactly, if any.

        Cities come before districts, as in an address.
        """
        depth, placed = self._depth(chosen), self._placed(chosen)
        better = [
            header
            for header in candidates
            if header not in chosen
            and self._depth([*chosen, header]) > depth + 0.02
            and self._placed([*chosen, header]) >= placed - DISAGREEING
            and not self._disagree(chosen, [header])
        ]
        return min(
            better,
            key=lambda header: (self._depth([*chosen, header]) < depth + 0.5, self._depth([*chosen, header])),
            default=None,
        )

    def _lineages(self, headers: list[str]) -> list[Lineage]:
        return [self._lineage(address) for address in as_one_address(self._sample, headers)]

    def _lineage(self, address: str) -> Lineage:
        if address not in self._known:
            try:
                self._known[address] = self._destinations.lineages(address)[0]
            except Unplaced:
                self._known[address] = ()
        return self._known[address]

    def _placed(self, headers: list[str]) -> float:
        return _mean([bool(lineage) for lineage in self._lineages(headers)])

    def _served(self, headers: list[str]) -> float:
        listed = self._destinations.keys
        return _mean([not listed.isdisjoint(lineage) for lineage in self._lineages(headers)])

    def _depth(self, headers: list[str]) -> float:
        return _mean([len(set(lineage) - {ALL_OTHERS}) for lineage in self._lineages(headers) if lineage])

    def _disagree(self, some: list[str], others: list[str]) -> bool:
        pairs = zip(self._lineages(some), self._lineages(others), strict=True)
        return (
            _mean([one[0] not in other and other[0] not in one for one, other in pairs if one and other])
            > DISAGREEING
        )


def _is_origin(header: str) -> bool:
    words = words_of(header)
    return words.has("origin") and not words.has("towards")


def _mean(values: Sequence[int]) -> float:
    return sum(values) / len(values) if values else 0
