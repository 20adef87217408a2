import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import openpyxl
import pytest

import quotedispatch
from quotedispatch.cli import main
from tests.runs.sheets import quote

ACCOUNT = ["--warehouse", "W", "--express-type", "E", "--site", "S"]
COMMAND = [sys.executable, "-m", "quotedispatch"]


@pytest.fixture
def call(capsys):
    def called(*words, status=0):
        try:
            got = main([str(word) for word in words])
        except SystemExit as stopped:
            got = stopped.code
        printed = capsys.readouterr()
        assert got == status, printed
        return printed

    return called


@pytest.fixture
def sheet(tmp_path):
    def saved(*arguments, **options):
        path = tmp_path / "quote.csv"
        path.write_bytes(quote(*arguments, **options).source)
        return path

    return saved


@pytest.fixture
def run(call, sheet):
    return json.loads(call("run", sheet(), *ACCOUNT, "--json").out)["run_id"][:8]


def test_a_person_is_led_from_the_sheet_to_a_price(call, example_sheets):
    asked = call("run", example_sheets / "may.xlsx", status=3).out
    run = asked.split()[1].rstrip(":")
    assert f"quotedispatch answer {run} q1=" in asked
    assert "draft" in call("rate", run, "--to", "上海", "--weight", "1kg", status=2).err

    assert f"quotedispatch rate {run}" in call("answer", run, "q1=3kg").out

    working = call("rate", run, "--to", "上海", "--weight", "3.2kg").out
    assert working.startswith("6.00 CNY")
    assert all(cell in working for cell in ("G5", "H5", "A24"))
    assert "No price" in call("rate", run, "--to", "香港", "--weight", "1kg").out
    assert run in call("runs").out
    assert "answered: 3kg" in call("review", run).out


def test_parcels_are_priced_row_for_row(call, run, tmp_path):
    parcels = tmp_path / "parcels.csv"
    parcels.write_text("destination,weight_g\n浙江杭州,1001\n火星,1\n", encoding="utf-8")
    rows = list(csv.DictReader(io.StringIO(call("rate", run, "--parcels", parcels).out)))
    assert [(row["price"], bool(row["reason"])) for row in rows] == [("6.00", False), ("", True)]
    assert "input" in call("rate", run, "--parcels", parcels, "-o", parcels, status=2).err


def test_exports_follow_the_files_ending_and_a_recipe_can_be_run(call, run, sheet, tmp_path):
    assert len(json.loads(call("export", run).out)["details"]) == 4
    call("export", run, "-o", tmp_path / "tariff.xlsx")
    assert openpyxl.load_workbook(tmp_path / "tariff.xlsx").worksheets[0].max_row == 5
    call("export", run, "--format", "recipe", "-o", tmp_path / "recipe.json")
    assert "converged" in call("run", sheet(), "--recipe", tmp_path / "recipe.json").out


def test_a_month_of_an_account(call, run, sheet):
    assert "version 1" in call("promote", run, "--by", "tester").out
    reused = call("run", sheet(6, zhejiang="50"), *ACCOUNT).out
    june = reused.split()[1].rstrip(":")
    assert "converged, reused, held" in reused
    assert "! 浙江" in call("diff", run, june, status=1).out
    assert "No price changed" in call("diff", run, run).out
    assert run in call("current", *ACCOUNT, "--date", "2026/6/20").out
    assert "tester" in call("assets", "list").out
    assert "tables" in call("assets", "show", *ACCOUNT).out
    assert "no version is current" in call("assets", "revoke", *ACCOUNT, "--by", "tester").out
    assert len(json.loads(call("assets", "history", *ACCOUNT, "--json").out)["changes"]) == 2


