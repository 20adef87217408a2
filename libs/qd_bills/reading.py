"""A bill as lines: its header and columns found, and its totals left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from qd_bills import words
from qd_bills.columns import Headers, header_score
from qd_bills.destinations import DestinationFinder, addresses_of
from qd_bills.options import BillOptions
from qd_bills.report import Columns
from qd_errors import BadInput
from qd_sheets.columns import TOTAL, dates, numbers
from qd_sheets.records import NoHeader, Records, read_records
from qd_tariff.bulk import read_weights
from qd_tariff.rows import Tariff
from qd_text.weights import UNIT_GRAMS, show_weight, unit_grams, unit_in

# Whole numbers with a median of this or more are grams.
_GRAMS_FROM = 100
_LARGEST_AMOUNT = 10**12


@dataclass(frozen=True)
class Bill:
    columns: Columns
    # row, waybill, date, address, weight, own_weight and charged (in cents); null where unreadable.
    # date_text, weight_text and amount_text hold the cells as they are written.
    lines: pl.DataFrame
    skipped_rows: list[int]
    cautions: list[str]
    other_dates: list[str]


def read_bill(source: Path | bytes, filename: str, options: BillOptions, tariffs: Sequence[Tariff]) -> Bill:
    records = _records(source, filename, options)
    if records.frame.is_empty():
        raise BadInput(f"{filename}: worksheet {records.worksheet} has no lines under its header")
    headers = Headers(records, options)
    weight, amount, own_weight = headers.weight(), headers.amount(), headers.own_weight()
    destination = [headers.named("destination", text) for text in options.destination]
    destination = destination or DestinationFinder(headers, tariffs).find()
    unit_column = next(
        (name for name in headers.candidates("unit") if _holds_units(headers.sample[name])), None
    )
    stated = options.weight_unit or unit_in(weight)
    unit = stated or _likely_unit(headers.sample[weight], tariffs[0])
    unit_grams(unit)
    date, *other_dates = headers.dates() or [""]
    columns = Columns(
        worksheet=records.worksheet,
        header_row=records.header_row,
        destination=destination,
        weight=weight,
        weight_unit=unit,
        amount=amount,
        date=date or None,
        waybill=headers.waybill(),
        own_weight=own_weight,
    )
    addresses, at_odds = addresses_of(records.frame, destination)
    texts = _texts(records, columns, None if stated else unit_column).with_columns(address=addresses)
    is_line = _is_line(texts, records.frame, columns)
    if not is_line.any():
        raise BadInput(f"{filename}: worksheet {records.worksheet} has totals or notes, but no lines")
    bare = not stated and texts["weight_text"].str.contains(r"\d$").any()
    cautions = (
        [f"{weight} states no unit, and was read as {unit}; --weight-unit sets another."] if bare else []
    )
    if at_odds:
        cautions.append(
            f"On {at_odds:,} lines the columns name different places, and {destination[0]} was used."
        )
    skipped = texts["row"].filter(~is_line).to_list()
    return Bill(columns, _parsed(texts.filter(is_line), columns), skipped, cautions, other_dates)


def _records(source: Path | bytes, filename: str, options: BillOptions) -> Records:
    try:
        return read_records(
            source, filename, headers=lambda row: header_score(row, options), worksheet=options.worksheet
        )
    except NoHeader as error:
        raise NoHeader(
            f"{filename}: no row looks like a bill's header; "
            "name its columns with --destination, --weight and --amount"
        ) from error


def _holds_units(texts: pl.Series) -> bool:
    return texts.str.to_lowercase().is_in(list(UNIT_GRAMS)).sum() * 2 > texts.count()


def _likely_unit(weights: pl.Series, tariff: Tariff) -> str:
    edges = (row.limit_top or row.increment_weight for row in tariff.details)
    if any(show_weight(edge).endswith(("lb", "oz")) for edge in edges if edge):
        return "lb"
    amounts = numbers(weights).drop_nulls().sort()
    is_whole = (amounts == amounts.round()).all()
    return "g" if len(amounts) and is_whole and amounts[len(amounts) // 2] >= _GRAMS_FROM else "kg"


def _texts(records: Records, columns: Columns, unit_column: str | None) -> pl.DataFrame:
    frame = records.frame
    blank = pl.repeat(None, len(frame), dtype=pl.String, eager=True)
    roles = {
        "waybill": columns.waybill,
        "date_text": columns.date,
        "weight_text": columns.weight,
        "own_weight_text": columns.own_weight,
        "amount_text": columns.amount,
    }
    texts = pl.DataFrame({name: frame[header] if header else blank for name, header in roles.items()})
    if unit_column:
        texts = texts.with_columns(pl.col("weight_text") + frame[unit_column].fill_null(""))
    return texts.with_columns(row=records.rows)


def _is_line(texts: pl.DataFrame, frame: pl.DataFrame, columns: Columns) -> pl.Series:
    """Whether each row is a parcel's, and not a total, a note or the header again."""
    waybill, address, weight, amount = map(pl.col, ("waybill", "address", "weight_text", "amount_text"))
    has_waybill = (waybill.str.contains(words.WAYBILL) & ~waybill.str.contains(TOTAL)).fill_null(False)
    has_date = pl.col("date_text").str.contains(r"^\d{2}").fill_null(False)
    has_address = (address != "") & ~address.str.contains(TOTAL)
    is_sure = texts.lazy().select(has_waybill & has_address).collect().to_series()
    doubtful = (~is_sure).arg_true()
    labelled = frame[doubtful].select(pl.any_horizontal(pl.all().str.contains(TOTAL)).fill_null(False))
    is_total = pl.lit(labelled.to_series()) & ~(has_date & has_address & (not columns.waybill))
    is_text = weight.eq_missing(columns.weight) | (weight.eq_missing(address) & amount.eq_missing(address))
    has_figures = (weight.is_not_null() | amount.is_not_null()) & ~is_text
    is_line = (has_waybill | (has_figures & (has_address | has_date))) & ~is_total
    return is_sure.scatter(doubtful, texts[doubtful].select(is_line).to_series())


def _parsed(texts: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    amounts = numbers(texts["amount_text"])
    amounts = pl.select(pl.when(amounts.abs() < _LARGEST_AMOUNT).then(amounts)).to_series()
    own_unit = unit_in(columns.own_weight or "") or columns.weight_unit
    return texts.with_columns(
        date=dates(texts["date_text"]),
        weight=read_weights(texts["weight_text"], columns.weight_unit),
        own_weight=read_weights(texts["own_weight_text"], own_unit),
        charged=(amounts * 100).round(mode="half_away_from_zero").cast(pl.Int64),
    )
