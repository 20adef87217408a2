"""The recipe: where things are on a sheet and what they mean. It never holds a price.

    {"tables": [{"header": "A2:H3", "body": "A4:H9", "destinations": "B",
                 "bands": [{"price": "C:F"}, {"first_price": "G", "step_price": "H"}]},
                {"header": "A11:E11", "body": "A12:E13", "destinations": "B",
                 "bands": [{"band": "C", "first_price": "D", "step_price": "E"}]}],
     "notes": ["A24:A27", "A29"],
     "dismissed": {"A28": "compensation"}}

`A24#2` is the second number in A24, counting from the left every number in it: a list number, each part
of a date, and a Chinese numeral before a unit (两元) too. `qd_text.numerals.numerals_in` lists them.
"""

import json
from collections.abc import Callable, Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, ValidationError, model_validator

from qd_errors import BadInput, TooLarge
from qd_messages import say
from qd_recipe.charts import Chart
from qd_recipe.references import Amount, Area, Pointer, Reference, Spot
from qd_recipe.statements import DraftCharge, DraftWeighing, Name, Statement, Wording
from qd_tariff.records import Record

MAX_RECIPE_BYTES = 256 * 1024
MONEY_FIELDS = ("price", "first_price", "step_price", "rate", "minimum")

Reason = Literal[
    "remark",
    "compensation",
    "tax",
    "worked_example",
    "transit_time",
    "oversize",
    "prepayment",
    "optional_service",
    "weighing",
    "code",
    "comparison",
    "cubic_tier",
    "other_packaging",
    "scratch",
    "not_picked",
    "calculator",
    "form",
    "chart",
    "heading",
]


class Band(Record):
    """One weight band and its formula, which follows from the money fields that are given:

    price                       flat
    first_price, step_price     a first weight, then the excess by steps
    rate (and price)            the whole weight times the rate (plus a price for each parcel)
    step_price alone            the excess, on top of the band before (`continues_previous`)

    Weights are read from the labels of the money: the header over it, or the words around it in its cell.
    The weight fields are needed only where a weight is somewhere else. One that is nowhere is asked.
    `price` on its own leaves the formula to the labels too: they may say that it is a rate, or a first price.
    """

    # In a table, one of these may be a run (`C:F`, `7:156`): a band for each column or row of it.
    price: Amount | None = None
    first_price: Amount | None = None
    step_price: Amount | None = None
    rate: Amount | None = None
    # The least that a `rate` comes to.
    minimum: Amount | None = None

    # A cell that names the band, such as 1.01-2kg.
    band: Pointer | None = None
    # The bounds as two numbers: for bounds in two cells, or a label that the grammar cannot read.
    above: Pointer | None = None
    up_to: Pointer | None = None
    first_weight: Pointer | None = None
    # What the weight is rounded up by.
    step_weight: Pointer | None = None
    # The least weight that a `rate` is charged on.
    least_weight: Pointer | None = None
    # A cell that names the unit of weights written without one.
    unit: Pointer | None = None
    # A person's word for weights that no cell states, such as {"up_to": "2kg", "first_weight": "1kg"}.
    stated: Statement | None = None

    # Makes this a fee on top of the freight, under this name.
    fee: Name | None = None
    # A cell with the fee's dates.
    dates: Pointer | None = None

    @property
    def amounts(self) -> dict[str, Amount]:
        return {name: amount for name in MONEY_FIELDS if (amount := getattr(self, name))}

    @model_validator(mode="after")
    def _is_one_formula(self) -> Self:
        if (self.price or self.rate) and (self.first_price or self.step_price):
            raise ValueError("give price and rate, or first_price and step_price, not a mix of them")
        if (self.minimum or self.least_weight) and not self.rate:
            raise ValueError("minimum and least_weight go with rate")
        if (self.first_weight and not self.first_price) or (
            self.step_weight and not (self.step_price or self.rate)
        ):
            raise ValueError("first_weight goes with first_price, and step_weight with step_price or rate")
        if self.dates and not self.fee:
            raise ValueError("only a fee has dates")
        return self


class Table(Record):
    """Entries, one for each row of `body`; or for each column, where `destinations` is a row (`6:6`).

    `header` labels them: it is the rows above the body, or the columns left of it. An empty, `/` or 面议
    price is not served. A price cell in prose (`7元/kg+3元`) is read as such. Cells of the header and the
    body that the table does not read, and that are not dismissed, are remarks for the small print.
    The bands that several tables give to one place are joined by weight.
    """

    # Where it is not on the product's own. The table's pointers are then on that worksheet.
    worksheet: str = ""
    header: Area | None = None
    body: Area
    # Or several rows (`4:8`) whose places share each column; or one cell, such as a title, for a table that
    # is all for one place. If left out, the place is the title's, or is asked.
    destinations: Pointer | None = None
    # Other columns or rows that name the same place, in another language or by its code.
    also: list[Pointer] = Field(default=[], max_length=8)
    # The province, where `destinations` has only its cities; an empty city is the province itself.
    within: Pointer | None = None
    # The name of the zone that an entry's places make up.
    zone: Pointer | None = None
    # Cells outside the header that label all the bands, such as "Price per extra 0.5 kg" or 3kg以上.
    headings: list[Area] = Field(default=[], max_length=20)
    # Read only the entries whose cell there has this text, or one of these: {"A": "四川"} for one origin.
    only: dict[Pointer, Name | list[Name]] = Field(default={}, max_length=4)
    # Rows (`9:10`) or columns of the body that are neither entries nor bands.
    skip: list[Pointer] = Field(default=[], max_length=2000)
    # Each entry's heaviest parcel, and its volumetric divisor.
    limit: Pointer | None = None
    divisor: Pointer | None = None
    bands: list[Band] = Field(min_length=1, max_length=400)

    @property
    def across(self) -> bool:
        """Whether each column is an entry."""
        spots = [spot for found in references([self.destinations, self.bands]) for spot in found.spots]
        return next((not spot.left for spot in spots if not (spot.top and spot.left)), False)

    @model_validator(mode="after")
    def _has_money(self) -> Self:
        if not all(band.amounts for band in self.bands):
            raise ValueError("each band needs price, first_price, step_price or rate")
        return self


