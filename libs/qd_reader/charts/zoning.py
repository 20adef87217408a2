"""What reading a quote's zone charts gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from qd_recipe.questions import Question
from qd_recipe.sources import Stated
from qd_tariff.charges import ZoneEntry


@dataclass(frozen=True)
class Zoning:
    """Addresses are as `Quote.get` takes them."""

    entries: list[ZoneEntry] = field(default_factory=list)
    # For a sheet within China, in place of entries: by destination, the places that take its prices.
    members: Mapping[str, Sequence[Stated[str]]] = field(default_factory=dict)
    explained: frozenset[str] = frozenset()
    # The cells that were not wholly read, for the small print, each with the places that it is about.
    unread: Mapping[str, Sequence[Stated[str]]] = field(default_factory=dict)
    # Which of a chart's services is the product's, where that is unclear.
    questions: list[Question] = field(default_factory=list)
