"""A price's working: each step in words, with the cells that it used."""

from collections.abc import Iterator
from decimal import Decimal

from qd_messages import Sentence, say, verbatim
from qd_tariff import formula
from qd_tariff.amounts import Measured, holds
from qd_tariff.breakdown import Addition, Breakdown
from qd_tariff.charge_wording import show_charge, show_weighing
from qd_tariff.formula import MONEY_PLACES, SIZE_PLACES, WEIGHT_PLACES, decimal, whole
from qd_tariff.provisions import Provisions
from qd_tariff.records import Record
from qd_tariff.settings import SET_BY
from qd_tariff.spans import BandTerm
from qd_tariff.wording import cells_of, printable, show_price, show_row
from qd_text.weights import show_number, show_weight


class Step(Record):
    text: Sentence
    cells: list[str] = []


def working_of(parts: Breakdown, parcel: Measured[int], provisions: Provisions) -> list[Step]:
    """The weighing, the freight, each fee, each charge, and then any remark."""
    steps = [*_weighing_steps(parts.weight, parcel, provisions), *_row_steps(parts.span.terms, parts.weight)]
    steps += map(_charge_step, parts.additions)
    if parts.span.terms:
        steps += (Step(text=remark) for remark in provisions.remarks(has_size=bool(parcel.longest)))
    return steps


def _weighing_steps(weight: int, parcel: Measured[int], provisions: Provisions) -> Iterator[Step]:
    rule = next((rule for rule in provisions.weighing if holds(rule.when, parcel)), None)
    actual, charged = (show_weight(decimal(one, WEIGHT_PLACES)) for one in (parcel.weight, weight))
    if rule is None:
        if parcel.longest and any(rule.divisor for rule in provisions.weighing):
            yield Step(text=say("rating.volume_not_charged", actual=actual))
        return
    sides = (parcel.longest, parcel.second, parcel.shortest)
    size = "×".join(show_number(decimal(side, SIZE_PLACES)) for side in sides)
    if parcel.longest and rule.divisor and not rule.round_up_to and rule.share == rule.above_ratio == 1:
        divisor = show_number(round(rule.divisor, 2))
        text = say("rating.larger_weight", actual=actual, size=size, divisor=divisor, charged=charged)
    elif parcel.longest:
        text = say(
            "rating.weighed_by_size", actual=actual, size=size, charged=charged, rule=show_weighing(rule)
        )
    elif weight != parcel.weight:
        text = say("rating.weighed", actual=actual, charged=charged, rule=show_weighing(rule))
    else:
        return
    yield Step(text=text, cells=cells_of(rule))


def _row_steps(terms: tuple[BandTerm, ...], weight: int) -> Iterator[Step]:
    """Each row's sum. A band that is continued comes before its sequel."""
    for term in terms:
        chain = [(term, weight)]
        while (last := chain[-1][0]).previous:
            chain.append((last.previous, whole(last.row.limit_bottom, WEIGHT_PLACES)))
        for link, at in reversed(chain):
            text = say("wording.labelled", label=show_row(link.row), text=_sum(link, at))
            yield Step(text=text, cells=cells_of(link.row))


def _sum(term: BandTerm, weight: int) -> Sentence:
    row, total = term.row, _money(term.price_at(weight))
    parts = [_money(term.carried)] if term.previous else []
    if row.base_amount or not parts:
        parts.append(show_number(row.base_amount or Decimal(0)))
    if row.increment_price is None:
        return verbatim(f"{' + '.join(parts)} = {total}" if len(parts) > 1 else total)
    count = formula.steps(weight, term.base_weight, term.increment_weight)
    parts.append(f"{count} × {show_number(row.increment_price)}")
    return say("rating.sum", rule=show_price(row), parts=" + ".join(parts), total=total)


def _charge_step(addition: Addition) -> Step:
    charge, amount = addition
    if amount is None:
        text = say("rating.left_out_step", charge=show_charge(charge))
    else:
        sign = "" if amount < 0 else "+"
        text = say("rating.charge_step", charge=show_charge(charge), amount=sign + _money(amount))
    if setter := charge.sources.get("setting"):
        text = say("rating.set_by", step=text, person=printable(setter.removeprefix(SET_BY)))
    return Step(text=text, cells=cells_of(charge))


def _money(amount: int) -> str:
    return show_number(decimal(amount, MONEY_PLACES))
