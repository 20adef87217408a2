"""Each weight and place of the full recipe is among the possible readings of the cell that it cites."""

from collections.abc import Iterator
from decimal import Decimal

from qd_auditor.checks.doubts import Doubt, contradicted
from qd_auditor.checks.evidence import AuditEvidence
from qd_messages import say
from qd_recipe.quoting import quoted
from qd_recipe.sources import CellSource, Stated
from qd_text.places.destinations import read_destination
from qd_text.places.mentions import place_named
from qd_text.tokens import tokens_in
from qd_text.units import GRAMS
from qd_text.weights import show_weight


def cited_weights(evidence: AuditEvidence) -> Iterator[Doubt]:
    """Doubts about weights that their cited cells do not state.

    Bounds are left to the check of labels, since neighbouring bands take them from each other.
    """
    weights = {
        weight
        for _, band in evidence.bands()
        for weight in (band.first_weight, band.step, band.least_weight)
        if weight and weight.value
    }
    for grams, source in sorted(weights, key=str):
        if isinstance(source, CellSource):
            text = evidence.text_at(source)
            if (readings := _weights_in(text)) and grams not in readings:
                words = quoted(text, [source.address])
                yield contradicted(
                    say("audit.no_such_weight", words=words, weight=show_weight(grams)), source.address
                )


def cited_places(evidence: AuditEvidence) -> Iterator[Doubt]:
    places: set[Stated[str]] = {place for prices in evidence.full.prices for place in prices.places}
    for name, source in sorted(places, key=str):
        if not isinstance(source, CellSource):
            continue
        text = evidence.text_at(source)
        named, place = read_destination(text), place_named(name)
        # A zone or "all others" stands for places that are listed elsewhere.
        is_exact = named.is_whole and all(found.kind not in ("zone", "others") for found in named.places)
        meant = {found.name for found in (*named.places, *named.exceptions)}
        if (
            is_exact
            and place.kind not in ("zone", "unknown")
            and meant.isdisjoint((place.name, *place.within))
        ):
            words = quoted(text, [source.address])
            yield contradicted(say("audit.no_such_place", words=words, place=name), source.address)


def _weights_in(text: str) -> set[Decimal]:
    """Every weight that the text can state, in grams: a bare number may be in any unit."""
    readings: set[Decimal] = set()
    for token in tokens_in(text):
        if token.kind == "weight" and token.unit:
            readings |= {token.measure, token.unit}
        elif token.kind == "number":
            readings |= {token.value * unit for unit in GRAMS.values()}
        elif token.is_a("weight_unit") and token.unit:
            readings.add(token.unit)
    return readings
