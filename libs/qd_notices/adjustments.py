"""The changes of price that a notice's text proposes: all of them, or none if any part is unclear."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import TypeVar

from qd_notices import vocabulary as words
from qd_notices.mentions import Amount, Mention, Mentions, Unit
from qd_notices.notice import Adjustment, Notice
from qd_notices.periods import ONE_DAY, Period, Unclear
from qd_text.places.mentions import ALL_OTHERS
from qd_text.spelling import fold

MAX_NOTICE_CHARACTERS = 5000

Value = TypeVar("Value")
# For each place and period, the amount by its unit.
Changes = dict[tuple[str, Period], dict[Unit, Decimal]]


def _nearest(
    found: Mentions, amount: Mention[Amount], mentions: Sequence[Mention[Value]]
) -> Mention[Value] | None:
    """The one in the amount's clause, else in its sentence, else the last said or a closing remark."""
    clause, sentence = found.breaks.clause, found.breaks.sentence
    priced = {clause(other.start): other for other in reversed(found.amounts)}
    before = [mention for mention in reversed(mentions) if mention.start < amount.start]
    after = [mention for mention in mentions if mention.start > amount.start]
    own_before, own_after = (
        [one for one in side if clause(one.start) == clause(amount.start)] for side in (before, after)
    )
    # "2 for Germany and 3 for France" names each after its amount.
    leads = bool(own_before) and own_before[-1].start < priced[clause(amount.start)].start
    remarks = [mention for mention in after if clause(mention.start) not in priced]
    in_sentence = [one for one in (*before, *remarks) if sentence(one.start) == sentence(amount.start)]
    return next(iter([*(own_before if leads else own_after), *in_sentence, *before, *remarks]), None)


def _unit(found: Mentions, amount: Mention[Amount]) -> Unit:
    ends = {other.end for other in found.amounts}
    suffixes = [unit for unit in found.units if {unit.start, unit.start - 1} & ends]
    # In 2元每票 the unit is a suffix; in 每票2元每公斤1元 it leads the next amount.
    suffix = next((unit for unit in suffixes if 0 <= unit.start - amount.end <= 1), None)
    unit = _nearest(found, amount, found.units)
    if suffix and not (
        unit and unit not in suffixes and found.text[suffix.start] == "每" and unit.start < amount.start
    ):
        return suffix.value
    own = unit and found.breaks.clause(unit.start) == found.breaks.clause(amount.start)
    if not own and len({unit.value for unit in found.units}) > 1:
        raise Unclear("an amount may be for each parcel or for each kilogram")
    return unit.value if unit else "per_parcel"


def _signed(found: Mentions, amount: Mention[Amount]) -> Decimal:
    size, sign = amount.value.size, amount.value.sign
    if not size:
        return size
    direction = _nearest(found, amount, found.directions)
    if not sign and not direction:
        raise Unclear("it does not say whether prices rise or fall")
    stated = {"+": 1, "-": -1}.get(sign)
    if stated and direction and stated != direction.value:
        raise Unclear("a sign and a word disagree on whether prices rise or fall")
    return size * (direction.value if direction else stated or 1)


def _periods(found: Mentions, amount: Mention[Amount]) -> list[Period]:
    named, ending = _nearest(found, amount, found.periods), _nearest(found, amount, found.endings)
    periods = [
        Period(first, last or (ending.value if ending else None))
        for first, last in (named.value if named else [Period()])
    ]
    if any(period.first and not period.holds(period.first) for period in periods):
        raise Unclear("a period ends before it starts")
    return periods


def _changes(found: Mentions) -> Changes:
    changes: Changes = {}
    for amount in found.amounts:
        places, money = _nearest(found, amount, found.places), _signed(found, amount)
        own = places and found.breaks.clause(places.start) == found.breaks.clause(amount.start)
        if not (money or own or found.text[amount.start : amount.end].strip()[:1].isdigit()):
            continue  # "Everything else stays the same."
        unit = _unit(found, amount) if money else "per_parcel"
        for place in places.value if places else [ALL_OTHERS]:
            for period in _periods(found, amount):
                if changes.setdefault((place, period), {}).setdefault(unit, money) != money:
                    raise Unclear("it gives two amounts for the same parcels")
    return changes


