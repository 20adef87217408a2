"""The placement of each of a column of parcels. Each distinct address is looked up once."""

from collections.abc import Sequence
from datetime import date

import polars as pl

from qd_messages import say, verbatim
from qd_sheets.columns import per_value
from qd_tariff.schedule import Placement, Schedules
from qd_tariff.spans import no_price
from qd_text.places.spellings import TO_DISTRICT

_MANY = 500


def placements_of(parcels: pl.DataFrame, tariffs: Sequence[Schedules]) -> tuple[list[Placement], pl.Series]:
    """The distinct placements, and each parcel's index among them."""
    found: dict[Placement, int] = {}

    def index(placement: Placement) -> int:
        return found.setdefault(placement, len(found))

    def place(part: pl.DataFrame, schedules: Schedules, day: date | None) -> pl.Series:
        addresses = _shortened(part["address"].fill_null(""), schedules)
        keys = pl.DataFrame([addresses, part["postcode"].fill_null("")])
        distinct, which = distinct_rows(keys)
        indexes = [
            index(schedules.find(address, day, postcode)) for address, postcode in distinct.iter_rows()
        ]
        return pl.Series(indexes, dtype=pl.UInt32).gather(which)

    faults = parcels["fault"]
    if parcels["tariff"].has_nulls():
        no_tariff = pl.when(pl.col("tariff").is_null()).then(pl.lit(say("rating.no_tariff").worded()))
        faults = parcels.select(pl.col("fault").fill_null(no_tariff)).to_series()
    which = per_value(faults, lambda fault: index(Placement(no_price(verbatim(fault)))), pl.UInt32)
    sound = parcels.select("address", "postcode", "tariff", "date").with_row_index().filter(faults.is_null())
    for number, schedules in enumerate(tariffs):
        own = sound.filter(pl.col("tariff") == number)
        for day, part in _by_period(own, schedules):
            which.scatter(part["index"], place(part, schedules, day))
    return list(found), which


def _by_period(parcels: pl.DataFrame, schedules: Schedules) -> list[tuple[date | None, pl.DataFrame]]:
    periods = {day: schedules.period(day) for day in parcels["date"].unique()} if schedules.is_dated else {}
    if len({*periods.values()}) <= 1:
        return [(next(iter(periods.values()), None), parcels)]
    dated = parcels.with_columns(pl.col("date").replace_strict(periods, return_dtype=pl.Date))
    return [(part["date"][0], part) for part in dated.partition_by("date")]


def distinct_rows(keys: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """The distinct rows, and each row's index among them."""
    distinct = keys.unique()
    return distinct, keys.join(distinct.with_row_index(), on=keys.columns, maintain_order="left")["index"]


def _shortened(addresses: pl.Series, schedules: Schedules) -> pl.Series:
    """The addresses without their streets: a million of them lie in a few thousand districts."""
    if addresses.head(_MANY * 2).n_unique() <= _MANY:
        return addresses
    starts = addresses.str.extract(TO_DISTRICT)
    is_enough = per_value(starts, schedules.destinations.is_settled_by, pl.Boolean)
    return starts.zip_with(is_enough.fill_null(False), addresses)