class Line(Band):
    """One band, outside any table. Its pointers are whole cells: `A24#2`, not `A`."""

    # The cell that names the places. A fee without it is for everywhere.
    destinations: Pointer | None = None
    # Which of the places named in that cell; all of them, if left out.
    places: list[Name] = Field(default=[], max_length=300)
    served: bool = True

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.served != bool(self.amounts):
            raise ValueError("a line has either money or served: false")
        if not (self.destinations or self.fee):
            raise ValueError("a line needs destinations, unless it is a fee for everywhere")
        if not all(spot.top and spot.left for found in references(self) for spot in found.spots):
            raise ValueError("a line points at whole cells, such as A24#2")
        return self


class Zones(Record):
    """Which places each zone has. `zone` and `places` may be the same column (一区：江苏、浙江)."""

    body: Area
    zone: Pointer
    places: Pointer


class Recipe(Record):
    tables: list[Table] = Field(default=[], max_length=200)
    lines: list[Line] = Field(default=[], max_length=2000)
    zones: list[Zones] = Field(default=[], max_length=200)
    # Cells for the note grammar to read: fees, prices, places not served, first weights, the divisor.
    notes: list[Area] = Field(default=[], max_length=2000)
    # Numbers that are no prices of this product. Words are read or shown whether dismissed or not.
    dismissed: dict[Area, Reason] = Field(default={}, max_length=2000)
    # Which zone each country or postcode is in.
    charts: list[Chart] = Field(default=[], max_length=200)
    # Percentages, discounts, minimums and fees with conditions, in the order in which they apply.
    charges: list[DraftCharge] = Field(default=[], max_length=200)
    weighing: list[DraftWeighing] = Field(default=[], max_length=200)
    # What a cell with exactly these words states: {"小件": {"up_to": "1kg"}}.
    statements: dict[Wording, Statement] = Field(default={}, max_length=500)
    # The places that a name means: {"FRENCH GUINEA": ["French Guiana"]}. With none, it is kept as spelled.
    places: dict[Wording, list[Name]] = Field(default={}, max_length=500)
    # The rest are found without help where the sheet states them plainly.
    divisor: Pointer | None = None
    effective_date: Pointer | None = None
    end_date: Pointer | None = None
    currency: Annotated[str, Field(pattern="^[A-Z]{3}$")] | None = None
    # The cell that states the currency. A model must give it.
    currency_cell: Pointer | None = None


def parse_recipe(document: str | bytes | Mapping[str, object]) -> Recipe:
    try:
        if isinstance(document, Mapping):
            document = json.dumps(dict(document), ensure_ascii=False)
        content = document.encode() if isinstance(document, str) else document
        if len(content) > MAX_RECIPE_BYTES:
            raise TooLarge(say("recipe.too_large", kilobytes=MAX_RECIPE_BYTES // 1024))
        return Recipe.model_validate_json(content.decode("utf-8-sig"))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, f['loc'])) or 'recipe'}: {f['msg']}" for f in error.errors()[:5]]
        raise BadInput(
            say("recipe.not_valid", faults="; ".join(faults).replace("Value error, ", ""))
        ) from None
    except (ValueError, TypeError, RecursionError) as error:
        raise BadInput(say("recipe.not_json", error=error)) from None


def dump_recipe(recipe: Recipe) -> dict[str, JsonValue]:
    return recipe.model_dump(mode="json", exclude_defaults=True)


def recipe_json(recipe: Recipe) -> str:
    return json.dumps(dump_recipe(recipe), ensure_ascii=False)


def references(part: object) -> list[Reference]:
    """Every reference in a recipe, or in any part of one."""
    found: list[Reference] = []

    def keep(reference: Reference) -> Reference:
        found.append(reference)
        return reference

    _mapped(part, keep)
    return found


def moved(recipe: Recipe, move: Callable[[Spot], Spot]) -> Recipe:
    """The same recipe with every spot rewritten, for a sheet whose rows or columns have shifted."""
    return Recipe.model_validate(_mapped(recipe, lambda reference: reference.moved(move)))


def _mapped(part: object, change: Callable[[Reference], Reference]) -> object:
    match part:
        case Reference():
            return change(part)
        case Record():
            return {name: _mapped(value, change) for name, value in part}
        case dict():
            return {_mapped(key, change): _mapped(value, change) for key, value in part.items()}
        case list():
            return [_mapped(item, change) for item in part]
    return part
