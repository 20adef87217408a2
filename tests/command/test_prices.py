"""Pricing through the command and the Python API."""

import codecs
import csv
import io
import json
import resource
import subprocess
import sys
from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from qd_errors import BadInput
from qd_tariff.rating import Parcel
from quotedispatch import Account, QuoteDispatch, Upload
from quotedispatch.cli import main
from tests.runs.sheets import promoted, quote

ACCOUNT = Account(warehouse="W", express_type="E", site="S")
IDS = ["--warehouse", "W", "--express-type", "E", "--site", "S"]
FUEL = ["燃油附加费另计"]
PARCELS = (
    "destination,weight_g,date,site\n浙江,500,2026-05-09,S\n浙江,500,2026-06-09,S\n浙江,500,2026-04-09,S\n"
)


@pytest.fixture
def dispatch():
    with QuoteDispatch() as opened:
        yield opened


@pytest.fixture
def call(capsys):
    def called(*words, status=0):
        got, printed = main([*map(str, words)]), capsys.readouterr()
        assert got == status, printed
        return printed

    return called


@pytest.fixture
def parcels(tmp_path):
    (path := tmp_path / "parcels.csv").write_text(PARCELS, encoding="utf-8")
    return path


def column(printed, name):
    return [row[name] for row in csv.DictReader(io.StringIO(printed))]


def test_a_setting_reaches_prices_files_bills_and_exports(dispatch, call, parcels):
    run = promoted(dispatch, ACCOUNT, quote(notes=FUEL)).run_id
    assert dispatch.rate(run, "浙江", "1kg").left_out == ["fuel"]
    assert "has no figure" in call("export", run, status=2).err
    assert json.loads(call("export", run, "--freight-only").out)["freight_only"]

    call("set", "燃油", "10%", "--from", "2026-05-01", "--by", "Li", *IDS)
    assert dispatch.rate(run, "浙江", "1kg").price == Decimal("5.50")
    assert column(call("rate", "--parcels", parcels, *IDS).out, "price") == ["5.50", "5.50", ""]
    bill = Upload("bill.csv", "运单号,目的地,重量(kg),运费\nYT1001,浙江,1,5.5\n".encode())
    assert dispatch.check_bill(run, bill).report.matched == 1
    rows = json.loads(dispatch.current_tariff(ACCOUNT))["details"]
    assert sum(Decimal(row["base_amount"]) for row in rows if row["place_code"] == "330000") == Decimal("5.5")
    assert "10% from 2026-05-01, set by Li" in call("settings", *IDS).out


@pytest.mark.parametrize(
    ("name", "figure", "by", "cause"),
    [
        ("燃油", "10", "Li", "is a percentage"),
        ("tax", "10%", "Li", "fuel"),
        ("燃油", "10%", " ", "name"),
    ],
)
def test_a_doubtful_setting_is_refused(dispatch, name, figure, by, cause):
    promoted(dispatch, ACCOUNT, quote(notes=FUEL))
    with pytest.raises(BadInput, match=cause):
        dispatch.set_charge(ACCOUNT, name, figure, valid_from=date(2026, 5, 1), by=by)
    assert dispatch.settings(ACCOUNT).settings == []


@pytest.mark.parametrize(
    ("note", "size", "kilograms"),
    [
        ("抛比8000，三边之和小于100cm不计抛", "30x30x25", 1),
        ("抛比8000，三边之和小于100cm不计抛", "400x400x250mm", 5),
        ("抛比8000，半抛计费", "40x40x25", 3),
        ("1 cbm = 200 kg", "40x40x25", 8),
    ],
)
def test_a_sheets_rule_of_volume_is_applied(dispatch, call, note, size, kilograms):
    run = dispatch.run(quote(notes=[note])).run_id
    priced = json.loads(call("rate", run, "--to", "浙江", "--weight", "1kg", "--size", size, "--json").out)
    assert priced["charged_weight_g"] == kilograms * 1000


def test_a_column_of_divisors_gives_each_place_its_own(dispatch):
    sheet = "目的地,首重1kg,续重(元/kg),抛比\n浙江,5,1,12000\n广东,6,2,6000"
    run = dispatch.run(Upload("quote.csv", sheet.encode())).run_id
    box = (Decimal(50), Decimal(40), Decimal(30))
    weights = [dispatch.rate(run, to, "1kg", size_cm=box).charged_weight_g for to in ("浙江", "广东")]
    assert weights == [5000, 10000]


def test_an_account_prices_each_parcel_by_the_tariff_of_its_day(dispatch, call, parcels):
    may = promoted(dispatch, ACCOUNT, quote(5)).run_id
    june = dispatch.run(quote(6, zhejiang="6"), account=ACCOUNT).run_id
    days = [date(2026, 6, 9), date(2026, 5, 9), date(2026, 4, 9), date(2026, 6, 9)]
    priced = dispatch.rate_each(ACCOUNT, [Parcel(destination="浙江", weight_g=1, date=day) for day in days])
    assert [(one.price, one.run_id) for one in priced] == [(6, june), (5, may), (None, None), (6, june)]
    assert june[:8] in dispatch.rate(may, "浙江", "1kg", on=days[0]).cautions[0]
    assert "not in force" in dispatch.rate(may, "浙江", "1kg", on=days[2]).cautions[0]

    printed = call("rate", "--parcels", parcels, "--tariff-by", "site", "--warehouse", "W", "--markup", "10%")
    assert column(printed.out, "price") == ["5.50", "6.60", ""]
    assert (
        "  S: 2 of 3 parcels priced: 12.10 CNY, which is a cost of 11.00 and a margin of 1.10" in printed.err
    )


def test_an_output_file_has_the_format_of_its_ending(dispatch, call, parcels, tmp_path):
    run = dispatch.run(quote()).run_id
    printed = call("rate", run, "--parcels", parcels).out
    totals = call("rate", run, "--parcels", parcels, "-o", tmp_path / "out.csv", "--json").out
    call("rate", run, "--parcels", parcels, "-o", tmp_path / "out.XLSX")
    assert (tmp_path / "out.csv").read_bytes() == codecs.BOM_UTF8 + printed.encode()
    assert json.loads(totals)["price"] == "15.00"
    _, first, *_ = openpyxl.load_workbook(io.BytesIO((tmp_path / "out.XLSX").read_bytes())).active.values
    assert first[:5] == ("浙江", 500, "2026-05-09", "S", 5)


def test_a_write_that_fails_halfway_leaves_the_old_file(dispatch, parcels, tmp_path):
    run = dispatch.run(quote()).run_id
    parcels.write_text("destination,weight_g\n" + "浙江,500\n" * 200_000, encoding="utf-8")
    (folder := tmp_path / "out").mkdir()
    (output := folder / "out.csv").write_text("old")
    done = subprocess.run(
        [sys.executable, "-m", "quotedispatch", "rate", run, "--parcels", parcels, "-o", output],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert (output.read_text(), [*folder.iterdir()]) == ("old", [output])
