"""The small print as passages: each clause with its cells, and with any heading that may limit it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from qd_reader.small_print.interface import Margins
from qd_reader.small_print.lines import BETWEEN_CELLS, Line, is_a_neutral_heading, lines_of
from qd_reader.small_print.wordings import Topics, as_written, coloured_entries, topics_of
from qd_recipe.sources import CellSource
from qd_text.clauses.meanings import BareAmount, Fee, Meaning, Plain, ScopeOnly, SheetDate, SheetMoney
from qd_text.clauses.neighbours import KINDS_OF_PARCEL, PRICES, PRICING, is_a_loose_date, stands_alone
from qd_text.clauses.scopes import Scope, has_any
from qd_text.clauses.sentences import Clause, clause_tokens, clauses_in
from qd_text.numerals import numerals_in
from qd_text.spelling import fold
from qd_text.tokens import Token

# In tokens, and in rows.
_LONGEST_HEADING, _REACH_OF_A_PHRASE = 12, 6
_WIDEST_INDENT = 2
_IN_A_HEADER = ("heading", "title", "letterhead", "origin", "transit_time", "untaxed")
_NUMBERING = str.maketrans("0123456789一二三四五六七八九十", "0" * 10 + "一" * 10)


@dataclass(frozen=True)
class Passage:
    line: Line
    clause: Clause
    # The heading that keeps it from being read, which is shown with it.
    heading: "Passage | None" = None
    # The sheet's coloured entries, where the clause speaks of a colour.
    colours: tuple[str, ...] = ()

    @cached_property
    def topics(self) -> Topics:
        kind = "remark" if self.line.places else "clause"
        is_dated = self.line.is_at_the_top and any(isinstance(one, SheetDate) for one in self.clause.meanings)
        return topics_of(
            kind,
            self.text,
            [*sorted(place.value for place in self.line.places), *self.colours, self.line.rest],
            is_dated=is_dated,
        )

    @cached_property
    def text(self) -> str:
        """As the sheet has it."""
        tokens = self.clause.tokens
        own = as_written(self.line.text, tokens[0].start, tokens[-1].end)
        return f"{self.heading.text}{BETWEEN_CELLS}{own}" if self.heading else own

    @cached_property
    def numbers(self) -> tuple[CellSource, ...]:
        """The source of each numeral of `text`."""
        start, end = self.clause.tokens[0].start, self.clause.tokens[-1].end
        numerals = zip(numerals_in(self.line.text), self.line.numbers, strict=False)
        own = tuple(source for numeral, source in numerals if start <= numeral.start < end)
        return (*self.heading.numbers, *own) if self.heading else own

    @property
    def cell(self) -> CellSource:
        """The cell with its first number, or else its line's first."""
        own = self.numbers[len(self.heading.numbers) if self.heading else 0 :]
        return replace(own[0], nth=0) if own and self.line.kind == "note" else self.line.cells[0]

    @property
    def cells(self) -> tuple[CellSource, ...]:
        return (*self.line.cells, *(self.heading.cells if self.heading else ()))

    def source_of(self, token: Token) -> CellSource:
        return self.line.numbers[max(token.nth, 1) - 1]

    def unread(self, heading: "Passage | None" = None) -> "Passage":
        kept = tuple(filter(stands_alone, self.clause.meanings))
        return Passage(self.line, self.clause._replace(meanings=kept, is_whole=False), heading)


def passages_of(margins: Margins) -> list[Passage]:
    passages: list[Passage] = []
    run: list[Passage] = []
    for line in lines_of(margins):
        if run and not _goes_on(run[-1].line, line):
            passages += _under_their_headings(run, margins.quote.sheet.name)
            run = []
        run += [Passage(line, clause) for clause in _clauses_of(line)]
    passages += _under_their_headings(run, margins.quote.sheet.name)
    return [_with_its_colours(_as_it_can_be_read(passage), margins) for passage in passages]


def _clauses_of(line: Line) -> Sequence[Clause]:
    if line.kind in ("list", "name"):
        return [Clause(clause_tokens(line.text), (), is_whole=False)]
    return clauses_in(line.text, is_at_the_top=line.is_at_the_top)


