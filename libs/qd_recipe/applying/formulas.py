"""One band's row: which formula it has, and where each of its weights comes from."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from qd_recipe.applying.edges import Span, Stated
from qd_recipe.applying.weights import Scales
from qd_recipe.applying.workings import Weight
from qd_recipe.asking import PER_WEIGHT, USE, quoted
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.tokens import Token
from qd_text.weights import KILOGRAM, show_weight

# A total at least this many times a number shows that number to be a rate.
_FAR_BELOW = 3
_WELL_BELOW = Decimal("1.25")


class Money(NamedTuple):
    value: Decimal
    source: str


class Priced(NamedTuple):
    """A row's numbers, each with its source. With no `base_amount` the band is not served."""

    limit_bottom: Weight
    limit_top: Weight | None
    base_weight: Weight | None = None
    base_amount: Money | None = None
    increment_weight: Weight | None = None
    increment_price: Money | None = None
    continues_previous: bool = False

    def at(self, grams: Decimal) -> Decimal:
        total = self.base_amount.value if self.base_amount else Decimal(0)
        if self.increment_weight and self.increment_price and self.base_weight:
            steps = ceil(max(grams - self.base_weight.grams, Decimal(0)) / self.increment_weight.grams)
            total += steps * self.increment_price.value
        return total


def price_band(
    scales: Scales, span: Span, lower: Sequence[Priced], falling: Sequence[Stated]
) -> list[Priced]:
    """Nothing, while a question about it is open. `lower` are the bands below it."""
    row = Priced(span.bottom, span.top)
    if not span.stated or not span.stated.charge.has_money:
        return [row]
    return _Formula(scales, span.stated, row, lower, falling).rows()


def falling_bands(spans: Sequence[Span]) -> list[Stated]:
    """Wide bands whose plain numbers ease off as weight rises, as rates do and totals do not."""
    runs: list[list[Stated]] = [[]]
    for span in spans:
        band, run = span.stated, runs[-1]
        is_wide = not span.top or span.top.grams - span.bottom.grams > KILOGRAM
        if not (band and is_wide and _plain(band)):
            runs.append([])
        elif run and _plain(band) <= _plain(run[-1]) < _plain(band) * _FAR_BELOW:
            run.append(band)
        else:
            runs.append([band])
    return [band for run in runs if any(_plain(a) > _plain(b) for a, b in pairwise(run)) for band in run]


def _plain(band: Stated) -> Decimal:
    """Its one number, where nothing says what that is for."""
    charge = band.charge
    is_said = charge.rate or band.offer.fee or any(label.says_each_parcel for label in charge.labels)
    return charge.price.value if charge.price and not is_said else Decimal(0)


def _cited(amount: Token) -> Money:
    return Money(amount.value, amount.source)


