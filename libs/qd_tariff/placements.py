"""The placement of each of a column of parcels. Each distinct address is looked up once."""

from collections.abc import Sequence
from datetime import date

import polars as pl

from qd_messages import say, verbatim
from qd_sheets.columns import per_value
from qd_tariff.postcodes import MOST_ZEROS_LOST, bounds
from qd_tariff.provisions import conditions_of
from qd_tariff.rows import Tariff
from qd_tariff.schedule import Placement, Schedules
from qd_tariff.spans import no_price
from qd_text.places.spellings import TO_DISTRICT

_MANY = 500
_DIGITS = "^[0-9]+$"


def placements_of(parcels: pl.DataFrame, tariffs: Sequence[Schedules]) -> tuple[list[Placement], pl.Series]:
    """The distinct placements, and each parcel's index among them."""
    found: dict[Placement, int] = {}

    def index(placement: Placement) -> int:
        return found.setdefault(placement, len(found))

    def look_up(keys: pl.DataFrame, schedules: Schedules, day: date | None) -> pl.Series:
        placements = (schedules.find(address, day, postcode) for address, postcode in keys.iter_rows())
        return pl.Series([*map(index, placements)], dtype=pl.UInt32)

    def place(part: pl.DataFrame, schedules: Schedules, day: date | None) -> pl.Series:
        addresses = _shortened(part["address"].fill_null(""), schedules)
        keys, which = distinct_rows(pl.DataFrame([addresses, part["postcode"].fill_null("")]))
        alike, kind = distinct_rows(keys.with_columns(_stand_in(keys, schedules.tariff)))
        indexes = look_up(alike, schedules, day).gather(kind)
        if len(alike) < len(keys):
            # A reason names its own postcode, and not the one that stood in for it.
            faulty = [number for (schedule, _), number in found.items() if not schedule.spans[0].is_placed]
            again = indexes.is_in(faulty).arg_true()
            indexes.scatter(again, look_up(keys[again], schedules, day))
        return indexes.gather(which)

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
    numbered = keys.with_row_index()
    varying = [column.name for column in keys if len(keys) > 1 and column.ne_missing(column.head(1)).any()]
    firsts = numbered.select(pl.col("index").first().over(varying or keys.columns)).to_series()
    is_first = firsts == numbered["index"]
    return keys.filter(is_first), (is_first.cum_sum() - 1).gather(firsts)


def _stand_in(keys: pl.DataFrame, tariff: Tariff) -> pl.Expr:
    """A stand-in for each postcode, shared by all that the tariff's ranges treat alike.

    A chart has far fewer ranges than a list has postcodes.
    """
    ranges = [entry.postcodes for entry in tariff.zones if entry.postcodes]
    ranges += [listed for when in conditions_of(tariff) for listed in when.postcodes]
    postcode = pl.col("postcode")
    if len(keys) < len(ranges) + _MANY:
        return postcode
    edges = pl.lit(pl.Series(sorted({edge for one in ranges for edge in bounds(one)}), dtype=pl.String))
    # However many zeros a postcode turns out to have lost, its stand-in must lie between the same edges.
    padded = (pl.lit("0" * zeros) + postcode for zeros in range(MOST_ZEROS_LOST + 1))
    ranks = (edges.search_sorted(one, side="right") for one in padded)
    unless_digits = pl.when(~postcode.str.contains(_DIGITS)).then(postcode)
    alike = [pl.col("address"), postcode.str.len_bytes(), unless_digits, *ranks]
    return postcode.first().over(one.alias(str(number)) for number, one in enumerate(alike))


def _shortened(addresses: pl.Series, schedules: Schedules) -> pl.Series:
    """The addresses without their streets: a million of them lie in a few thousand districts."""
    if addresses.head(_MANY * 2).n_unique() <= _MANY:
        return addresses
    starts = addresses.str.extract(TO_DISTRICT)
    is_enough = per_value(starts, schedules.destinations.is_settled_by, pl.Boolean)
    return starts.zip_with(is_enough.fill_null(False), addresses)