def _with_exceptions(found: Mentions, changes: Changes) -> Changes:
    """A place that is excepted gets a change of 0, which outranks the wider place's."""
    periods = dict.fromkeys(period for _, period in changes)
    for place in (place for exception in found.exceptions for place in exception.value):
        own = [period for named, period in changes if named == place]
        for period in periods:
            if not any(map(period.overlaps, own)):
                changes[place, period] = {"per_parcel": Decimal(0)}
    return changes


def _one_after_another(changes: Changes) -> Changes:
    """A change with no end lasts until the next one for its place."""
    ended: Changes = {}
    for place in dict.fromkeys(place for place, _ in changes):
        periods = sorted(
            (period for named, period in changes if named == place), key=lambda one: one.first or date.min
        )
        for period, following in pairwise([*periods, None]):
            assert period
            amounts = changes[place, period]
            if following and period.overlaps(following):
                if period.last != following.last or not following.first or period.first == following.first:
                    raise Unclear("two of its periods overlap")
                period = Period(period.first, following.first - ONE_DAY)
            ended[place, period] = amounts
    return ended


def _check_all_used(found: Mentions, changes: Changes) -> None:
    places, periods = {ALL_OTHERS, *(place for place, _ in changes)}, {period for _, period in changes}
    for place in (place for mention in found.places for place in mention.value):
        if place not in places:
            raise Unclear(f"it names {place}, but no amount for it")
    for period in (period for mention in found.periods for period in mention.value):
        if not any(map(period.overlaps, periods)):
            raise Unclear(f"it names {period.first}, but no amount for it")
    if periods == {Period()} and re.search(words.SOME_TIME, found.text):
        raise Unclear("its dates cannot be read")
    if len(found.amounts) > 1 and (word := re.search(words.ON_TOP, found.text)):
        raise Unclear(f"with {word[0]!r}, its amounts may add up")


def _grouped(changes: Changes) -> Iterator[Adjustment]:
    groups: dict[tuple[Period, Decimal | None, Decimal | None], list[str]] = {}
    for (place, period), amounts in changes.items():
        if place != ALL_OTHERS or any(amounts.values()):
            groups.setdefault((period, amounts.get("per_parcel"), amounts.get("per_kg")), []).append(place)
    for ((first, last), per_parcel, per_kg), places in groups.items():
        yield Adjustment(places=places, valid_from=first, valid_to=last, per_parcel=per_parcel, per_kg=per_kg)


def _read(text: str, near: date) -> list[Adjustment]:
    if len(text) > MAX_NOTICE_CHARACTERS:
        raise Unclear(f"it is longer than the limit of {MAX_NOTICE_CHARACTERS:,} characters")
    found = Mentions(text, near)
    changes = _changes(found)
    if not any(any(amounts.values()) for amounts in changes.values()):
        raise Unclear("it names no amount")
    _check_all_used(found, changes)
    return list(_grouped(_one_after_another(_with_exceptions(found, changes))))


def propose_adjustments(text: str, *, near: date) -> list[Adjustment]:
    """`near` settles the years that the text leaves out."""
    try:
        return _read(text, near)
    except Unclear:
        return []


def with_text(notice: Notice, text: str, *, read_by: str, near: date) -> Notice:
    """Text about prices waits for a person, whether or not it was understood."""
    read: dict[str, object] = {
        "text": text,
        "read_by": read_by,
        "hint": "",
        "adjustments": [],
        "state": "pending",
    }
    try:
        read["adjustments"] = _read(text, near)
    except Unclear as unclear:
        if re.search(words.ABOUT_PRICES, fold(text)):
            read["hint"] = f"No adjustment is proposed: {unclear}. Restate it, or dismiss it."
        else:
            read["state"] = "no_change"
    return notice.model_copy(update=read)
