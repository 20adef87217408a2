"""Checks a courier's bill against a tariff and the warehouse's outbound lists."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

import polars as pl

from qd_bills.amounts import money_of
from qd_bills.basis import Basis
from qd_bills.causes import with_causes
from qd_bills.cautions import cautions_of, warnings_of
from qd_bills.claims import (
    DIFFERING,
    HEAVY,
    IS_LINE,
    MISDIRECTED,
    NOT_SHIPPED,
    REPEATED,
    UNPRICED,
    with_claims,
)
from qd_bills.lines import line_of, unbilled_parcels
from qd_bills.month import month_figures
from qd_bills.netting import netted
from qd_bills.options import BillHabits, BillOptions
from qd_bills.pricing import BillPricer, price_bill
from qd_bills.reading import Bill, BillFile, open_bill, read_bill
from qd_bills.report import MOST_LISTED, BillReport, Cause, Columns, Line, TariffUse
from qd_bills.shipments import ShipmentList, check_names, find_list_columns, open_lists, read_shipments
from qd_bills.statement import statement_of
from qd_bills.waybills import waybill_keys
from qd_errors import BadInput
from qd_messages import Sentence, say
from qd_tariff.columns import ask_about
from qd_tariff.formula import LARGEST_AMOUNT, WEIGHT_PLACES, whole
from qd_text.weights import parse_weight, show_weight

# A file's name, and its path or content.
NamedFile = tuple[str, Path | bytes]

_YEARS = range(1990, 2200)


@dataclass(frozen=True)
class BillCheck:
    report: BillReport
    filename: str
    basis: Basis
    # Every entry of the bill, as `with_claims` describes them.
    lines: pl.DataFrame
    # The listed parcels that went by this courier and are on no line.
    unbilled: pl.DataFrame | None
    # What the account should remember for the next check.
    habits: BillHabits


def check_bill(
    basis: Basis,
    bill: NamedFile,
    options: BillOptions,
    *,
    shipments: Sequence[NamedFile] = (),
    habits: BillHabits | None = None,
    progress: Callable[[Sentence], None] | None = None,
) -> BillCheck:
    """Where the options say nothing, the account's `habits` do."""
    habits, tell, pricer = habits or BillHabits(), progress or (lambda _: None), BillPricer(basis)
    _check_options(options)
    tell(say("bills.reading", filenames=[name for name, _ in (bill, *shipments)]))
    file, lists = _opened(bill, shipments, options, basis, habits)
    file = _with_own_weight(file, options, has_lists=bool(lists))
    read = read_bill(file, options, basis.tariffs, basis.latest_day)
    if any(period.first_day or period.last_day for period in basis.periods) and not read.columns.dates:
        raise BadInput(say("bills.no_dates"))
    tell(say("bills.pricing", count=len(read.entries)))
    tolerance = parse_weight(options.tolerance or habits.tolerance or "0", read.columns.weight_unit)
    prepaid = habits.prepaid if options.prepaid is None else options.prepaid
    near = next(iter(read.entries["date"].drop_nulls().head(1)), None) or basis.latest_day
    shipped = read_shipments(lists, read.entries["key"].drop_nulls(), near) if lists else None
    lines = with_claims(
        netted(price_bill(read, pricer).entries), shipped, pricer, whole(tolerance, WEIGHT_PLACES)
    )
    lines, causes = with_causes(lines)
    unbilled = None if shipped is None else shipped.filter("is_ours", ~pl.col("is_billed"))
    report = _report(file, read, lists, lines, unbilled, pricer, causes, tolerance, prepaid)
    habits = habits.with_choice(file.main.headers, file.named)
    for one in lists:
        habits = habits.with_choice(one.records.frame.columns, one.named)
    kept = {"tolerance": show_weight(tolerance) if tolerance else None, "prepaid": prepaid}
    return BillCheck(report, file.filename, basis, lines, unbilled, habits.model_copy(update=kept))


def _check_options(options: BillOptions) -> None:
    if not 0 <= (options.prepaid or 0) <= LARGEST_AMOUNT:
        raise BadInput(say("bills.bad_prepayment", amount=options.prepaid))
    if options.year is not None and options.year not in _YEARS:
        raise BadInput(say("bills.bad_year", year=str(options.year)))


def _opened(
    bill: NamedFile, shipments: Sequence[NamedFile], options: BillOptions, basis: Basis, habits: BillHabits
) -> tuple[BillFile, list[ShipmentList]]:
    """The files with their columns. Every doubt about any of them is raised in one error."""
    with ThreadPoolExecutor(1) as pool:
        opening = [(name, pool.submit(open_lists, source, name, options)) for name, source in shipments]
        file = open_bill(bill[1], bill[0], options, basis.tariffs, habits, needs_waybill=bool(shipments))
        tables = [(name, records) for name, future in opening for records in future.result()]
    lists = []
    if tables:
        waybills = file.main.records.frame[file.columns.waybill] if file.columns.waybill else pl.Series([""])
        billed = waybill_keys(waybills).drop_nulls()
        lists = [
            find_list_columns(records, name, options, habits, basis.tariffs, billed)
            for name, records in tables
        ]
    ask_about(
        [
            *file.columns.doubts,
            *check_names(lists, options),
            *(doubt for one in lists for doubt in one.doubts),
        ]
    )
    return file, lists


