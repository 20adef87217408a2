"""Time and memory at the usual size and at ten times that.

Time is taken through the Python API, where no start-up hides its growth, and memory from the command.
"""

import asyncio
import os
from functools import partial

from benchmarks import office
from benchmarks.inputs import CITIES, QUOTE, USUAL_LINES, by_destination, by_weight, with_chart
from benchmarks.services import store_copies
from benchmarks.timing import (
    DIFFERS,
    DONE_OR_ASKS,
    REPEATS,
    call,
    command,
    in_turn,
    print_header,
    print_row,
    ratio,
    shown,
)
from qd_runtime.settings import Settings
from quotedispatch import QuoteDispatch
from quotedispatch.wiring import embedded

# The usual size, and the worksheets of a workbook of a given month and size.
SHAPES = {
    "rows of weights": (100, lambda month, size: {QUOTE: by_weight(month, size)}),
    "columns of weights": (10, lambda month, size: {QUOTE: by_destination(month, bands=size)}),
    "destinations": (30, lambda month, size: {QUOTE: by_destination(month, CITIES[:size])}),
    "worksheets": (10, lambda month, size: {f"客户{n}": by_destination(month + n) for n in range(size)}),
    "chart entries": (2000, with_chart),
}
USUAL_RUNS, USUAL_PAGES = 500, 3


def measure(inputs):
    print_header("Work", "Size", "Time", "Growth", "Peak MB")
    with QuoteDispatch() as dispatch:
        office.converged(dispatch, inputs.quote(0))
        for name, (usual, _) in SHAPES.items():
            _print_growth(f"`run`: {name}", usual, partial(_first_run, dispatch, inputs, name))
        _print_growth("`run`: pages of a PDF", USUAL_PAGES, partial(_guide, dispatch, inputs))
        for name in ("rows of weights", "destinations"):
            _print_growth(f"`run`, reused: {name}", SHAPES[name][0], partial(_reuse, dispatch, inputs, name))
        _print_growth("`check-bill`: lines", USUAL_LINES, partial(_bill, dispatch, inputs))
        _print_growth("`rate`: parcels", 100_000, partial(_parcels, dispatch, inputs))
        _print_growth("`run`, `runs`, `current`: stored runs", USUAL_RUNS, partial(_stored, dispatch, inputs))


def _print_growth(name, usual, sized):
    """`sized` gives a call, which is told its turn, and a command's timing."""
    times, peaks = [], []
    for size in (usual, 10 * usual):
        work, process = sized(size)
        times += in_turn(partial(call, work))
        peaks.append(f"{process.megabytes:.0f}")
    sizes = f"{usual:,} → {10 * usual:,}"
    print_row(name, sizes, " → ".join(map(shown, times)), ratio(*reversed(times)), " → ".join(peaks))


def _months(inputs, shape, size):
    return [
        inputs.workbook(f"{shape} {size} {month}", SHAPES[shape][1](month, size))
        for month in range(REPEATS + 1)
    ]


def _first_run(dispatch, inputs, shape, size):
    first, *months = _months(inputs, shape, size)
    if shape == "worksheets":
        # All are read, and then it asks which.
        return lambda turn: dispatch.run(months[turn]).questions[0], command(
            "run", first, status=DONE_OR_ASKS
        )
    return lambda turn: office.converged(dispatch, months[turn]), command("run", first)


def _guide(dispatch, inputs, pages):
    """No page is picked, so all are read."""
    first, *months = (inputs.guide(month, pages) for month in range(REPEATS + 1))
    return lambda turn: dispatch.run(months[turn]), command("run", first, status=DONE_OR_ASKS)


def _reuse(dispatch, inputs, shape, size):
    first, *months = _months(inputs, shape, size)
    account = office.account_named(f"{shape} {size}")
    office.promoted(dispatch, first, account)
    process = command("run", first, *office.options_of(account))
    return lambda turn: office.reused(dispatch, months[turn], account), process


def _bill(dispatch, inputs, lines):
    run, bill = office.converged(dispatch, inputs.quote(0)).run_id, inputs.bill(lines)
    return lambda _: dispatch.check_bill(run, bill), command("check-bill", run, bill, status=DIFFERS)


def _parcels(dispatch, inputs, count):
    run = office.converged(dispatch, inputs.quote(0)).run_id
    parcels, _ = office.parcels_and_tariff(dispatch, inputs, run, count)
    return lambda _: dispatch.rate_parcels(run, parcels), command("rate", run, "--parcels", parcels)


def _stored(dispatch, inputs, count):
    """All belong to one account, and are copies of one run."""
    account, months = office.account_named(f"stored {count}"), [inputs.quote(1 + n) for n in range(REPEATS)]
    asyncio.run(_copy(office.promoted(dispatch, inputs.quote(0), account), count))

    def work(turn):
        office.reused(dispatch, months[turn], account)
        assert dispatch.runs(account=account) and dispatch.current(account)

    return work, command("run", inputs.quote(0), *office.options_of(account))


async def _copy(run, count):
    async with embedded(Settings.from_environment(os.environ)) as operations:
        await store_copies(operations.store, await operations.store.run(run), count)
