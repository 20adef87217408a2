"""A placement's price as ranges of weight, in each of which it is a sum of parts that a row can hold."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import reduce
from itertools import pairwise
from typing import NamedTuple, assert_never

from qd_messages import say
from qd_tariff import formula
from qd_tariff.amounts import holds
from qd_tariff.breakdown import ordinary_parcel
from qd_tariff.charge_wording import show_name
from qd_tariff.charges import Charge, Condition, Weighing
from qd_tariff.formula import MONEY_PLACES, WEIGHT_PLACES, whole
from qd_tariff.ladders import fee_of
from qd_tariff.schedule import Placement
from qd_tariff.spans import HEAVIEST, BandTerm


class NotExact(Exception):
    """No rows give this price. The argument says why."""


class NoFigure(NotExact):
    """A charge that is due has no figure."""


class RowPart(NamedTuple):
    """The numbers of one row. `fee` is None for the freight."""

    fee: str | None
    base_weight: int
    base_amount: int
    increment_weight: int
    increment_price: int
    sources: dict[str, str]

    def price_at(self, weight: int) -> int:
        return formula.band_price(
            weight, self.base_weight, self.base_amount, self.increment_weight, self.increment_price
        )

    def times(self, fraction: Decimal) -> "RowPart":
        amount, price = (formula.times(money, fraction) for money in (self.base_amount, self.increment_price))
        return self._replace(base_amount=amount, increment_price=price)


class Piece(NamedTuple):
    """The price of the weights above `bottom` and up to `top`. It has no parts where there is no price."""

    bottom: int
    top: int
    parts: tuple[RowPart, ...] = ()
    # What a charge on the freight is taken of.
    freight: RowPart | None = None


def pieces_of(placement: Placement) -> list[Piece]:
    """Pieces that cover every actual weight, in rising order."""
    schedule, provisions = placement
    pieces = []
    for bottom, span in zip([0, *schedule.tops], schedule.spans, strict=False):
        parts = tuple(map(_part, span.terms))
        pieces.append(Piece(bottom, span.top, parts, parts[0] if parts else None))
    for charge in provisions.charges:
        cut = _cut(pieces, _edges(charge.when))
        pieces = [charged for piece in cut for charged in _with_charge(piece, charge)]
    return list(_by_actual_weight(pieces, provisions.weighing))


def _part(term: BandTerm) -> RowPart:
    sources = term.row.sources
    if term.previous:
        sources = {
            f"previous {field}": source for field, source in term.previous.row.sources.items()
        } | sources
    return RowPart(fee_of(term.row), *term.numbers, sources)


def _edges(*conditions: Condition) -> list[int]:
    bounds = (bound for when in conditions for bound in (when.weight_above, when.weight_up_to))
    return sorted({min(whole(bound, WEIGHT_PLACES), HEAVIEST) for bound in bounds if bound})


def _cut(pieces: list[Piece], edges: list[int]) -> Iterator[Piece]:
    for piece in pieces:
        inner = [edge for edge in edges if piece.bottom < edge < piece.top]
        for bottom, top in pairwise([piece.bottom, *inner, piece.top]):
            yield piece._replace(bottom=bottom, top=top) if inner else piece


def _with_charge(piece: Piece, charge: Charge) -> list[Piece]:
    if not piece.freight or not holds(charge.when, ordinary_parcel(piece.top)):
        return [piece]
    if charge.figure is None:
        raise NoFigure(say("export.no_figure", name=show_name(charge.name)))
    base = (piece.freight,) if charge.of == "freight" else piece.parts
    match charge.kind:
        case "amount":
            return [_plus(piece, charge, [_amount(charge, charge.figure)])]
        case "percentage":
            return [_plus(piece, charge, [part.times(charge.figure) for part in base])]
        case "minimum":
            return _with_minimum(piece, charge, whole(charge.figure, MONEY_PLACES), base)
    assert_never(charge.kind)


def _amount(charge: Charge, figure: Decimal) -> RowPart:
    money = whole(figure, MONEY_PLACES)
    if charge.per_weight:
        return RowPart(charge.name, 0, 0, whole(charge.per_weight, WEIGHT_PLACES), money, {})
    return RowPart(charge.name, 0, money, HEAVIEST, 0, {})


def _with_minimum(piece: Piece, charge: Charge, least: int, base: Sequence[RowPart]) -> list[Piece]:
    """The weights that fall short of the minimum become a piece of their own."""
    if any(part.increment_price < 0 for part in base):
        raise NotExact(say("export.minimum_of_falling", name=show_name(charge.name)))
    short, enough = piece.bottom, piece.top + 1
    while enough - short > 1:
        middle = (short + enough) // 2
        if sum(part.price_at(middle) for part in base) < least:
            short = middle
        else:
            enough = middle
    top_up = [*(part.times(Decimal(-1)) for part in base), RowPart(None, 0, least, HEAVIEST, 0, {})]
    pieces = [_plus(piece._replace(top=short), charge, top_up), piece._replace(bottom=short)]
    return [one for one in pieces if one.bottom < one.top]


def _plus(piece: Piece, charge: Charge, added: list[RowPart]) -> Piece:
    """The piece with a charge added.

    Each added part joins the row that it was taken of. Only fees carry dates, so a dated one is a fee.
    """
    parts = {part.fee: part for part in piece.parts}
    sources = {charge.name: next(iter(charge.sources.values()))} if charge.sources else {}
    is_dated = charge.when.valid_from or charge.when.valid_to
    for part in added:
        fee, number = charge.name if is_dated else part.fee, 1
        while fee in parts and not _can_join(parts[fee], part):
            number += 1
            fee = f"{charge.name} ({number})"
        joined = _joined(parts[fee], part) if fee in parts else part
        parts[fee] = joined._replace(fee=fee, sources=joined.sources | sources)
    freight = piece.freight
    if freight and charge.changes_freight:
        freight = reduce(_joined, added, freight)
    return piece._replace(parts=tuple(parts.values()), freight=freight)


def _can_join(one: RowPart, other: RowPart) -> bool:
    same_steps = (one.base_weight, one.increment_weight) == (other.base_weight, other.increment_weight)
    return same_steps or not one.increment_price or not other.increment_price


def _joined(one: RowPart, other: RowPart) -> RowPart:
    return (one if one.increment_price else other)._replace(
        base_amount=one.base_amount + other.base_amount,
        increment_price=one.increment_price + other.increment_price,
        sources=one.sources,
    )


def _by_actual_weight(pieces: list[Piece], rules: Sequence[Weighing]) -> Iterator[Piece]:
    """The pieces, which are by chargeable weight, with the rules' rounding of weight worked into them."""
    for low, high in pairwise(sorted({0, *_edges(*(rule.when for rule in rules)), HEAVIEST})):
        rule = next((rule for rule in rules if holds(rule.when, ordinary_parcel(high))), None)
        step = whole(rule.round_up_to, WEIGHT_PLACES) if rule and rule.round_up_to else 1
        for piece in pieces:
            bottom = max(low, _rounded_down(piece.bottom, step))
            top = min(high, _rounded_down(piece.top, step))
            if bottom < top:
                yield Piece(bottom, top, tuple(_by_steps_of(part, step) for part in piece.parts))


def _rounded_down(weight: int, step: int) -> int:
    return weight if weight == HEAVIEST else weight // step * step


def _by_steps_of(part: RowPart, step: int) -> RowPart:
    """The part that gives, for an actual weight, what this one gives for that weight rounded up."""
    if step == 1 or not part.increment_price:
        return part
    if part.increment_weight % step == 0:
        return part._replace(base_weight=_rounded_down(part.base_weight, step))
    if step % part.increment_weight == 0 and part.base_weight % step == 0:
        price = part.increment_price * (step // part.increment_weight)
        return part._replace(increment_weight=step, increment_price=price)
    raise NotExact(say("export.uneven_steps"))
