"""From a table's price columns to a recipe's bands."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from qd_recipe.draft import Band
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.labels import Label
from qd_recipe.grammar.phrases import formulas
from qd_recipe.kinds import is_number, roles_in_pair
from qd_recipe.reader.blocks import Block
from qd_recipe.reader.columns import Columns
from qd_recipe.references import Spot

Fields = dict[str, str]


class Source(NamedTuple):
    """Where one amount is: a column, a number in each of its cells, or a number in its header."""

    pointer: str
    label: Label
    column: int
    # A label apart from the column's own that names its band.
    band: str = ""


def pointer(block: Block, first: int, last: int = 0, nth: int = 0) -> str:
    return str(block.grid.turned(Spot(0, first, 0, last or first, nth)))


def bands_of(block: Block, columns: Columns, prices: dict[int, Label]) -> list[Band]:
    """A column that no rule explains is left out, for the accounting to ask about."""
    sources = list(_sources(block, prices))
    found: list[tuple[Fields, int]] = []
    for fee in dict.fromkeys(source.label.fee for source in sources):
        found += _formulas(block, columns, [source for source in sources if source.label.fee == fee], fee)
    return [Band.model_validate(fields) for fields in _in_runs(block, found)]


def _sources(block: Block, prices: dict[int, Label]) -> Iterator[Source]:
    before = Label()
    for column, label, band in _under_headings(block, prices):
        if label.role == "rate" and before.role == "first_price" and not label.bounds:
            label = label._replace(role="step_price")
        elif _carries_on(label, before) and column == max(prices):
            label = label._replace(role="step_price", fee="")
        own = [Source(pointer(block, column), label, column, band)]
        if label.role == "first_and_step":
            roles = enumerate(roles_in_pair(label), 1)
            own = [
                Source(pointer(block, column, nth=nth), label._replace(role=role), column)
                for nth, role in roles
            ]
        stated = [
            Source(amount.source, said._replace(bounds=label.bounds, fee=label.fee), column)
            for amount, said in block.header.stated(column)
            if amount
        ]
        yield from sorted([*stated, *own], key=lambda source: source.label.role in ("step_price", "rate"))
        before = label


def _under_headings(block: Block, prices: dict[int, Label]) -> Iterator[tuple[int, Label, str]]:
    """A label with no prices may head those after it: Over 150 lb gives them its band, 元/kg its role."""
    heading = Label()
    for column, label in prices.items():
        if block.grid.across and column + 1 in prices and _is_heading(block, column, prices[column + 1]):
            heading = label if label.rest.is_blank or not label.per else label._replace(bounds=None)
        elif heading.bounds and not label.bounds:
            yield column, label._replace(bounds=heading.bounds), heading.cells[-1].address
        else:
            heading = Label() if heading.bounds else heading
            yield (
                column,
                label._replace(role="rate") if (heading.role, label.role) == ("rate", "price") else label,
                "",
            )


def _is_heading(block: Block, column: int, after: Label) -> bool:
    """It has no prices, and is not just one band among others that is not offered."""
    own = block.header.label(column)
    is_empty = all(cell in own.cells for cell in block.cells(column))
    return is_empty and not (own.bounds and after.bounds and own.rest.is_blank)


def _carries_on(label: Label, before: Label) -> bool:
    """3kg以上每公斤加收, after a last band that ends at 3kg, is a further rate and no fee."""
    start, end = label.bounds and label.bounds.bottom, before.bounds and before.bounds.top
    is_added = words.ADDED.fills(label.fee) and label.role in ("rate", "step_price") and not before.fee
    return bool(is_added and start and end and start.value >= end.value)


def _formulas(
    block: Block, columns: Columns, sources: list[Source], fee: str
) -> Iterator[tuple[Fields, int]]:
    extras = [source for source in sources if _is_extra(source, sources)]
    sources = [source for source in sources if source not in extras]
    sources = [
        source._replace(label=source.label._replace(role="rate"))
        if _is_unit_price(source, sources)
        else source
        for source in sources
    ]
    groups = formulas([source.label for source in sources])
    is_all_rates = all(set(group) <= {"rate", "minimum"} for group in groups)
    least = [source for source in sources if source.label.role == "minimum" and not source.label.bounds]
    shared = [source for source in extras if is_all_rates or not source.label.text.has(words.WAYBILL)]
    for group in groups:
        members = [sources[at] for ats in group.values() for at in ats]
        fields = {field: "+".join(sources[at].pointer for at in ats) for field, ats in group.items()}
        if set(fields) == {"minimum"}:
            continue
        if len(least) == 1 and "rate" in fields:
            fields["minimum"] = least[0].pointer
        if is_all_rates and shared:
            fields["price"] = "+".join(source.pointer for source in shared)
        fields |= _weights(block, columns, members, fields, fee)
        is_one_column = len(members) == 1 and members[0].pointer == pointer(block, members[0].column)
        yield fields | ({"fee": fee} if fee else {}), members[0].column if is_one_column else 0
    for source in [] if is_all_rates else shared:
        fields = {"price": source.pointer, "fee": " ".join(source.label.cells[-1].text.split())[:80]}
        yield fields | _weights(block, columns, [source], fields, fields["fee"]), 0


def _is_unit_price(source: Source, sources: list[Source]) -> bool:
    """In an open band that has a fee for each parcel, the other price is for each unit of weight."""
    label = source.label
    if label.role != "price" or label.says_each_parcel or not label.bounds or label.bounds.top:
        return False
    fees = (other.label.bounds for other in sources if other.label.role == "per_parcel")
    return any(bounds and bounds.is_same_band(label.bounds) for bounds in fees)


def _is_extra(source: Source, sources: list[Source]) -> bool:
    """A charge for each parcel, with no band of its own, beside prices that are whole without it."""
    if source.label.role != "per_parcel" or source.label.bounds or "#" in source.pointer:
        return False
    others = [other.label for other in sources if other.label.role != "per_parcel"]
    unbounded = [other for other in sources if other.label.role == "per_parcel" and not other.label.bounds]
    if any(label.role == "first_price" or (label.role == "price" and not label.bounds) for label in others):
        return True
    rates = [label for label in others if label.role in ("rate", "step_price")]
    if len(rates) > 1:
        return len(unbounded) < len(rates) or len(rates) < len(others)
    neighbours = [other.label for other in sources if abs(other.column - source.column) == 1]
    return (
        bool(others)
        and not any(label in rates for label in neighbours)
        and any(label.bounds for label in others)
    )


def _weights(block: Block, columns: Columns, members: list[Source], money: Fields, fee: str) -> Fields:
    """The columns of weights that go with this formula: of several for one field, the nearest."""
    wanted = {
        "first_weight": "first_price" in money,
        "step_weight": "step_price" in money or "rate" in money,
        "least_weight": "rate" in money,
        "dates": bool(fee),
    }
    bounds = [member.label.bounds for member in members if member.label.bounds]
    wanted |= dict.fromkeys(("band", "above", "up_to"), not bounds)
    # A weight limit is the top of a band that has no other.
    is_open = not (fee or any(band.top for band in bounds) or {"band", "up_to"} & {*columns.weights.values()})
    goes_by_weight = bool(bounds) or "rate" in money or "step_price" in money
    wanted["limit"] = is_open and (goes_by_weight or _is_prose(block, members[0].column))
    nearest = sorted(columns.weights, key=lambda column: -abs(column + 0.1 - members[0].column))
    fields = {
        columns.weights[c].replace("limit", "up_to"): pointer(block, c)
        for c in nearest
        if wanted[columns.weights[c]]
    }
    heading = next((member.band for member in members if member.band), None)
    return fields | {"band": heading} if heading else fields


def _is_prose(block: Block, column: int) -> bool:
    return not any(map(is_number, block.cells(column)))


def _in_runs(block: Block, found: list[tuple[Fields, int]]) -> Iterator[Fields]:
    """Neighbouring columns that are read alike make one band: `C:F`."""

    def alike(numbered: tuple[int, tuple[Fields, int]]) -> object:
        at, (fields, column) = numbered
        rest = {field: value for field, value in fields.items() if value != pointer(block, column)}
        return (column - at, rest, list(fields)) if column else at

    for _, run in groupby(enumerate(found), alike):
        (fields, first), *later = (member for _, member in run)
        span = {pointer(block, first): pointer(block, first, later[-1][1])} if later else {}
        yield {field: span.get(value, value) for field, value in fields.items()}
