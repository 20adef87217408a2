"""An operation is declared once, and is then served and called with nothing more written."""

from collections.abc import Mapping, Sequence
from datetime import date

import httpx
import pytest
from fastapi import FastAPI

from qd_gateway.language import preferred_language
from qd_gateway.routes.declared import router_of
from qd_messages import speaking
from qd_operations.operation import Performer, Route, operation
from qd_operations.upload import File, Upload, as_upload
from qd_runtime.accounts import Account
from qd_runtime.embedded.sqlite import SqliteDocuments
from qd_tariff.records import Record
from quotedispatch import NotFound, QuoteDispatch, Unavailable
from quotedispatch.cli import main
from quotedispatch.remote import RemoteOperations
from tests.gateway.serving import converge, submit


class Box(Record):
    label: str = ""
    sides: list[int] = []


class Packing(Performer):
    @operation(Route("POST", "/pack/{name}", query=("on",)))
    async def pack(
        self,
        name: str,
        lists: Sequence[File],
        box: Box,
        more: Sequence[Box] = (),
        *,
        account: Account | None = None,
        counts: Mapping[str, int] | None = None,
        on: date | None = None,
    ) -> str:
        return repr([name, [as_upload(file) for file in lists], box, list(more), account, counts, on])


class RemotePacking(RemoteOperations, Packing):
    pass


async def test_a_new_operation_gets_the_same_arguments_remotely(account):
    app = FastAPI()
    app.include_router(router_of(Packing, Packing()))
    given = ("箱 #1", [Upload("甲.csv", b"a"), Upload("b.csv", b"\0")], Box(sides=[1, 2]))
    optional = {"account": Account(**account), "counts": {"a": 1}, "on": date(2026, 6, 1)}
    async with httpx.AsyncClient(
        base_url="http://gateway.test", transport=httpx.ASGITransport(app)
    ) as client:
        for more in ({}, {"more": [Box(label="x"), Box()], **optional}):
            assert await RemotePacking(client).pack(*given, **more) == await Packing().pack(*given, **more)


def test_every_reply_has_a_schema_or_is_a_file(client):
    routes = [
        route for path in client.get("/openapi.json").json()["paths"].values() for route in path.values()
    ]
    for route in routes:
        (content,) = [reply["content"] for status, reply in route["responses"].items() if status[0] == "2"]
        assert list(content) != ["application/json"] or content["application/json"]["schema"], route
    assert len(routes) > 30


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("", "en"),
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh"),
        ("fr, zh;q=0.5", "zh"),
        ("zh;q=0.2, en", "en"),
        (";;", "en"),
    ],
)
def test_the_best_liked_language_is_spoken(header, language):
    assert preferred_language(header) == language


def test_refusals_and_the_catalogue_are_in_the_requests_language(gateway):
    with gateway._replace(token="").client() as stranger:
        stranger.headers["Accept-Language"] = "zh-CN"
        assert stranger.get("/runs").json()["message"] == "令牌缺失、有误或已作废"
        assert stranger.get("/catalogue").json()["operations.file_draft"] == "草稿"


def test_the_remote_client_and_the_command_speak_their_users_language(gateway, account, monkeypatch, capsys):
    remote = QuoteDispatch(server=gateway.url, token=gateway.token)
    with remote, speaking("zh"), pytest.raises(NotFound, match="还没有模板"):
        remote.history(Account(**account))
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert main(["assets", "history", "--warehouse", "W", "--express-type", "E", "--site", "S"]) == 2
    assert "还没有模板" in capsys.readouterr().err


def test_events_stay_english_for_a_chinese_request(gateway, client, may):
    run = submit(client, may)["run_id"]
    client.post(f"/runs/{run}/cancel", headers={"Accept-Language": "zh"}).raise_for_status()
    assert "cancelled by" in client.get(f"/runs/{run}/events", headers={"Accept-Language": "zh"}).text


def test_health_is_not_ok_when_the_store_is_down(client, monkeypatch):
    async def down(*_):
        raise Unavailable("cannot use MongoDB at a private address")

    assert client.get("/health").json() == {"status": "ok"}
    monkeypatch.setattr(SqliteDocuments, "get", down)
    reply = client.get("/health")
    assert (reply.status_code, reply.json()["message"]) == (503, "the gateway's store does not answer")


def test_a_download_is_named_for_its_account_worksheet_and_state(gateway, client, may):
    run = converge(client, may, warehouse="杭州/仓", express_type="STD", site="..")
    with QuoteDispatch(server=gateway.url, token=gateway.token) as remote:
        start = f"杭州-仓_STD_{run['worksheet']}_2026-05-01"
        assert remote.export(run["run_id"], "csv").filename == f"{start}_unconfirmed.csv"
        remote.withdraw(run["run_id"], by="")
        with speaking("zh"):
            assert remote.export(run["run_id"], "xlsx").filename == f"{start}_已撤回.xlsx"