class _Formula:
    def __init__(
        self, scales: Scales, band: Stated, row: Priced, lower: Sequence[Priced], falling: Sequence[Stated]
    ) -> None:
        self.scales, self.band, self.charge, self.row, self.lower = scales, band, band.charge, row, lower
        self.falling, self.bottom = falling, row.limit_bottom.grams
        is_next = bool(lower and lower[-1].base_amount and lower[-1].limit_top == row.limit_bottom)
        self.before = lower[-1] if is_next else None

    def rows(self) -> list[Priced]:
        charge = self.charge
        amounts = list(filter(None, (charge.price, charge.first_price, charge.step_price, charge.rate)))
        if not (
            self.band.offer.fee or any(amount.value for amount in amounts) or amounts == [charge.step_price]
        ):
            return [self.row] if self.scales.ask("zero", self.band) else []
        if charge.step_price and not (charge.step_price.value or self.row.limit_top or self.band.offer.fee):
            return self._with_free_excess(charge.step_price)
        if charge.step_price:
            return self._stepped(charge.step_price)
        if charge.rate:
            rows_of = self._rated_or_flat if self._may_be_flat() else self._rated
            return rows_of(charge.rate, charge.price)
        flat = charge.price or charge.first_price
        return self._flat(flat) if flat else []

    def _flat(self, amount: Token) -> list[Priced]:
        """Down one column, totals can become rates with no word said."""
        scales, charge = self.scales, self.charge
        flat = self.row._replace(base_weight=self.row.limit_top, base_amount=_cited(amount))
        if self.band.offer.fee or charge.first_price:
            return [flat]
        top = self.row.limit_top
        is_doubtful = (
            not top or scales.may_be_rates or (top.grams > KILOGRAM and bool(scales.workings.priced_per))
        )
        is_rate = False
        if scales.is_tier(self.band, self.bottom):
            served = [
                row.at(row.limit_top.grams) for row in self.lower[-2:] if row.base_amount and row.limit_top
            ]
            holds_bottom = bool(charge.bounds and charge.bounds.holds_bottom)
            is_rate = amount.value * _FAR_BELOW < served[-1] if served else holds_bottom
            is_doubtful = is_doubtful or not self.before or amount.value * 2 < served[-1]
        else:
            is_doubtful = is_doubtful or self._falls_far(amount)
        is_falling = any(band is self.band for band in self.falling)
        if not (is_rate or is_doubtful or is_falling) or any(
            label.says_each_parcel for label in charge.labels
        ):
            return [flat]
        if is_rate:
            scales.workings.convention("heavy_tier_is_a_rate")
            return self._rated(amount, None)
        if not (self.band.offer.in_table or is_falling):
            return [flat]
        suggested = PER_WEIGHT if scales.may_be_rates and not scales.workings.says_per_parcel else ""
        answer = scales.ask("basis", self.falling[0] if is_falling else self.band, suggested=suggested)
        return [] if not answer else self._rated(amount, None) if answer.value == PER_WEIGHT else [flat]

    def _falls_far(self, amount: Token) -> bool:
        """A price may fall a little as weight rises. Over several kilograms, a fall suggests a rate."""
        if not (self.before and self.row.limit_top):
            return False
        is_wide = self.row.limit_top.grams - self.bottom > KILOGRAM
        return amount.value * (_WELL_BELOW if is_wide else _FAR_BELOW) <= self.before.at(self.bottom)

    def _with_free_excess(self, zero: Token) -> list[Priced]:
        """A further rate of 0 with no end may as well mean that heavier parcels are not taken."""
        rows = self._stepped(zero)
        if not (rows and rows[0].base_weight and rows[0].base_amount):
            return rows
        answer, edge = self.scales.ask("free", self.band), rows[0].base_weight
        if not answer or answer.value == USE:
            return rows if answer else []
        first = [Priced(self.row.limit_bottom, edge, edge, rows[0].base_amount)] * (edge.grams > self.bottom)
        return [*first, Priced(edge if first else self.row.limit_bottom, None)]

    def _stepped(self, amount: Token) -> list[Priced]:
        charge, before = self.charge, self.before
        if charge.first_price:
            first = self.scales.first_weight(self.band)
            if first and first.grams and charge.says(words.ON_THE_TOTAL):
                first = self.scales.asked_weight("rate_from", self.band, ["0kg", show_weight(first.grams)])
            row = self.row._replace(base_weight=first, base_amount=_cited(charge.first_price))
        elif not (before or self.band.offer.fee) and (self.bottom or len(charge.labels) > 1):
            # A further rate is no price without the one that it follows.
            return [self.row]
        elif charge.says(words.WHOLE_WEIGHT) and not charge.says(words.EXCESS):
            row = self._from_zero(None)
        elif charge.says(words.EXCESS) or (before and not (before.increment_price and charge.bounds)):
            row = self._continuing()
        else:
            row = self._from_answer()
        stepped = self._with_steps(row, amount, is_rate=False)
        return [stepped] if stepped and stepped.base_weight else []

    def _may_be_flat(self) -> bool:
        """中转费 is mostly by weight, but not always where it has a band for each kilogram."""
        top = self.row.limit_top
        is_narrow = top is not None and top.grams - KILOGRAM <= self.bottom and top.grams > KILOGRAM
        return is_narrow and self.charge.says(words.TRANSFER_FEE) and not self.charge.says(words.PER)

    def _rated_or_flat(self, rate: Token, price: Token | None) -> list[Priced]:
        cells = [cell for label in self.charge.labels if label.role == "rate" for cell in label.cells]
        answer = self.scales.workings.ask("basis", f"{self.band.offer.about} transfer", quoted(cells), cells)
        if not answer or answer.value == PER_WEIGHT:
            return self._rated(rate, price) if answer else []
        parts = [price, rate] if price else [rate]
        total = Money(
            sum((part.value for part in parts), Decimal(0)), "+".join(part.source for part in parts)
        )
        return [self.row._replace(base_weight=self.row.limit_top, base_amount=total)]

    def _rated(self, rate: Token, price: Token | None) -> list[Priced]:
        row = self._with_steps(self._from_zero(price), rate, is_rate=True)
        if not (row and row.increment_weight):
            return []
        if not price and self._may_be_on_the_excess(row):
            answered = self._from_answer()
            answered = answered._replace(
                increment_weight=row.increment_weight, increment_price=row.increment_price
            )
            return [answered] if answered.base_weight else []
        least = self.scales.least_weight(self.band)
        if least and least.grams > max(self.bottom, row.increment_weight.grams):
            source = f"{price.source}+" if price else ""
            amount = Money(row.at(least.grams), f"{source}{rate.source}*{least.source}")
            row = row._replace(base_weight=least, base_amount=amount)
        minimum = self.scales.minimum(self.band)
        return self._with_minimum(row, minimum) if minimum else [row]

    def _may_be_on_the_excess(self, whole: Priced) -> bool:
        """With no word either way: a fee, a rate after a first price, or one that makes the price fall."""
        if not self.bottom or self.charge.says(words.WHOLE_WEIGHT) or self.scales.is_whole(self.band):
            return False
        if self.band.offer.fee:
            return True
        before = self.before
        if not (before and before.base_weight and before.base_weight.grams):
            return False
        follows_first = self.charge.says(words.BEYOND) or any(
            charge.first_price for charge in self.band.offer.charges
        )
        falls = whole.at(self.bottom + 1) < before.at(self.bottom)
        return (falls or follows_first) and not self.scales.is_tier(self.band, self.bottom)

    def _with_steps(self, row: Priced, amount: Token, *, is_rate: bool) -> Priced | None:
        if not (steps := self.scales.steps(self.band, self.bottom, row.base_weight, is_rate=is_rate)):
            return None
        step, per = steps
        price = (
            amount.value
            if step.grams == per
            else Decimal(f"{(amount.value * step.grams / per).normalize():f}")
        )
        return row._replace(increment_weight=step, increment_price=Money(price, amount.source))

    def _continuing(self) -> Priced:
        nothing = Money(Decimal(0), self.scales.workings.convention("continues_previous"))
        return self.row._replace(
            base_weight=self.row.limit_bottom, base_amount=nothing, continues_previous=self.before is not None
        )

    def _from_zero(self, price: Token | None) -> Priced:
        source = self.scales.workings.convention("whole_weight")
        amount = _cited(price) if price else Money(Decimal(0), source)
        return self.row._replace(base_weight=Weight(Decimal(0), source), base_amount=amount)

    def _from_answer(self) -> Priced:
        """Only the wording tells a rate on the whole weight from one on the excess, and here it does not."""
        firsts = {row.base_weight.grams: row.base_amount for row in self.lower[:1] if row.base_weight}
        options = dict.fromkeys(["0kg", *(show_weight(grams) for grams in (*firsts, self.bottom) if grams)])
        start = self.scales.asked_weight("rate_from", self.band, list(options))
        if not start:
            return self.row
        if start.grams and start.grams == self.bottom:
            return self._continuing()._replace(base_weight=start)
        amount = firsts.get(start.grams) or Money(Decimal(0), start.source)
        return self.row._replace(base_weight=start, base_amount=amount)

    def _with_minimum(self, row: Priced, minimum: Token) -> list[Priced]:
        if not (
            row.increment_weight and row.increment_price and row.increment_price.value > 0 and row.base_weight
        ):
            return [row]
        steps = (minimum.value - row.at(Decimal(0))) // row.increment_price.value
        reached = row.base_weight.grams + steps * row.increment_weight.grams
        if reached <= self.bottom or steps < 0:
            return [row]
        if row.limit_top and reached >= row.limit_top.grams:
            return [Priced(row.limit_bottom, row.limit_top, row.limit_top, _cited(minimum))]
        edge = Weight(reached, self.scales.workings.convention("minimum_charge"))
        return [Priced(row.limit_bottom, edge, edge, _cited(minimum)), row._replace(limit_bottom=edge)]
