"""Finding a layout's labels and blocks on another sheet."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from qd_recipe.references import Spot
from qd_recipe.reuse.blocks import Block
from qd_recipe.reuse.layout import Layout
from qd_recipe.reuse.masking import Label, as_members, gist, wording_of
from qd_recipe.reuse.regions import Region
from qd_sheets.cells import Cell, Sheet, address_of

_FAR = 10**7
_NUMBERED = re.compile(r"\(?#[、.,:)].{3,}[^:]$")


@dataclass
class Placed:
    """Where a block's entries are now."""

    block: Block
    pinned: dict[int, int] = field(default_factory=dict)
    free: list[int] = field(default_factory=list)

    def members(self, span: Spot) -> set[int]:
        """The entries that stand for those which `span` covered."""
        was_covered = range(span.top, span.bottom + 1)
        found = {now for was, now in self.pinned.items() if was in was_covered}
        return found | set(self.free if (self.block.ordinary or 0) in was_covered else ())


class Match:
    """`rows` takes each row of labels to its new row. It holds only if there are no `faults`."""

    def __init__(self, layout: Layout, sheet: Sheet) -> None:
        self.layout, self._sheet = layout, sheet
        self.shift = min((cell.column for cell in sheet.cells), default=1) - layout.first_column
        self.rows = dict(self._find_rows())
        self._known, self._was = sorted(self.rows), {now: was for was, now in self.rows.items()}
        self.has_every_label = len(self.rows) == len(layout.labels)
        self.faults: list[str] = []
        self.placed: list[Placed] = []
        self._seen = {
            (now, column + self.shift) for was, now in self.rows.items() for column in layout.labels[was]
        }
        if self.has_every_label:
            self.placed = [self._place(block) for block in layout.blocks]
            strays = (cell for cell in sheet.cells if cell[:2] not in self._seen)
            self.faults += [f"{cell.address} is new: {quoted(cell)}." for cell in strays]

    def row(self, was: int) -> int:
        """A row with no label keeps its distance from the nearest one that has."""
        at = bisect_left(self._known, was)
        near = min(self._known[max(at - 1, 0) : at + 1], key=lambda row: (abs(row - was), -row), default=was)
        return max(self.rows.get(near, near) + was - near, 1)

    def label_rows(self, spot: Spot) -> list[int]:
        """The rows that had labels in this area."""
        rows = self._known[bisect_left(self._known, spot.top) : bisect_right(self._known, spot.bottom)]
        return [row for row in rows if any(spot.holds(row, column) for column in self.layout.labels[row])]

    def rows_between(self, rows: Collection[int], spot: Spot) -> set[int]:
        """The rows in the midst of these that now have labels in the columns of `spot`."""
        was = {
            row: self._was[row]
            for row in range(min(rows, default=0), max(rows, default=0))
            if row in self._was
        }
        return {
            row
            for row in was
            if any(spot.left <= column <= spot.right for column in self.layout.labels[was[row]])
        }

    def _find_rows(self) -> Iterator[tuple[int, int]]:
        written: dict[int, dict[int, Cell]] = defaultdict(dict)
        rows_with: dict[tuple[int, str], list[int]] = defaultdict(list)
        leading = {min(labels) for labels in self.layout.labels.values()}
        for cell in self._sheet.cells:
            column = cell.column - self.shift
            written[cell.row][column] = cell
            if column in leading:
                rows_with[column, gist(wording_of(cell).shape)].append(cell.row)
        after, last, was_listed = 0, 0, False
        found: set[int] = set()
        for was, labels in sorted(self.layout.labels.items()):
            # The notes of a numbered list may come in any order.
            is_listed = len(labels) == 1 and _NUMBERED.match(labels[min(labels)].shape) is not None
            if not (is_listed and was_listed):
                after = last
            rows = rows_with[min(labels), gist(labels[min(labels)].shape)]
            later = (rows[at] for at in range(bisect_right(rows, after), len(rows)))
            now = next((row for row in later if row not in found and _has_labels(written[row], labels)), None)
            if now is None:
                return
            found.add(now)
            last, was_listed = max(last, now), is_listed
            yield was, now

    def _region_now(self, block: Block) -> Region:
        top, left, bottom, right, *_ = block.region.turned(block.region.span)
        if block.across:
            beside = [c for row in self.label_rows(Spot(top, 0, bottom, 0)) for c in self.layout.labels[row]]
            end = min((column + self.shift - 1 for column in beside if column > right), default=_FAR)
            return Region(Spot(left + self.shift, self.row(top), end, self.row(bottom)), across=True)
        first = max((self.rows[row] for row in self.label_rows(Spot(1, left, top, right))), default=0) + 1
        last = (
            min((self.rows[row] for row in self.label_rows(Spot(bottom, left, _FAR, right))), default=_FAR)
            - 1
        )
        return Region(Spot(first, left + self.shift, last, right + self.shift))

    def _place(self, block: Block) -> Placed:
        region, placed = self._region_now(block), Placed(block)
        if len(region.lanes) != len(block.lanes):
            self.faults.append("Rows were put into, or taken out of, a table whose rows are its weights.")
            return placed
        waiting: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for was, labels in block.pinned.items():
            waiting[tuple(label.shape for label in labels)].append(was)
        for entry, by_lane in region.cells(self._sheet).items():
            cells = [by_lane.get(lane) for lane in region.lanes]
            self._seen.update(cell[:2] for cell in by_lane.values())
            if waiting and (pin := _take_pin(block, waiting, cells)):
                placed.pinned[pin] = entry
            else:
                placed.free.append(entry)
                self.faults += list(self._unknown(block, region, entry, cells))[:1]
        for was in sorted(block.pinned.keys() - placed.pinned.keys()):
            said = " | ".join(str(label) for label in block.pinned[was] if label.shape)
            self.faults.append(f"An entry with a reading of its own has changed or is gone: “{said}”.")
        return placed

    def _unknown(
        self, block: Block, region: Region, entry: int, cells: Sequence[Cell | None]
    ) -> Iterator[str]:
        """Sentences for the cells of an entry that are unlike any that their lane had; written ones first."""
        odd = []
        for at, lane, own in zip(region.lanes, block.lanes, cells, strict=True):
            # One price may be merged over several bands.
            cell = self._sheet.at(*region.position(entry, at)) if lane.is_freight else own
            if not any(lane.allows(wording_of(either, lane.varies)) for either in (own, cell)):
                odd.append((at, own))
        name = "row" if block.across else "column"
        yield from (
            f"{cell.address} is unlike anything its {name} had: {quoted(cell)}." for _, cell in odd if cell
        )
        yield from (f"{address_of(*region.position(entry, at))} is now empty." for at, _ in odd)


