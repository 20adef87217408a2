"""A store of each released format opens whole, and work goes on in it."""

import json
from datetime import date

import pytest
from bson import json_util
from pymongo import MongoClient

from qd_runtime.ports import FORMAT_VERSION
from quotedispatch import QuoteDispatch
from quotedispatch.wiring import STORE_FILE
from tests.agents.playing import MAY_RECIPE, competent
from tests.model_server import ModelServer
from tests.stores.keeping import ACCOUNT, HERE, contents, unpacked


def sqlite(request, folder, settings):
    home, monkeypatch = request.getfixturevalue("tmp_path"), request.getfixturevalue("monkeypatch")
    (home / STORE_FILE).write_bytes(unpacked(folder / "sqlite.gz"))
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    return QuoteDispatch(home)


def mongo(request, folder, settings):
    system = request.getfixturevalue("bare_system")
    with MongoClient(system.environment["QUOTEDISPATCH_MONGO_URL"]) as client:
        for name, documents in json_util.loads(unpacked(folder / "mongo.json.gz")).items():
            if documents:
                client.get_default_database()[name].insert_many(documents)
    system.start(**settings)
    return QuoteDispatch(server=system.url, token=system.token)


def is_cell(fields):
    return [type(field) for field in fields[:3]] == [int, int, str]


def as_far_as(kept, now):
    """A later release may add fields."""
    if isinstance(kept, dict) and isinstance(now, dict):
        return {name: as_far_as(kept[name], now[name]) for name in kept if name in now}
    if isinstance(kept, list) and isinstance(now, list) and (len(kept) == len(now) or is_cell(kept)):
        return [as_far_as(*pair) for pair in zip(kept, now, strict=False)]
    return now


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("restored", [sqlite, pytest.param(mongo, marks=pytest.mark.servers)])
def test_a_kept_store_opens_whole(restored, version, request, example_sheets):
    folder = HERE / f"format-{version}"
    kept = json.loads(unpacked(folder / f"{restored.__name__}-contents.json.gz"))
    with ModelServer(competent(MAY_RECIPE)) as model:
        settings = {"QUOTEDISPATCH_MODEL": "deepseek:deepseek-flash", "QUOTEDISPATCH_BASE_URL": model.url}
        with restored(request, folder, settings) as dispatch:
            assert len(kept["runs"]) >= 3
            assert kept["rules"]
            assert as_far_as(kept, contents(dispatch)) == kept

            june = dispatch.current(ACCOUNT, date(2026, 6, 20))
            assert str(dispatch.rate(june.run_id, "新疆", "1kg", on=date(2026, 6, 20)).price) == "18.00"
            assert dispatch.picture(june.run_id, june.notices[0].id).content.startswith(b"\x89PNG")
            (waiting,) = dispatch.runs(status="awaiting_answers")
            assert dispatch.answer(waiting.run_id, {"q1": "3kg"}).status == "converged"
            assert dispatch.run(example_sheets / "may.xlsx", account=ACCOUNT).reused
