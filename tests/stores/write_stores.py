"""Keeps a store of a new format. Run it once for each: `pytest tests/stores/write_stores.py`."""

from datetime import date

from bson import json_util
from pymongo import MongoClient

from qd_runtime.ports import FORMAT_VERSION
from quotedispatch import QuoteDispatch
from quotedispatch.wiring import STORE_FILE
from tests.agents.playing import MAY_RECIPE, OK, cast, retry, run_may
from tests.model_server import ModelServer
from tests.stores.keeping import ACCOUNT, HERE, contents, pack

FOLDER = HERE / f"format-{FORMAT_VERSION}"


def played():
    edits = ("general", "A merged label covers each column under it."), ("structural", "Read every table.")
    return ModelServer(cast(extractor=MAY_RECIPE, main=[retry(*edits), *[OK] * 19]))


def fill(dispatch, sheets):
    """A run by models with its asset and rule, a reused one with a notice, one that waits, and a revision."""
    may = run_may(dispatch, sheets / "may.xlsx", account=ACCOUNT)
    dispatch.promote(may.run_id, by="office")
    june = dispatch.run(sheets / "june-new-prices.xlsx", account=ACCOUNT)
    dispatch.decide_notice(june.run_id, june.notices[0].id, accept=True, by="office")
    assert june.reused
    assert dispatch.run(sheets / "may.xlsx").questions
    other = ACCOUNT.model_copy(update={"site": "02"})
    mistaken = run_may(dispatch, sheets / "may.xlsx", account=other)
    dispatch.promote(mistaken.run_id, by="office")
    assert dispatch.change_dates(mistaken.run_id, ends=date(2026, 5, 31), by="office").revises
    return contents(dispatch)


def test_write_sqlite(example_sheets, tmp_path, monkeypatch):
    assert not (FOLDER / "sqlite.gz").exists(), "a kept store is never written again"
    with played() as model:
        monkeypatch.setenv("QUOTEDISPATCH_MODEL", "deepseek:deepseek-flash")
        monkeypatch.setenv("QUOTEDISPATCH_BASE_URL", model.url)
        with QuoteDispatch(tmp_path) as dispatch:
            pack(FOLDER / "sqlite-contents.json.gz", fill(dispatch, example_sheets))
    pack(FOLDER / "sqlite.gz", (tmp_path / STORE_FILE).read_bytes())


def test_write_mongo(example_sheets, new_system):
    assert not (FOLDER / "mongo.json.gz").exists(), "a kept store is never written again"
    with played() as model:
        system = new_system(QUOTEDISPATCH_MODEL="deepseek:deepseek-flash", QUOTEDISPATCH_BASE_URL=model.url)
        with QuoteDispatch(server=system.url, token=system.token) as dispatch:
            pack(FOLDER / "mongo-contents.json.gz", fill(dispatch, example_sheets))
    with MongoClient(system.environment["QUOTEDISPATCH_MONGO_URL"]) as client:
        database = client.get_default_database()
        documents = {name: list(database[name].find()) for name in database.list_collection_names()}
    pack(FOLDER / "mongo.json.gz", json_util.dumps(documents).encode())
