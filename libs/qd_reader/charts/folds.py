"""Columns that stand together, cut into charts: `Country, Zone, Country, Zone` is two folds of one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from qd_reader.charts.keys import heading_concepts, is_blank_zone, spans_in
from qd_reader.charts.roles import Role, Sample
from qd_text.places.destinations import read_destination
from qd_text.places.gazetteer import is_mainland

_KEYS: tuple[Role, ...] = ("places", "postcodes", "names")
_ZONES: tuple[Role, ...] = ("zone", "bare_zone")
# Entries that a chart needs where no word says that it is one.
_FEWEST_UNDER_A_TITLE, _FEWEST_BY_SHAPE = 4, 8
_HIGHEST_BARE_ZONE = 40


@dataclass(frozen=True)
class Fold:
    samples: Sequence[Sample]

    def having(self, *roles: Role) -> list[Sample]:
        return [sample for sample in self.samples if sample.role in roles]

    @cached_property
    def zones(self) -> list[Sample]:
        return self.having("zone") or self.having("bare_zone")

    @property
    def zone_columns(self) -> list[int]:
        return [sample.column for sample in self.zones]

    @cached_property
    def postcodes(self) -> list[Sample]:
        """The column of postcodes, or the two ends of their ranges.

        A column before them that hardly varies is the origin.
        """
        columns = self.having("postcodes")[-2:]
        return columns[1:] if len(columns) == 2 and _hardly_varies(columns[0]) else columns

    @cached_property
    def places(self) -> list[Sample]:
        columns = self.having("places")
        if self.postcodes:
            return columns or [one for one in self.having("names") if _is_headed(one, "country_heading")]
        # One place in every row is the origin.
        varied = [one for one in columns if len(set(one.texts)) > 1 or not one.is_dense] or columns
        return varied or self.having("names")[-1:]

    @property
    def keys(self) -> list[Sample]:
        return self.postcodes or self.places

    @property
    def labels(self) -> list[Sample]:
        """The columns that only describe an entry. Beside postcodes, a column of words is their towns."""
        described = self.having(*_KEYS, "label", *(("text",) if self.postcodes else ()))
        return [sample for sample in described if sample not in (*self.places, *self.postcodes)]

    @property
    def has_prices(self) -> bool:
        """Whether the fold has prices.

        Beside a column that says it is the zones, other small numbers are prices too.
        """
        unclaimed = [sample for sample in self.having("bare_zone") if sample not in self.zones]
        return bool(self.having("prices")) or any(sample.mostly(str.isdecimal) for sample in unclaimed)

    def is_chart(self, *, is_titled: bool, rows: int) -> bool:
        if (
            self.has_prices
            or not (self.keys and self.zones)
            or not any(key.is_dense for key in self.having(*_KEYS))
        ):
            return False
        if self.having("zone"):
            return True
        labels = [text for one in self.zones for text in one.texts if not is_blank_zone(text)]
        if not self.having("places", "postcodes") or any(map(_is_headed_by_a_place, self.zones)):
            return False
        if all(len(label) == 1 and label.isalpha() for label in labels):
            return rows >= _FEWEST_UNDER_A_TITLE
        if any(is_mainland(place) for key in self.places for place in read_destination(key.texts[0]).places):
            return False
        if is_titled:
            return rows >= _FEWEST_UNDER_A_TITLE
        # No price is written 005.
        is_coded = any(len(label) > 1 and label[0] == "0" and label.isdecimal() for label in labels)
        return is_coded or (rows >= _FEWEST_BY_SHAPE and any(map(_is_a_scale, self.zones)))

    def by_key(self) -> list["Fold"]:
        """One fold for each column of keys, where a zone's places or ranges run on across several."""
        places, postcodes = self.having("places"), self.having("postcodes")
        if len(postcodes) > 1 and not postcodes[0].mostly(_is_one_postcode):
            apart = postcodes
        elif len(self.places) > 1 and not postcodes and _names_in(places[0]).isdisjoint(_names_in(places[1])):
            apart = self.places
        else:
            return [self]
        return [Fold([one for one in self.samples if one is key or one not in apart]) for key in apart]


def folds_in(samples: Sequence[Sample]) -> Iterator[Fold]:
    """A new fold starts where the first kind of column, key or zone, comes again after the other kind."""
    kinds = [sample.role in _KEYS for sample in samples if sample.role in (*_KEYS, *_ZONES)]
    if len(set(kinds)) < 2:
        return
    leading, following = (_KEYS, _ZONES) if kinds[0] else (_ZONES, _KEYS)
    has_prices = any(sample.role == "prices" for sample in samples)
    start = 0
    for at, sample in enumerate(samples):
        is_complete = any(earlier.role in following for earlier in samples[start:at])
        is_repeated = any(later.role in following for later in samples[at:])
        if sample.role in leading and is_complete and is_repeated and not has_prices:
            yield Fold(samples[start:at])
            start = at
    yield Fold(samples[start:])


def _is_a_scale(sample: Sample) -> bool:
    """Whether its numbers repeat, and count up from 1 or 2 with few left out."""
    labels = [int(text) for text in sample.texts if text.isdecimal()]
    numbers = set(labels)
    if not numbers or len(numbers) >= 0.7 * len(labels):
        return False
    return min(numbers) <= 2 and max(numbers) <= min(2 * len(numbers) + 6, _HIGHEST_BARE_ZONE)


def _is_one_postcode(text: str) -> bool:
    spans = spans_in(text)
    return len(spans) == 1 and spans[0][0] == spans[0][1]


def _names_in(sample: Sample) -> set[str]:
    places = (place for text in sample.texts for place in read_destination(text).places)
    return {name for place in places for name in (place.name, *place.within)}


def _hardly_varies(sample: Sample) -> bool:
    return len(set(sample.texts)) <= len(sample.texts) / 2


def _is_headed(sample: Sample, concept: str) -> bool:
    return concept in heading_concepts(sample.heading)


def _is_headed_by_a_place(sample: Sample) -> bool:
    """Whether the column's heading is a place, as that of the prices from one origin is."""
    return len(sample.heading) > 1 and read_destination(sample.heading, codes=False).is_whole
