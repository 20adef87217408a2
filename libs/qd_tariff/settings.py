"""The dated figures that a person gives to charges which the sheet names without one."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import groupby

from qd_errors import BadInput
from qd_messages import Sentence, say
from qd_tariff.charge_wording import show_name
from qd_tariff.charges import Charge, Condition
from qd_tariff.formula import LARGEST_AMOUNT, LARGEST_FRACTION
from qd_tariff.records import Money, Record
from qd_tariff.rows import Tariff
from qd_tariff.wording import show_dates
from qd_text.numbers import parse_number
from qd_text.spelling import fold
from qd_text.weights import show_number

# In a charge's sources, it is followed by the name of the person who set the figure.
SET_BY = "setting:"

_FIGURE = re.compile(r"([-+]?)\s*(\d[\d.,]{0,20})\s*(%?)")


class Setting(Record):
    """An account's figure for a charge.

    Of those that cover a day, the one that starts last holds, and of equals the one that was set last.
    """

    name: str
    # Money, or a percentage's fraction. None takes the figure away again.
    figure: Money | None
    is_percentage: bool
    valid_from: date
    valid_to: date | None = None
    by: str
    at: datetime

    def describe(self) -> Sentence:
        figure: str = say("pricing.left_out")
        if self.figure is not None:
            figure = f"{show_number(self.figure * 100)}%" if self.is_percentage else show_number(self.figure)
        days = show_dates(Condition(valid_from=self.valid_from, valid_to=self.valid_to))
        return say(
            "pricing.setting",
            name=show_name(self.name),
            figure=figure,
            days=days,
            person=self.by,
            day=self.at.date(),
        )


def parse_figure(text: str) -> tuple[Decimal, bool]:
    """The figure of `14.5%` or `2.50`, and whether it is a percentage's fraction."""
    found = _FIGURE.fullmatch(fold(text))
    number = parse_number(found[2]) if found else None
    if not found or number is None:
        raise BadInput(say("pricing.not_a_figure", text=text[:40]))
    figure = -number if found[1] == "-" else number
    if found[3]:
        figure = figure.scaleb(-2)
    if not (-1 < figure <= LARGEST_FRACTION if found[3] else abs(figure) <= LARGEST_AMOUNT):
        raise BadInput(say("pricing.figure_out_of_range", text=text[:40]))
    return figure, bool(found[3])


def settable_charges(*tariffs: Tariff) -> dict[str, Charge]:
    """The charges that have no figure, by folded name."""
    return {fold(one.name): one for tariff in tariffs for one in tariff.charges if one.figure is None}


def with_settings(tariff: Tariff, settings: Sequence[Setting]) -> Tariff:
    """The tariff with each charge that has no figure cut into one dated charge for each setting of it.

    `settings` are in the order in which they were set. On days that none covers, the charge stays as it was.
    """
    if not settings or not settable_charges(tariff):
        return tariff
    charges = [dated for charge in tariff.charges for dated in _dated(charge, settings)]
    return tariff.model_copy(update={"charges": charges})


def _dated(charge: Charge, settings: Sequence[Setting]) -> Iterator[Charge]:
    is_percentage = charge.kind == "percentage"
    own = [
        one for one in settings if fold(one.name) == fold(charge.name) and one.is_percentage == is_percentage
    ]
    if charge.figure is not None or not own:
        yield charge
        return
    for start, end, setting in _stretches(own):
        first, last = (
            max(start, charge.when.valid_from or date.min),
            min(end, charge.when.valid_to or date.max),
        )
        if first > last:
            continue
        days = {
            "valid_from": first if first > date.min else None,
            "valid_to": last if last < date.max else None,
        }
        dated = charge.model_copy(update={"when": charge.when.model_copy(update=days)})
        if setting and setting.figure is not None:
            sources = charge.sources | {"setting": SET_BY + setting.by}
            dated = dated.model_copy(update={"figure": setting.figure, "sources": sources})
        yield dated


def _stretches(settings: list[Setting]) -> list[tuple[date, date, Setting | None]]:
    """The periods in which one setting holds, or none: the first day, the last, and the setting."""
    latest_first = sorted(settings, key=lambda setting: setting.valid_from)[::-1]

    def holding(day: date) -> Setting | None:
        return next(
            (one for one in latest_first if one.valid_from <= day <= (one.valid_to or date.max)), None
        )

    after_ends = {one.valid_to + timedelta(1) for one in settings if one.valid_to and one.valid_to < date.max}
    days = sorted({date.min, *(setting.valid_from for setting in settings), *after_ends})
    starts = [(next(same), setting) for setting, same in groupby(days, holding)]
    lasts = [start - timedelta(1) for start, _ in starts[1:]] + [date.max]
    return [(start, last, setting) for (start, setting), last in zip(starts, lasts, strict=True)]
