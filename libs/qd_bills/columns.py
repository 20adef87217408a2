"""Which of a bill's columns is which. Where two could be the weight or the amount, a person says."""

import re

import polars as pl

from qd_bills import words
from qd_bills.options import BillOptions
from qd_errors import ColumnNeeded
from qd_sheets.columns import numbers
from qd_sheets.records import Records
from qd_tariff.bulk import read_weights
from qd_tariff.wording import printable, show_some
from qd_text.spelling import fold

SAMPLE_LINES = 400
_WORD = re.compile(r"[^\W\d]")
_NEEDED = {"destination", "weight", "amount"}


def says(header: str, pattern: str) -> bool:
    return re.search(pattern, fold(header).replace("_", " ")) is not None


def could_be(role: str, header: str) -> bool:
    wanted, unless = words.ROLES[role]
    return len(header) <= 40 and says(header, wanted) and not says(header, unless)


def header_score(headers: list[str], options: BillOptions) -> int:
    """Coarse on purpose: two worksheets that are both bills tie, and the person is asked which."""
    worded = list(filter(_WORD.search, headers))
    roles = {role for role in words.ROLES for header in worded if could_be(role, header)}
    named = {
        "destination": next(iter(options.destination), None),
        "weight": options.weight,
        "amount": options.amount,
    }
    roles |= {role for role, header in named.items() if header and fold(header) in headers}
    if len(set(headers)) < 3:
        return 0
    return 2 + ("waybill" in roles) if roles >= _NEEDED else int(len(roles) > 1)


def _mostly_read(values: pl.Series) -> bool:
    return values.count() * 2 >= len(values)


class Headers:
    """Choices are made on lines sampled evenly from the whole bill."""

    def __init__(self, records: Records, options: BillOptions) -> None:
        self._records = records
        self._options = options
        self.sample = records.frame.gather_every(len(records.frame) // SAMPLE_LINES + 1)

    def named(self, role: str, text: str) -> str:
        if (header := self._records.column_named(text)) is None:
            raise self.needed(role, f"no column is headed {text}", self.sample.columns)
        return header

    def candidates(self, role: str) -> list[str]:
        return [
            column.name for column in self._records.frame if could_be(role, column.name) and column.count()
        ]

    def filled(self, header: str) -> pl.Series:
        """A sample of the column's cells, however seldom it is filled."""
        cells = self._records.frame[header].drop_nulls()
        return cells.gather_every(len(cells) // SAMPLE_LINES + 1)

    def needed(self, role: str, problem: str, candidates: list[str]) -> ColumnNeeded:
        option = role.replace("_", "-")
        advice = f"pass --{option} with one of {show_some(candidates, 30)}"
        message = printable(f"In worksheet {self._records.worksheet}, {problem}: {advice}")
        return ColumnNeeded(message, role, tuple(candidates))

    def own_weight(self) -> str | None:
        return self._options.own_weight and self.named("own_weight", self._options.own_weight)

    def weight(self) -> str:
        others = [header for header in self.candidates("weight") if header != self.own_weight()]
        readable = {header: read_weights(self.filled(header), "g") for header in others}
        return self._only("weight", self._options.weight, readable)

    def amount(self) -> str:
        readable = {header: numbers(self.filled(header)) for header in self.candidates("amount")}
        return self._only("amount", self._options.amount, readable)

    def waybill(self) -> str | None:
        if self._options.waybill:
            return self.named("waybill", self._options.waybill)
        found = self._written_as("waybill", words.WAYBILL)
        return max(found, key=lambda header: self.sample[header].n_unique(), default=None)

    def dates(self) -> list[str]:
        """Each column of dates, the likeliest day of sending first."""
        if self._options.date:
            return [self.named("date", self._options.date)]
        found = self._written_as("date", words.DATE)
        return sorted(found, key=lambda header: (not says(header, words.SENT), says(header, words.NOT_SENT)))

    def _written_as(self, role: str, pattern: str) -> list[str]:
        fitting = {header: self.filled(header).str.extract(pattern, 0) for header in self.candidates(role)}
        return [header for header, values in fitting.items() if _mostly_read(values)]

    def _only(self, role: str, chosen: str | None, readable: dict[str, pl.Series]) -> str:
        if chosen:
            return self.named(role, chosen)
        found = [
            header for header, values in readable.items() if _mostly_read(values) and (values != 0).any()
        ]
        if not found:
            raise self.needed(role, f"no column looks like the {role}", self.sample.columns)
        frame = self._records.frame
        if any(not frame[header].equals(frame[found[0]]) for header in found[1:]):
            raise self.needed(role, f"{' and '.join(found)} could each be the {role}", found)
        return found[0]
