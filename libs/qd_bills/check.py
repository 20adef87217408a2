"""Checks a courier's bill against a tariff."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import polars as pl

from qd_bills.causes import with_causes
from qd_bills.lines import DIFFERING, HEAVY, REPEATED, UNPRICED, heavy_line, line_of
from qd_bills.options import BillOptions
from qd_bills.pricing import PricedBill, price_bill
from qd_bills.reading import Bill, read_bill
from qd_bills.report import MOST_LISTED, BillReport, Cause
from qd_bills.workbook import bill_workbook
from qd_errors import BadInput
from qd_tariff.formula import LARGEST_AMOUNT, WEIGHT_PLACES, decimal, whole
from qd_tariff.rows import Tariff
from qd_tariff.schedule import turning_days
from qd_tariff.wording import show_some
from qd_text.weights import parse_weight


@dataclass(frozen=True)
class BillCheck:
    report: BillReport
    _priced: PricedBill

    def workbook(self) -> bytes:
        """An xlsx for the courier: every line in question, with its working."""
        return bill_workbook(self.report, self._priced)


def check_bill(
    tariffs: Sequence[Tariff],
    source: Path | bytes,
    filename: str,
    options: BillOptions,
    *,
    by_date: bool = False,
    progress: Callable[[str], None] | None = None,
) -> BillCheck:
    """`by_date` prices each line by the latest of the tariffs that is effective on its date."""
    if not tariffs:
        raise BadInput("there is no tariff to check the bill against")
    if options.tolerance and not options.own_weight:
        raise BadInput("a tolerance needs the column of the warehouse's own weights: pass --own-weight")
    if not 0 <= (options.prepaid or 0) <= LARGEST_AMOUNT:
        raise BadInput(f"{options.prepaid} cannot be the prepayment for a waybill")
    tell = progress or (lambda _: None)
    tell(f"Reading {filename}")
    bill = read_bill(source, filename, options, tariffs)
    tolerance = parse_weight(options.tolerance or "0", bill.columns.weight_unit)
    tell(f"Pricing {len(bill.lines):,} lines")
    priced = price_bill(bill, tariffs, by_date=by_date)
    lines, causes = with_causes(priced.lines)
    excess = pl.col("weight") - pl.col("own_weight")
    lines = lines.with_columns(
        is_repeat=pl.col("waybill").is_not_null() & ~pl.col("waybill").is_first_distinct(),
        is_heavy=((pl.col("own_weight") > 0) & (excess > whole(tolerance, WEIGHT_PLACES))).fill_null(False),
    )
    cautions = bill.cautions + _cautions(bill, tariffs, dates_matter=by_date or bool(turning_days(*tariffs)))
    report = _report(bill, lines, tariffs[-1].currency, options.prepaid, causes, cautions)
    return BillCheck(report, PricedBill(lines, priced.spans))


def _report(
    bill: Bill,
    lines: pl.DataFrame,
    currency: str,
    prepaid: Decimal | None,
    causes: list[Cause],
    cautions: list[str],
) -> BillReport:
    difference, charged = pl.col("difference"), pl.col("charged")
    counts = lines.select(
        lines=pl.len(),
        matched=(difference == 0).sum(),
        differing=DIFFERING.sum(),
        unpriced=UNPRICED.sum(),
        overcharged=(difference > 0).sum(),
        undercharged=(difference < 0).sum(),
        repeats=REPEATED.sum(),
        heavy=HEAVY.sum(),
    ).row(0, named=True)
    cents = lines.select(
        charged_amount=charged.sum(),
        overcharged_amount=difference.clip(lower_bound=0).sum(),
        undercharged_amount=-difference.clip(upper_bound=0).sum(),
        unpriced_amount=charged.filter(UNPRICED).sum(),
        repeated_amount=charged.filter(REPEATED).sum(),
        at_stake=pl.when(REPEATED).then(charged).otherwise(difference).clip(lower_bound=0).sum(),
        heavy_cost=(pl.col("expected") - pl.col("own_expected")).filter(HEAVY).sum(),
    ).row(0, named=True)
    money = {name: decimal(amount, 2) for name, amount in cents.items()}
    if prepaid is not None:
        money["prepaid_amount"] = round(prepaid * (counts["lines"] - counts["repeats"]), 2)
        money["payable"] = money["charged_amount"] - money["prepaid_amount"]

    def listed(which: pl.Expr, order: pl.Expr) -> list[dict[str, object]]:
        return lines.filter(which).sort(order, "row", nulls_last=True).head(MOST_LISTED).to_dicts()

    return BillReport(
        **counts,
        **money,
        columns=bill.columns,
        currency=currency,
        skipped=len(bill.skipped_rows),
        skipped_rows=bill.skipped_rows[:MOST_LISTED],
        causes=causes,
        differing_lines=[line_of(line) for line in listed(DIFFERING, -difference.abs())],
        unpriced_lines=[line_of(line) for line in listed(UNPRICED, -charged)],
        repeated_lines=[line_of(line) for line in listed(REPEATED, -charged)],
        heavy_lines=[heavy_line(line) for line in listed(HEAVY, pl.col("own_expected") - pl.col("expected"))],
        cautions=cautions,
    )


def _cautions(bill: Bill, tariffs: Sequence[Tariff], *, dates_matter: bool) -> list[str]:
    cautions = []
    for role in ("date", "own_weight"):
        rows = bill.lines.filter(pl.col(f"{role}_text").is_not_null() & pl.col(role).is_null())["row"]
        if len(rows):
            header = getattr(bill.columns, role)
            cautions.append(f"{header} cannot be read in row {show_some(rows.cast(pl.String).to_list())}.")
    if dates_matter and bill.other_dates:
        cautions.append(
            f"Lines are dated by {bill.columns.date}, not {show_some(bill.other_dates)}; --date sets another."
        )
    if dates_matter and (undated := bill.lines["date_text"].null_count()):
        cautions.append(f"Prices depend on the date, and {undated:,} lines have none.")
    if not bill.columns.waybill:
        cautions.append("No column of waybills was found, so repeats were not looked for.")
    notes = list(dict.fromkeys(note.cell for tariff in tariffs for note in tariff.notes if note.not_priced))
    if notes:
        cautions.append(f"The quote names charges that are not priced here ({show_some(notes)}).")
    return cautions
