"""Notes: what they state is adopted, and what is left of them is asked."""

from collections.abc import Iterable, Sequence
from datetime import date

from qd_recipe.applying.claims import is_borne_out
from qd_recipe.applying.context import in_its_context
from qd_recipe.applying.examples import shows_another_formula
from qd_recipe.applying.extensions import extend_tables
from qd_recipe.applying.lines import ALL_PLACES
from qd_recipe.applying.workings import Days, Loose, Offer, Where, Workings, source_of
from qd_recipe.applying.zones import members_of
from qd_recipe.asking import ADD, EACH, IGNORE, question, quoted, topic_of
from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.dates import days_of, is_past
from qd_recipe.grammar.destinations import Destination
from qd_recipe.grammar.notes import Aside, Part, read_note, reason_of
from qd_recipe.grammar.passages import Passage, joined, passage_in, passage_of
from qd_recipe.grammar.phrases import Charge
from qd_recipe.grammar.reasons import NOT_PRICED, is_a_phrase, sets_a_condition
from qd_recipe.grammar.statements import Statement
from qd_recipe.questions import Answer
from qd_recipe.redating import dates_of, redated
from qd_recipe.references import Spot
from qd_recipe.restating import numbers_of, statements_from
from qd_recipe.topics import masked
from qd_sheets.cells import Cell
from qd_tariff.rows import Note, Row
from qd_text.places.gazetteer import Place
from qd_text.weights import KILOGRAM, OUNCE, POUND

# Past this many, the notes that are left make one question.
MOST_NOTE_QUESTIONS = 3
# For this many rows under a heading such as 春节期间, a fee may be for that case alone.
_REACH_OF_A_HEADING = 6
_SYSTEMS = {POUND: "imperial", OUNCE: "imperial", KILOGRAM / 2: "catties"}


