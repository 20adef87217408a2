"""A recipe's lines and zones."""

from qd_recipe.applying.cells import Unreadable, charge_at, places_at
from qd_recipe.applying.workings import Days, Offer, Where, Workings
from qd_recipe.draft import Line, references
from qd_recipe.grammar.dates import days_of, take_periods
from qd_recipe.grammar.destinations import Destination, read_destination
from qd_recipe.grammar.labels import Label
from qd_recipe.grammar.passages import Passage, passage_in
from qd_recipe.grammar.phrases import Charge
from qd_recipe.references import Spot
from qd_sheets.cells import Cell
from qd_text.places.gazetteer import Place
from qd_text.places.mentions import EVERYWHERE
from qd_text.spelling import fold

ALL_PLACES = Destination((Place(EVERYWHERE, "others"),))


def read_line(workings: Workings, line: Line, number: int) -> None:
    def locate(spot: Spot) -> tuple[Cell | None, Label]:
        return workings.sheet.at(spot.top, spot.left), Label()

    spots = [spot for reference in references(line) for spot in reference.spots]
    if empty := [str(spot) for spot in spots if not (cell := locate(spot)[0]) or not cell.text]:
        workings.problem(f"lines[{number}] points at {empty[0]}, which is empty")
        return
    try:
        charge = charge_at(workings, line, line.amounts, locate) if line.served or line.band else Charge()
        wheres = _places(workings, line, locate(line.destinations.spot)[0] if line.destinations else None)
        dates = locate(line.dates.spot)[0] if line.dates else None
        periods = days_in(workings, passage_in([dates])) if dates else [(None, None)]
        if dates and not periods:
            raise Unreadable(dates, "dates whose year the sheet states")
    except Unreadable as error:
        workings.problem(f"lines[{number}]: {error}")
        return
    workings.pointed.update(cell for spot in spots if (cell := locate(spot)[0]))
    for where in wheres:
        about = " ".join([line.fee or "", *(place.name for place in where.destination.places)])
        workings.used.update(f"{where.source}:{place.name}" for place in where.destination.places)
        for days in periods:
            _add(workings, Offer(where, (charge,), about, line.fee, days))


def _add(workings: Workings, offer: Offer) -> None:
    """Lines that follow one another for the same places and fee are bands of one offer."""
    for at in range(len(workings.offers) - 1, max(len(workings.offers) - 9, -1), -1):
        if (earlier := workings.offers[at])._replace(charges=offer.charges) == offer:
            workings.offers[at] = earlier._replace(charges=earlier.charges + offer.charges)
            return
    workings.offers.append(offer)


def _places(workings: Workings, line: Line, cell: Cell | None) -> list[Where]:
    if not cell:
        return [Where(ALL_PLACES, "")]
    named = [place for token in passage_in([cell], places=True).all("P") for place in token.places]
    if not line.places:
        is_prose = named and not read_destination(cell.text).is_clear
        return [Where(Destination(tuple(named)), cell.address)] if is_prose else places_at(workings, cell)
    chosen: list[Place] = []
    for name in line.places:
        places = read_destination(name).places or (Place(name, "unknown"),)
        if fold(name) not in fold(cell.text) and not set(places) <= set(named):
            raise Unreadable(cell, f"a cell that names {name}")
        chosen += places
    return [Where(Destination(tuple(chosen)), cell.address)]


def days_in(workings: Workings, text: Passage) -> list[Days]:
    """Nothing, if any of the dates cannot be known."""
    days = [days_of(period, workings.dated) for period in take_periods(text)[0]]
    workings.used.update(f"{token.source}:{token.text}" for token in text.all("D"))
    return [] if None in days else [pair for pair in days if pair]
