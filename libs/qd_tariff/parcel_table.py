"""A file of parcels, read into the frame that `price_frame` takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

import polars as pl

from qd_errors import BadInput
from qd_messages import Sentence, say
from qd_sheets.columns import dates, numbers, unreadable
from qd_sheets.records import NoHeader, Records, read_records
from qd_tariff.bulk import BETWEEN, SIDES
from qd_tariff.column_words import role_name, words_of
from qd_tariff.columns import ColumnFinder, header_score, states_no_unit
from qd_tariff.destination_columns import addresses_of
from qd_tariff.flags import flag_key, flags_of
from qd_tariff.measures import read_sides, read_sizes, read_weights
from qd_tariff.parcel_options import ParcelOptions
from qd_tariff.rows import Tariff
from qd_tariff.sizes import CENTIMETRE, length_unit_in
from qd_text.weights import unit_grams, unit_in

# In a column that is headed with a flag's name, these say that the parcel does not have it.
_UNFLAGGED = ("0", "-", "/", "n", "no", "false", "否", "无")
# A list gives a parcel that was never measured no size, or a size of nothing.
_UNMEASURED = r"^[-/0.x×*\s]*$"
# Decimals above this may well be grams.
_USUAL_KILOGRAMS = 100


@dataclass(frozen=True)
class ParcelTable:
    records: Records
    # Row for row with the records. `has_bad_date` marks a date that cannot be read.
    parcels: pl.DataFrame
    # The headers of the columns that were used.
    destination: list[str]
    weight: str
    date: str | None
    # What was assumed.
    remarks: list[Sentence]


def read_parcels(
    source: Path | bytes, filename: str, tariffs: Sequence[Tariff], options: ParcelOptions | None = None
) -> ParcelTable:
    options = options or ParcelOptions()
    records = _records(source, filename, options)
    finder = ColumnFinder(records, options.named())
    extras = extra_columns(finder, tariffs)
    destination = _destination(finder, tariffs, has_postcode="postcode" in extras)
    weight = _weight_header(finder)
    unit, remarks = _weight_unit(finder, weight, options, tariffs[0]) if weight else (None, [])
    finder.settle()
    assert weight is not None
    frame = records.frame
    weights = frame[weight]
    if units := finder.weight_units():
        weights = pl.select(
            pl.concat_str(weights, frame[units], separator=" ", ignore_nulls=True)
        ).to_series()
    day = _date_header(finder)
    parcels = pl.DataFrame({"weight": read_weights(weights, unit), **extras}).with_columns(
        address=addresses_of(frame, destination)[0] if destination else pl.lit(""),
        **_dates(frame[day] if day else None, tariffs[-1].effective_date),
    )
    return ParcelTable(records, parcels, destination, weight, day, remarks)


def extra_columns(finder: ColumnFinder, tariffs: Sequence[Tariff]) -> dict[str, pl.Series]:
    """The `postcode`, `flags` and sides of the finder's table, as far as it has them."""
    columns = dict(zip(SIDES, sides_in(finder), strict=False))
    # A list often has the sender's postcode too.
    postcodes = [header for header in finder.candidates("postcode") if not words_of(header).has("origin")]
    if postcode := finder.one("postcode", among=postcodes):
        columns["postcode"] = finder.records.frame[postcode]
    if (flags := _flags(finder, tariffs)) is not None:
        columns["flags"] = flags
    return columns


def _records(source: Path | bytes, filename: str, options: ParcelOptions) -> Records:
    try:
        return read_records(
            source, filename, headers=header_score("destination", "weight", named=options.named())
        )
    except NoHeader as error:
        raise NoHeader(say("pricing.no_header", filename=filename)) from error


def _headed(finder: ColumnFinder, role: str) -> list[str]:
    """The columns whose header says the role, whatever their cells hold."""
    return [header for header in finder.records.frame.columns if words_of(header).role == role]


def _destination(finder: ColumnFinder, tariffs: Sequence[Tariff], *, has_postcode: bool) -> list[str]:
    headed = _headed(finder, "destination")
    if finder.is_named("destination"):
        return finder.destination(tariffs)
    if plain := finder.records.column_named("destination"):
        # No other column can take its place, but a city's may make it more exact.
        chosen = finder.destination(tariffs, needed=False)
        return chosen if plain in chosen else [plain]
    if finder.records.frame.is_empty() or (has_postcode and not headed):
        return headed[:1]
    return finder.destination(tariffs)