def test_a_bill_is_checked_against_a_run_or_an_account(call, run, tmp_path):
    bill = tmp_path / "bill.csv"
    lines = ["运单号,日期,目的省份,重量(kg),运费", "A1,2026-05-02,浙江,1.2,6", "A2,2026-05-03,广东,1,7"]
    bill.write_text("\n".join(lines), encoding="utf-8")
    report = json.loads(call("check-bill", run, "--json", bill, "-o", tmp_path / "back.xlsx", status=1).out)
    assert [report[count] for count in ("lines", "matched", "differing", "unpriced")] == [2, 1, 1, 0]
    assert (tmp_path / "back.xlsx").stat().st_size
    assert "not promoted" in call("promote", run, "--bill", bill, status=1).out
    call("promote", run, "--by", "tester")
    assert json.loads(call("check-bill", bill, *ACCOUNT, "--json", status=1).out)["matched"] == 1


@pytest.mark.parametrize(
    "words",
    [
        ["run", "missing.xlsx"],
        ["run", "."],
        ["run", __file__],
        ["run", __file__, "--warehouse", "W"],
        ["run", __file__, "--effective", "soon"],
        ["run", __file__, "--recipe", __file__],
        ["run", "~nobody-at-all/quote.csv"],
        ["show", "\udcff"],
        ["show", "nothing"],
        ["answer", "nothing", "3kg"],
        ["runs", "--limit", "0"],
        ["current", *ACCOUNT],
        ["frobnicate"],
    ],
)
def test_bad_input_gets_one_line_and_status_2(call, words):
    printed = call(*words, status=2)
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)


def test_text_from_a_sheet_cannot_steer_the_terminal(call, sheet):
    path = sheet(notes=["\x9b2J\x1b]0;title\x07 旺季另加3成\u202e"])
    for form in ([], ["--json"]):
        printed = call("run", path, *form, status=3).out
        assert "旺季另加3成" in printed
        assert not set(printed) & set("\x1b\x9b\x07\u202e")


def test_commands_at_once_share_a_new_store(call, sheet):
    words = [*COMMAND, "run", sheet()]
    with ThreadPoolExecutor(6) as pool:
        done = list(pool.map(lambda _: subprocess.run(words, capture_output=True, text=True), range(6)))
    assert [(each.returncode, each.stderr) for each in done] == [(0, "")] * 6
    assert [each["status"] for each in json.loads(call("runs", "--json").out)] == ["converged"] * 6


def interrupt(process):
    """Python misses a Ctrl-C that comes between printing a prompt and starting to read."""
    for _ in range(5):
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            return process.wait(10)
    return process.kill()


@pytest.mark.parametrize("interrupted", [False, True])
def test_at_a_terminal_it_asks_in_place_and_survives_ctrl_c(call, example_sheets, interrupted):
    ours, theirs = pty.openpty()
    words = [*COMMAND, "run", example_sheets / "may.xlsx"]
    # A shell's background job ignores Ctrl-C, and its children inherit that.
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(words, stdin=theirs, stdout=theirs, stderr=theirs, preexec_fn=heeding) as process:
        os.close(theirs)
        screen = b""
        while not screen.endswith(b"> "):
            screen += os.read(ours, 4096)
        if interrupted:
            interrupt(process)
        else:
            os.write(ours, b"3kg\n")
            while b"Next" not in screen:
                screen += os.read(ours, 4096)
        assert process.wait(60) == (130 if interrupted else 0)
    os.close(ours)
    (left,) = json.loads(call("runs", "--json").out)
    assert left["status"] == ("awaiting_answers" if interrupted else "converged")


def test_with_no_model_and_no_server_nothing_heavy_is_loaded(example_sheets):
    script = "import sys; from quotedispatch.__main__ import script; script(); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, "run", example_sheets / "may.xlsx"], capture_output=True, text=True
    )
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "qd_sheets.xlsx.worksheet" in loaded
    assert not loaded & {"httpx", "polars", "fastapi", "faststream", "numpy", "qd_transport"}


def test_the_public_surface():
    assert {name for name in quotedispatch.__all__ if getattr(quotedispatch, name)} == {
        *("QuoteDispatch", "Account", "Upload", "BillOptions", "RunResult", "Tariff", "Event", "speaking"),
        *(
            "QuoteDispatchError",
            "BadInput",
            "NotAllowed",
            "NotFound",
            "TooLarge",
            "Unavailable",
            "WrongState",
        ),
    }
