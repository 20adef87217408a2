"""The tariff: a flat list of rows, as a WMS imports it."""

from datetime import date
from decimal import Decimal
from functools import lru_cache

from pydantic import Field

from qd_messages import Sentence
from qd_tariff.charges import Charge, Weighing, ZoneEntry
from qd_tariff.records import Grams, Money, Record


@lru_cache(maxsize=1 << 16)
def place_code_of(destination: str) -> str:
    """A country's ISO code or a Chinese division's; empty for any other destination."""
    # Every command loads these records, and few need the lists of places.
    from qd_text.places.gazetteer import place_code
    from qd_text.places.mentions import place_named

    return place_code(place_named(destination))


class Row(Record):
    """One band of one destination's freight, or of one named fee: limit_bottom < weight <= limit_top."""

    destination: str
    limit_bottom: Grams = Decimal(0)
    limit_top: Grams | None = None
    base_weight: Grams | None = None
    base_amount: Money | None = None
    increment_weight: Grams | None = None
    increment_price: Money | None = None
    continues_previous: bool = False
    is_strip_fee: bool = False
    fee_name: str | None = None
    valid_from: date | None = None
    valid_to: date | None = None
    served: bool = True
    # Field name to `C4`, `A24#2`, a sum or product of those, `answer:q1`, `convention:NAME` or `picture:ID`.
    sources: dict[str, str] = {}
    place_code: str = Field(default_factory=lambda row: place_code_of(row.get("destination", "")))


class Note(Record):
    """Text that sets no price here, word for word."""

    cell: str
    text: str
    reason: str
    # True where it names a charge that the rows cannot hold, such as a size penalty.
    not_priced: bool = False


class Tariff(Record):
    currency: str
    effective_date: date | None = None
    # Its last day, where the sheet gives one.
    end_date: date | None = None
    # Cubic centimetres for each kilogram, for any parcel that no rule of `weighing` is about.
    volumetric_divisor: Grams | None = None
    details: list[Row]
    zones: list[ZoneEntry] = []
    weighing: list[Weighing] = []
    charges: list[Charge] = []
    notes: list[Note] = []
    sources: dict[str, str] = {}


class ExportedTariff(Tariff):
    """Its rows price an ordinary parcel in full, unless `freight_only` is set."""

    run_id: str
    freight_only: bool = False
    # Those that the rows include. `charges` has the others.
    folded_charges: list[Charge] = []


class Violation(Record):
    """A broken rule of the tariff. A warning is shown, but stops nothing."""

    rule: str
    where: Sentence
    problem: Sentence
    fix: Sentence
    warning: bool = False
    cells: list[str] = []
