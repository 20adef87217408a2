"""The console in Chromium, as a clerk uses it."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.gateway.browsing import cell, drop, expect_chinese, go, open_run, open_tab, press
from tests.gateway.serving import READER, Gateway, console_in, converge, submit

pytestmark = pytest.mark.browser


@pytest.fixture(params=["embedded", pytest.param("services", marks=pytest.mark.servers)])
def served(request, tmp_path):
    if request.param == "embedded":
        with console_in(tmp_path, "--no-browser") as console:
            yield console
    else:
        system = request.getfixturevalue("system")
        yield Gateway(system.url, system.token)


def test_a_clerk_confirms_may_and_sees_june_reused(visit, served, may, june, account):
    page = visit(served, "zh-CN")
    page.get_by_label("把报价表拖到这里").set_input_files(may)
    assert "token" not in page.url
    for name, value in account.items():
        page.locator(f"input[name={name}]").fill(value)
    press(page, "开始识别")

    expect(page.locator(".question")).to_contain_text("首重")
    expect(page.locator(".sheet .lit")).to_contain_text("上海")
    page.get_by_label("3kg").check()
    press(page, "提交回答")
    expect(page.locator(".steps")).to_contain_text("审核通过")
    expect(page.locator("h1")).to_contain_text("待确认")

    expect_chinese(page)
    price = page.locator(".prices .cited[data-cells=D5]").first
    price.click()
    expect(page.locator(".sheet .lit")).to_have_attribute("data-address", "D5")
    expect(page.locator(".sheet .lit.used")).to_have_text(price.inner_text())
    page.locator("[data-address=E7]").click()
    expect(page.locator(".prices .lit").first).to_have_text(page.locator("[data-address=E7]").inner_text())

    press(page, "确认并启用")
    expect(page.locator("dialog")).to_contain_text(re.compile("2026-05-01 起.*上海单带费.*3kg.*采用的惯例"))
    expect_chinese(page)
    press(page, "确认")
    expect(page.locator("h1")).to_contain_text("已确认")

    page.get_by_role("link", name="报价", exact=True).click()
    drop(page, june)
    page.locator("select[name=account]").select_option(label=" / ".join(account.values()))
    press(page, "开始识别")
    expect(page.locator("h1")).to_contain_text("已沿用，待复核")
    expect(page.get_by_role("tab", selected=True).last).to_have_text("价格变动")
    expect(page.locator(".panel tbody tr").first).to_contain_text(re.compile(r"[+-][\d.]+%"))
    for tab in ("价格变动", "运价", "通知", "回答与日期"):
        open_tab(page, tab)
        expect_chinese(page)
    for link, heading in (("识别过程", "第 1 轮"), ("账户", "账户"), (account["warehouse"], "运价时间线")):
        page.get_by_role("link", name=link).click()
        expect(page.get_by_role("heading", name=heading).first).to_be_visible()
        expect_chinese(page)


def test_a_clerks_slips_are_explained_in_chinese(visit, gateway, may, tmp_path):
    page = visit(gateway, "zh-CN")
    scan = tmp_path / "报价.pdf"
    scan.write_bytes(b"%PDF-1.4")
    page.get_by_label("把报价表拖到这里").set_input_files(scan)
    scan.unlink()
    press(page, "开始识别")
    expect(page.get_by_role("alert")).to_contain_text("请重新选择")
    scan.write_bytes(b"%PDF-1.7")
    drop(page, scan)
    press(page, "开始识别")
    expect(page.locator(".alerts")).to_contain_text("PDF")
    expect_chinese(page)
    press(page, "放弃")
    press(page, "放弃")
    expect(page.get_by_role("button", name="放弃")).to_have_count(0)

    go(page, "/")
    drop(page, may)
    expect(page.locator(".drop").first).to_contain_text(may.name)
    press(page, "开始识别")
    expect(page.locator("h1")).to_contain_text(may.name)
    for answer, said in (("三斤左右", "不是重量"), ("3", "缺少单位")):
        page.locator("input[name='q1 typed']").fill(answer)
        press(page, "提交回答")
        expect(page.get_by_role("alert")).to_contain_text(said)
    page.get_by_label("3kg").check()
    press(page, "提交回答")
    expect(page.locator(".steps")).to_contain_text("审核通过")
    expect(page.locator("[data-address=C2]")).to_be_in_viewport()

    page.get_by_role("tab", name="试算").click()
    page.get_by_label("目的地").fill("北京")
    page.get_by_label("重量").fill("1")
    for size, said in (("40×30", "请填写长、宽、高"), ("４０＊３０＊２０cm", "5.20 CNY")):
        page.get_by_label("尺寸").fill(size)
        press(page, "计算")
        expect(page.locator(".panel")).to_contain_text(said)


def test_a_notice_raises_a_price_only_once_it_is_accepted(visit, gateway, client, may, june, account):
    client.post(f"/runs/{converge(client, may, **account)['run_id']}/promote")
    page = visit(gateway)
    go(page, f"/run?id={converge(client, june, **account)['run_id']}")

    def price():
        page.get_by_role("tab", name="Try a parcel").click()
        for label, value in {"Destination": "新疆", "Weight": "3.2", "Date": "2026-06-20"}.items():
            page.get_by_label(label, exact=True).fill(value)
        press(page, "Price it")
        expect(page.locator(".curve path.before")).to_have_attribute("d", re.compile("^M"))
        return float(page.locator(".figure").inner_text().split()[0])

    before = price()
    page.get_by_role("tab", name="Notices").click()
    page.wait_for_selector("img.notice[src^=blob]")
    page.locator("details", has_text="misread").evaluate("fold => { fold.open = true }")
    for slip in ("6月15日起 偏远地区 每票加收2元", "6月15日起 新彊 每票加收2元"):
        page.get_by_label("write what it says").fill(slip)
        press(page, "Accept as a fee")
        expect(page.get_by_role("alert")).to_be_visible()
        expect(page.locator("dialog")).to_have_count(0)
    page.get_by_label("write what it says").fill(
        page.get_by_label("write what it says").get_attribute("placeholder")
    )
    press(page, "Accept as a fee")
    expect(page.locator("dialog")).to_contain_text(re.compile("新疆.*2026-06-15"))
    press(page, "Accept as a fee")
    expect(page.locator("h1 .badge")).to_have_text("Reused")
    assert price() == pytest.approx(before + 2)


def test_text_from_a_sheet_or_a_name_stays_text(visit, gateway, client, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    sheet = tmp_path / f"{markup}.csv"
    sheet.write_text(f"目的地,首重1kg,续重1kg\n北京,8,6\n上海,7,5\n{markup}加收5元\n", encoding="utf-8")
    run = submit(client, sheet, warehouse=markup, express_type="E", site="S")["run_id"]
    page = visit(gateway)
    for address, holder in (("/", "table"), (f"/run?id={run}", ".sheet"), (f"/rounds?id={run}", ".heading")):
        go(page, address)
        expect(page.locator(holder).first).to_contain_text(markup)
        expect(page.locator("main img")).to_have_count(0)


def test_a_reader_signs_in_by_hand_and_is_offered_no_change(visit, gateway, client, may, account):
    run = converge(client, may, **account)["run_id"]
    page = visit(gateway, address="/docs")
    page.get_by_label("Token").fill("wrong")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    page.get_by_label("Token").fill(READER)
    press(page, "Sign in")
    expect(page.get_by_text("/accounts/tariff")).to_be_visible()
    open_run(page, submit(client, may))
    expect(page.locator(".question")).to_be_visible()
    expect(page.locator("main input, .pointing")).to_have_count(0)
    go(page, f"/run?id={run}")
    expect(page.locator(".heading button")).to_have_text(["Export"])
    press(page, "中文")
    expect(page.locator(".heading button")).to_have_text(["导出"])
    assert page.context.cookies() == []
    press(page, "退出")
    page.reload()
    expect(page.get_by_label("令牌")).to_be_visible()


def test_what_was_typed_or_chosen_outlives_a_language_and_a_link(visit, gateway, client, may):
    run = submit(client, may)
    page = visit(gateway)
    drop(page, may)
    page.get_by_label("Warehouse").fill("杭州仓")
    open_run(page, run)
    page.get_by_label("Another answer").fill("2.5kg")
    press(page, "中文")
    expect(page.get_by_label("其他答案")).to_have_value("2.5kg")
    page.go_back()
    expect(page.locator(".drop").first).to_contain_text(may.name)
    expect(page.get_by_label("仓库")).to_have_value("杭州仓")


def test_several_files_are_sent_under_trimmed_ids_and_found_again(visit, gateway, client, may, june, account):
    page = visit(gateway)
    drop(page, may, june)
    for name, value in account.items():
        page.locator(f"input[name={name}]").fill(f"{value} \u3000")
    press(page, "Read the sheet")
    expect(page.locator(".callout")).to_contain_text("Runs started: 2")
    assert len(client.get("/runs", params=account).json()) == 2

    found = page.locator(".card", has_text="All sheets").locator("tbody tr")
    page.get_by_role("searchbox").fill(f"{account['warehouse']} june")
    expect(found).to_have_text([re.compile("june-new-prices.*Needs answers")])
    page.get_by_label("Status").select_option("Converged")
    expect(found).to_have_count(0)


def test_a_download_is_named_after_its_account_and_state(visit, gateway, client, may, account):
    page = visit(gateway, "zh-CN")
    open_run(page, converge(client, may, **account))
    press(page, "导出")
    with page.expect_download() as download:
        press(page, "下载")
    assert re.fullmatch(r"仓-\w+_.*_报价_2026-05-01_未确认\.xlsx", download.value.suggested_filename)


def test_every_tab_follows_a_sign_out_and_the_next_sign_in(visit, gateway):
    first = visit(gateway)
    expect(first.locator("#bar")).to_contain_text("仓库办公室")
    second = first.context.new_page()
    second.goto(gateway.url)
    press(second, "Sign out")
    expect(first.get_by_label("Token")).to_be_visible()
    second.get_by_label("Token").fill(READER)
    press(second, "Sign in")
    expect(first.locator("#bar")).to_contain_text("wms · read-only")


def test_no_page_is_wider_than_a_phone(visit, gateway, client, may, account):
    run = converge(client, may, **account)
    client.post(f"/runs/{run['run_id']}/promote").raise_for_status()
    page = visit(gateway, width=375)
    shown_by = {
        "/": ".list",
        f"/run?id={run['run_id']}": ".prices",
        f"/account?{urlencode(account)}": ".timeline",
    }
    for address, shown in shown_by.items():
        go(page, address)
        expect(page.locator(shown).first).to_be_visible()
        assert page.locator("main").evaluate("main => main.scrollWidth") <= 375
    assert page.locator("#bar").bounding_box()["height"] < 80


def test_a_long_worksheet_draws_only_what_is_in_sight(visit, gateway, client, tmp_path):
    sheet = tmp_path / "long.csv"
    sheet.write_text("".join(f"item {row},{row}.5\n" for row in range(1, 3001)), encoding="utf-8")
    page = visit(gateway)
    open_run(page, submit(client, sheet))
    expect(page.locator("[data-address]").first).to_be_visible()
    page.locator(".scroller").evaluate("scroller => scroller.scrollTo(0, scroller.scrollHeight)")
    expect(cell(page, "B3000")).to_be_in_viewport()
    assert page.locator("[data-address]").count() < 200


@pytest.mark.parametrize("width", [375, 1280, 1920])
def test_no_cells_text_is_cut_off(visit, gateway, client, may, width):
    page = visit(gateway, width=width)
    open_run(page, converge(client, may))
    expect(cell(page, "B6")).to_be_visible()
    too_tall = (
        "all => all.filter(one => one.firstChild.offsetHeight > one.offsetHeight).map(one => one.title)"
    )
    assert page.locator("[data-address]").evaluate_all(too_tall) == []