def _with_its_colours(passage: Passage, margins: Margins) -> Passage:
    if not has_any(passage.clause.tokens, "colour_word"):
        return passage
    sheet = margins.quote.worksheet(passage.cell.worksheet) or margins.quote.sheet
    return replace(passage.unread(passage.heading), colours=tuple(coloured_entries(sheet)))


def _goes_on(before: Line, line: Line) -> bool:
    """Whether a heading over the one may also be over the other."""
    is_same_worksheet = before.cells[0].worksheet == line.cells[0].worksheet
    return before.kind == line.kind == "note" and is_same_worksheet and not line.follows_a_table


def _under_their_headings(passages: Sequence[Passage], product: str) -> Iterator[Passage]:
    # By column, since two lists may stand side by side.
    headings: dict[int, Passage] = {}
    held: list[Passage] = []
    for passage, following in zip(passages, [*passages[1:], None], strict=False):
        column = passage.line.cells[0].column
        near = [at for at in headings if abs(column - at) <= _WIDEST_INDENT]
        for at in near:
            if _ends_the_reach(headings[at], passage) or _starts_a_section(passage):
                del headings[at]
        over = (headings[at] for at in near if at in headings and _limits(headings[at], passage))
        if heading := next(over, None):
            held.append(passage.unread(heading))
        else:
            held.append(passage.unread() if following and _is_a_rider(following, passage) else passage)
        if _is_a_heading(passage):
            headings = {at: other for at, other in headings.items() if at not in near}
            if not _names_the_product(passage, product):
                headings[column] = passage
    shown_above = {id(passage.heading) for passage in held}
    return (passage for passage in held if passage.clause.is_whole or id(passage) not in shown_above)


def _names_the_product(heading: Passage, product: str) -> bool:
    """On a worksheet of charges, `Ground & 3DS` heads what holds for the worksheet `Ground`."""
    names = re.split("[&,、/]", fold(heading.text).rstrip(":"))
    return bool(heading.cell.worksheet) and fold(product) in map(str.strip, names)


def _has(passage: Passage, kinds: type[Meaning] | tuple[type[Meaning], ...]) -> bool:
    return any(isinstance(meaning, kinds) for meaning in passage.clause.meanings)


def _is_a_heading(passage: Passage) -> bool:
    """Whether it is no statement of its own, and may say which parcels the next lines are about."""
    clause = passage.clause
    if passage.line.is_a_side_label:
        return not is_a_neutral_heading(passage.line.text.partition(BETWEEN_CELLS)[0])
    is_of_a_kind = any(
        isinstance(one, Plain) and one.about in KINDS_OF_PARCEL and one.about != "terms"
        for one in clause.meanings
    )
    if clause.is_whole and not (is_of_a_kind or _has(passage, ScopeOnly) or _is_a_condition(passage)):
        return False
    if _announces(passage):
        return True
    is_a_phrase = len(clause.tokens) <= _LONGEST_HEADING and not clause.ending
    has_a_value = len(passage.line.cells) > 1 and clause.tokens[-1].kind == "number"
    has_a_figure = has_a_value or has_any(clause.tokens, "money", "percentage", "factor")
    return is_a_phrase and not (
        has_a_figure or passage.line.is_at_the_top or has_any(clause.tokens, "comma", "negated")
    )


def _is_a_condition(passage: Passage) -> bool:
    """重量不超过3kg: with its colon, it is no limit."""
    return _has(passage, PRICES) and passage.clause.tokens[-1].is_a("colon")


def _announces(passage: Passage) -> bool:
    """Whether it plainly heads what follows, rather than being just a short line."""
    tokens = passage.clause.tokens
    if tokens[-1].is_a("colon") or has_any(tokens, "following") or passage.line.is_a_side_label:
        return True
    if _has(passage, ScopeOnly):
        return not (passage.line.is_at_the_top and _only_days(passage))
    is_short = len(tokens) <= _LONGEST_HEADING and not passage.line.is_at_the_top
    is_a_kind = tokens[-1].is_a("parcels", "about_handling") or has_any(tokens, "season", "during")
    return is_short and is_a_kind and not passage.clause.ending


