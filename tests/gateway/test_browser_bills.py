"""Checking a bill in the console."""

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.gateway.bills import priced_parcels, write_bill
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
        press(page, "Download for the courier")
    download.value.save_as(tmp_path / "differences.xlsx")
    assert "YT7000000005" in str(
        [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "differences.xlsx")]
    )

    page.get_by_role("link", name="may.xlsx").click()
    press(page, "Confirm and promote")
    page.get_by_label("Courier's bill", exact=True).check()
    for bill, shown in (
        (tmp_path / "wrong.csv", "Not promoted"),
        (write_bill(tmp_path / "right.csv", parcels), "Confirmed by 仓库办公室"),
    ):
        page.get_by_label("Drop the courier's bill").set_input_files(bill)
        press(page, "Confirm")
        page.get_by_label("扫描重量").check()
        press(page, "Confirm")
        expect(page.locator("main")).to_contain_text(shown)
