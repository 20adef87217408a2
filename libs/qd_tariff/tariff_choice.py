"""Which of several tariffs prices each line of a table."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import polars as pl

from qd_messages import Sentence, say
from qd_tariff.placements import distinct_rows
from qd_tariff.rows import Tariff
from qd_text.spelling import fold


class TariffInForce(NamedTuple):
    tariff: Tariff
    first_day: date | None = None
    last_day: date | None = None
    # Its account's full name, and then any other text by which a cell may choose that account.
    names: tuple[str, ...] = ()


def chosen_tariffs(
    parcels: pl.DataFrame, tariffs: Sequence[TariffInForce], accounts: pl.Series | None
) -> pl.DataFrame:
    """The parcels with each one's `tariff` by its `date` and its account, or with a `fault`."""
    by_name: dict[str, list[int]] = {}
    for index, one in enumerate(tariffs):
        for name in {*map(fold, one.names)}:
            by_name.setdefault(name, []).append(index)

    def choice(day: date, cell: str) -> tuple[int | None, str | None]:
        indexes = range(len(tariffs)) if accounts is None else by_name.get(fold(cell), [])
        if accounts is not None and (
            fault := _fault_of(cell, {tariffs[index].names[0] for index in indexes})
        ):
            return None, fault.worded()
        return next((index for index in indexes if _holds(tariffs[index], day)), None), None

    cells = pl.lit("") if accounts is None else accounts.fill_null("")
    keys, which = distinct_rows(parcels.select("date").with_columns(cell=cells))
    schema = {"tariff": pl.Int32, "fault": pl.String}
    chosen = pl.DataFrame([choice(*key) for key in keys.iter_rows()], schema, orient="row")[which]
    return parcels.with_columns(chosen["tariff"], pl.col("fault").fill_null(chosen["fault"]))


def _fault_of(cell: str, accounts: set[str]) -> Sentence | None:
    if not accounts:
        return say("pricing.no_account_named", name=cell[:60])
    return say("pricing.several_accounts", name=cell[:60]) if len(accounts) > 1 else None


def _holds(one: TariffInForce, day: date) -> bool:
    return (one.first_day or date.min) <= day <= (one.last_day or date.max)
