import json
import tempfile
from contextlib import ExitStack

import pytest

from qd_gateway.routes import events as event_route
from tests.agents.playing import MAY_RECIPE, competent
from tests.gateway.serving import READER, converge, gateway_in, submit
from tests.model_server import ModelServer


@pytest.fixture(scope="module")
def run(client, may):
    return converge(client, may)["run_id"]


def events_in(response):
    return [json.loads(line[5:]) for line in response.text.split("\n") if line.startswith("data:")]


def test_events_go_on_after_the_last_one_seen(client, run):
    whole = client.get(f"/runs/{run}/events")
    events = events_in(whole)
    assert whole.headers["content-type"].startswith("text/event-stream")
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert "id: 3\n" in whole.text
    assert events_in(client.get(f"/runs/{run}/events", headers={"Last-Event-ID": "3"})) == events[3:]
    assert client.get(f"/runs/{run}/events", params={"after": 10**30}).text == ": at rest\n\n"


def test_a_quiet_stream_is_pinged_and_a_client_may_hang_up(tmp_path, may, monkeypatch, caplog):
    monkeypatch.setattr(event_route, "PING_SECONDS", 0.05)
    with (
        ModelServer(competent(MAY_RECIPE), delay=0.3) as model,
        gateway_in(tmp_path, model="llamacpp:any", base_url=model.url) as gateway,
        gateway.client() as client,
    ):
        run = client.post("/runs", files={"sheet": (may.name, may.read_bytes())}).json()["run_id"]
        with client.stream("GET", f"/runs/{run}/events") as left_early:
            assert next(left_early.iter_lines()) == "id: 1"
        whole = client.get(f"/runs/{run}/events")
        last = client.get(f"/runs/{run}").json()["last_seq"]
    assert ": ping\n" in whole.text
    assert [event["seq"] for event in events_in(whole)] == list(range(1, last + 1))
    assert not [record for record in caplog.records if record.exc_info]


def test_a_stream_that_stays_open_ends_quietly_when_the_gateway_stops(tmp_path, may, caplog):
    with ExitStack() as later:
        with gateway_in(tmp_path) as gateway:
            client = later.enter_context(gateway.client())
            path = f"/runs/{submit(client, may)['run_id']}/events"
            stream = later.enter_context(client.stream("GET", path, params={"stay": True}))
        assert "at rest" not in stream.read().decode()
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_the_events_of_an_unknown_run_are_a_404(client):
    assert client.get("/runs/ffffffff/events").status_code == 404


def test_a_wms_gets_a_tariff_only_once_it_is_confirmed(gateway, client, may, account):
    run = converge(client, may, **account)
    with gateway._replace(token=READER).client() as wms:
        assert wms.get("/accounts/tariff", params=account).status_code == 404
        client.post(f"/runs/{run['run_id']}/promote").raise_for_status()
        assert wms.get("/accounts/tariff", params=account).json() == {
            "run_id": run["run_id"],
            **run["tariff"],
        }
        assert wms.get("/accounts/tariff", params={**account, "date": "2020-01-01"}).status_code == 404


def test_decisions_record_the_name_of_the_token(client, may, account):
    run = converge(client, may, **account)["run_id"]
    assert client.post(f"/runs/{run}/promote", json={"by": "another desk"}).status_code == 422
    client.post(f"/runs/{run}/promote").raise_for_status()
    history = client.post("/accounts/revoke", params=account).json()
    assert [change["by"] for change in history["changes"]] == ["仓库办公室", "仓库办公室"]
    assert client.post(f"/runs/{run}/withdraw").json()["withdrawn_by"] == "仓库办公室"


def test_evidence_sent_to_the_wrong_route_never_counts_as_a_persons_word(client, may, account):
    run = converge(client, may, **account)["run_id"]
    for route in ("promote", "promote/bill"):
        assert client.post(f"/runs/{run}/{route}", files={"golden": ("a.csv", b"a")}).status_code == 422
    assert client.get(f"/runs/{run}").json()["confirmation"] is None


def test_a_draft_is_neither_priced_nor_exported_unasked(client, may):
    draft = submit(client, may)["run_id"]
    parcel = {"destination": "北京", "weight_g": 500}
    assert client.get(f"/runs/{draft}/rate", params=parcel).status_code == 409
    assert client.get(f"/runs/{draft}/export").status_code == 409
    assert client.get(f"/runs/{draft}/rate", params={**parcel, "draft": True}).json()["price"]


def test_a_large_upload_never_touches_the_disk(client, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    assert client.post("/runs", files={"sheet": ("a.xlsx", b"\0" * 3 * 2**20)}).status_code == 202


@pytest.mark.parametrize(
    "body",
    [
        rb'{"answers": {"q1": "\ud800"}}',
        rb'{"answers": {"\ud800": "3kg"}}',
        rb'{"answers": {"q1": "3kg"}, "\ud800": 1}',
        rb'{"answers": {"q1": "3\u0000kg"}}',
        b'{"answers": ' + b"9" * 5000 + b"}",
        b"[" * 100_000,
        b"\xff",
    ],
    ids=range(7),
)
def test_odd_json_is_refused_with_a_message(client, run, body):
    refused = client.post(f"/runs/{run}/answers", content=body, headers={"Content-Type": "application/json"})
    assert refused.status_code in (400, 422)
    assert refused.json()["error"] == "BadInput"


@pytest.mark.parametrize(
    "address",
    [
        "/runs/{run}/rate?destination=北京&weight_g=1e999999999",
        "/runs/{run}/rate?destination=北京&weight_g=1e-999999999",
        "/runs/{run}/rate?destination=北京&weight_g=NaN",
        "/runs/{run}/rate?destination=%00&weight_g=1",
        "/runs/%00",
        "/runs?limit=" + "9" * 30,
        "/runs?warehouse=W",
    ],
)
def test_an_odd_address_is_refused_with_a_message(client, run, address):
    refused = client.get(address.format(run=run))
    assert (refused.status_code, refused.json()["error"]) == (422, "BadInput")


def test_a_picture_is_served_as_a_download(client, june):
    run = submit(client, june)
    picture = client.get(f"/runs/{run['run_id']}/notices/{run['notices'][0]['id']}/picture")
    assert picture.headers["content-type"] == "image/png"
    assert picture.headers["content-disposition"].startswith("attachment;")
    assert picture.content.startswith(b"\x89PNG")
