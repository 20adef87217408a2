"""Each change that a notice announces, with the places and days that its neighbours give it."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from qd_errors import BadInput
from qd_messages import say
from qd_notices.announcements import Announcement, NewRate, Restored, Unchanged
from qd_text.clauses.fee_lists import listed_fee
from qd_text.clauses.meanings import (
    BareAmount,
    Fee,
    FeeHeading,
    Meaning,
    Plain,
    ScopeOnly,
    SheetDate,
    SheetMoney,
)
from qd_text.clauses.neighbours import KINDS_OF_PARCEL
from qd_text.clauses.periods import Dates, Days, dates_of
from qd_text.clauses.scopes import Scope, has_any, places_of
from qd_text.places.gazetteer import Place
from qd_text.places.mentions import ALL_OTHERS
from qd_text.tokens import text_of
from qd_text.units import KILOGRAM

# The fields of an adjustment.
Figure = Literal["per_parcel", "per_kg", "percentage", "per_further_kg", "further_rate"]

_AMOUNTS = (Fee, BareAmount, NewRate)
_BESIDE_AN_AMOUNT = (ScopeOnly, FeeHeading, Unchanged, Restored, Plain, SheetDate, SheetMoney)
# A line that is not understood may be passed over, unless it has one of these.
_OF_A_CHANGE = (
    "money",
    "percentage",
    "factor",
    "weight",
    "refusal",
    "not_serving",
    "remote",
    "about_handling",
)


class PriceChange(NamedTuple):
    place: str
    dates: Dates
    figure: Figure
    amount: Decimal


def changes_in(announcements: Sequence[Announcement], near: date, *, is_typed: bool) -> list[PriceChange]:
    """The changes of price that the announcements make.

    Raises BadInput where any part would need a guess. Typed words must all be understood.
    """
    priced = [at for at, one in enumerate(announcements) if isinstance(one.meaning, _AMOUNTS)]
    _check_understood(announcements, priced, is_typed=is_typed)
    changes: list[PriceChange] = []
    for at in priced:
        figure, amount = _figure(announcements, at)
        scope = _nearest(announcements, at, lambda scope: scope.has_places) or Scope()
        for dates in _dates(announcements, at, near):
            names = [place.name for place in scope.places] or [ALL_OTHERS]
            changes += [PriceChange(name, dates, figure, amount) for name in names]
    if not any(change.amount for change in changes):
        raise BadInput(say("notice.no_amount"))
    changes += _spared(announcements, changes)
    _check_all_used(announcements, changes, near)
    return changes


def _not_understood(announcement: Announcement) -> BadInput:
    return BadInput(say("notice.not_understood", words=text_of(announcement.tokens).strip(",:")[:60]))


def _check_understood(
    announcements: Sequence[Announcement], priced: Sequence[int], *, is_typed: bool
) -> None:
    sentences = {announcements[at].sentence for at in priced}
    headed = [one.sentence for one in announcements if isinstance(one.meaning, FeeHeading)]
    if len(set(headed)) < len(headed):
        raise BadInput(say("notice.two_amounts"))
    for one in announcements:
        meaning, is_beside_an_amount = one.meaning, one.sentence in sentences
        if meaning is None:
            has_a_figure = any(token.kind == "number" and token.value % 1 for token in one.tokens)
            is_a_heading = (
                one.tokens[-1].is_a("colon")
                and one.sentence + 1 in sentences
                and has_any(one.tokens, "parcels")
            )
            if (
                is_typed
                or is_beside_an_amount
                or has_a_figure
                or is_a_heading
                or has_any(one.tokens, *_OF_A_CHANGE)
            ):
                raise _not_understood(one)
        elif not isinstance(meaning, (*_AMOUNTS, *_BESIDE_AN_AMOUNT)) or meaning.scope.is_by_parcel:
            raise _not_understood(one)
        elif isinstance(meaning, Plain) and meaning.about in KINDS_OF_PARCEL and meaning.about != "terms":
            if is_beside_an_amount or one.sentence + 1 in sentences:
                raise _not_understood(one)
        elif isinstance(meaning, FeeHeading) and meaning.is_remote:
            raise _not_understood(one)
        elif isinstance(meaning, Fee) and meaning.is_further and len(priced) > 1:
            raise BadInput(say("notice.may_add_up"))


def _figure(announcements: Sequence[Announcement], at: int) -> tuple[Figure, Decimal]:
    meaning = announcements[at].meaning
    if isinstance(meaning, NewRate):
        return "further_rate", meaning.figure.value * KILOGRAM / (meaning.per_weight or KILOGRAM)
    if isinstance(meaning, BareAmount):
        meaning = _as_a_fee(meaning, announcements, at)
    assert isinstance(meaning, Fee)
    per_weight = meaning.per_weight
    if (
        not meaning.figure
        or meaning.kind == "minimum"
        or meaning.on == "first_price"
        or per_weight not in (None, KILOGRAM)
    ):
        raise _not_understood(announcements[at])
    value = -meaning.figure.value if meaning.is_reduction else meaning.figure.value
    if meaning.kind == "amount":
        return (
            "per_further_kg" if meaning.on == "further_rate" else "per_kg" if per_weight else "per_parcel",
            value,
        )
    if meaning.on == "further_rate":
        raise _not_understood(announcements[at])
    return "percentage", value - 1 if meaning.kind == "factor" else value


def _as_a_fee(amount: BareAmount, announcements: Sequence[Announcement], at: int) -> Fee:
    """A bare amount is of the kind of the heading or the fee before it."""
    before = (one.meaning for one in reversed(announcements[:at]))
    kind = next((one for one in before if isinstance(one, FeeHeading | Fee)), None)
    own = announcements[at]
    if kind is None or (isinstance(kind, Fee) and (kind.kind != "amount" or kind.on != "total")):
        raise BadInput(say("notice.no_direction"))
    heading = FeeHeading(name=kind.name, is_reduction=kind.is_reduction, per_weight=kind.per_weight)
    if not (fee := listed_fee(heading, amount, own.tokens)):
        raise _not_understood(own)
    return fee


def _nearest(announcements: Sequence[Announcement], at: int, says: Callable[[Scope], bool]) -> Scope | None:
    """The amount's own scope; else one in its sentence; else the last before it, or a closing one."""
    own = announcements[at]
    before = [
        one
        for one in reversed(announcements[:at])
        if isinstance(one.meaning, (*_AMOUNTS, ScopeOnly, FeeHeading))
    ]
    after = [
        one for one in announcements[at + 1 :] if isinstance(one.meaning, ScopeOnly) or _closes_with_days(one)
    ]
    in_sentence = [one for one in (*before, *after) if one.sentence == own.sentence]
    scopes = (_scope_of(one, is_after=one in after) for one in (own, *in_sentence, *before, *after))
    return next(filter(says, scopes), None)


