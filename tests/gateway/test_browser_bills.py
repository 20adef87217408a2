"""Checking a bill, and comparing tariffs, in the console."""

from decimal import Decimal

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.gateway.bills import priced_parcels, write_bill, write_list
from tests.gateway.browsing import go, press
from tests.gateway.serving import converge

pytestmark = pytest.mark.browser


def test_a_bill_is_checked_after_its_question_and_then_promotes(
    visit, gateway, client, may, account, tmp_path
):
    run = converge(client, may, **account)
    parcels = priced_parcels(client, run)
    page = visit(gateway)
    go(page, f"/bill?id={run['run_id']}")
    page.get_by_label("Drop the courier's bill").set_input_files(
        write_bill(tmp_path / "wrong.csv", parcels, 6)
    )
    press(page, "Check the bill")
    page.get_by_label("扫描重量").check()
    press(page, "Check the bill")
    expect(
        page.get_by_role("heading", name=f"{len(parcels) - 6} of {len(parcels)} lines match")
    ).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download the claim")
    download.value.save_as(tmp_path / "differences.xlsx")
    assert "YT7000000005" in str(
        [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "differences.xlsx")]
    )

    page.get_by_role("link", name="may.xlsx").first.click()
    press(page, "Confirm and promote")
    page.get_by_label("Courier's bill", exact=True).check()
    for bill, shown in (
        (tmp_path / "wrong.csv", "Not promoted"),
        (write_bill(tmp_path / "right.csv", parcels), "Confirmed by 仓库办公室"),
    ):
        page.get_by_label("Drop the courier's bill").set_input_files(bill)
        press(page, "Confirm")
        expect(page.locator("main")).to_contain_text(shown)


def test_a_month_is_closed_and_its_report_outlives_a_link_and_a_language(
    visit, gateway, client, may, account, tmp_path
):
    run = converge(client, may, **account)
    parcels = priced_parcels(client, run)
    bill = write_bill(tmp_path / "bill.csv", parcels, 6)
    bill.write_text(bill.read_text(encoding="utf-8") + "\n<b>包装材料费</b>,,,,,500", encoding="utf-8")
    page = visit(gateway)
    go(page, f"/bill?id={run['run_id']}")
    page.get_by_label("Drop the courier's bill").set_input_files(bill)
    page.get_by_label("Drop your outbound lists").set_input_files(
        write_list(tmp_path / "out.csv", parcels[:-1])
    )
    page.get_by_label("Tolerance").fill("0.2kg")
    press(page, "Check the bill")
    expect(page.locator(".question")).to_contain_text("0.3, 0.8, 1.5")
    page.get_by_label("扫描重量").check()
    press(page, "Check the bill")
    expect(page.get_by_role("row", name="<b>包装材料费</b>")).to_contain_text("500.00")
    expect(page.get_by_role("row", name="Claim: never shipped").locator(".bar span")).to_be_visible()
    expect(page.get_by_role("row", name="商家1")).to_be_visible()

    page.get_by_role("link", name="may.xlsx").last.click()
    expect(page.get_by_role("button", name="Confirm and promote")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("row", name="Claim: never shipped")).to_be_visible()
    press(page, "中文")
    expect(page.get_by_role("row", name="索赔：未发货")).to_be_visible()
    with page.expect_download() as download:
        press(page, "下载完整明细")
    download.value.save_as(tmp_path / "full.xlsx")
    assert "商家汇总" in openpyxl.load_workbook(tmp_path / "full.xlsx").sheetnames


def test_a_new_quote_is_priced_on_last_months_list(visit, gateway, client, may, june, account, tmp_path):
    run = converge(client, may, **account)
    client.post(f"/runs/{run['run_id']}/promote").raise_for_status()
    later, parcels = converge(client, june, **account), priced_parcels(client, run)
    page = visit(gateway)
    go(page, f"/compare?id={later['run_id']}")
    page.get_by_label("Drop a list of parcels").set_input_files(write_bill(tmp_path / "may.csv", parcels))
    press(page, "Compare")
    page.get_by_label("扫描重量").check()
    press(page, "Compare")
    total = sum(Decimal(parcel["price"]) for parcel in parcels)
    expect(page.get_by_role("row", name="1 may.xlsx")).to_contain_text(f"{total:,}")
    expect(page.get_by_role("row", name="2 june-new-prices.xlsx")).to_be_visible()
    expect(page.get_by_role("row", name="新疆").locator(".badge").first).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download each parcel's prices")
    download.value.save_as(tmp_path / "each.xlsx")
    assert openpyxl.load_workbook(tmp_path / "each.xlsx").active.max_row == len(parcels) + 1
