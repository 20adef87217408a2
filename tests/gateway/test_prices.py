import pytest

from tests.gateway.serving import converge
from tests.runs.sheets import quote


@pytest.fixture
def run(client, account, tmp_path):
    (sheet := tmp_path / "quote.csv").write_bytes(quote(notes=["燃油附加费另计"]).source)
    run_id = converge(client, sheet, **account)["run_id"]
    assert client.post(f"/runs/{run_id}/promote").json()["promoted"]
    return run_id


def test_a_wms_gets_no_rows_that_would_underprice(client, account, run):
    refused = client.get("/accounts/tariff", params=account)
    assert (refused.status_code, "fuel" in refused.text) == (422, True)
    assert client.get("/accounts/tariff", params=account | {"freight_only": True}).json()["freight_only"]

    setting = {"name": "燃油附加费", "figure": "10%", "valid_from": "2026-05-01"}
    assert client.post("/accounts/settings", params=account, json=setting).json()["settings"][0]["by"]
    assert client.get("/accounts/tariff", params=account).json()["folded_charges"]


def test_parcels_as_json_are_priced_by_account(client, account, run):
    parcels = [{"destination": to, "weight_g": 1500, "date": "2026-05-09"} for to in ("杭州", "西藏")]
    priced = client.post("/accounts/rate", params=account, json={"parcels": parcels}).json()
    assert [(one["price"], one["left_out"], one["run_id"]) for one in priced] == [
        ("6.00", ["fuel"], run),
        (None, [], run),
    ]
    assert client.get("/accounts/rate", params=account | parcels[0]).json() == priced[0]


def test_the_exported_tariff_has_a_schema(client):
    reply = client.get("/openapi.json").json()["paths"]["/accounts/tariff"]["get"]["responses"]["200"]
    assert reply["content"]["application/json"]["schema"]["$ref"].endswith("/ExportedTariff")


@pytest.mark.parametrize("field", [{"weight_g": "1e999999"}, {"size_cm": ["1e-999999", 1, 1]}])
def test_an_absurd_number_is_refused(client, run, field):
    parcel = {"destination": "浙江", "weight_g": 1} | field
    assert client.post(f"/runs/{run}/rate", json={"parcels": [parcel]}).status_code == 422
