"""Which columns hold a bill's destination: one, a province and a city, or an address."""

from collections.abc import Sequence

import polars as pl

from qd_bills import words
from qd_bills.columns import Headers, says
from qd_sheets.columns import per_value
from qd_tariff.addresses import Destinations, Unplaced, names_two_places
from qd_tariff.rows import Tariff
from qd_text.places.mentions import ALL_OTHERS, place_named

# The share of sampled lines that a column must place, and the share on which two columns may disagree.
PLACED = 0.5
DISAGREEING = 0.2

Lineage = tuple[str, ...]


def joined(frame: pl.DataFrame, headers: Sequence[str]) -> pl.Series:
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
    """Also how many lines go by the first column alone: an outlet may serve places across its border."""
    addresses = joined(frame, headers)
    if len(headers) == 1:
        return addresses, 0
    first = frame[headers[0]]
    at_odds = per_value(addresses, names_two_places, pl.Boolean) & first.is_not_null()
    return first.zip_with(at_odds, addresses), int(at_odds.sum())


class DestinationFinder:
    def __init__(self, headers: Headers, tariffs: Sequence[Tariff]) -> None:
        self._headers = headers
        names = {row.destination for tariff in tariffs for row in tariff.details}
        self._destinations = Destinations(names, tariffs[0].currency)
        self._places = {place_named(name) for name in names}

    def find(self) -> list[str]:
        """The column that places most lines in the tariff, then each that makes them more exact."""
        candidates = self._headers.candidates("destination")
        unlabelled = [header for header in self._headers.sample.columns if not says(header, words.ORIGIN)]
        towards = [header for header in candidates if says(header, words.TOWARDS)]
        for headers in (towards, candidates, unlabelled):
            if placing := [header for header in headers if self._served([header]) >= PLACED]:
                break
        else:
            placing = [header for header in towards or candidates if self._placed([header])]
        if not placing:
            raise self._headers.needed(
                "destination", "no column holds destinations", self._headers.sample.columns
            )
        chosen = [max(placing, key=lambda header: (round(self._served([header]), 1), -self._depth([header])))]
        if rivals := [header for header in placing if self._disagree(chosen, [header])]:
            raise self._headers.needed("destination", "columns name different places", [*chosen, *rivals])
        if any(place.kind in ("city", "district", "unknown") for place in self._places):
            # Under a header that is merged across them, the city's column has none of its own.
            candidates += [header for header in unlabelled if header.startswith("column ")]
            while finer := self._finer(chosen, candidates):
                chosen.append(finer)
        return chosen

    def _finer(self, chosen: list[str], candidates: list[str]) -> str | None:
        """Cities come before districts, as in an address."""
        depth, placed = self._depth(chosen), self._placed(chosen)
        better = [
            header
            for header in candidates
            if header not in chosen
            and self._placed([*chosen, header]) >= placed - DISAGREEING
            and not self._disagree(chosen, [header])
            and self._depth([*chosen, header]) > depth + 0.02
        ]
        return min(
            better,
            key=lambda header: (self._depth([*chosen, header]) < depth + 0.5, self._depth([*chosen, header])),
            default=None,
        )

    def _lineages(self, headers: list[str]) -> list[Lineage]:
        return [self._lineage(address) for address in joined(self._headers.sample, headers)]

    def _lineage(self, address: str) -> Lineage:
        try:
            return self._destinations.lineages(address)[0]
        except Unplaced:
            return ()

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


def _mean(values: Sequence[int]) -> float:
    return sum(values) / len(values) if values else 0
