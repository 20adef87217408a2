"""The workbook that goes back to the courier."""

from decimal import Decimal

import polars as pl

from qd_bills.lines import DIFFERING, HEAVY, REPEATED, UNPRICED, heavy_line, line_of
from qd_bills.pricing import PricedBill
from qd_bills.report import BillReport
from qd_tariff.rating import explain
from qd_tariff.spreadsheet import Value, workbook_bytes
from qd_text.weights import KILOGRAM, show_number

_PARCEL: list[Value] = ["Row 行号", "Waybill 运单号", "Destination 目的地", "Weight 重量 (kg)"]
_LINE: list[Value] = [
    *_PARCEL,
    "Date 日期",
    "Charged 账单金额",
    "Tariff 报价金额",
    "Difference 差额",
    "Reason 原因",
    "Working 计算过程",
    "Quote cells 报价单元格",
]
_HEAVY: list[Value] = [*_PARCEL, "Own weight 仓库重量 (kg)", "Cost 多收金额"]


def bill_workbook(report: BillReport, priced: PricedBill) -> bytes:
    summary: list[list[Value]] = [["Summary 汇总", "Lines 票数", "Difference 差额"]]
    summary += [[text.strip()] for text in report.summary()]
    summary += [[cause.text, cause.lines, cause.difference] for cause in report.causes]
    worksheets = {
        "Differences 差异": _lines(priced, DIFFERING),
        "Unpriced 未计价": _lines(priced, UNPRICED),
        "Repeats 重复": _lines(priced, REPEATED.any().over("waybill")) if report.repeats else [],
        "Too heavy 超重": _heavy(priced),
    }
    return workbook_bytes(
        {"Summary 汇总": summary} | {name: rows for name, rows in worksheets.items() if len(rows) > 1}
    )


def _lines(priced: PricedBill, which: pl.Expr) -> list[list[Value]]:
    rows = [_LINE]
    for row in priced.lines.filter(which).iter_rows(named=True):
        line, steps = line_of(row), list(explain(priced.spans[row["span"]].terms, row["weight"]))
        working = "; ".join(text for text, _ in steps)
        cells = " ".join(dict.fromkeys(cell for _, used in steps for cell in used))
        parcel = (line.row, line.waybill, line.destination, _kilograms(line.weight_g), line.date)
        rows.append([*parcel, line.charged, line.expected, line.difference, line.reason, working, cells])
    return rows


def _heavy(priced: PricedBill) -> list[list[Value]]:
    rows = [_HEAVY]
    for line in map(heavy_line, priced.lines.filter(HEAVY).iter_rows(named=True)):
        rows.append(
            [
                line.row,
                line.waybill,
                line.destination,
                _kilograms(line.weight_g),
                _kilograms(line.own_weight_g),
                line.cost,
            ]
        )
    return rows


def _kilograms(grams: Decimal | None) -> Decimal | None:
    return None if grams is None else Decimal(show_number(grams / KILOGRAM))
