"""Completing a draft, step by step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from typing import NamedTuple

from qd_messages import Sentence, say
from qd_reader.charts.reading import read_charts
from qd_reader.completing.amounts import plain_number
from qd_reader.completing.carrying import zones_answered
from qd_reader.completing.cell_accounts import CellAccount, account_of, joined_accounts
from qd_reader.completing.charges import charges_of, source_at, weighing_of
from qd_reader.completing.citing import cited_only
from qd_reader.completing.days import DayReader
from qd_reader.completing.doubts import ask_about_recognised, without_ignored_hidden
from qd_reader.completing.inquiry import Inquiry
from qd_reader.completing.labelling import Labeller
from qd_reader.completing.lines import LineReader
from qd_reader.completing.naming import Namer
from qd_reader.completing.placing import with_members, without_doubtful_names
from qd_reader.completing.price_lists import PriceLister
from qd_reader.completing.questions import about_items
from qd_reader.completing.rows import view_of
from qd_reader.completing.table_offers import TableOfferReader, opened_tables, topics_of
from qd_reader.completing.units import Units
from qd_reader.corrections import corrections_in
from qd_reader.given import Given
from qd_reader.small_print.interface import Margins, Overrides, Remark
from qd_reader.small_print.reading import read_small_print
from qd_reader.small_print.rules import table_rules
from qd_recipe.charts import Chart
from qd_recipe.draft import Recipe, Zones, references
from qd_recipe.figures import with_corrections
from qd_recipe.full import FullRecipe
from qd_recipe.questions import Answer, Question
from qd_recipe.references import Area, Pointer, Spot
from qd_recipe.sources import CellSource, NamedSource, Stated
from qd_sheets.cells import Quote

# Words are read or shown whatever an author calls them. Only their numbers can be dismissed.
_REASONS_OF_WORDS = (
    "remark",
    "compensation",
    "tax",
    "worked_example",
    "oversize",
    "prepayment",
    "optional_service",
    "weighing",
)


class Completion(NamedTuple):
    full_recipe: FullRecipe
    questions: list[Question]
    # Faults of the draft itself.
    problems: list[Sentence]
    # The names of the conventions that were used.
    conventions: list[str]
    cells: CellAccount


def complete(draft: Recipe, sent: Quote, answers: Sequence[Answer], given: Given) -> Completion:
    """The full recipe as far as it is known, and what must be asked to finish it."""
    draft = cited_only(draft) if given.is_by_model else draft
    inquiry, corrections = Inquiry(answers), corrections_in(answers, sent)
    quote = without_ignored_hidden(with_corrections(sent, corrections), draft.tables, inquiry)
    labeller, namer = Labeller(draft.statements, inquiry), Namer(draft.places, inquiry)
    days = DayReader(quote, labeller, given.effective_date or given.submitted_on)

    dismissed = frozenset(_dismissed(draft, quote))
    tables = list(opened_tables(draft, quote, dismissed, labeller, inquiry))
    cells = joined_accounts([account_of(table, labeller) for table in tables])
    charts = [*draft.charts, *(chart for zones in draft.zones for chart in _as_charts(zones))]
    margins = Margins(
        quote,
        explained=frozenset(cells.used | cells.set_aside | dismissed | set(_chart_cells(charts, quote))),
        table_cells=frozenset(cells.used),
        cited=frozenset(_cited(draft, quote)),
        answers=answers,
    )
    only_destination = cache(lambda: table_rules(margins).only_destination)
    reader = TableOfferReader(labeller, namer, days, inquiry, only_destination)
    read = [reader.read(table, about) for table, about in zip(tables, topics_of(tables), strict=True)]
    offers = [offer for table in read for offer in table.offers]
    offers += LineReader(quote, labeller, namer, days, inquiry).offers(draft.lines)
    destinations = [named.stated for offer in offers if not offer.fee for named in offer.places]
    service = " ".join(answer.value for answer in answers if answer.kind == "table")
    zoning = read_charts(charts, quote, list(dict.fromkeys(destinations)), answers, service)
    members = {zone: places for table in read for zone, places in table.members.items()} | dict(
        zoning.members
    )

    cells = joined_accounts(
        [cells, *(table.account for table in read), CellAccount(set(zoning.explained), set(dismissed))]
    )
    unread = {address: Remark(places) for address, places in zoning.unread.items()}
    # A name with words beside it is also a remark on its entry.
    with_remarks = (cells.remarks.keys() & cells.destination_cells) | unread.keys()
    explained = frozenset((cells.used | cells.set_aside) - with_remarks)
    left_over = {address: words for address, words in cells.left_over.items() if address not in dismissed}
    remarks = {address: one for address, one in (cells.remarks | unread).items() if address not in explained}
    margins = replace(margins, explained=explained, remarks=remarks, left_over=left_over, zones=members)
    rules = table_rules(margins)
    offers = with_members(
        without_doubtful_names(offers, quote, namer), {**members, **rules.zones, **zones_answered(answers)}
    )

    corrected = frozenset(one.cell.address for one in corrections)
    units = Units(quote.sheet, offers, rules.weights, inquiry)
    prices = PriceLister(rules.weights, units, labeller, inquiry, corrected).price_lists(offers)
    ask_about_recognised(quote, offers, corrected, inquiry)

    first_day, last_day = _stated_days(draft, quote, days, inquiry)
    overrides = Overrides(
        _currency(draft, given), _first_day(given) or first_day, given.submitted_on, units.in_pounds
    )
    small_print = read_small_print(margins, prices, overrides)

    submitted = (
        Stated(given.submitted_on, NamedSource("convention", "submitted_day")) if given.submitted_on else None
    )
    full = FullRecipe(
        prices=small_print.prices,
        charges=[*small_print.charges, *charges_of(draft, quote, inquiry)],
        weighing=[
            *(rule for table in read for rule in table.weighing),
            *weighing_of(draft, quote, inquiry),
            *small_print.weighing,
        ],
        zones=zoning.entries or list(given.kept_zones),
        currency=small_print.currency,
        money_scale=small_print.money_scale,
        effective_date=small_print.effective_date or submitted,
        end_date=last_day or small_print.end_date,
        corrections=corrections,
        clauses=small_print.clauses,
    )
    asked = [*about_items(inquiry), *inquiry.questions(), *zoning.questions, *small_print.questions]
    return Completion(full, asked, list(inquiry.problems), list(inquiry.conventions), cells)


def _dismissed(draft: Recipe, quote: Quote) -> Iterator[str]:
    views = {name: view_of(quote, name) for name in {area.spot.worksheet for area in draft.dismissed}}
    for area, reason in draft.dismissed.items():
        if view := views[area.spot.worksheet]:
            cells = view.cells_in(area.spot)
            is_of_words = reason in _REASONS_OF_WORDS
            yield from (
                view.address(cell) for cell in cells if not is_of_words or plain_number(cell.text) is not None
            )


def _as_charts(zones: Zones) -> Iterator[Chart]:
    """The same zones as charts. Zones that run across, or stand under their name, are lists."""
    body, zone, places = zones.body.spot, zones.zone.spot, zones.places.spot
    if not (zone.top or places.top):
        yield Chart(body=zones.body, zones=[zones.zone], places=[zones.places])
        return
    for column in [places.left] if places.left else range(body.left, body.right + 1):
        listing = Spot(places.top or body.top, column, places.bottom or body.bottom, column)
        name = Spot(zone.top or body.top, zone.left or column, zone.top or body.top, zone.left or column)
        yield Chart(body=Area(listing), zones=[Pointer(name)])


def _chart_cells(charts: Sequence[Chart], quote: Quote) -> Iterator[str]:
    views = {name: view_of(quote, name) for name in {chart.worksheet for chart in charts}}
    for chart in charts:
        if view := views[chart.worksheet]:
            yield from (view.address(cell) for spot in chart.spots for cell in view.cells_in(spot))


def _cited(draft: Recipe, quote: Quote) -> Iterator[CellSource]:
    """The cells outside the tables that the draft reads, or the very numbers in them."""
    in_tables = [
        spot._replace(worksheet=spot.worksheet or table.worksheet)
        for table in draft.tables
        for pointer in references([table.bands, table.limit, table.divisor])
        for spot in pointer.spots
    ]
    lines = [
        line.model_copy(update={"destinations": None, "dates": None}) if line.served else line
        for line in draft.lines
    ]
    figures = [charge.figure or charge.cell for charge in draft.charges]
    divisors = [rule.divisor or rule.cell for rule in draft.weighing]
    others = references([lines, figures, divisors, draft.divisor])
    spots = [*in_tables, *(spot for pointer in others for spot in pointer.spots)]
    yield from (source_at(spot, quote) for spot in spots if spot.top and spot.left)


def _currency(draft: Recipe, given: Given) -> Stated[str] | None:
    if given.currency:
        return Stated(given.currency, NamedSource("option", "currency"))
    return (
        Stated(draft.currency, NamedSource("author", draft.currency_cell or "")) if draft.currency else None
    )


def _first_day(given: Given) -> Stated[date] | None:
    return Stated(given.effective_date, NamedSource("option", "effective")) if given.effective_date else None


def _stated_days(
    draft: Recipe, quote: Quote, days: DayReader, inquiry: Inquiry
) -> tuple[Stated[date] | None, Stated[date] | None]:
    """The tariff's first and last day, where the draft points at them."""

    def day_at(pointer: Pointer | None, end: int) -> Stated[date] | None:
        view = view_of(quote, pointer.spot.worksheet) if pointer else None
        cell = view.at(pointer.spot.top, pointer.spot.left) if pointer and view else None
        periods = days.days_in(view, cell) if view and cell else []
        if pointer and not periods:
            inquiry.object_to(say("completing.no_date", cell=str(pointer)))
        # A cell with several dates is left to the small print, which tells a start from an issue date.
        return (periods[0][end] or periods[0][1 - end]) if len(periods) == 1 else None

    return day_at(draft.effective_date, 0), day_at(draft.end_date, 1)
