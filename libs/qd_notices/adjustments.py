"""The changes of price that a notice's text proposes: all of them, or none if any part is unclear."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from qd_errors import BadInput
from qd_messages import say, verbatim
from qd_notices.announcements import announcements_in, notice_tokens
from qd_notices.changes import Figure, PriceChange, changes_in
from qd_notices.notice import Adjustment, Notice
from qd_text.clauses.periods import Dates
from qd_text.clauses.scopes import has_any

MAX_NOTICE_CHARACTERS = 5000

# For each place and period, its amounts.
_Amounts = dict[tuple[str, Dates], dict[Figure, Decimal]]
_OF_PRICES = (
    *("money", "percentage", "factor", "freight", "fee_name", "fee_word", "adding", "reducing", "changed_to"),
    *("refusal", "not_serving", "first_word", "further_word", "repricing"),
)


def propose_adjustments(text: str, *, near: date, is_typed: bool = True) -> list[Adjustment]:
    """Raises BadInput with the reason where there are none. `near` settles the years that are left out.

    In text from a picture, a line that is not understood and names no change is passed over.
    """
    if len(text) > MAX_NOTICE_CHARACTERS:
        raise BadInput(say("notice.too_long", limit=MAX_NOTICE_CHARACTERS))
    changes = changes_in(announcements_in(text, near), near, is_typed=is_typed)
    return list(_grouped(_one_after_another(_by_place_and_period(changes))))


def with_text(notice: Notice, text: str, *, read_by: str, near: date) -> Notice:
    """The notice as read from this text.

    Text about prices waits for a person, whether or not it was understood.
    """
    read = notice.model_copy(
        update={"text": text, "read_by": read_by, "hint": verbatim(""), "adjustments": [], "state": "pending"}
    )
    try:
        return read.model_copy(update={"adjustments": propose_adjustments(text, near=near, is_typed=False)})
    except BadInput as unclear:
        if len(text) > MAX_NOTICE_CHARACTERS or _is_about_prices(text):
            return read.model_copy(update={"hint": say("notice.not_proposed", reason=unclear.sentence)})
    return read.model_copy(update={"state": "no_change"})


def _is_about_prices(text: str) -> bool:
    tokens = notice_tokens(text)
    has_a_decimal = any(token.kind == "number" and token.value % 1 for token in tokens)
    return has_a_decimal or has_any(tokens, *_OF_PRICES)


def _by_place_and_period(changes: Sequence[PriceChange]) -> _Amounts:
    amounts: _Amounts = {}
    for place, dates, figure, amount in changes:
        if amounts.setdefault((place, dates), {}).setdefault(figure, amount) != amount:
            raise BadInput(say("notice.two_amounts"))
    return amounts


def _one_after_another(amounts: _Amounts) -> _Amounts:
    """A change with no end lasts until the next one for its place."""
    ended: _Amounts = {}
    for place in dict.fromkeys(place for place, _ in amounts):
        periods = sorted(
            (dates for named, dates in amounts if named == place), key=lambda one: one.first or date.min
        )
        for dates, following in pairwise(periods):
            if not dates.overlaps(following):
                ended[place, dates] = amounts[place, dates]
            elif dates.last == following.last and following.first and dates.first != following.first:
                ended[place, Dates(dates.first, following.first - timedelta(1))] = amounts[place, dates]
            else:
                raise BadInput(say("notice.overlap"))
        ended[place, periods[-1]] = amounts[place, periods[-1]]
    return ended


def _grouped(amounts: _Amounts) -> Iterator[Adjustment]:
    groups: dict[tuple[Dates, frozenset[tuple[Figure, Decimal]]], list[str]] = {}
    for (place, dates), figures in amounts.items():
        groups.setdefault((dates, frozenset(figures.items())), []).append(place)
    for ((first, last), pairs), places in groups.items():
        yield Adjustment(places=places, valid_from=first, valid_to=last, **dict(pairs))
