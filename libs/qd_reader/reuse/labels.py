"""The labels that a recipe was read under: titles, headers and notes, in their order."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from qd_reader.reuse.masks import LIST_MARK, NUMBER, PLACES, cell_mask, mask, months_in
from qd_recipe.draft import Recipe
from qd_recipe.references import Spot
from qd_sheets.cells import Cell, Quote, Sheet


class SheetLabel(NamedTuple):
    mask: str
    cell: Cell


def labels_of(recipe: Recipe, quote: Quote) -> list[SheetLabel]:
    """The labels of each worksheet that the recipe has a table on.

    Entries have none, since they may come and go, unless they are struck out or hidden.
    """
    labels: list[SheetLabel] = []
    for sheet in filter(
        None, map(quote.worksheet, dict.fromkeys(["", *(t.worksheet for t in recipe.tables)]))
    ):
        entries = entry_areas(recipe, sheet, is_own=sheet is quote.sheet)
        others = [area.spot for area in recipe.dismissed if area.spot.worksheet in ("", sheet.name)]
        masked = (_label(cell, entries, others) for cell in sheet.cells)
        labels += [label for label in masked if label.mask not in ("", NUMBER, PLACES)]
    return _lists_sorted(_told_apart(labels))


def entry_areas(recipe: Recipe, sheet: Sheet, *, is_own: bool) -> list[Spot]:
    """The bodies of the recipe's tables, lists of zones and charts on this worksheet."""
    names = (sheet.name, "") if is_own else (sheet.name,)
    areas = [zones.body.spot for zones in recipe.zones if is_own]
    areas += [chart.body.spot for chart in recipe.charts if chart.worksheet in names]
    for table in recipe.tables:
        if table.worksheet not in names:
            continue
        body = table.body.spot
        header = table.header.spot if table.header else body
        if table.across:
            areas.append(body._replace(top=min(body.top, header.top), bottom=max(body.bottom, header.bottom)))
        else:
            areas.append(body._replace(left=min(body.left, header.left), right=max(body.right, header.right)))
    return areas


def is_within(cell: Cell, areas: Iterable[Spot]) -> bool:
    return any(area.holds(cell.row, cell.column) for area in areas)


def _label(cell: Cell, entries: list[Spot], others: list[Spot]) -> SheetLabel:
    if cell.struck or cell.hidden or cell.comment:
        return SheetLabel(cell_mask(cell), cell)
    if is_within(cell, entries):
        return SheetLabel("", cell)
    text = mask(cell.text)
    # Another product's entries may change too; its titles and headers may not.
    is_anothers_entry = (NUMBER in text or len(text) < 2) and is_within(cell, others)
    return SheetLabel("" if is_anothers_entry else text, cell)


def _told_apart(labels: list[SheetLabel]) -> list[SheetLabel]:
    """Each label once. Of 5月价格 beside 6月价格, only the dates say which is which, so there they stay."""
    dates = defaultdict(set)
    for text, cell in labels:
        dates[text].add(months_in(cell.text))
    distinct: dict[str, Cell] = {}
    for text, cell in labels:
        is_told_by_date = len(dates[text]) > 1 and NUMBER not in text
        distinct.setdefault(f"{text} {months_in(cell.text)}" if is_told_by_date else text, cell)
    return [SheetLabel(*label) for label in distinct.items()]


def _lists_sorted(labels: list[SheetLabel]) -> list[SheetLabel]:
    """The notes of a numbered list may come in any order, but may not pass a heading."""
    ordered: list[SheetLabel] = []
    for is_listed, run in groupby(
        labels, lambda label: label.mask.startswith(LIST_MARK) and label.mask[-1] != ":"
    ):
        members = list(run)
        ordered += sorted(members) if is_listed else members
    return ordered
