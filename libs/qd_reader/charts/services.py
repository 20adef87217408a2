"""Which of a chart's zones are the tariff's, and which of its columns is for the product."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product

from qd_reader.charts.keys import is_blank_zone, unmarked, zone_in
from qd_tariff.addresses import destination_key
from qd_text.lexicon import ATOM, concepts_of
from qd_text.places.destinations import read_destination
from qd_text.spelling import fold

# The share of a column's zones that must have prices, and by how much it must lead the next column.
_LEAST_FIT, _CLEAR_LEAD = 0.3, 0.25
_MOST_INITIALS = 4


class PricedZones:
    """The tariff's destinations, by every name that a chart may give them."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        """Each pair is a name and its destination. The first pair with a name wins."""
        self._destinations: dict[str, str] = {}
        for name, destination in names:
            self._destinations.setdefault(_zone_key(name), destination)

    def named(self, text: str) -> str | None:
        return None if is_blank_zone(text) else self._destinations.get(_zone_key(text))

    def fit(self, texts: Collection[str]) -> float:
        """The share of these zones that have prices."""
        zones = [text for text in texts if not is_blank_zone(text)]
        return sum(self.named(text) is not None for text in zones) / len(zones) if zones else 0


def _zone_key(text: str) -> str:
    if zone := zone_in(text):
        return zone.name
    # Zone 3a: Canada
    first = read_destination(text).places[:1]
    return first[0].name if first and first[0].kind == "zone" else destination_key(unmarked(text))


def labelled(headings: Mapping[int, str], labels: Sequence[str]) -> list[int]:
    """The columns whose heading is in the product's first telling label; of those, the longest."""
    whole = {at: _words(text) for at, text in headings.items()}
    shared = {
        word for words in whole.values() for word in words if all(word in other for other in whole.values())
    }
    telling = {at: [word for word in words if word not in shared] for at, words in whole.items()}
    for label, spellings in product(labels, (whole, telling)):
        if held := {at: len(words) for at, words in spellings.items() if _holds(_words(label), words)}:
            return [at for at, length in held.items() if length == max(held.values())]
    for label in labels:
        if held := {at: len(words[0]) for at, words in telling.items() if _abbreviates(words, label)}:
            return [at for at, length in held.items() if length == max(held.values())]
    return []


def likeliest(fits: Mapping[int, float], headings: Mapping[int, str], labels: Sequence[str]) -> list[int]:
    """The columns that may be the product's. More than one has to be asked."""
    fitting = {at: fit for at, fit in fits.items() if fit >= _LEAST_FIT or (fit and len(fits) == 1)}
    if named := labelled({at: headings[at] for at in fitting}, labels):
        return named
    return [at for at, fit in fitting.items() if fit > max(fitting.values()) - _CLEAR_LEAD]


def _words(text: str) -> list[str]:
    return [atom for atom in ATOM.findall(fold(text)) if atom.isalnum() and atom not in ("zone", "zones")]


def _abbreviates(heading: Sequence[str], label: str) -> bool:
    """Whether the heading is the initials of words in the label, as IP is of International Priority."""
    if len(heading) != 1 or not 2 <= len(heading[0]) <= _MOST_INITIALS:
        return False
    initials = "".join(" " if "not_in_initials" in concepts_of(word) else word[0] for word in _words(label))
    return heading[0] in initials


def _holds(words: Sequence[str], part: Sequence[str]) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(words)} "
