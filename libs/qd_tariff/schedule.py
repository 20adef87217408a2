"""A tariff arranged for pricing: for one address and date, its rows, weighing rules and charges."""

import re
from bisect import bisect_right
from datetime import date, timedelta
from typing import NamedTuple

from qd_messages import Sentence, say
from qd_tariff.addresses import Unplaced, destination_key
from qd_tariff.ladders import Ladder, fee_of
from qd_tariff.provisions import (
    NO_PROVISIONS,
    Listing,
    ProvisionFinder,
    Provisions,
    conditions_of,
    destinations_of,
    is_in_force,
)
from qd_tariff.rows import Tariff
from qd_tariff.spans import Schedule, no_price, schedule_of
from qd_text.places.mentions import ALL_OTHERS, EVERYWHERE, place_named
from qd_text.places.spellings import REGIONS

Lineage = tuple[str, ...]


class Placement(NamedTuple):
    """All that prices the parcels of one address on one day."""

    schedule: Schedule
    provisions: Provisions = NO_PROVISIONS


class Schedules:
    """Finds an address's placement. Addresses that the same rows price share one schedule."""

    def __init__(self, tariff: Tariff) -> None:
        self.tariff = tariff
        self.destinations = destinations_of(tariff)
        # By fee name, with None for the freight, and then by destination.
        self._ladders: dict[str | None, dict[str, Ladder]] = {None: {}}
        for row in sorted(tariff.details, key=lambda row: row.limit_bottom):
            self._ladders.setdefault(fee_of(row), {}).setdefault(destination_key(row.destination), []).append(
                row
            )
        unknown = (name for name in self._ladders[None] if place_named(name).kind == "unknown")
        self._region = next((name for name in unknown if re.search(REGIONS, name)), None)
        self._provisions = ProvisionFinder(tariff, self.destinations)
        self._turning_days = turning_days(tariff)
        self.is_dated = bool(self._turning_days)
        self._by_lineage: dict[tuple[Lineage, Listing, date | None], Placement] = {}
        self._by_rows: dict[tuple[int, ...], Schedule] = {}
        self._refusals: dict[Sentence, Placement] = {}

    def period(self, on: date | None) -> date | None:
        """The first day of the stretch of time in which the same rows and charges are in force."""
        day = (on or self.tariff.effective_date) if self.is_dated else None
        if day is None:
            return None
        passed = bisect_right(self._turning_days, day)
        return self._turning_days[passed - 1] if passed else date.min

    def find(self, address: str, on: date | None = None, postcode: str = "") -> Placement:
        day, listing = self.period(on), self._provisions.listing(address, postcode)
        try:
            lineages = self.destinations.lineages(address, postcode)
            first = self._placed(lineages[0], listing, day)
            if any(_differ(first, self._placed(other, listing, day)) for other in lineages[1:]):
                raise Unplaced(say("rating.several_places"))
        except Unplaced as unplaced:
            return self._refusal(unplaced.reason, is_placed=False)
        return first

    def _refusal(self, reason: Sentence, *, is_placed: bool) -> Placement:
        if reason not in self._refusals:
            self._refusals[reason] = Placement(no_price(reason, is_placed=is_placed))
        return self._refusals[reason]

    def _placed(self, lineage: Lineage, listing: Listing, day: date | None) -> Placement:
        key = (lineage, listing, day)
        if key not in self._by_lineage:
            if schedule := self._schedule(lineage, day):
                self._by_lineage[key] = Placement(schedule, self._provisions.find(lineage, listing, day))
            else:
                reason = say("rating.no_price_for", destination=lineage[0])
                self._by_lineage[key] = self._refusal(reason, is_placed=True)
        return self._by_lineage[key]

    def _schedule(self, lineage: Lineage, day: date | None) -> Schedule | None:
        freight, *fees = (
            _most_specific(ladders, lineage if fee is None else (*lineage, EVERYWHERE), day)
            for fee, ladders in self._ladders.items()
        )
        if not freight:
            return None
        if self._region and freight[0].destination == ALL_OTHERS != lineage[0]:
            raise Unplaced(say("rating.maybe_in_region", region=self._region))
        ladders = [freight, *filter(None, fees)]
        key = tuple(id(row) for ladder in ladders for row in ladder)
        if key not in self._by_rows:
            self._by_rows[key] = schedule_of(ladders)
        return self._by_rows[key]


def turning_days(*tariffs: Tariff) -> list[date]:
    """Each day on which a dated row, weighing rule or charge starts, or has just ended."""
    ranges = {(row.valid_from, row.valid_to) for tariff in tariffs for row in tariff.details}
    ranges |= {(when.valid_from, when.valid_to) for tariff in tariffs for when in conditions_of(tariff)}
    ended = {last + timedelta(1) for _, last in ranges if last and last < date.max}
    return sorted(ended | {first for first, _ in ranges if first})


def _differ(one: Placement, other: Placement) -> bool:
    return one.provisions is not other.provisions or one.schedule.prices() != other.schedule.prices()


def _most_specific(ladders: dict[str, Ladder], lineage: Lineage, day: date | None) -> Ladder:
    for name in lineage:
        rows = ladders.get(name, ())
        if in_force := [row for row in rows if is_in_force(row, day, row.destination)]:
            return in_force
    return []
