"""A recipe's table: an offer for each entry."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from qd_recipe.applying.cells import Unreadable, charge_at, zone_key
from qd_recipe.applying.entries import Entries
from qd_recipe.applying.lines import days_in
from qd_recipe.applying.prose import read_prose
from qd_recipe.applying.workings import Days, Loose, Offer, Where, Workings
from qd_recipe.asking import USE, quoted
from qd_recipe.draft import Band, Table, references
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.bands import Bounds
from qd_recipe.grammar.destinations import read_destination
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.phrases import Charge
from qd_recipe.kinds import is_amount, is_blank, is_number, is_struck, label_of
from qd_recipe.references import Amount, Spot
from qd_recipe.topics import wording
from qd_sheets.cells import Cell
from qd_text.spelling import fold

_ALWAYS: Days = (None, None)


class Step(NamedTuple):
    """One band of the recipe, for one column of its run if it has one."""

    band: Band
    amounts: dict[str, Amount]
    # The body's columns that hold its money.
    columns: list[int]


class TableReader:
    def __init__(self, workings: Workings, table: Table) -> None:
        self.workings, self.table = workings, table
        self.cells = Entries(workings, table)
        self.grid, self.header, self.body = self.cells.grid, self.cells.header, self.cells.body
        self.steps = [step for band in table.bands for step in self._steps(band)]
        self.price_columns = sorted({column for step in self.steps for column in step.columns})
        self.has_fees = any(band.fee for band in table.bands)
        spots = [self.grid.turned(spot) for found in references(table) for spot in found.spots]
        self.read_columns = {spot.left for spot in spots if not spot.top} | set(self.price_columns)
        unread = (column for column in self.header.columns if column not in self.read_columns)
        self.zone_columns = [column for column in unread if self.header.label(column).role == "zone"]
        # What binds an answer to this table: how its destinations and first prices are headed.
        headed = [self.grid.turned(table.destinations.spot).left, *self.price_columns[:1]]
        self.about = wording(cell for column in headed for cell in self.header.cells(column)[-1:])
        # The rows that were read, and those that `only` left out.
        self.entries: dict[int, list[Where]] = {}
        self.left_out: list[int] = []

    @property
    def has_a_top(self) -> bool:
        """Whether it prices no weight without end."""
        last = [
            offer.charges[-1] for offer in self.workings.offers if offer.about == self.about and not offer.fee
        ]
        return bool(last) and all(charge.bounds and charge.bounds.top for charge in last)

    def read(self) -> None:
        self.workings.mark(self.header.conversions, "not_a_price")
        for row in self.grid.rows_in(self.body):
            self._read_entry(row)
            self.cells.leave(row, self.read_columns)

    def add_fee(self, column: int, name: str) -> None:
        """Reads one more column, as a fee on top of each entry."""
        amounts = {"rate" if self.header.label(column).role == "rate" else "price": self._amount(column)}
        like = self.table.bands[0]
        band = Band(band=like.band, above=like.above, up_to=like.up_to, fee=name)
        for row, wheres in self.entries.items():
            self._offer(row, wheres, [Step(band, amounts, [column])])

    def _amount(self, column: int) -> Amount:
        return Amount(self.grid.turned(Spot(0, column, 0, column)))

    def _steps(self, band: Band) -> Iterator[Step]:
        spots = {field: self.grid.turned(amount.spot) for field, amount in band.amounts.items()}
        runs = {field: spot for field, spot in spots.items() if not spot.top and spot.left < spot.right}
        length = max((min(run.right, self.grid.width) - run.left for run in runs.values()), default=0)
        for offset in range(length + 1):
            amounts = band.amounts | {field: self._amount(run.left + offset) for field, run in runs.items()}
            parts = [self.grid.turned(spot) for amount in amounts.values() for spot in amount.spots]
            columns = [spot.left for spot in parts if not spot.top]
            if not any(map(self.header.is_struck, columns)):
                yield Step(band, amounts, columns)

    def _read_entry(self, row: int) -> None:
        prices = [self.cells.shown(row, column) for column in self.price_columns]
        cell = self.cells.destination(row, has_prices=any(prices))
        if not cell or any(cell is price for price in prices):
            return
        is_place = bool(read_destination(cell.text).places)
        bands = [self.cells.locate(row, band.band.spot)[0] for band in self.table.bands if band.band]
        if any(map(is_struck, (cell, *bands))) or (not is_place and label_of(cell).role in words.NOT_PRICES):
            self.workings.mark(self.cells.whole(row), "not_a_price")
        elif not self.cells.is_wanted(row):
            self.left_out.append(row)
        elif cell.text and (is_place or any(prices)) and not words.TOTAL.fills(fold(cell.text)):
            self.entries[row] = wheres = self.cells.places(row, cell)
            self.workings.mark([cell, *(self.grid.at(row, column) for column in self.read_columns)], "used")
            self.workings.destination_cells.add(cell.address)
            for zone in [zone_key(self.grid.text(row, column)) for column in self.zone_columns] or [""]:
                self.workings.grouped.setdefault(zone, []).extend(wheres)
            self._offer(row if any(prices) else self._row_shared_with(row, cell), wheres, self.steps)

    def _row_shared_with(self, row: int, destination: Cell) -> int:
        """In a file without merges, an empty entry under a price in prose may have shared that cell."""
        prose = self.cells.above.get(self.price_columns[0]) if self.price_columns else None
        if self.workings.sheet.merges or not prose or is_number(prose) or not is_amount(prose):
            return row
        answer = self.workings.ask("merged", wording([destination]), quoted([destination]), [destination])
        return self.grid.position(prose)[0] if answer and answer.value == USE else row

    def _offer(self, row: int, wheres: list[Where], steps: list[Step]) -> None:
        charges: dict[tuple[str | None, Days], list[Charge]] = {(None, _ALWAYS): []}
        unread: dict[Cell, list[Step]] = {}
        locate = partial(self.cells.locate, row)
        for step in steps:
            try:
                charge = charge_at(self.workings, step.band, step.amounts, locate, self.header.unit)
                for days in self._days(row, step.band, charge) if step.band.fee else [_ALWAYS]:
                    charges.setdefault((step.band.fee, days), []).append(charge)
            except Unreadable as error:
                unread.setdefault(error.cell, []).append(step)
        is_all = not any(charge.has_money for charge in charges[None, _ALWAYS])
        groups: list[tuple[tuple[Cell, ...], list[Step]]] = [
            ((cell,), spanned) for cell, spanned in unread.items()
        ]
        if is_all and groups and passage_in(unread).has(words.STEP):
            # 首重15 and 续重12 in two cells are one phrase, whatever bands they stand under.
            groups = [(tuple(unread), [step for spanned in unread.values() for step in spanned])]
        is_all = is_all and len(groups) == 1
        for cells, spanned in groups:
            if is_all and not spanned[0].band.fee:
                charges[None, _ALWAYS] = []
            self._read_words(row, cells, wheres, spanned, is_all=is_all)
        for (fee, days), bands in charges.items():
            offers = (Offer(where, tuple(bands), self.about, fee, days, in_table=True) for where in wheres)
            self.workings.offers += offers if bands else ()

    def _read_words(
        self, row: int, cells: tuple[Cell, ...], wheres: list[Where], spanned: list[Step], *, is_all: bool
    ) -> None:
        """A cell that is not what its column is: a price in prose, or else something to ask about."""
        position = self.grid.position(cells[0])
        if not self.body.holds(*position):
            self.workings.problem(f"table {self.table.body} points at {quoted(cells)}, which does not fit")
        elif position[1] not in self.price_columns:
            self.workings.loose.append(Loose(tuple(self.cells.whole(row)), tuple(wheres), must_be_read=True))
        else:
            first, last = (
                self._bounds(row, step, by_header=not is_all) for step in (spanned[0], spanned[-1])
            )
            bounds = first._replace(top=last.top) if first and last else None
            fee, unit = spanned[0].band.fee, self.header.unit
            read_prose(self.workings, cells, wheres, bounds, fee, is_all=is_all, unit=unit)

    def _bounds(self, row: int, step: Step, *, by_header: bool) -> Bounds | None:
        try:
            named = charge_at(self.workings, step.band, {}, partial(self.cells.locate, row)).bounds
        except Unreadable:
            named = None
        labels = [self.header.label(column) for column in step.columns if by_header]
        return named or next((label.bounds for label in labels if label.bounds), None)

    def _days(self, row: int, band: Band, charge: Charge) -> list[Days]:
        """A fee's dates are in a cell of their own, or in its header."""
        cell = self.cells.locate(row, band.dates.spot)[0] if band.dates else None
        headers = [cell for label in charge.labels for cell in label.cells if passage_in([cell]).all("D")]
        dated = cell if not is_blank(cell) else next(iter(headers), None)
        if not dated:
            return [_ALWAYS]
        if days := days_in(self.workings, passage_in([dated])):
            return days
        raise Unreadable(dated, "dates whose year the sheet states")