class NoteReader:
    def __init__(self, workings: Workings) -> None:
        self.workings = workings
        self._open: dict[str, tuple[Loose, list[Part]]] = {}
        self._rules: list[tuple[Loose, Statement]] = []
        self._included: list[tuple[Loose, Part]] = []
        self._examples: list[tuple[Loose, list[Part]]] = []
        self._heading_row = self._phrase_row = 0

    def define_zones(self, cells: Iterable[Cell]) -> None:
        """Before the tables are read, since their destinations may be these zones."""
        for cell in sorted(cell for cell in cells if "区" in cell.text or "zone" in cell.text.lower()):
            for part in read_note(passage_in([cell], places=True)):
                if isinstance(part, Statement) and part.kind == "zone" and part.places:
                    self.workings.zones.setdefault(part.name, []).append((part.places.places, cell.address))

    def read(self, note: Loose, *, is_listed: bool, dismissal: str = "") -> None:
        """A price or fee is adopted only if the recipe lists its cell, or a person says so."""
        workings, text = self.workings, _text(note)
        answer = _answer(workings, note)
        parts: Sequence[Part] = [Aside(text, unexplained=True)] if note.must_be_read else read_note(text)
        parts = [in_its_context(workings, note, part) for part in parts]
        said = restated(workings, note)
        # A table has already adopted what was said of its own price cell.
        is_said = bool(said) and (note.is_price or all(adopt(workings, part, note) for part in said))
        may_adopt = (not self._is_limited(note, text, parts) and is_listed) or (
            answer and answer.value
        ) == ADD
        known = len(workings.rules)
        left = [part for part in parts if not self._settled(part, note, may_adopt=may_adopt)]
        self._rules += [(note, rule) for rule in workings.rules[known:] if not answer]
        self._included += [(note, part) for part in parts if reason_of(part) == "included" and not answer]
        if not answer and (example := [part for part in parts if reason_of(part) == "worked_example"]):
            self._examples.append((note, example))
        if note.is_comment and text.all("N") and not any(map(reason_of, parts)):
            left = list(parts)
        if left and not is_said and (answer and answer.value) != IGNORE:
            self._leave_open(note, left)
            if dismissal:
                workings.problem(f"{quoted(note.cells)} is dismissed as {dismissal}, but does not read so")
            return
        states = is_said or any(isinstance(part, Statement) and part not in left for part in parts)
        workings.mark(note.cells, "used" if states else "not_a_price")
        workings.mark(workings.pointed.intersection(note.cells), "used")
        self._keep(note, parts, ignored=bool(left) and not is_said)

    def _is_limited(self, note: Loose, text: Passage, parts: Sequence[Part]) -> bool:
        is_for_all = any(isinstance(part, Statement) and part.charges and not part.places for part in parts)
        row, heading = note.cells[0].row, max(self._heading_row, self._phrase_row * is_for_all)
        if not note.beside:
            self._heading_row = row if sets_a_condition(text) else self._heading_row
            self._phrase_row = row if is_a_phrase(text) else self._phrase_row
        if not (heading and 0 < row - heading <= _REACH_OF_A_HEADING):
            return False
        # With a table between them, the heading is that table's.
        between = self.workings.grids[False].cells_in(
            Spot(heading + 1, 1, row - 1, note.cells[-1].column + 1)
        )
        return not any(cell.address in self.workings.destination_cells for cell in between)

    def _leave_open(self, note: Loose, left: list[Part]) -> None:
        self._open.setdefault(topic_of(*_topic(note, self.workings.dated)), (note, left))
        self.workings.mark(note.cells, "unexplained")

    def doubt_rules(self, rows: Sequence[Row]) -> None:
        """A note is at odds with its table if the rows belie its weights, or add a fee that it includes."""
        for note, rule in self._rules:
            is_heeded = (
                rule.kind not in ("excess", "limit")
                and rule.number
                and rule.number.source in self.workings.used
            )
            if not (is_heeded or is_borne_out(rule, rows)):
                self._leave_open(note, [rule])
        for note, example in self._examples:
            if shows_another_formula(joined([part.text for part in example]), rows):
                self._leave_open(note, example)
        fees = {row.fee_name for row in rows if row.fee_name}
        for note, part in self._included:
            named = part.text.without(words.FUEL).each(words.FEE_NAME)
            if any(str(name) in fee for name in named for fee in fees):
                self._leave_open(note, [part])

    def ask(self) -> None:
        workings, opened = self.workings, list(self._open.items())
        one_by_one = any(
            answer.topic.startswith("notes:") and answer.value == EACH for answer in workings.given
        )
        alone = len(opened) if one_by_one or len(opened) <= MOST_NOTE_QUESTIONS else MOST_NOTE_QUESTIONS - 1
        for _, (note, left) in opened[:alone]:
            is_plain = (
                all(isinstance(part, Statement) and part.charges for part in left) and not note.is_comment
            )
            # An answer that settled nothing, such as a price for no place, leaves its question open.
            asked = question(
                *_topic(note, workings.dated),
                _quote(note, left),
                note.cells,
                [IGNORE, ADD] if is_plain else [],
            )
            workings.questions[asked.topic] = asked
        if rest := opened[alone:]:
            shown = "; ".join(_quote(note, left) for _, (note, left) in rest[:8]) + "; …" * (len(rest) > 8)
            cells = [cell for _, (note, _) in rest for cell in note.cells]
            workings.ask("notes", "\n".join(topic for topic, _ in rest), shown, cells)

    def _settled(self, part: Part, note: Loose, *, may_adopt: bool) -> bool:
        used = self.workings.used
        if _belies_the_units(self.workings, part.text):
            return False
        amounts = [token.source in used for token in part.text.all("MN")]
        if any(amounts) or (not amounts and _is_read(part.text, used)):
            return _is_read(part.text, used) and not note.must_be_read
        if isinstance(part, Aside):
            return not part.unexplained
        return not note.is_comment and (may_adopt or not part.charges) and adopt(self.workings, part, note)

    def _keep(self, note: Loose, parts: Sequence[Part], *, ignored: bool) -> None:
        reasons = [reason for reason in map(reason_of, parts) if reason]
        not_priced = next((reason for reason in reasons if reason in NOT_PRICED), "")
        is_words = any(
            isinstance(part, Aside) and not part.text.without(words.LIST_MARK).is_blank for part in parts
        )
        if is_words or any(isinstance(part, Statement) and part.kind == "explanation" for part in parts):
            reason = "ignored" if ignored else not_priced or next(iter(reasons), "remark")
            text = " ".join(cell.comment if note.is_comment else cell.text for cell in note.cells)
            self.workings.notes.append(
                Note(cell=note.cells[0].address, text=text, reason=reason, not_priced=bool(not_priced))
            )


def restated(workings: Workings, note: Loose) -> list[Statement]:
    answer = _answer(workings, note)
    if not answer or answer.value in (IGNORE, ADD):
        return []
    stored = redated(answer.value, dates_of(note.cells, comment=note.is_comment))
    return statements_from(stored, numbers_of(note.cells, comment=note.is_comment), source_of(answer))


