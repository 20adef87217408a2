"""What holds for the whole tariff: its currency, its effective date and its volumetric divisor."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from qd_recipe.applying.cells import Unreadable, number_at
from qd_recipe.applying.workings import Workings
from qd_recipe.asking import quoted
from qd_recipe.draft import Recipe
from qd_recipe.grammar import cues
from qd_recipe.grammar import vocabulary as words
from qd_recipe.grammar.currencies import WITHOUT_CENTS, Currencies
from qd_recipe.grammar.dates import first_day, take_periods
from qd_recipe.grammar.passages import passage_in
from qd_recipe.grammar.tokens import tokens_in
from qd_sheets.cells import Cell
from qd_tariff.rows import Note, Row
from qd_text.weights import KILOGRAM, POUND

_CUBIC_INCH = Decimal("16.387064")
# A divisor below this is in cubic inches for each pound.
_LEAST_METRIC_DIVISOR = 1000


def effective_date(workings: Workings, recipe: Recipe) -> tuple[date, str] | None:
    """The day that the sheet says it takes effect; else the first of the month in its title."""
    if recipe.effective_date:
        cell = workings.sheet.at(*recipe.effective_date.spot[:2])
        if not (cell and (day := _day_in([cell]))):
            workings.problem(f"effective_date points at {recipe.effective_date}, which has no whole date")
            return None
        return day, cell.address
    rows = workings.grids[False].rows
    dated = [
        cell for cell in workings.sheet.cells if any(token.kind == "D" for token in tokens_in(cell.text))
    ]
    for cue in (words.EFFECTIVE, words.TITLE):
        for cell in dated:
            row = rows[cell.row]
            text = passage_in(row[max(row.index(cell) - 1, 0) : row.index(cell) + 1])
            if text.has(cue) and not (text.all("M") or text.has(cues.ALARMS)) and (day := _day_in([cell])):
                return day, cell.address
    return None


def _day_in(cells: Sequence[Cell]) -> date | None:
    periods = take_periods(passage_in(cells))[0]
    return first_day(periods[0].start) if periods and periods[0].start else None


def currency(workings: Workings, recipe: Recipe, rows: Sequence[Row]) -> tuple[str, str]:
    """As the prices or their labels name it; else as the rest of the sheet does."""
    found: dict[str, Cell] = {}
    currencies = Currencies(workings.sheet.cells)
    for use, naming in (("used", currencies.of_price), ("not_a_price", currencies.of_note)):
        for cell in currencies.worded:
            if workings.ledger.get(cell.address) == use:
                for named in naming(cell)[:1]:
                    found.setdefault(named, cell)
        if found:
            break
    code = recipe.currency or next(iter(found), "")
    if found and (len(found) > 1 or code not in found) and use == "used":
        named = ", ".join(f"{name} at {cell.address}" for name, cell in found.items())
        workings.problem(f"a tariff has one currency, here {code}, but the prices read name {named}")
    if code in WITHOUT_CENTS and (dotted := _with_a_thousands_dot(workings)):
        workings.problem(
            f"the dot in {quoted([dotted])} may mark thousands of {code}; save the prices without it"
        )
    if code in found:
        return code, found[code].address
    in_pounds = any(row.limit_top and not row.limit_top % (POUND / 16) for row in rows)
    return code or ("USD" if in_pounds or POUND in workings.units_named else "CNY"), workings.convention(
        "currency"
    )


def _with_a_thousands_dot(workings: Workings) -> Cell | None:
    cells = filter(
        None, (workings.sheet.get(source) for source in sorted(workings.money) if source.isalnum())
    )
    return next((cell for cell in cells if re.search(r"\d\.\d{3}(?!\d)", cell.text)), None)


def divisor(workings: Workings, recipe: Recipe) -> tuple[Decimal, str] | None:
    """With several, as for home and other provinces, there is none, and they are listed as not priced."""
    stated = [
        *workings.divisors,
        *(rule.number for rule in workings.rules if rule.kind == "divisor" and rule.number),
    ]
    if recipe.divisor:
        spot = recipe.divisor.spot
        cell = workings.sheet.at(spot.top, spot.left)
        try:
            named = [token for token in stated if workings.cell_of(token) is cell and not spot.nth]
            stated = named or list(filter(None, [number_at(cell, spot.nth, "NQ", "a divisor")]))
        except Unreadable as error:
            workings.problem(f"divisor: {error}")
    if len({token.value for token in stated}) > 1:
        cells = dict.fromkeys(
            filter(None, map(workings.cell_of, {token.value: token for token in stated}.values()))
        )
        workings.notes += [
            Note(cell=c.address, text=c.text, reason="several divisors", not_priced=True) for c in cells
        ]
        return None
    if not stated:
        return None
    value = stated[0].value
    is_metric = value >= _LEAST_METRIC_DIVISOR
    return value if is_metric else round(value * _CUBIC_INCH * KILOGRAM / POUND, 2), stated[0].source