def _weight_header(finder: ColumnFinder) -> str | None:
    """The column of weights. `weight_g` wins over a `billed weight`, and any over an estimated one."""
    headers = finder.candidates("weight") or _headed(finder, "weight")
    headers = [header for header in headers if not words_of(header).has("estimated")] or headers
    if "weight_g" in headers:
        headers = [header for header in headers if header.startswith("weight_")]
    if not finder.is_named("weight") and len({*map(unit_in, headers)}) > 1:
        finder.doubt("weight", say("columns.several_fit", role=role_name("weight"), headers=headers), headers)
    return finder.one("weight", needed=True, among=headers)


def _date_header(finder: ColumnFinder) -> str | None:
    plain = None if finder.is_named("date") else finder.records.column_named("date")
    return plain or next(iter(finder.dates() or _headed(finder, "date")), None)


def _weight_unit(
    finder: ColumnFinder, header: str, options: ParcelOptions, tariff: Tariff
) -> tuple[str | None, list[Sentence]]:
    """The unit of a bare weight, and a remark if it was assumed. Only small decimals are taken for kg."""
    if options.weight_unit:
        unit_grams(options.weight_unit)
        return options.weight_unit, []
    if finder.weight_units() or not states_no_unit(header, finder.records.frame[header]):
        return unit_in(header), []
    amounts, unit = numbers(finder.filled(header)).drop_nulls().sort(), finder.likely_unit(header, tariff)
    if unit == "kg" and (amounts != amounts.round()).any() and amounts[len(amounts) // 2] < _USUAL_KILOGRAMS:
        return unit, [say("pricing.unit_assumed", header=header)]
    raise BadInput(say("pricing.no_unit", header=header))


def sides_in(finder: ColumnFinder) -> list[pl.Series]:
    """Each row's three sides, or no columns where the table has no sizes."""
    frame = finder.records.frame
    sides = []
    if any(finder.candidates(role) or finder.is_named(role) for role in SIDES):
        # A column that is empty in every row still belongs to the other two.
        found = [
            finder.one(role, needed=True, among=finder.candidates(role) or _headed(finder, role))
            for role in SIDES
        ]
        if len(headers := [*filter(None, found)]) == len(SIDES):
            is_unmeasured = pl.all_horizontal(
                frame[one].str.contains(_UNMEASURED).fill_null(True) for one in headers
            )
            unmeasured = pl.select(is_unmeasured).to_series()
            shared = next(filter(None, map(length_unit_in, headers)), CENTIMETRE)
            sides = [read_sides(frame[one].set(unmeasured, None), _unit_of(one, shared)) for one in headers]
    # A column of sizes such as XL is about what is in the parcel.
    boxes = [
        header for header in finder.candidates("size") if finder.filled(header).str.contains(r"\d").any()
    ]
    if size := finder.one("size", among=boxes):
        texts = frame[size].set(frame[size].str.contains(_UNMEASURED).fill_null(False), None)
        boxed = read_sizes(texts, _unit_of(size, CENTIMETRE))
        return [side.fill_null(other) for side, other in zip(sides, boxed, strict=True)] if sides else boxed
    return sides


def _unit_of(header: str, default: Decimal) -> Decimal:
    return length_unit_in(header) or default


def _flags(finder: ColumnFinder, tariffs: Sequence[Tariff]) -> pl.Series | None:
    """Each parcel's flags in one cell: those of a column of flags, and of each column named after one."""
    frame, known = finder.records.frame, {flag_key(flag) for flag in flags_of(*tariffs)}
    cells: list[pl.Expr] = [
        pl.when(~frame[header].str.to_lowercase().is_in(_UNFLAGGED)).then(pl.lit(header))
        for header in frame.columns
        if flag_key(header) in known
    ]
    if listed := finder.one("flags"):
        cells.append(pl.lit(frame[listed]))
    return (
        pl.select(pl.concat_str(cells, separator=BETWEEN, ignore_nulls=True)).to_series() if cells else None
    )


def _dates(texts: pl.Series | None, near: date | None) -> dict[str, pl.Series | pl.Expr]:
    if texts is None:
        return {"date": pl.lit(None, pl.Date), "has_bad_date": pl.lit(False)}
    days = dates(texts, near=near)
    return {"date": days, "has_bad_date": unreadable(texts, days)}