def adopt(workings: Workings, statement: Statement, note: Loose) -> bool:
    """False where it cannot be: its dates have no year, or it is a price for no place."""
    named = statement.places
    wheres = (
        [Where(Destination(named.places, statement.excepted), named.source)] if named else list(note.beside)
    )
    if statement.kind == "zone":
        return statement.name in workings.zones
    if named and not all(_stands_alone(workings, place) for place in named.places if place.kind == "zone"):
        is_plain_fee = statement.kind == "fee" and not statement.excepted
        if not (is_plain_fee and (wheres := members_of(workings, named.places))):
            return False
    if statement.kind not in ("price", "fee", "unserved"):
        beside = tuple(place for where in wheres for place in where.destination.places)
        token = statement.text.first("WUMNQD")
        is_beside = beside and token and not named
        workings.rules.append(
            statement._replace(places=token._replace(places=beside)) if token and is_beside else statement
        )
        return True
    places = {place for where in wheres for place in where.destination.places if place.kind != "others"}
    if not note.is_price and extend_tables(workings, statement, places):
        workings.read(*statement.text.all("MN"), money=True)
        return True
    periods: list[Days | None] = [days_of(period, workings.dated) for period in statement.periods] or [
        (None, None)
    ]
    if None in periods or not (wheres or statement.kind == "fee"):
        return False
    fee = _fee_name(workings, statement, wheres) if statement.kind == "fee" else None
    for where in wheres or [Where(ALL_PLACES._replace(excepted=statement.excepted), "")]:
        about = " ".join([fee or "", *(place.name for place in where.destination.places)])
        charges = statement.charges or (Charge(),)
        workings.offers += [Offer(where, charges, about, fee, days) for days in periods if days]
    workings.read(*statement.text.all("MN"), money=True)
    return True


def _belies_the_units(workings: Workings, text: Passage) -> bool:
    """`Weights in kg` under a table in pounds, or 重量单位：斤 under one in kilograms."""
    if not (stated := text.take(words.UNIT_STATED)[0]):
        return False
    charges = (charge for offer in workings.offers for charge in offer.charges)
    units = {token.unit for c in charges for token in (*c.weights, c.unit) if token and token.unit}
    systems = {_SYSTEMS.get(unit, "metric") for unit in units}
    return bool(systems) and _SYSTEMS.get(stated.all("U")[0].grams, "metric") not in systems


def _stands_alone(workings: Workings, zone: Place) -> bool:
    """Parcels go by a zone's name only where it is priced under that name, and not through its places."""
    is_priced = any(zone in offer.where.destination.places for offer in workings.offers)
    return is_priced and zone.name not in workings.zones


def _fee_name(workings: Workings, statement: Statement, wheres: Sequence[Where]) -> str:
    """A fee for some days, for everywhere or on top of its province's adds to another, so is named apart."""
    is_everywhere = not wheres or (statement.places and words.NATIONWIDE.within(statement.places.text))
    wider = {name for where in wheres for place in where.destination.places for name in place.within}
    is_again = statement.text.has(words.ONCE_MORE) and any(
        offer.fee == statement.name and place.name in wider
        for offer in workings.offers
        for place in offer.where.destination.places
    )
    kind = "dated" if statement.periods else "everywhere" if is_everywhere else "again" if is_again else ""
    return words.FEE_PREFIXES[kind][statement.name.isascii()] + statement.name if kind else statement.name


def _is_read(text: Passage, used: set[str]) -> bool:
    """Whether the recipe's own pointers take in every number, date and place of a clause."""
    needed = [
        *(token.source for token in text.all("MNRW")),
        *(f"{token.source}:{token.text}" for token in text.all("D")),
        *(f"{token.source}:{place.name}" for token in text.all("P") for place in token.places),
    ]
    has_ratio = bool(text.all("R"))
    return bool(needed) and used.issuperset(needed) and (has_ratio or not text.has(cues.REPRICED))


def _text(note: Loose) -> Passage:
    if note.is_comment:
        return passage_of(note.cells[0].comment, f"comment:{note.cells[0].address}", places=True)
    return passage_in(note.cells, places=True)


def _answer(workings: Workings, note: Loose) -> Answer | None:
    return workings.answer(*_topic(note, workings.dated)) or workings.answer(*_topic(note, None))


def _topic(note: Loose, today: date | None) -> tuple[str, str]:
    """Dates may change. But a charge may have been ignored only because its days were over."""
    text = _text(note)
    beside = [place.name for where in note.beside[:9] for place in where.destination.places]
    is_over = today and text.all("MRN") and is_past(text, today)
    return "comment" if note.is_comment else "note", " ".join(
        [*beside, masked(text), *["(over)"] * bool(is_over)]
    )


def _quote(note: Loose, left: Sequence[Part]) -> str:
    if note.is_comment:
        return f"The comment {quoted(note.cells, note.cells[0].comment)}"
    is_long = sum(len(cell.text) for cell in note.cells) > 120 and not note.must_be_read
    return quoted(note.cells, " … ".join(str(part.text) for part in left) if is_long else "")
