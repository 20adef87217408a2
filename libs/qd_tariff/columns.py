"""Which column is which, in a bill, an outbound list or a file of parcels. What is in doubt is asked."""

from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from qd_errors import ColumnDoubt, ColumnNeeded
from qd_messages import Sentence, joined, say
from qd_sheets.columns import numbers
from qd_sheets.records import HeaderScore, Records
from qd_tariff.column_words import role_name, words_of
from qd_tariff.destination_columns import DestinationColumns
from qd_tariff.measures import read_weights
from qd_tariff.rows import Tariff
from qd_text.numbers import parse_number
from qd_text.spelling import fold
from qd_text.weights import UNIT_GRAMS, show_weight, unit_in

SAMPLE_LINES = 400
_FEW_LINES = 50
_SAMPLES_SHOWN = 3
_LONGEST_SAMPLE = 30
_MOST_OFFERED = 40
# Whole numbers with a median of this or more are grams.
_GRAMS_FROM = 100
# Two numbers or more: enough to tell a column of dates from one of words.
_LIKE_A_DATE = r"\d{4}|\d+\D+\d"

# The headers that a person gave, by role.
Named = Mapping[str, Sequence[str]]


def header_score(*needed: str, named: Named | None = None) -> HeaderScore:
    """Scores a row by the roles in it. One with all that are needed beats any that lacks some."""

    def score(cells: list[str]) -> int:
        titles = [cell for cell in cells if parse_number(cell) is None]
        roles = {words_of(title).role for title in titles} - {"", "other"}
        given = {role for role, headers in (named or {}).items() if headers and fold(headers[0]) in cells}
        roles |= given
        if len(roles) < min(2, len(needed)):
            return 0
        return 100 * len(given) + (20 if roles >= set(needed) else 0) + len(roles)

    return score


