"""How much of a tariff some evidence has tested, and whether that is enough for the truth gate."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import polars as pl

from qd_messages import Sentence, say
from qd_tariff.bulk import price_frame
from qd_tariff.charge_wording import show_charge, show_weighing
from qd_tariff.ladders import Ladder, equally_priced, ladders_of
from qd_tariff.rows import Row, Tariff
from qd_tariff.schedule import Schedules
from qd_tariff.spans import BandTerm, WeightSpan
from qd_tariff.wording import show_band, show_ladder, show_some

# The least share of each that the evidence must test.
LEAST_SETS, LEAST_DESTINATIONS, LEAST_PRICES = 0.7, 0.2, 0.25
# Each term takes a pricing of its own, so their number is bounded; any others count as untested.
_TERMS_TRIED, _PARCELS_TRIED = 30, 20_000

# Each price is a row's identity, and whether it is its further rate rather than its first amount.
Tested = set[tuple[int, bool]]


class Coverage(NamedTuple):
    # Of the tariff's distinct prices.
    share: float
    untested: list[Sentence]
    # Why it is too little, if it is.
    shortfall: Sentence | None


def prices_used(terms: Iterable[BandTerm], weight: int) -> Tested:
    return {(id(term.row), further) for term in terms for further in (False, weight > term.base_weight)}


def prices_tested(agreed: pl.DataFrame, spans: list[WeightSpan]) -> Tested:
    """The prices that the agreeing lines used. Each line has a `span` and a `weight`."""
    heaviest = agreed.group_by("span").agg(pl.col("weight").max())
    return {
        price for span, weight in heaviest.iter_rows() for price in prices_used(spans[span].terms, weight)
    }


def untested_terms(tariff: Tariff, agreed: pl.DataFrame) -> list[Sentence]:
    """The charges and weighing rules without which the agreeing parcels would all cost the same."""
    sample = agreed.gather_every(len(agreed) // _PARCELS_TRIED + 1)

    def prices(**changes: object) -> pl.Series:
        return price_frame(sample, Schedules(tariff.model_copy(update=changes))).frame["price"]

    charges, rules = tariff.charges[:_TERMS_TRIED], tariff.weighing[:_TERMS_TRIED]
    if not charges and not rules:
        return []
    right = prices()
    idle_charges = [one for one in charges if prices(charges=_without(one, tariff.charges)).equals(right)]
    idle_rules = [one for one in rules if prices(weighing=_without(one, tariff.weighing)).equals(right)]
    untried = [
        *map(show_charge, tariff.charges[_TERMS_TRIED:]),
        *map(show_weighing, tariff.weighing[_TERMS_TRIED:]),
    ]
    return [*map(show_charge, idle_charges), *map(show_weighing, idle_rules), *untried]


def coverage_of(tariff: Tariff, tested: Tested) -> Coverage:
    """The share of the tariff that was tested, and what was not.

    Destinations with equal prices are one set of prices: testing a band for one tests it for all.
    """
    groups = equally_priced(
        ladder for ladder in ladders_of(tariff.details) if any(row.served for row in ladder)
    )
    hits = [_hits(group, tested) for group in groups]
    prices = [(further, hit) for group in hits for (_, further), hit in group.items()]
    freight = [_touched(ladder, tested) for group in groups for ladder in group if not ladder[0].is_strip_fee]
    share = _share([hit for _, hit in prices])
    short = [
        say("golden.share", share=f"{reached:.0%}", what=what, least=f"{least:.0%}")
        for what, reached, least in (
            (say("golden.sets"), _share([any(group.values()) for group in hits]), LEAST_SETS),
            (say("golden.destinations"), _share(freight), LEAST_DESTINATIONS),
            (say("golden.prices"), share, LEAST_PRICES),
        )
        if reached < least
    ]
    rates = [hit for further, hit in prices if further]
    if len(rates) * 10 > len(prices) and not any(rates):
        short.append(say("golden.no_further_rate"))
    untested = [
        line for group, hit in zip(groups, hits, strict=True) for line in _untested(group, hit, tested)
    ]
    if not short:
        return Coverage(round(share, 4), untested, None)
    parts = reduce(lambda one, other: say("golden.both", one=one, other=other), short)
    return Coverage(round(share, 4), untested, say("golden.shortfall", parts=parts))


def _without(one: object, all_of_them: Sequence[object]) -> list[object]:
    return [other for other in all_of_them if other is not one]


def _share(hits: list[bool]) -> float:
    return sum(hits) / len(hits) if hits else 0


def _touched(ladder: Ladder, tested: Tested) -> bool:
    return any((id(row), False) in tested for row in ladder)


def _hits(group: list[Ladder], tested: Tested) -> dict[tuple[int, bool], bool]:
    """Whether each price of the group was tested, by its band's index."""
    return {
        (index, further): any((id(ladder[index]), further) in tested for ladder in group)
        for index, row in enumerate(group[0])
        if row.served
        for further in {False, row.increment_price is not None}
    }


def _untested(group: list[Ladder], hits: dict[tuple[int, bool], bool], tested: Tested) -> list[Sentence]:
    lines = []
    if idle := [show_ladder(ladder[0]) for ladder in group if not _touched(ladder, tested)]:
        lines.append(say("wording.labelled", label=show_some(idle, 40), text=say("wording.any_weight")))
    missed = [_part(group[0][index], further) for (index, further), hit in hits.items() if not hit]
    if missed and len(idle) < len(group):
        names = show_some([show_ladder(ladder[0]) for ladder in group])
        lines.append(say("wording.labelled", label=names, text=show_some(missed, 12)))
    return lines


def _part(row: Row, is_further_rate: bool) -> Sentence:
    band = show_band(row.limit_bottom, row.limit_top)
    return say("golden.further_rate", band=band) if is_further_rate else band
