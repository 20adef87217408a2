"""The sets of prices on a sheet: tables, and within a table its origins, products and variants."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.labels import Label
from qd_recipe.grammar.phrases import formulas
from qd_recipe.grammar.tokens import Token
from qd_recipe.kinds import label_of
from qd_recipe.reader.blocks import Block
from qd_recipe.reader.columns import Columns
from qd_sheets.cells import Cell
from qd_text.spelling import fold
from qd_text.weights import KILOGRAM


@dataclass(frozen=True, eq=False)
class Choice:
    """One set of prices: some columns of a table, for the rows of one origin or product."""

    block: Block
    columns: Columns
    prices: dict[int, Label]
    only: dict[int, str]
    rows: list[int]
    titles: tuple[Cell, ...]
    variant: tuple[str, ...]

    @cached_property
    def labels(self) -> list[str]:
        named = [
            *(cell.text for cell in self.titles),
            *self.columns.names,
            *self.variant,
            *self.only.values(),
        ]
        return [" ".join(text.split()) for text in named]

    @property
    def cells(self) -> list[Cell]:
        """Where a person sees which one it is."""
        named = [cell for column in self.only if (cell := self.block.grid.at(self.rows[0], column))]
        headed = self.block.header.cells(next(iter(self.prices)))[:1]
        return named or (list(self.titles[-1:]) if not self.variant else []) or headed

    @cached_property
    def places(self) -> set[str]:
        column = self.columns.destination
        texts = (
            {self.block.grid.text(row, column) for row in self.rows}
            if column
            else {c.text for c in self.titles}
        )
        named = ([place.name for place in read_destination(text).places] or [text] for text in texts if text)
        return {name for names in named for name in names} or {""}

    @cached_property
    def weights(self) -> tuple[Decimal, Decimal] | None:
        """Roughly what it prices, in grams; None if it has only fees or further rates."""
        labels = [label for label in self.prices.values() if not label.fee]
        if all(label.role == "step_price" for label in labels):
            return None
        columns = [column for column, role in self.columns.weights.items() if role in ("band", "up_to")]
        labels = [label_of(cell) for column in columns for cell in self.block.cells(column)] or labels
        bands = [label.bounds for label in labels if label.bounds] or [Bounds()]
        is_open = any(not band.top for band in bands) or any(label.role == "step_price" for label in labels)
        starts = min(
            _grams(band.bottom) + 1 if band.bottom or not band.top else _grams(band.top) for band in bands
        )
        return starts, Decimal("Infinity") if is_open else max(_grams(band.top) for band in bands)

    def rivals(self, other: "Choice") -> bool:
        if self.block is other.block:
            return self is not other
        if not (self.weights and other.weights):
            return False
        overlap = self.weights[0] <= other.weights[1] and other.weights[0] <= self.weights[1]
        return overlap and 2 * len(self.places & other.places) > max(len(self.places), len(other.places))


def _grams(edge: Token | None) -> Decimal:
    return edge.value * (edge.unit or KILOGRAM) if edge else Decimal(0)


def choices_in(block: Block, columns: Columns, titles: tuple[Cell, ...]) -> Iterator[Choice]:
    for variant, prices in _variants(columns.prices).items():
        for only, rows in _row_groups(block, columns).items():
            yield Choice(block, columns, prices, dict(only), rows, titles, variant)


def _row_groups(block: Block, columns: Columns) -> dict[tuple[tuple[int, str], ...], list[int]]:
    """Origins always part the rows. Other names do only where they price the same place and band."""
    bands = [column for column, role in columns.weights.items() if role in ("band", "above", "up_to")]
    keys = [_filled_down(block, column) for column in (columns.destination, columns.within, *bands) if column]
    values = {column: _filled_down(block, column) for column in columns.filters}
    parting = [
        column
        for column, texts in values.items()
        if len(set(texts) - {""}) > 1
        and (
            block.header.label(column).role == "origin"
            or len(set(zip(texts, *keys, strict=True))) > len(set(zip(*keys, strict=True)))
        )
    ]
    groups: dict[tuple[tuple[int, str], ...], list[int]] = {}
    for at, row in enumerate(block.rows):
        if all(values[column][at] for column in parting):
            groups.setdefault(tuple((column, values[column][at]) for column in parting), []).append(row)
    return groups


def _filled_down(block: Block, column: int) -> list[str]:
    texts = (" ".join(block.grid.text(row, column).split()) for row in block.rows)
    filled: list[str] = []
    for text in texts:
        filled.append(text or (filled[-1] if filled else ""))
    return filled


def _variants(prices: dict[int, Label]) -> dict[tuple[str, ...], dict[int, Label]]:
    """Columns that price the same weights twice are sets apart, told by the rest of their labels."""
    kinds = _kinds(prices)
    repeated = {kind for kind, count in Counter(kinds.values()).items() if count > 1 and kind}
    if not repeated:
        return {(): prices}
    names = {column: _name(label) for column, label in prices.items()}
    taken: Counter[tuple[object, ...]] = Counter()
    sets: dict[tuple[str, ...], dict[int, Label]] = {}
    for column in [column for column in prices if kinds[column] in repeated]:
        taken[names[column], kinds[column]] += 1
        count = taken[names[column], kinds[column]]
        sets.setdefault((*names[column], *[f"{words.UNNAMED_TABLE}{count}"] * (count > 1)), {})[column] = (
            prices[column]
        )
    for column in [column for column in prices if kinds[column] not in repeated]:
        for name in [names[column]] if names[column] and names[column] in sets else sets:
            sets[name][column] = prices[column]
    return {name: dict(sorted(members.items())) for name, members in sets.items()}


def _kinds(prices: dict[int, Label]) -> dict[int, tuple[object, ...]]:
    """What each column prices. Charges that add up may be many, and have no kind."""
    columns, labels = list(prices), list(prices.values())
    kinds: dict[int, tuple[object, ...]] = {}
    for formula in formulas(labels):
        members = [at for ats in formula.values() for at in ats]
        bounds = next((bounds.key for at in members if (bounds := labels[at].bounds)), None)
        for at in members:
            label = labels[at]
            follows = (
                label.role in ("rate", "minimum") and not bounds and any(other.bounds for other in labels)
            )
            adds_up = (
                label.fee or follows or (label.role == "per_parcel" and not label.text.has(words.WAYBILL))
            )
            kinds[columns[at]] = () if adds_up else (label.role, bounds)
    return kinds


def _name(label: Label) -> tuple[str, ...]:
    names = []
    for cell in label.cells:
        own = label_of(cell)
        if not own.rest.is_blank or words.FORMER_PRICE.within(fold(cell.text)):
            says_weight = own.bounds or own.role not in ("", "price")
            names.append(
                str(own.rest).strip(" ()") if says_weight and own.is_price else " ".join(cell.text.split())
            )
    return tuple(names)
