"""How charges, weighing rules and their conditions are put into words."""

from decimal import Decimal
from typing import assert_never

from qd_messages import Sentence, joined, say, verbatim
from qd_tariff.charges import Charge, Condition, Postcodes, SizeRange, Weighing
from qd_tariff.wording import printable, show_band, show_dates, show_fee_name, show_some
from qd_text.weights import show_number, show_weight


def show_charge(charge: Charge) -> Sentence:
    """The charge in words, such as `Fuel: 14.5% of the freight (from 2026-06-01)`."""
    text = _with_condition(show_figure(charge), charge.when)
    return say("wording.labelled", label=show_name(charge.name), text=text)


def show_name(name: str) -> Sentence:
    """A charge's name. The usual ones are named alike on every sheet, and worded in each language."""
    usual = (say("wording.fuel"), say("wording.tax"), say("wording.discount"), say("wording.minimum_name"))
    return next((worded for worded in usual if worded == name), None) or show_fee_name(name)


def show_figure(charge: Charge) -> Sentence:
    """What the charge comes to, with `?` for a figure that is not known."""
    base = say("wording.freight") if charge.of == "freight" else say("wording.total")
    scale = 100 if charge.kind == "percentage" else 1
    figure = "?" if charge.figure is None else show_number(charge.figure * scale)
    match charge.kind:
        case "amount" if charge.per_weight:
            return say("wording.per_weight", figure=figure, weight=show_weight(charge.per_weight))
        case "amount":
            return say("wording.per_parcel", figure=figure)
        case "percentage":
            return say("wording.percentage", figure=figure, base=base)
        case "minimum":
            return say("wording.minimum", figure=figure, base=base)
    assert_never(charge.kind)


def show_weighing(rule: Weighing) -> Sentence:
    parts = [say("wording.actual_weight")]
    if rule.divisor:
        parts = [say("wording.divisor", divisor=_rounded(rule.divisor))]
        if rule.above_ratio != 1:
            parts.append(say("wording.above_ratio", ratio=_rounded(rule.above_ratio)))
        if rule.share != 1:
            parts.append(say("wording.share", share=_rounded(rule.share * 100)))
    if rule.round_up_to:
        parts.append(say("wording.round_up", weight=show_weight(rule.round_up_to)))
    return _with_condition(joined(parts, ", "), rule.when)


def show_condition(when: Condition) -> Sentence:
    """The condition in words; empty for one that always holds."""
    parts = [show_some([*map(printable, when.places)]), show_dates(when)]
    if when.except_places:
        parts.append(say("wording.except", places=show_some([*map(printable, when.except_places)])))
    if when.postcodes:
        parts.append(say("wording.postcodes", postcodes=show_some([*map(show_postcodes, when.postcodes)])))
    if when.weight_above or when.weight_up_to is not None:
        parts.append(show_band(when.weight_above or Decimal(0), when.weight_up_to))
    sizes = [_show_size(size) for size in when.sizes]
    parts += [say("wording.any_of", parts=sizes)] if when.any_size and len(sizes) > 1 else sizes
    if when.flag:
        parts.append(say("wording.flag", flag=printable(when.flag)))
    return joined(filter(None, parts), "; ")


def show_postcodes(postcodes: Postcodes) -> str:
    first, last = postcodes.first, postcodes.last
    return printable(first if first == last else f"{first}-{last}")


def _with_condition(text: Sentence, when: Condition) -> Sentence:
    condition = show_condition(when)
    return say("wording.when", text=text, condition=condition) if condition else text


def _show_size(size: SizeRange) -> Sentence:
    name = {
        "longest": say("wording.longest"),
        "second": say("wording.second"),
        "shortest": say("wording.shortest"),
        "sum": say("wording.sum_of_sides"),
        "girth": say("wording.girth"),
        "volume": say("wording.volume"),
    }[size.measure]
    unit = "cm³" if size.measure == "volume" else "cm"
    bounds = [f">{_rounded(size.above)}{unit}"] if size.above or size.up_to is None else []
    if size.up_to is not None:
        bounds.append(f"≤{_rounded(size.up_to)}{unit}")
    return joined([name, verbatim(" ".join(bounds))])


def _rounded(number: Decimal) -> str:
    return show_number(round(number, 2))
