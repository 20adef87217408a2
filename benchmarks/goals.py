"""The speed goals, each beside its peer. The rows that need the folder ../shared are left out without it."""

import json
import subprocess
import sys

from benchmarks import office, postcodes
from benchmarks.timing import (
    DIFFERS,
    DONE_OR_ASKS,
    SHARED,
    call,
    command,
    in_turn,
    markitdown,
    peer,
    print_header,
    print_row,
    ratio,
    shown,
    warm_peer,
)
from qd_sheets.workbook import open_workbook
from quotedispatch import QuoteDispatch


def prepare(inputs):
    if SHARED.is_dir():
        _big_workbook(inputs)


def _big_workbook(inputs):
    path = inputs.folder / "big.xlsx"
    if not path.exists():
        subprocess.run([sys.executable, SHARED / "big_workbook.py", path], check=True)
    return path


def measure(inputs):
    print_header("Work", "Time", "Peak MB", "Peer", "Its time", "Faster by", "Goal")
    with QuoteDispatch() as dispatch:
        _reuse(dispatch, inputs.quote(0), inputs.quote(1))
        _parcels(dispatch, inputs)
        _parcels_by_postcode(dispatch, inputs)
        if SHARED.is_dir():
            yto = SHARED / "corpus" / "real" / "yto-beijing-2021-with-bill.xlsx"
            _beside_markitdown("`run`, YTO's workbook", 30, yto)
            _long_workbook(dispatch, "400,000 lines", _big_workbook(inputs), "报价", "账单", 400)


def _compare(work, ours, peer_name, theirs, goal):
    """Returns what each printed."""
    ours, theirs = in_turn(lambda _: ours(), lambda _: theirs())
    verdict = f"{goal}x, {'met' if theirs.seconds >= goal * ours.seconds else '**missed**'}" if goal else ""
    peak = f"{ours.megabytes:.0f}" if ours.megabytes else ""
    print_row(work, shown(ours), peak, peer_name, shown(theirs), ratio(theirs, ours), verdict)
    return ours.printed, theirs.printed


def _beside_markitdown(work, goal, sheet, *options):
    return _compare(
        work,
        lambda: command("run", sheet, *options, status=DONE_OR_ASKS),
        "markitdown",
        lambda: markitdown(sheet),
        goal,
    )


def _reuse(dispatch, first, second):
    account = office.account_named("reuse")
    office.promoted(dispatch, first, account)
    printed, _ = _beside_markitdown("`run`, a reused small sheet", None, second, *office.options_of(account))
    assert b"converged, reused" in printed


def _parcels(dispatch, inputs):
    run = office.converged(dispatch, inputs.quote(0)).run_id
    parcels, tariff = office.parcels_and_tariff(dispatch, inputs, run, 1_000_000)
    tables = _compare(
        "`rate --parcels`, a million",
        lambda: command("rate", run, "--parcels", parcels),
        "pandas join",
        lambda: peer("join", parcels, tariff),
        2,
    )
    ours, theirs = (list(map(float, office.column(table, "price"))) for table in tables)
    assert ours == theirs


def _parcels_by_postcode(dispatch, inputs):
    ours, theirs = postcodes.rivals(dispatch, inputs)
    tables = _compare("the same, by postcode with fuel", ours, "pandas join", theirs, 2)
    ours, theirs = (list(map(float, office.column(table, "price"))) for table in tables)
    assert ours == theirs


def _long_workbook(dispatch, size, path, quote, bill, overcharged):
    def read_quote():
        with open_workbook(path, path.name) as book:
            assert book.read(quote).cells

    run = office.converged(dispatch, path).run_id
    _compare(
        f"`run`, quote behind {size}",
        lambda: command("run", path),
        "`read_excel`, the quote",
        lambda: peer("read_excel", path, quote),
        20,
    )
    _compare(
        "its cells, in process",
        lambda: call(read_quote),
        "calamine",
        lambda: warm_peer("calamine", path, quote),
        1,
    )
    report, _ = _compare(
        f"`check-bill`, {size}",
        lambda: command("check-bill", run, path, "--json", status=DIFFERS),
        "`read_excel`, the bill",
        lambda: peer("read_excel", path, bill),
        10,
    )
    assert json.loads(report)["overcharged"] == overcharged
