"""Each line of a bill beside the tariff's price for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from qd_bills.reading import Bill
from qd_errors import BadInput
from qd_tariff.bulk import Priced, per_span, price_columns
from qd_tariff.rows import Tariff
from qd_tariff.schedule import Schedules, Span
from qd_tariff.wording import show_band


@dataclass(frozen=True)
class PricedBill:
    # The bill's lines, with: expected, own_expected and difference (in cents), priced_as, band, reason,
    # is_evidence, and span, which indexes `spans`.
    lines: pl.DataFrame
    spans: list[Span]


def price_bill(bill: Bill, tariffs: Sequence[Tariff], *, by_date: bool) -> PricedBill:
    """Without `by_date`, the last tariff prices every line."""
    if len({tariff.currency for tariff in tariffs}) > 1:
        raise BadInput("the account's tariffs are in different currencies; check the bill against one run")
    if by_date and not bill.columns.date:
        raise BadInput(
            "the bill has no column of dates to choose each line's tariff by; pass --date, or a run"
        )
    tariffs = sorted(tariffs, key=_start) if by_date else tariffs[-1:]
    lines = bill.lines.with_columns(tariff=0)
    if by_date:
        starts = pl.Series([_start(tariff) for tariff in tariffs])
        lines = lines.with_columns(
            tariff=starts.search_sorted(lines["date"].fill_null(date.min), side="right").cast(pl.Int64) - 1
        )
    parts, spans = [], list[Span]()
    for (index,), part in lines.partition_by("tariff", as_dict=True).items():
        schedules = Schedules(tariffs[max(int(str(index)), 0)])
        faults = part.select(_fault(dates_matter=schedules.is_dated, by_date=by_date)).to_series()
        priced = price_columns(schedules, part["address"], part["weight"], days=part["date"], faults=faults)
        own = None
        if bill.columns.own_weight:
            own = price_columns(
                schedules, part["address"], part["own_weight"], days=part["date"], faults=faults
            )
        parts.append(_with_prices(part, priced, own, len(spans)))
        spans += priced.spans
    lines = pl.concat(parts).with_columns(difference=pl.col("charged") - pl.col("expected"))
    return PricedBill(lines.sort("row") if len(parts) > 1 else lines, spans)


def _start(tariff: Tariff) -> date:
    return tariff.effective_date or date.min


def _fault(*, dates_matter: bool, by_date: bool) -> pl.Expr:
    no_date = pl.col("date").is_null() & (by_date or pl.col("date_text").is_not_null() & dates_matter)
    return (
        pl.when(pl.col("weight").is_null())
        .then(_unreadable("weight"))
        .when(pl.col("charged").is_null())
        .then(_unreadable("amount"))
        .when(no_date)
        .then(_unreadable("date"))
        .when(pl.col("tariff") < 0)
        .then(pl.lit("no tariff was in force on its date"))
    )


def _unreadable(role: str) -> pl.Expr:
    quoted = pl.lit(f"the {role} `") + pl.col(f"{role}_text").str.head(40) + "` cannot be read"
    return quoted.fill_null(f"the {role} is empty")


def _with_prices(part: pl.DataFrame, priced: Priced, own: Priced | None, first_span: int) -> pl.DataFrame:
    freight = [span.terms[0].row if span.terms else None for span in priced.spans]
    return part.with_columns(priced.frame["span"]).with_columns(
        expected=priced.frame["price"].cast(pl.Int64),
        own_expected=own.frame["price"].cast(pl.Int64) if own else pl.lit(None, pl.Int64),
        span=pl.col("span") + first_span,
        priced_as=priced.frame["priced_as"],
        band=per_span([row and show_band(row.limit_bottom, row.limit_top) for row in freight]),
        reason=per_span([span.reason or None for span in priced.spans]),
        is_evidence=per_span([span.is_placed for span in priced.spans], pl.Boolean),
    )