def _with_own_weight(file: BillFile, options: BillOptions, *, has_lists: bool) -> BillFile:
    """A tolerance with no list is meant for the bill's own column of the warehouse's weights."""
    columns = file.columns
    if not options.tolerance or has_lists or columns.own_weight:
        return file
    if not columns.likely_own_weight:
        raise BadInput(say("bills.tolerance_alone"))
    return replace(file, columns=replace(columns, own_weight=columns.likely_own_weight))


def _report(
    file: BillFile,
    bill: Bill,
    lists: list[ShipmentList],
    lines: pl.DataFrame,
    unbilled: pl.DataFrame | None,
    pricer: BillPricer,
    causes: list[Cause],
    tolerance: Decimal,
    prepaid: Decimal | None,
) -> BillReport:
    statement = statement_of(bill, lines, prepaid)
    difference, charged, claim = pl.col("difference"), pl.col("charged"), pl.col("claim")

    def listed(which: pl.Expr, order: pl.Expr) -> list[Line]:
        largest = lines.filter(which).sort(order, nulls_last=True, maintain_order=True).head(MOST_LISTED)
        return [line_of(row) for row in largest.iter_rows(named=True)]

    return BillReport(
        **_figures(lines),
        warnings=list(warnings_of(lines, pricer.basis, has_lists=bool(lists))),
        columns=_columns_used(file),
        shipment_columns=[one.columns for one in lists],
        currency=pricer.basis.currency,
        priced_by=_tariffs_used(lines, pricer.basis),
        tolerance_g=tolerance,
        misdirected=lines["is_misdirected"].sum() if lists else None,
        not_shipped=lines["is_not_shipped"].sum() if lists else None,
        not_billed=None if unbilled is None else len(unbilled),
        skipped=len(bill.skipped_rows),
        prepaid_amount=statement.prepaid if statement.prepaid or prepaid is not None else None,
        payable=statement.billed - statement.prepaid if statement.prepaid or prepaid is not None else None,
        statement=statement,
        month=month_figures(lines, pricer.basis),
        causes=causes,
        differing_lines=listed(DIFFERING, -difference.abs()),
        unpriced_lines=listed(UNPRICED, -charged),
        repeated_lines=listed(REPEATED, -charged),
        heavy_lines=listed(HEAVY, pl.col("own_expected") - pl.col("expected")),
        misdirected_lines=listed(MISDIRECTED, -claim),
        not_shipped_lines=listed(NOT_SHIPPED, -charged),
        not_billed_parcels=[] if unbilled is None else list(unbilled_parcels(unbilled.head(MOST_LISTED))),
        skipped_rows=bill.skipped_rows[:MOST_LISTED],
        cautions=[*bill.cautions, *cautions_of(bill.columns, lists, lines, pricer)],
    )


def _figures(lines: pl.DataFrame) -> dict[str, int | Decimal]:
    charged, difference = pl.col("charged"), pl.col("difference").filter(IS_LINE)
    counts = lines.select(
        lines=IS_LINE.sum(),
        matched=(difference == 0).sum(),
        differing=DIFFERING.sum(),
        unpriced=UNPRICED.sum(),
        overcharged=(difference > 0).sum(),
        undercharged=(difference < 0).sum(),
        repeats=REPEATED.sum(),
        heavy=HEAVY.sum(),
    )
    cents = lines.select(
        charged_amount=charged.filter(IS_LINE).sum(),
        overcharged_amount=difference.clip(lower_bound=0).sum(),
        undercharged_amount=-difference.clip(upper_bound=0).sum(),
        unpriced_amount=charged.filter(UNPRICED).sum(),
        repeated_amount=charged.filter(REPEATED).sum(),
        heavy_cost=(pl.col("expected") - pl.col("own_expected")).sum(),
        not_shipped_amount=charged.filter(NOT_SHIPPED).sum(),
        at_stake=pl.col("claim").sum(),
    )
    return counts.row(0, named=True) | {column.name: money_of(column.item()) for column in cents}


def _columns_used(file: BillFile) -> Columns:
    columns = file.columns
    return Columns(
        worksheet=file.main.name,
        header_row=file.main.records.header_row,
        destination=columns.destination,
        weight=columns.weight or "",
        weight_unit=columns.weight_unit,
        amount=" + ".join(columns.money.amount),
        date=next(iter(columns.dates), None),
        waybill=columns.waybill,
        own_weight=columns.own_weight,
        kind=columns.kind,
    )


def _tariffs_used(lines: pl.DataFrame, basis: Basis) -> list[TariffUse]:
    priced = lines.select("tariff", "date", is_priced=IS_LINE & pl.col("expected").is_not_null()).filter(
        "is_priced"
    )
    days = priced.group_by("tariff").agg(pl.len(), first=pl.col("date").min(), last=pl.col("date").max())
    return [
        TariffUse(
            run_id=basis.periods[index].run_id,
            quote=basis.periods[index].quote,
            first_day=first,
            last_day=last,
            lines=count,
        )
        for index, count, first, last in days.sort("tariff").iter_rows()
    ]