def _ends_the_reach(heading: Passage, passage: Passage) -> bool:
    marks = [one.clause.list_mark.translate(_NUMBERING).replace("00", "0") for one in (heading, passage)]
    is_another_item = (passage.line, passage.clause.item) != (heading.line, heading.clause.item)
    if marks[0] and marks[0] == marks[1] and is_another_item:
        return True
    rows = passage.line.cells[0].row - heading.line.last_row
    if heading.line.is_a_side_label:
        return rows > 0
    return rows > _REACH_OF_A_PHRASE and not _announces(heading)


def _starts_a_section(passage: Passage) -> bool:
    return has_any(passage.clause.tokens[:1], "heading_word") and is_a_neutral_heading(passage.text)


def _limits(heading: Passage, passage: Passage) -> bool:
    # On another worksheet, a short line may name another product.
    if _announces(heading) or passage.cell.worksheet:
        return any(isinstance(one, PRICING) or is_a_loose_date(one) for one in passage.clause.meanings)
    return any(
        isinstance(one, PRICES) and one.scope == Scope() and not (isinstance(one, Fee) and not one.figure)
        for one in passage.clause.meanings
    )


def _is_a_rider(following: Passage, passage: Passage) -> bool:
    """Whether the next line only says when or where the fee on this one is due."""
    is_next = following.line.cells[0].row - passage.line.last_row <= 1 and not following.clause.list_mark
    is_a_scope = (
        _has(following, ScopeOnly)
        and not _only_days(following)
        and not following.clause.tokens[-1].is_a("colon")
    )
    is_a_day = any(map(is_a_loose_date, following.clause.meanings)) and not passage.clause.list_mark
    return is_next and _has(passage, PRICES) and (is_a_scope or is_a_day)


def _only_days(passage: Passage) -> bool:
    scopes = [meaning.scope for meaning in passage.clause.meanings if isinstance(meaning, ScopeOnly)]
    return all(scope == Scope(days=scope.days) for scope in scopes) and not has_any(
        passage.clause.tokens, "season"
    )


def _as_it_can_be_read(passage: Passage) -> Passage:
    """Unread where its meanings need what its line does not give."""
    line, clause = passage.line, passage.clause
    if not clause.is_whole:
        return passage
    if _has(passage, ScopeOnly) and line.kind == "note" and (dated := list(_as_dates(passage))):
        return replace(passage, clause=clause._replace(meanings=tuple(dated)))
    is_unclear = _has(passage, (ScopeOnly, BareAmount)) or (
        _has(passage, PRICING) and not _may_set_prices(line)
    )
    # 92折 on its own, beside a table, may be about anything.
    is_unclear |= _is_a_condition(passage) or (line.kind == "note" and _is_a_bare_factor(clause))
    if line.kind == "header":
        is_unclear |= not all(map(_fits_a_header, clause.meanings))
    return passage.unread() if is_unclear else passage


def _is_a_bare_factor(clause: Clause) -> bool:
    of_what = (
        "place",
        "everywhere",
        "freight",
        "discounting",
        "charging",
        "first_word",
        "further_word",
        "parcels",
    )
    is_a_factor = any(isinstance(one, Fee) and one.kind == "factor" for one in clause.meanings)
    return is_a_factor and not has_any(clause.tokens, *of_what)


def _may_set_prices(line: Line) -> bool:
    """A comment is about its cell, and a worksheet's name may limit all that is on it."""
    if numerals_in(line.text) and not line.numbers:
        return False
    return line.kind == "remark" or (line.kind == "note" and is_a_neutral_heading(line.cells[0].worksheet))


def _fits_a_header(meaning: Meaning) -> bool:
    return isinstance(meaning, SheetDate | SheetMoney) or (
        isinstance(meaning, Plain) and meaning.about in _IN_A_HEADER
    )


def _as_dates(passage: Passage) -> Iterable[Meaning]:
    """A day on its own, under the notes, is the day that the sheet was signed."""
    meanings = passage.clause.meanings
    days = [days for meaning in meanings for days in meaning.scope.days]
    if not _only_days(passage) or len(days) != 1 or passage.clause.tokens[-1].is_a("colon"):
        return []
    dated = SheetDate(role="issued", days=days[0])
    return (
        [dated if isinstance(meaning, ScopeOnly) else meaning for meaning in meanings]
        if days[0].is_one_day
        else []
    )
