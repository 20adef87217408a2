"""Prices as lines for a terminal."""

from collections.abc import Iterator, Sequence

from qd_messages import Sentence, joined, say
from qd_operations.prices import Priced
from qd_tariff.parcel_options import ParcelTotals, Subtotal
from qd_tariff.wording import printable


def price_lines(priced: Priced) -> Iterator[Sentence]:
    if priced.price is None:
        yield say("pricing.no_price", reason=priced.reason)
    elif priced.left_out:
        yield say(
            "pricing.price_without", price=priced.price, currency=priced.currency, names=priced.left_out
        )
    else:
        yield say("pricing.price", price=priced.price, currency=priced.currency)
    for step in priced.working:
        yield joined(["  ", step.text, f"  [{' '.join(step.cells)}]" if step.cells else ""], "")
    yield from _marked(priced.cautions)


def total_lines(totals: ParcelTotals, cautions: Sequence[Sentence]) -> Iterator[Sentence]:
    yield _subtotal(totals, totals.currency)
    for name, subtotal in totals.by_account.items():
        text = _subtotal(subtotal, totals.currency)
        yield joined(["  ", say("wording.labelled", label=printable(name), text=text)], "")
    left_out = [
        say("pricing.lines_left_out", names=names, count=count) for names, count in totals.left_out.items()
    ]
    yield from _marked([*left_out, *cautions])


def _subtotal(sums: Subtotal, currency: str) -> Sentence:
    text = say(
        "pricing.total", priced=sums.priced, parcels=sums.parcels, price=f"{sums.price:,}", currency=currency
    )
    if sums.cost is not None:
        return say(
            "pricing.total_with_cost", total=text, cost=f"{sums.cost:,}", margin=f"{sums.price - sums.cost:,}"
        )
    if sums.freight != sums.price:
        return say("pricing.total_with_freight", total=text, freight=f"{sums.freight:,}")
    return text


def _marked(cautions: Sequence[Sentence]) -> list[Sentence]:
    return [joined(["!", caution]) for caution in cautions]
