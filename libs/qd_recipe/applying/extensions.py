"""A note that carries the table on past its last band: 超过3kg的部分每公斤加收1元."""

from decimal import Decimal

from qd_recipe.applying.workings import Offer, Where, Workings
from qd_recipe.grammar.destinations import Destination
from qd_recipe.grammar.phrases import Charge
from qd_recipe.grammar.statements import Statement
from qd_text.places.gazetteer import Place
from qd_text.weights import KILOGRAM


def extend_tables(workings: Workings, statement: Statement, places: set[Place]) -> bool:
    """False unless its places, or all if it names none, have no price above where it starts."""
    if len(statement.charges) != 1 or statement.periods or not (charge := _as_further_rate(statement)):
        return False
    ends: dict[Place, tuple[Decimal | None, Offer]] = {}
    for offer in workings.offers:
        for place in offer.where.destination.places if not offer.fee else ():
            if (not places or place in places) and any(band.has_money for band in offer.charges):
                ends[place] = _top(offer.charges[-1]), offer
    start = charge.bounds.bottom if charge.bounds else None
    start_grams = start.value * (start.unit or KILOGRAM) if start else None
    ending = {place: offer for place, (top, offer) in ends.items() if top and start_grams in (None, top)}
    if not ending or len(ending) < max(len(places), len(ends)):
        return False
    for place, offer in ending.items():
        where = Where(Destination((place,)), offer.where.source)
        workings.offers.append(Offer(where, (charge,), "further rate"))
    return True


def _as_further_rate(statement: Statement) -> Charge | None:
    (charge,) = statement.charges
    if charge.first_price or (charge.bounds and not charge.bounds.bottom):
        return None
    if statement.kind == "price":
        return charge if charge.step_price or charge.bounds else None
    if charge.step_price or (charge.rate and charge.bounds and not charge.price):
        return (
            charge._replace(step_price=charge.step_price or charge.rate, rate=None) if charge.bounds else None
        )
    return None


def _top(charge: Charge) -> Decimal | None:
    top = charge.bounds.top if charge.bounds else None if charge.step_price else charge.first_weight
    return top.value * (top.unit or (charge.unit and charge.unit.unit) or KILOGRAM) if top else None
