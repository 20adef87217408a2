"""A table of parcels, priced row for row."""

import io
import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

import polars as pl

from qd_errors import BadInput
from qd_messages import say
from qd_sheets.columns import dates, unreadable
from qd_sheets.records import NoHeader, Records, read_records
from qd_tariff.bulk import SIDES, PricedFrame, as_money, price_frame
from qd_tariff.measures import read_sides, read_sizes, read_weights
from qd_tariff.rows import Tariff
from qd_tariff.schedule import Schedules
from qd_tariff.sizes import CENTIMETRE, length_unit_in
from qd_tariff.spreadsheet import SIGNED_NUMBER, STARTS_FORMULA, as_csv_text
from qd_text.spelling import fold
from qd_text.weights import UNIT_GRAMS, unit_in

PRICED_AS = "priced_as"

# What a header may say, once folded and with its spaces and punctuation gone.
HEADERS = {
    "destination": "destination|目的地",
    "weight": f"(?:weight|重量)(?:in)?(?:{'|'.join(UNIT_GRAMS)})?",
    "date": "date|shipdate|日期|发货日期",
    "length": "(?:length|长)(?:cm|mm|in)?",
    "width": "(?:width|宽)(?:cm|mm|in)?",
    "height": "(?:height|高)(?:cm|mm|in)?",
    "size": "(?:size|尺寸)(?:cm|mm|in)?",
    "postcode": "postcode|邮编",
    "flags": "flags",
    "price": "price|价格|运费",
    PRICED_AS: "pricedas",
}


@dataclass(frozen=True)
class ParcelTable:
    records: Records
    # The header of each role in HEADERS that the file has.
    headers: dict[str, str]

    def column(self, role: str) -> pl.Series:
        return self.records.frame[self.headers[role]]

    def price(self, tariff: Tariff, on: date | None = None) -> PricedFrame:
        """A parcel's own date wins over `on`, and that over the tariff's effective date."""
        columns = {
            "address": self.column("destination"),
            "weight": read_weights(self.column("weight"), unit_in(self.headers["weight"])),
            **{role: self.column(role) for role in ("postcode", "flags") if role in self.headers},
            **dict(zip(SIDES, self._sides(), strict=False)),
        }
        if "date" in self.headers:
            columns["date"] = dates(self.column("date"))
            bad = unreadable(self.column("date"), columns["date"])
            columns["fault"] = pl.select(
                pl.when(bad).then(pl.lit(say("rating.unreadable_date").worded()))
            ).to_series()
        schedules = Schedules(tariff.model_copy(update={"effective_date": on}) if on else tariff)
        return price_frame(pl.DataFrame(columns), schedules)

    def _sides(self) -> list[pl.Series]:
        if "size" in self.headers:
            return read_sizes(self.column("size"), self._unit("size"))
        return [read_sides(self.column(role), self._unit(role)) for role in SIDES if role in self.headers]

    def _unit(self, role: str) -> Decimal:
        return length_unit_in(self.headers[role]) or CENTIMETRE


def rate_parcels(tariff: Tariff, source: Path | bytes, filename: str, on: date | None = None) -> bytes:
    """The file's own columns as CSV, and then those of the price."""
    table = read_parcels(source, filename)
    added = table.price(tariff, on).frame.select(
        "price", "reason", PRICED_AS, "freight", "left_out", "remark"
    )
    given = table.records.frame.rename(_output_names(table, set(added.columns)))
    lines = given.hstack(added).with_columns(as_money(pl.col("price", "freight")))
    lines.lazy().with_columns(_as_text(lines.select(pl.col(pl.String)))).sink_csv(file := io.BytesIO())
    return file.getvalue()


def read_parcels(source: Path | bytes, filename: str) -> ParcelTable:
    try:
        records = read_records(source, filename, headers=_score)
    except NoHeader as error:
        raise NoHeader(f"{filename}: no row is a header with the columns destination and weight_g") from error
    headers: dict[str, str] = {}
    for header in records.frame.columns:
        # A repeated header has its column's letter after it.
        if role := _role(header) or _role(re.sub(r" \([A-Z]+\)$", "", header)):
            if role in headers:
                raise BadInput(
                    f"{filename}: both {headers[role]} and {header} could be the {role}; remove one"
                )
            headers[role] = header
    if not unit_in(headers["weight"]) and not _all_have_units(records.frame[headers["weight"]]):
        raise BadInput(
            f"{filename}: the column {headers['weight']} states no unit; head it weight_g or weight_kg"
        )
    if 0 < len(headers.keys() & {"length", "width", "height"}) < 3:
        raise BadInput(f"{filename}: a size needs all of length_cm, width_cm and height_cm")
    return ParcelTable(records, headers)


def _role(header: str) -> str | None:
    plain = re.sub(r"[\s_()\[\]/*:-]", "", fold(header))
    return next((role for role, pattern in HEADERS.items() if re.fullmatch(pattern, plain)), None)


def _score(headers: list[str]) -> int:
    roles = {role for header in headers if (role := _role(header))}
    return len(roles) if {"destination", "weight"} <= roles else 0


def _all_have_units(weights: pl.Series) -> bool:
    return not weights.str.contains(r"\d$").any()


def _as_text(given: pl.DataFrame) -> pl.Expr:
    """Those columns in which a cell could be taken for a formula, with an apostrophe before it."""
    suspect = given.lazy().select(pl.all().str.contains(STARTS_FORMULA).any()).collect().row(0)
    cells = pl.selectors.by_name(
        [name for name, found in zip(given.columns, suspect, strict=True) if found]
    ).as_expr()
    is_formula = cells.str.contains(STARTS_FORMULA) & ~cells.str.contains(SIGNED_NUMBER)
    return pl.when(is_formula).then("'" + cells).otherwise(cells).name.keep()


def _output_names(table: ParcelTable, added: set[str]) -> dict[str, str]:
    fixed = {table.headers["destination"]: "destination"}
    if unit_in(table.headers["weight"]) in ("g", "克"):
        fixed[table.headers["weight"]] = "weight_g"
    names: dict[str, str] = {}
    for header in table.records.frame.columns:
        name = fixed.get(header) or as_csv_text(header)
        while name in added or name in names.values():
            name = f"given_{name}"
        names[header] = name
    return names
