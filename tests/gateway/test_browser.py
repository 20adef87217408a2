"""The console in Chromium, as a clerk uses it."""

import re

import pytest
from playwright.sync_api import expect

from tests.agents.playing import MAY_RECIPE, OK, cast, retry
from tests.gateway.browsing import drop, go, press
from tests.gateway.serving import READER, Gateway, console_in, converge, gateway_in, submit
from tests.model_server import ModelServer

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

    price = page.locator(".prices .cited[data-cells=D5]").first
    price.click()
    expect(page.locator(".sheet .lit")).to_have_attribute("data-address", "D5")
    expect(page.locator(".sheet .lit.used")).to_have_text(price.inner_text())
    page.locator("[data-address=E7]").click()
    expect(page.locator(".prices .lit").first).to_have_text(page.locator("[data-address=E7]").inner_text())
    expect(page.locator(".sheet [colspan='8']").first).to_be_visible()

    press(page, "确认并启用")
    press(page, "确认")
    expect(page.locator("h1")).to_contain_text("已确认")

    page.get_by_role("link", name="报价", exact=True).click()
    drop(page, june)
    page.locator("select").select_option(label=" / ".join(account.values()))
    press(page, "开始识别")
    expect(page.locator("h1")).to_contain_text("已沿用，待复核")
    expect(page.get_by_role("tab", selected=True)).to_have_text("价格变动")
    expect(page.locator(".panel tbody tr").first).to_contain_text(re.compile(r"[+-][\d.]+%"))
    expect(page.locator(".alerts")).not_to_contain_text(re.compile("[a-z]{3}"))


def test_a_clerks_slips_are_explained_in_chinese(visit, gateway, may, june, tmp_path):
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
    expect(page.locator(".alerts")).to_contain_text("请向快递索要表格")

    go(page, "/")
    drop(page, may, june)
    expect(page.locator(".drop")).to_contain_text(may.name)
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
    for size, said in (("40×30", "请填写长、宽、高"), ("４０＊３０＊２０cm", "按 3kg 计")):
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
    page.get_by_label("write what it says").fill(
        page.get_by_label("write what it says").get_attribute("placeholder")
    )
    press(page, "Accept as a fee")
    expect(page.locator("h1 .badge")).to_have_text("Reused")
    assert price() == pytest.approx(before + 2)


def test_a_models_rule_shows_in_the_rounds_and_is_accepted_after_a_replay(visit, may, account, tmp_path):
    rule = "Read <b>each</b> header before its column."
    verdicts = iter([retry(("general", rule))])
    with (
        ModelServer(cast(extractor=MAY_RECIPE, main=lambda _: next(verdicts, OK))) as model,
        gateway_in(tmp_path, model="llamacpp:any", base_url=model.url) as gateway,
        gateway.client() as client,
    ):
        run = converge(client, may, extractor="model", **account)["run_id"]
        client.post(f"/runs/{run}/promote").raise_for_status()
        page = visit(gateway)
        go(page, f"/rounds?id={run}")
        expect(page.locator("pre .added", has_text=rule)).to_be_visible()
        page.get_by_role("link", name="Rule proposals").click()
        expect(page.get_by_text(rule, exact=True)).to_be_visible()
        expect(page.get_by_role("button", name="Accept")).to_have_count(0)
        for step, shown in (("Replay", "Sheets replayed: 1."), ("Accept", "In use")):
            press(page, step)
            press(page, step)
            expect(page.locator(".card")).to_contain_text(shown)
        assert client.get("/rules").json()[0]["decisions"][0]["by"] == "仓库办公室"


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
    go(page, f"/run?id={run}")
    expect(page.locator(".heading button")).to_have_text(["Export"])
    press(page, "中文")
    expect(page.locator(".heading button")).to_have_text(["导出"])
    assert page.context.cookies() == []
    press(page, "退出")
    page.reload()
    expect(page.get_by_label("令牌")).to_be_visible()
