"""The price of one parcel, with its working."""

import datetime
from collections.abc import Iterator
from decimal import Decimal

from qd_tariff import formula
from qd_tariff.formula import MONEY_PLACES, SIZE_PLACES, WEIGHT_PLACES, decimal, whole
from qd_tariff.records import Grams, Money, Record
from qd_tariff.rows import Tariff
from qd_tariff.schedule import Schedules, Term
from qd_tariff.wording import cells_of, show_price, show_row
from qd_text.weights import HEAVIEST_GRAMS, show_number, show_weight

BAD_WEIGHT = f"the weight must be above 0 and at most {show_weight(HEAVIEST_GRAMS)}"
BAD_SIZE = f"each side must be above 0 and at most {formula.LONGEST_SIDE_CM}cm"


class Parcel(Record):
    destination: str
    weight_g: Grams
    date: datetime.date | None = None
    size_cm: tuple[Decimal, Decimal, Decimal] | None = None


class Step(Record):
    text: str
    cells: list[str] = []


class Rating(Record):
    """A price, or the reason why there is none."""

    price: Money | None
    currency: str
    reason: str = ""
    charged_weight_g: Grams
    # The tariff's destination that gave the freight.
    destination: str | None = None
    working: list[Step] = []


class Rater:
    def __init__(self, tariff: Tariff) -> None:
        self._tariff = tariff
        self._schedules = Schedules(tariff)

    def rate(self, parcel: Parcel) -> Rating:
        """A parcel with no date is priced on the tariff's effective date."""
        if not 0 < parcel.weight_g <= HEAVIEST_GRAMS:
            return self._refused(parcel, BAD_WEIGHT)
        if not all(0 < side <= formula.LONGEST_SIDE_CM for side in parcel.size_cm or ()):
            return self._refused(parcel, BAD_SIZE)
        weight, working = self._charged_weight(parcel)
        grams = Decimal(show_number(decimal(weight, WEIGHT_PLACES)))
        if not 0 < grams <= HEAVIEST_GRAMS:
            return self._refused(parcel, BAD_WEIGHT)
        schedule = self._schedules.find(parcel.destination, parcel.date)
        span, cents = schedule.span_at(weight), schedule.cents_at(weight)
        return Rating(
            price=None if cents is None else decimal(cents, 2),
            currency=self._tariff.currency,
            reason=span.reason,
            charged_weight_g=grams,
            destination=schedule.destination or None,
            working=working + [Step(text=text, cells=cells) for text, cells in explain(span.terms, weight)],
        )

    def _refused(self, parcel: Parcel, reason: str) -> Rating:
        return Rating(
            price=None, currency=self._tariff.currency, reason=reason, charged_weight_g=parcel.weight_g
        )

    def _charged_weight(self, parcel: Parcel) -> tuple[int, list[Step]]:
        weight, divisor = whole(parcel.weight_g, WEIGHT_PLACES), self._tariff.volumetric_divisor
        if parcel.size_cm is None:
            return weight, []
        if not divisor or divisor < 1:
            return weight, [Step(text="The sheet states no volumetric divisor, so the size is not used")]
        length, width, height = (whole(side, SIZE_PLACES) for side in parcel.size_cm)
        weight = formula.charged_weight(weight, length, width, height, whole(divisor, SIZE_PLACES))
        text = (
            f"The larger of {show_weight(parcel.weight_g)} and {'×'.join(map(show_number, parcel.size_cm))}cm"
            f" / {show_number(divisor)} is {show_weight(decimal(weight, WEIGHT_PLACES))}"
        )
        source = self._tariff.sources.get("volumetric_divisor", "")
        return weight, [Step(text=text, cells=[source.partition("#")[0]] if source else [])]


def explain(terms: tuple[Term, ...], weight: int) -> Iterator[tuple[str, list[str]]]:
    """Each row's sum, and the cells that it used. A band that is continued comes before its sequel."""
    for term in terms:
        chain = [(term, weight)]
        while (last := chain[-1][0]).previous:
            chain.append((last.previous, whole(last.row.limit_bottom, WEIGHT_PLACES)))
        for link, at in reversed(chain):
            yield f"{show_row(link.row)}: {_sum(link, at)}", cells_of(link.row)


def _sum(term: Term, weight: int) -> str:
    row, (base_weight, _, increment_weight, _) = term.row, term.numbers
    total = _money(formula.charge(weight, *term.numbers))
    parts = [_money(term.carried)] if term.previous else []
    if row.base_amount or not parts:
        parts.append(show_number(row.base_amount or Decimal(0)))
    if row.increment_price is None:
        return f"{' + '.join(parts)} = {total}" if len(parts) > 1 else total
    parts.append(
        f"{formula.steps(weight, base_weight, increment_weight)} × {show_number(row.increment_price)}"
    )
    return f"{show_price(row)} = {' + '.join(parts)} = {total}"


def _money(amount: int) -> str:
    return show_number(decimal(amount, MONEY_PLACES))
