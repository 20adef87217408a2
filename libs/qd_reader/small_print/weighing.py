"""The rules of volumetric weight, put together from the clauses that each give a part of one."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from qd_reader.small_print.effects import Circumstances, Inapplicable
from qd_reader.small_print.rulings import Claim
from qd_tariff.charges import Condition, Weighing
from qd_text.clauses.meanings import Volumetric
from qd_text.clauses.periods import Dates


class _VolumeClause(NamedTuple):
    claim: Claim
    rule: Volumetric
    when: Condition


class Weighed(NamedTuple):
    rules: list[Weighing]
    # Those that disagree with another, or that limit a divisor which nothing gives.
    unclear: list[Claim]


def weighing_of(claims: Sequence[Claim], given: Circumstances) -> Weighed:
    groups: dict[tuple[tuple[str, ...], tuple[str, ...]], list[_VolumeClause]] = {}
    unclear: list[Claim] = []
    for claim in claims:
        if isinstance(claim.meaning, Volumetric):
            try:
                when = given.condition_of(claim, Dates())
            except Inapplicable:
                unclear.append(claim)
                continue
            groups.setdefault((tuple(when.places), tuple(when.except_places)), []).append(
                _VolumeClause(claim, claim.meaning, when)
            )
    general = groups.pop(((), ()), [])
    rules: list[Weighing] = []
    for (places, excepted), pieces in groups.items():
        has_divisor = any(piece.rule.divisor for piece in pieces)
        shared = [piece for piece in general if not (has_divisor and piece.rule.divisor)]
        weighed = _rules([*pieces, *shared], Condition(places=list(places), except_places=list(excepted)))
        rules += weighed.rules
        unclear += weighed.unclear
    is_only_shared = groups and not any(piece.rule.divisor for piece in general)
    weighed = Weighed([], []) if is_only_shared else _rules(general, Condition())
    return Weighed(rules + weighed.rules, unclear + weighed.unclear)


def _is_by_parcel(piece: _VolumeClause) -> bool:
    return piece.rule.scope.is_by_parcel


def _rules(pieces: Sequence[_VolumeClause], where: Condition) -> Weighed:
    """The rules for some places: exemptions first, and then each divisor within each threshold."""
    places = {"places": where.places, "except_places": where.except_places}
    exempt = [piece for piece in pieces if piece.rule.is_exempt]
    divisors = list(
        {
            (piece.rule.divisor, str(piece.when)): piece for piece in reversed(pieces) if piece.rule.divisor
        }.values()
    )
    thresholds = [
        piece for piece in pieces if _is_by_parcel(piece) and not (piece.rule.divisor or piece.rule.is_exempt)
    ]
    ratios = {piece.rule.above_ratio for piece in pieces if piece.rule.above_ratio}
    shares = {piece.rule.share for piece in pieces if piece.rule.share and not _is_by_parcel(piece)}
    telling = [piece.claim for piece in pieces if piece.rule != Volumetric()]
    rules = [Weighing(when=piece.when.model_copy(update=places), sources=_sources(piece)) for piece in exempt]
    if not divisors:
        return Weighed(
            rules, [piece.claim for piece in pieces if piece.claim in telling and piece not in exempt]
        )
    is_contradicted = not where.places and any(not _is_by_parcel(piece) for piece in exempt)
    if is_contradicted or len(ratios) > 1 or sum(not _is_by_parcel(piece) for piece in divisors) > 1:
        return Weighed([], telling)
    for divisor in sorted(divisors, key=lambda piece: not _is_by_parcel(piece)):
        for threshold in thresholds or [divisor]:
            when = _both(divisor.when, threshold.when)
            if when is None:
                return Weighed([], telling)
            rule = Weighing(
                divisor=divisor.rule.divisor,
                above_ratio=next(iter(ratios), Decimal(1)),
                share=threshold.rule.share or divisor.rule.share or next(iter(shares), Decimal(1)),
                when=when.model_copy(update=places),
                sources=_sources(divisor),
            )
            rules.append(rule)
    if where.places and rules[-1].when != where:
        rules.append(Weighing(when=where))
    return Weighed(rules, [])


def _both(one: Condition, other: Condition) -> Condition | None:
    """The parcels that meet both conditions; None where one condition cannot say so."""
    if one == other:
        return one
    if one.sizes and other.sizes and (one.any_size or other.any_size):
        return None
    tops = [top for top in (one.weight_up_to, other.weight_up_to) if top]
    return Condition(
        sizes=[*one.sizes, *other.sizes],
        any_size=one.any_size or other.any_size,
        weight_above=max(one.weight_above or Decimal(0), other.weight_above or Decimal(0)) or None,
        weight_up_to=min(tops, default=None),
    )


def _sources(piece: _VolumeClause) -> dict[str, str]:
    figure = piece.rule.figure
    return {"divisor": str(piece.claim.source_of(figure.nth) if figure else piece.claim.source)}
