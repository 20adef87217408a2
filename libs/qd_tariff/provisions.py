"""Which of a tariff's weighing rules and charges reach a place on a day."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from qd_messages import Sentence, say
from qd_tariff.addresses import Unplaced, destination_key
from qd_tariff.charges import Charge, Condition, Postcodes, Weighing
from qd_tariff.rows import Tariff
from qd_text.places.mentions import EVERYWHERE


@dataclass(frozen=True, eq=False)
class Provisions:
    """Those that reach one address, in order. Each may still depend on a parcel's weight, size or flags."""

    weighing: tuple[Weighing, ...] = ()
    charges: tuple[Charge, ...] = ()
    # The names of charges that depend on a postcode, where none was given.
    by_postcode: tuple[str, ...] = ()

    @property
    def uses_size(self) -> bool:
        by_volume = any(rule.divisor for rule in self.weighing)
        return by_volume or any(rule.when.sizes for rule in (*self.weighing, *self.charges))

    def remarks(self, *, has_size: bool) -> list[Sentence]:
        """What a person should know beside a price that these gave."""
        remarks = [say("rating.size_unused")] if has_size and not self.uses_size else []
        if self.by_postcode:
            remarks.append(say("rating.postcode_needed", names=self.by_postcode))
        return remarks


NO_PROVISIONS = Provisions()


def weighing_of(tariff: Tariff) -> list[Weighing]:
    """The tariff's rules, then its plain divisor as the last of them."""
    if not tariff.volumetric_divisor:
        return tariff.weighing
    source = tariff.sources.get("volumetric_divisor")
    sources = {"divisor": source} if source else {}
    return [*tariff.weighing, Weighing(divisor=tariff.volumetric_divisor, sources=sources)]


def conditions_of(tariff: Tariff) -> list[Condition]:
    return [rule.when for rule in tariff.weighing] + [charge.when for charge in tariff.charges]


def places_of(conditions: Iterable[Condition]) -> list[str]:
    return [place for condition in conditions for place in (*condition.places, *condition.except_places)]


class PostcodeSet:
    """Ranges of postcodes, arranged for bisection."""

    def __init__(self, ranges: Iterable[Postcodes]) -> None:
        by_length: dict[int, list[tuple[str, str]]] = {}
        for one in ranges:
            by_length.setdefault(len(one.first), []).append((one.first, one.last))
        self._tables = []
        for length, pairs in by_length.items():
            firsts, lasts = zip(*sorted(pairs), strict=True)
            self._tables.append((length, firsts, list(accumulate(lasts, max))))

    def __contains__(self, postcode: str) -> bool:
        for length, firsts, furthest in self._tables:
            start = postcode[:length]
            index = bisect_right(firsts, start) - 1
            if len(start) == length and index >= 0 and start <= furthest[index]:
                return True
        return False


class ProvisionFinder:
    """Addresses that the same rules and charges reach share one `Provisions`."""

    def __init__(self, tariff: Tariff) -> None:
        self._rules: list[Weighing | Charge] = [*weighing_of(tariff), *tariff.charges]
        self._places = [
            ({*map(destination_key, rule.when.places)}, {*map(destination_key, rule.when.except_places)})
            for rule in self._rules
        ]
        self._postcodes = {
            index: PostcodeSet(rule.when.postcodes)
            for index, rule in enumerate(self._rules)
            if rule.when.postcodes
        }
        self._found: dict[tuple[tuple[int, ...], tuple[int, ...]], Provisions] = {}

    def listing(self, postcode: str) -> frozenset[int] | None:
        """The indexes of the rules that list this postcode; None where the parcel has none."""
        if not postcode:
            return None
        return frozenset(index for index, listed in self._postcodes.items() if postcode in listed)

    def find(self, lineage: tuple[str, ...], listing: frozenset[int] | None, day: date | None) -> Provisions:
        reaching = [index for index in range(len(self._rules)) if self._reaches(index, lineage, day)]
        chosen = tuple(at for at in reaching if at not in self._postcodes or at in (listing or ()))
        unsure = tuple(at for at in reaching if at in self._postcodes and listing is None)
        if (chosen, unsure) not in self._found:
            rules, unsure_rules = ([self._rules[at] for at in indexes] for indexes in (chosen, unsure))
            self._found[chosen, unsure] = Provisions(
                weighing=tuple(rule for rule in rules if isinstance(rule, Weighing)),
                charges=tuple(rule for rule in rules if isinstance(rule, Charge)),
                by_postcode=tuple({rule.name: None for rule in unsure_rules if isinstance(rule, Charge)}),
            )
        return self._found[chosen, unsure]

    def _reaches(self, index: int, lineage: tuple[str, ...], day: date | None) -> bool:
        places, excepted = self._places[index]
        is_named = not places or EVERYWHERE in places or not places.isdisjoint(lineage)
        is_here = is_named and excepted.isdisjoint(lineage)
        when = self._rules[index].when
        return is_here and is_in_force(when.valid_from, when.valid_to, day, lineage[0])


def is_in_force(first: date | None, last: date | None, day: date | None, destination: str) -> bool:
    if not (first or last):
        return True
    if day is None:
        raise Unplaced(say("rating.date_needed", destination=destination))
    return (first or date.min) <= day <= (last or date.max)
