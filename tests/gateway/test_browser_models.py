"""The console with a scripted model, working and failing."""

import re

import pytest
from playwright.sync_api import expect

from tests.agents.playing import MAY_RECIPE, OK, cast, dissent, retry
from tests.gateway.browsing import expect_chinese, go, open_run, press
from tests.gateway.serving import converge, gateway_in, submit
from tests.model_server import ModelServer, error

pytestmark = pytest.mark.browser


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


def test_a_model_that_fails_is_named_in_chinese_and_its_run_is_resumed(visit, may, account, tmp_path):
    with (
        ModelServer(lambda _: error(401, "密钥无效")) as model,
        gateway_in(tmp_path, model="llamacpp:any", base_url=model.url) as gateway,
        gateway.client() as client,
    ):
        run = submit(client, may, extractor="model", **account)
        page = visit(gateway, "zh-CN")
        expect(page.locator(".card", has_text="待你处理")).to_contain_text("已中断")
        open_run(page, run)
        expect(page.locator(".alerts")).to_contain_text("模型")
        expect_chinese(page)

        model.play(cast(extractor=MAY_RECIPE))
        press(page, "继续")
        press(page, "继续")
        page.get_by_label("3kg").check()
        press(page, "提交回答")
        expect(page.locator("h1")).to_contain_text("待确认")


def test_an_objection_that_was_overruled_is_listed_at_confirmation(visit, may, account, tmp_path):
    objection = "海南的续重与表头不符"
    with (
        ModelServer(cast(extractor=MAY_RECIPE, auditor=dissent(objection, "E12"))) as model,
        gateway_in(tmp_path, model="llamacpp:any", base_url=model.url) as gateway,
        gateway.client() as client,
    ):
        page = visit(gateway, "zh-CN")
        open_run(page, submit(client, may, extractor="model", **account))
        page.get_by_label("3kg").check()
        press(page, "提交回答")
        expect(page.locator(".question")).to_contain_text(objection)
        expect(page.locator(".sheet .lit")).to_have_attribute("data-address", "E12")
        expect_chinese(page)
        page.get_by_label("接受").check()
        press(page, "提交回答")
        press(page, "确认并启用")
        expect(page.locator("dialog")).to_contain_text(re.compile(f"否决的审核疑点E12.*{objection}"))
        expect_chinese(page)
