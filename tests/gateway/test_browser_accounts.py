"""An account in the console: its timeline, changed answers and dates, and two people at once."""

import re

import pytest
from playwright.sync_api import expect

from tests.gateway.browsing import expect_chinese, expect_timeline, open_account, open_run, open_tab, press
from tests.gateway.serving import converge, settled, submit

pytestmark = pytest.mark.browser

NOTICE = "2026年6月15日起 新疆 每票加收2元"


def confirmed(client, sheet, answer="3kg", **fields):
    run = submit(client, sheet, **fields)["run_id"]
    client.post(f"/runs/{run}/answers", json={"answers": {"q1": answer}}).raise_for_status()
    settled(client, run)
    client.post(f"/runs/{run}/promote").raise_for_status()
    return settled(client, run)


def price(client, account, destination, day):
    parcel = {"destination": destination, "weight_g": 3000, "date": day}
    return float(client.get("/accounts/rate", params=account | parcel).json()["price"])


def test_a_wrong_answer_is_changed_once_for_every_month(visit, gateway, client, may, june, account):
    confirmed(client, may, "1kg", **account)
    later = converge(client, june, **account)
    notice = f"/runs/{later['run_id']}/notices/{later['notices'][0]['id']}"
    client.post(notice, json={"accept": True, "restated": NOTICE}).raise_for_status()
    parcels = [("上海", "2026-05-10"), ("上海", "2026-06-20"), ("新疆", "2026-06-20")]
    before = [price(client, account, *parcel) for parcel in parcels]

    page = visit(gateway)
    open_run(page, later)
    open_tab(page, "Answers and dates")
    page.locator(".given", has_text="1kg").get_by_role("button").click()
    page.get_by_label("In place of “1kg”").fill("3kg")
    expect(page.locator("dialog .timeline")).to_contain_text("No tariff until the change is confirmed")
    press(page, "Save")
    expect(page.locator(".alerts")).to_contain_text(re.compile("not in force until.*june-new-prices"))
    press(page, "Confirm and promote")
    expect_timeline(page.locator("dialog"), "05-01 – 2026-05-31Applies.*may", "from 2026-06-01Applies.*june")
    press(page, "Confirm")
    expect(page.locator("h1")).to_contain_text("Confirmed")

    moves = [price(client, account, *parcel) - old for parcel, old in zip(parcels, before, strict=True)]
    assert [move < 0 for move in moves[:2]] + moves[2:] == [True, True, 0]
    open_account(page, account)
    expect(page.locator(".card", has_text="History")).to_contain_text(
        re.compile("仓库办公室.*from 1kg to 3kg")
    )


def test_a_tariff_ends_and_a_parcel_is_priced_on_any_day(visit, gateway, client, may, june, account):
    confirmed(client, may, **account)
    converge(client, june, **account)
    page = visit(gateway)
    open_account(page, account)
    expect_timeline(page, "from 2026-05-01Applies.*may", "from 2026-06-01Waiting.*june")
    press(page, "End it")
    page.get_by_label("Last day").fill("2026-05-20")
    press(page, "Save")
    press(page, "Confirm and promote")
    to_come = ("05-01 – 2026-05-20Applies.*may", "from 2026-05-21No tariff", "Waiting.*june")
    expect_timeline(page.locator("dialog"), *to_come)
    press(page, "Confirm")
    expect(page.locator("h1")).to_contain_text("Confirmed")

    open_account(page, account)
    expect(page.locator(".timeline .gap")).to_contain_text("from 2026-05-21")
    page.get_by_label("Destination").fill("上海")
    page.get_by_label("Weight").fill("0.5")
    for day, shown in (("2026-05-20", "2.25 CNY"), ("2026-05-21", "No price")):
        page.get_by_label("Date").fill(day)
        press(page, "Price it")
        expect(page.locator(".card", has_text="on any day")).to_contain_text(shown)


def test_confirming_shows_that_a_later_sent_sheet_stays_in_force(visit, gateway, client, may, account):
    earlier = converge(client, may, **account)
    confirmed(client, may, **account)
    page = visit(gateway)
    open_run(page, earlier)
    press(page, "Confirm and promote")
    expect(page.locator("dialog .timeline [aria-current]")).to_contain_text("Replaced")


def test_an_open_page_follows_its_run_and_a_decision_on_an_old_state_is_refused(
    visit, gateway, client, may, june, account
):
    confirmed(client, may, **account)
    run = converge(client, june, **account)
    page = visit(gateway)
    open_run(page, run)
    open_tab(page, "Notices")
    press(page, "Dismiss")
    expect(page.locator("dialog .timeline")).to_be_visible()

    notice = f"/runs/{run['run_id']}/notices/{run['notices'][0]['id']}"
    client.post(notice, json={"accept": True, "restated": NOTICE}).raise_for_status()
    expect(page.locator(".question .badge")).to_have_text("Notice accepted")
    page.locator("dialog").get_by_role("button", name="Dismiss").click()
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("changed")
    assert settled(client, run["run_id"])["notices"][0]["state"] == "accepted"


def test_revoking_shows_the_tariffs_that_it_withdraws(visit, gateway, client, may, june, account):
    confirmed(client, may, **account)
    run = converge(client, june, **account)
    client.post(f"/runs/{run['run_id']}/notices/{run['notices'][0]['id']}", json={"accept": False})
    page = visit(gateway)
    open_account(page, account)
    expect_timeline(page, "2026-05-31Applies.*may", "from 2026-06-01Applies.*june")
    press(page, "Revoke")
    expect_timeline(page.locator("dialog"), "from 2026-05-01Applies.*may")
    press(page, "Revoke")
    expect_timeline(page, "from 2026-05-01Applies.*may", "Withdrawn.*june")


def test_last_months_notice_is_kept_or_ended_in_chinese(visit, gateway, client, may, june, account):
    confirmed(client, may, **account)
    run = converge(client, june, **account)
    notice = f"/runs/{run['run_id']}/notices/{run['notices'][0]['id']}"
    client.post(notice, json={"accept": True, "restated": NOTICE}).raise_for_status()
    page = visit(gateway, "zh-CN")
    open_run(page, converge(client, may, effective="2026-07-01", **account))
    open_tab(page, "通知")
    expect(page.get_by_role("button", name="结束这项费用")).to_be_visible()
    press(page, "保留这项费用")
    expect(page.locator("dialog .timeline")).to_be_visible()
    expect_chinese(page)
    press(page, "保留这项费用")
    expect(page.locator(".question .badge")).to_have_text("通知已采纳")
    open_tab(page, "运价")
    expect(page.get_by_role("heading", name="附加费：通知")).to_be_visible()
    open_tab(page, "试算")
    page.get_by_label("目的地").fill("新疆")
    page.get_by_label("重量").fill("1")
    press(page, "计算")
    expect(page.locator(".panel li").last).to_contain_text(re.compile("新疆 通知.*：2"))
