"""Bills and comparisons through the command, and so through the Python API and a gateway."""

import json
from pathlib import Path

import openpyxl
import pytest

from quotedispatch.cli import main
from tests.gateway.bills import priced_parcels, write_bill, write_list
from tests.gateway.serving import READER, bearer, converge


@pytest.fixture
def call(gateway, monkeypatch, capsys, tmp_path):
    for name, value in gateway.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)

    def called(*words, status=0):
        got, printed = main([str(word) for word in words]), capsys.readouterr()
        assert got == status, printed
        return printed

    return called


@pytest.fixture
def run(client, may, account):
    return converge(client, may, **account)


def test_doubts_come_with_samples_and_the_account_remembers_the_answers(call, client, run, account, tmp_path):
    parcels = priced_parcels(client, run)
    bill, listed = (
        write_bill(tmp_path / "bill.csv", parcels, 2),
        write_list(tmp_path / "out.csv", parcels[:-1]),
    )
    asked = call("check-bill", run["run_id"], bill, status=2).err
    assert "Pass --weight with one of:\n  扫描重量(kg): 0.3, 0.8, 1.5\n" in asked

    files = {"bill": ("bill.csv", bill.read_bytes())}
    path, named = f"/runs/{run['run_id']}/check-bill", {"weight": "揽收重量(kg)"}
    assert client.post(path, files=files, data=named, headers=bearer(READER)).is_success
    assert client.get("/accounts/bill-habits", params=account).json()["choices"] == []

    words = ["check-bill", run["run_id"], bill, "--shipments", listed, "--json"]
    first = call(*words, "--weight", "扫描重量(kg)", "--tolerance", "0.2kg", "--prepaid", "1", status=1).out
    assert call(*words, "-o", "claim.csv", "--full", "full.xlsx", status=1).out == first
    report = json.loads(first)
    assert (report["overcharged"], report["not_shipped"], report["tolerance_g"]) == (2, 1, 200)
    assert "YT7000000001" in Path("claim.csv").read_text(encoding="utf-8-sig")
    assert "Merchants" in openpyxl.load_workbook("full.xlsx").sheetnames
    assert "YT70" not in client.get("/accounts/bill-habits", params=account).text


def test_an_undated_quote_checks_last_months_bill_and_a_waiting_one_is_told(call, client, account, tmp_path):
    ids = [word for name, value in account.items() for word in (f"--{name.replace('_', '-')}", value)]
    table = "目的地,首重1kg(元),续重(元/kg)\n江苏,{},1\n广东,6,2.5\n新疆,15,12\n"
    Path("first.csv").write_text(table.format(4), encoding="utf-8")
    Path("bill.csv").write_text(
        "运单号,日期,目的地,重量(kg),运费\nA1,2020-06-02,江苏,1,4\n", encoding="utf-8"
    )
    run_id = json.loads(call("run", "first.csv", *ids, "--json").out)["run_id"]
    assert "first.csv is still waiting" in call("check-bill", "bill.csv", *ids, status=2).err
    call("promote", run_id, "--by", "office")
    assert "1 of 1 lines match" in call("check-bill", "bill.csv", *ids).out

    Path("next.csv").write_text(table.format(40), encoding="utf-8")
    call("run", "next.csv", *ids)
    assert call("check-bill", "bill.csv", *ids, status=1).out.startswith("Warning: next.csv")


def test_a_run_is_compared_with_another_or_with_the_one_before(call, client, run, june, account):
    client.post(f"/runs/{run['run_id']}/promote").raise_for_status()
    later = converge(client, june, **account)
    Path("list.csv").write_text("省份,重量(kg)\n浙江,0.4\n新疆,2\n", encoding="utf-8")
    both = json.loads(call("compare", run["run_id"], later["run_id"], "--parcels", "list.csv", "--json").out)
    assert [(one["run_id"], one["priced"]) for one in both["tariffs"]] == [
        (run["run_id"], 2),
        (later["run_id"], 2),
    ]
    assert json.loads(call("compare", later["run_id"], "--parcels", "list.csv", "--json").out) == both
    printed = call("compare", later["run_id"], "--parcels", "list.csv", "-o", "each.xlsx").out
    assert f"With each parcel at its lowest price: {both['cheapest_total']}" in printed
    assert openpyxl.load_workbook("each.xlsx").active.max_row == 3
