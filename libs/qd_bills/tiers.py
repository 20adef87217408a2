"""Volume tiers, such as 月3000单及以上, and which of them a month reached."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from qd_bills.basis import BillTariff
from qd_messages import Sentence, say
from qd_text.grammar import Match, Rule
from qd_text.lexicon import spellings_of
from qd_text.spelling import fold
from qd_text.tokens import text_of, tokens_in

# Where the product's label names no tier, the sheet's only tier in a text this short is the product's.
_LONGEST_HEADING = 30
_PERIOD = "(daily:tier_daily | tier_monthly)"
_COUNT = "(number tier_parcels?)"
_RANGE = f"low:{_COUNT} tier_to high:{_COUNT}"
_FROM = f"tier_from_before low:{_COUNT} | low:{_COUNT} tier_from_after"
_UNDER = f"tier_under_before high:{_COUNT} | high:{_COUNT} tier_under_after"
_TIER = Rule(f"({_PERIOD} tier_volume*)? ({_RANGE} | {_FROM} | {_UNDER}) (tier_parcels? tier_per {_PERIOD})?")


class VolumeTier(NamedTuple):
    text: str
    low: Decimal
    high: Decimal | None
    is_daily: bool

    def holds(self, parcels: int, days: int) -> bool:
        volume = Decimal(parcels) / (days if self.is_daily else 1)
        return self.low <= volume and (self.high is None or volume <= self.high)


def tiers_in(text: str) -> list[VolumeTier]:
    """Each range of numbers that counts parcels in a month or a day."""
    # Most of a quote's cells are prices and places, and cutting them into tokens is slow.
    folded = fold(text)
    if not any(
        word in folded for concept in ("tier_parcels", "tier_volume") for word in spellings_of(concept)
    ):
        return []
    return [_tier(match) for match in _TIER.all(tokens_in(text, places=False)) if _counts_volume(match)]


def tier_reached(priced_by: BillTariff, parcels: int, month: date | None) -> Iterator[Sentence]:
    """Remarks on the volume tier that the month reached; none for a quote that has no tiers.

    `month` is None for parcels with no date.
    """
    own = [tier for label in priced_by.labels for tier in tiers_in(label)]
    headed = {tier for text in priced_by.texts if len(text) <= _LONGEST_HEADING for tier in tiers_in(text)}
    if not own and len(headed) == 1:
        own = list(headed)
    tiers = [*own, *(tier for text in priced_by.texts for tier in tiers_in(text))]
    if not tiers:
        return
    days = monthrange(month.year, month.month)[1] if month else 30
    holding = [tier for tier in tiers if tier.holds(parcels, days)]
    # Of 3000以上 and 5000以上 the higher is reached, and of 3000以下 and 5000以下 the lower.
    reached = max(holding, key=lambda tier: (tier.low, -(tier.high or Decimal("Infinity"))), default=None)
    name = f"{month:%Y-%m}" if month else say("bills.this_bill")
    if reached is None:
        yield say(
            "bills.tier_none", month=name, parcels=parcels, tiers=[*dict.fromkeys(t.text for t in tiers)]
        )
    elif own and own[0][1:] != reached[1:]:
        yield say("bills.tier_other", month=name, parcels=parcels, tier=reached.text, priced=own[0].text)
    else:
        yield say("bills.tier_reached", month=name, parcels=parcels, tier=reached.text)


def _counts_volume(match: Match) -> bool:
    """Whether the range counts parcels sent.

    `3件以上` alone may count the items in a parcel, so a tier names a period or is in the hundreds.
    """
    counts_parcels = any(token.is_a("tier_parcels", "tier_volume") for token in match.tokens)
    has_period = any(token.is_a("tier_daily", "tier_monthly") for token in match.tokens)
    return counts_parcels and (has_period or any(token.value >= 100 for token in match.tokens))


def _tier(match: Match) -> VolumeTier:
    low, high = match.first("low"), match.first("high")
    return VolumeTier(
        text_of(match.tokens),
        low.value if low else Decimal(0),
        high.value if high else None,
        bool(match["daily"]),
    )