def _closes_with_days(announcement: Announcement) -> bool:
    """Whether an amount is followed by its days, as in 新疆加2元,6月1日起执行.

    Such days are also those of the amounts before.
    """
    kinds = [token.kind for token in announcement.tokens if token.is_a("date", "money", "percentage")]
    return isinstance(announcement.meaning, _AMOUNTS) and kinds[-1:] == ["date"]


def _scope_of(announcement: Announcement, *, is_after: bool) -> Scope:
    scope = announcement.meaning.scope if announcement.meaning else Scope()
    return Scope(days=scope.days) if is_after and isinstance(announcement.meaning, _AMOUNTS) else scope


def _dates(announcements: Sequence[Announcement], at: int, near: date) -> list[Dates]:
    scope = _nearest(announcements, at, lambda scope: any(days.first for days in scope.days))
    ending = _last_day(announcements, at, near)
    has_ranges = any(days.first and days.last and days.first != days.last for days in _days_in(announcements))
    periods = []
    for days in scope.days if scope else [Days()]:
        # A day on its own is a first day, except in a table whose other rows have ranges.
        is_a_start = days.is_one_day and not has_ranges
        first, last = _resolved(Days(days.first) if is_a_start else days, near)
        periods.append(Dates(first, last or ending))
    if any(first and last and last < first for first, last in periods):
        raise BadInput(say("notice.unclear_days"))
    return periods


def _last_day(announcements: Sequence[Announcement], at: int, near: date) -> date | None:
    """A last day that is stated apart from the first: 至6月20日止, or 7月1日起恢复原价."""
    for one in (*announcements[at:], *reversed(announcements[:at])):
        is_its_own = one is announcements[at] or not isinstance(one.meaning, _AMOUNTS)
        for days in one.meaning.scope.days if one.meaning and is_its_own else ():
            if isinstance(one.meaning, Restored) and (first := _resolved(Days(days.first), near).first):
                return first - timedelta(1)
            if not days.first:
                return _resolved(days, near).last
    return None


def _days_in(announcements: Sequence[Announcement]) -> list[Days]:
    return [days for one in announcements if one.meaning for days in one.meaning.scope.days]


def _resolved(days: Days, near: date) -> Dates:
    dates = dates_of(days, near) if any(days) else Dates()
    if dates is None:
        raise BadInput(say("notice.unclear_days"))
    return dates


def _spared(announcements: Sequence[Announcement], changes: Sequence[PriceChange]) -> list[PriceChange]:
    """A place that is excepted or unchanged gets a change of 0, which outranks a wider place's."""
    meanings = [one.meaning for one in announcements if one.meaning]
    places = [place for meaning in meanings for place in _spared_by(meaning)]
    spared = []
    for name in dict.fromkeys(place.name for place in places if place.kind != "others"):
        own = [change.dates for change in changes if change.place == name]
        periods = dict.fromkeys(change.dates for change in changes)
        spared += [
            PriceChange(name, dates, "per_parcel", Decimal(0))
            for dates in periods
            if not any(map(dates.overlaps, own))
        ]
    return spared


def _spared_by(meaning: Meaning) -> tuple[Place, ...]:
    return meaning.scope.places if isinstance(meaning, Unchanged) else meaning.scope.excepted


def _check_all_used(
    announcements: Sequence[Announcement], changes: Sequence[PriceChange], near: date
) -> None:
    places = {ALL_OTHERS, *(change.place for change in changes)}
    is_undated = all(change.dates == Dates() for change in changes)
    for at, one in enumerate(announcements):
        is_the_senders = isinstance(one.meaning, Plain) and one.meaning.about in (
            "letterhead",
            "origin",
            "contact",
        )
        named = (
            one.meaning.scope.places
            if one.meaning and not isinstance(one.meaning, Plain)
            else places_of(one.tokens)
        )
        if not is_the_senders and (unused := [place.name for place in named if place.name not in places]):
            raise BadInput(say("notice.unused", words=unused[0]))
        is_signed = at == len(announcements) - 1
        if one.meaning is None and has_any(one.tokens, "date") and not is_signed:
            raise _not_understood(one)
        if is_undated and has_any(one.tokens, "date", "season", "during") and not is_signed:
            raise BadInput(say("notice.unclear_days"))
    for days in _days_in([one for one in announcements if isinstance(one.meaning, ScopeOnly | FeeHeading)]):
        dates = _resolved(days, near)
        if not any(dates.overlaps(change.dates) for change in changes):
            raise BadInput(say("notice.unused", words=dates.first or dates.last))