def quoted(cell: Cell) -> str:
    marks = {"struck out": cell.struck, "with the comment": cell.comment, "with the fault": cell.fault}
    said = [f"“{_short(cell.text)}”"] * bool(cell.text)
    said += [f"{name} “{_short(text)}”" for name, text in marks.items() if text]
    return ", ".join(said + ["hidden"] * cell.hidden)


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 80 else f"{text[:79]}…"


def _has_labels(cells: dict[int, Cell], labels: dict[int, Label]) -> bool:
    # A row of scratch figures would otherwise be found in any row of prices.
    if len(cells) > len(labels) and all(str(label) == "#" for label in labels.values()):
        return False
    return all(label.fits(wording_of(cells.get(column))) for column, label in labels.items())


def _take_pin(block: Block, waiting: dict[tuple[str, ...], list[int]], cells: Sequence[Cell | None]) -> int:
    """The pinned entry that these cells are, word for word or as a zone with other places; 0 if none."""
    exact = [wording_of(cell) for cell in cells]
    for wordings in (exact, [wording_of(cell, as_members(cell)) for cell in cells]):
        alike = waiting.get(tuple(wording.shape for wording in wordings), [])
        for was in alike:
            if all(map(Label.fits, block.pinned[was], wordings)):
                alike.remove(was)
                return was
    return 0