class ColumnFinder:
    """Each question to it gives its best answer, and notes a doubt where it has none. `settle` raises them.

    `prefix` goes before a role to make the name of the option that settles it, as in `shipments_weight`.
    A doubt calls the table by its `title`, or by its worksheet's name.
    """

    def __init__(
        self, records: Records, named: Named | None = None, *, prefix: str = "", title: str = ""
    ) -> None:
        self.records = records
        self.sample = records.frame.gather_every(len(records.frame) // SAMPLE_LINES + 1)
        self.doubts: list[ColumnDoubt] = []
        self._named = named or {}
        self._prefix = prefix
        self._title = title or records.worksheet

    def settle(self) -> None:
        ask_about(self.doubts)

    def named(self, role: str) -> list[str]:
        """The columns that a person named for the role. A name that heads no column is a doubt."""
        found = {text: self.records.column_named(text) for text in self._named.get(role, ())}
        for text in (text for text, header in found.items() if header is None):
            self.doubt(role, say("columns.not_headed", header=text))
        return list(dict.fromkeys(filter(None, found.values())))

    def is_named(self, role: str) -> bool:
        return bool(self._named.get(role))

    def candidates(self, role: str) -> list[str]:
        """The columns whose header and cells both fit the role, and that were not named for another."""
        return [header for header in self._free(role) if _fits(role, self.filled(header))]

    def figures(self, *roles: str) -> list[str]:
        """The columns of numbers whose header has one of these roles, and that were not named."""
        return [header for header in self._free(*roles) if _fits("amount", self.filled(header))]

    def _free(self, *roles: str) -> list[str]:
        taken = {self.records.column_named(text) for texts in self._named.values() for text in texts}
        return [
            column.name
            for column in self.records.frame
            if words_of(column.name).role in roles and column.name not in taken and column.count()
        ]

    def one(self, role: str, *, needed: bool = False, among: list[str] | None = None) -> str | None:
        """The named column, or the only candidate. Candidates with the same cells count as one."""
        if self.is_named(role):
            return next(iter(self.named(role)), None)
        found, frame = self.candidates(role) if among is None else among, self.records.frame
        if not found and needed:
            self.doubt(role, say("columns.none_fits", role=role_name(role)))
        if any(not frame[header].equals(frame[found[0]]) for header in found[1:]):
            self.doubt(role, say("columns.several_fit", role=role_name(role), headers=found), found)
        return next(iter(found), None)

    def weight(
        self, *, needed: bool = True, prefer: Sequence[str] = (), avoid: Sequence[str] = ()
    ) -> str | None:
        """The column of weights.

        Of several, one with a trait to `avoid` gives way, and a well filled preferred one wins.
        """
        found = self.candidates("weight")
        found = [header for header in found if not words_of(header).has(*avoid)] or found
        most = max((self.sample[header].count() for header in found), default=0)
        preferred = [
            header
            for header in found
            if words_of(header).has(*prefer) and self.sample[header].count() * 2 > most
        ]
        return self.one("weight", needed=needed, among=preferred or found)

    def weight_units(self) -> str | None:
        """The column that gives each line's unit of weight."""
        return next(iter(self.candidates("unit")), None)

    def likely_unit(self, weight: str, tariff: Tariff) -> str:
        """The unit of weights that state none: pounds under a tariff in pounds, else by their size."""
        if is_in_pounds(tariff):
            return "lb"
        amounts = numbers(self.filled(weight)).drop_nulls().sort()
        amounts = amounts.filter(amounts > 0)
        is_whole = (amounts == amounts.round()).all()
        return "g" if len(amounts) and is_whole and amounts[len(amounts) // 2] >= _GRAMS_FROM else "kg"

    def waybill(self) -> str | None:
        """The column of waybills; of several, the one with most different numbers."""
        found = self.named("waybill") or self.candidates("waybill")
        return max(found, key=lambda header: self.sample[header].n_unique(), default=None)

    def dates(self) -> list[str]:
        """Each column of dates, the likeliest day of sending first."""
        found = self.named("date") or self.candidates("date")
        return sorted(
            found, key=lambda header: (not words_of(header).has("sent"), words_of(header).has("not_sent"))
        )

    def destination(self, tariffs: Sequence[Tariff], *, needed: bool = True) -> list[str]:
        """The columns that make the address, the widest place first."""
        if self.is_named("destination"):
            return self.named("destination")
        chosen, rivals = DestinationColumns(self.sample, tariffs).find()
        if needed and not chosen:
            self.doubt("destination", say("columns.none_fits", role=role_name("destination")))
        if needed and rivals:
            self.doubt("destination", say("columns.places_differ"), [*chosen, *rivals])
        return chosen if needed or not rivals else []

    def localities(self, destination: list[str], tariffs: Sequence[Tariff]) -> list[str]:
        """The destination's columns, then those that name its city though the tariff has no need of it."""
        # They change no price, so a few lines are enough to go by.
        few = self.sample.gather_every(len(self.sample) // _FEW_LINES + 1)
        return DestinationColumns(few, tariffs).refined(destination) if destination else []

    def filled(self, header: str) -> pl.Series:
        """A sample of the column's cells, however seldom it is filled."""
        cells = self.records.frame[header].drop_nulls()
        return cells.gather_every(len(cells) // SAMPLE_LINES + 1)

    def doubt(self, role: str, problem: Sentence, candidates: Sequence[str] = ()) -> None:
        """Notes a doubt. With no candidates, every column is offered."""
        samples = {
            header: [
                text[:_LONGEST_SAMPLE]
                for text in self.filled(header).unique(maintain_order=True).head(_SAMPLES_SHOWN)
            ]
            for header in (candidates or self.sample.columns)[:_MOST_OFFERED]
        }
        where = say("columns.in_worksheet", worksheet=self._title, problem=problem)
        self.doubts.append(ColumnDoubt(self._prefix + role, where, samples))


def ask_about(doubts: Iterable[ColumnDoubt]) -> None:
    """Raises all the doubts as one error, each option once."""
    distinct = list({doubt.option: doubt for doubt in doubts}.values())
    if distinct:
        message, first = joined(doubt.problem for doubt in distinct), distinct[0]
        raise ColumnNeeded(message, first.option, tuple(first.samples), distinct)


def is_in_pounds(tariff: Tariff) -> bool:
    edges = {row.limit_top or row.increment_weight for row in tariff.details}
    return any(show_weight(edge).endswith(("lb", "oz")) for edge in edges if edge)


def states_no_unit(header: str, weights: pl.Series) -> bool:
    """Whether some weight has a unit neither in its cell nor in the header."""
    return not unit_in(header) and bool(weights.str.contains(r"\d$").any())


def _fits(role: str, cells: pl.Series) -> bool:
    """Whether at least half of the cells are what the role holds."""
    match role:
        case "weight" | "amount":
            values = read_weights(cells, "g") if role == "weight" else numbers(cells)
            return values.count() * 2 >= len(cells) and bool((values != 0).any())
        case "date":
            fitting = cells.str.contains(_LIKE_A_DATE)
        case "waybill":
            fitting = cells.str.contains(r"\d") & ~cells.str.contains(r"\p{Han}")
        case "unit":
            fitting = cells.str.to_lowercase().is_in(list(UNIT_GRAMS))
        case _:
            return True
    return fitting.sum() * 2 >= len(cells)
