import io
from datetime import datetime

import openpyxl

from qd_bills.basis import Basis, BillTariff
from qd_bills.workbook import claim_workbook, full_workbook
from tests.bills.bills import TARIFF, as_csv, checked, with_extra

LINES = with_extra(lambda waybill, *_: {"WB000019": 1, "WB000001": -0.3}.get(waybill, 0))
OWN = {"WB000002": 5, "WB000004": 2.2}
LIST = as_csv([["=1+1", line[0], OWN.get(line[0], line[4])] for line in LINES], "货主,运单号,重量")
BASIS = Basis([BillTariff(TARIFF, quote="六月报价.xlsx")], account="杭州仓/示例/一部")


def opened(content):
    return openpyxl.load_workbook(io.BytesIO(content))


def test_the_claim_is_in_the_couriers_language_with_claims_only_and_adds_up():
    book = opened(claim_workbook(checked(as_csv([*LINES, LINES[0]]), BASIS, [LIST])))
    facts = {row[0]: row[1] or row[2] for row in book["汇总"].values}
    assert (facts["账户"], facts["账期"], facts["报价依据"]) == (
        "杭州仓/示例/一部",
        "2026-06-01 至 2026-06-10",
        "六月报价.xlsx",
    )
    header, *rows, total = book["索赔明细"].values
    claims = {row[2]: dict(zip(header, row, strict=True)) for row in rows}
    assert {waybill: claim["索赔原因"] for waybill, claim in claims.items()} == {
        "WB000002": "重量偏高",
        "WB000019": "价格不符",
        "WB000000": "重复计费",
    }
    heavy = claims["WB000002"]
    assert (heavy["日期"], heavy["计费重量 (kg)"], heavy["仓库重量 (kg)"]) == (datetime(2026, 6, 1), 7.2, 5)
    assert claims["WB000019"]["计算过程"].endswith("15 + 2 × 12 = 39")
    assert all(round(row[7] - row[8], 2) == row[9] for row in (*rows, total))
    assert total[9] == facts["合计"] == 4.8
    assert book["索赔明细"]["J2"].number_format == "#,##0.00"


def test_the_claim_can_be_english_or_a_csv():
    check = checked(as_csv(LINES), BASIS)
    assert opened(claim_workbook(check, language="en")).sheetnames == ["Summary", "Claims"]
    assert claim_workbook(check, "csv").decode().splitlines()[1].startswith("bill,21,WB000019,2026-06-01")


def test_the_full_workbook_has_every_line_and_merchant_and_no_formula():
    check = checked(as_csv([*LINES, ["WB8", "", "\x1b[2J", "", "?", 1]]), BASIS, [LIST])
    book = opened(full_workbook(check))
    assert (book["All lines"].max_row, list(book["Merchants"].values)[1][:2]) == (212, ("=1+1", 210))
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert "\x1b" not in check.report.describe()
