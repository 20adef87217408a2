"""Each feature through the command, the Python API, HTTP and NATS. The last two use the real services."""

import asyncio
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from itertools import count
from typing import NamedTuple

from benchmarks import month, office, postcodes
from benchmarks.inputs import BILL, OVERCHARGE_EVERY, QUOTE, USUAL_LINES, by_destination, by_weight
from benchmarks.services import timing
from benchmarks.timing import (
    DIFFERS,
    DONE,
    Timing,
    call,
    command,
    in_turn,
    peer,
    print_header,
    print_row,
    shown,
    warm_peer,
)
from qd_cluster.cluster import connect
from qd_cluster.streams import ANSWERED, CONFIRMED
from qd_recipe.marks import Mark
from quotedispatch import QuoteDispatch
from tests.cluster.driving import next_event, publish, scratch_system, settings_of, submission

ACCOUNT = office.account_named("interfaces")
INTERFACES = ("Command", "Python", "HTTP", "NATS")
TRIES = 3


class Work(NamedTuple):
    name: str
    # These two, and `published`, are given what `prepared` gives, if there is one.
    arguments: Callable | None
    call: Callable
    peer: tuple = ()
    status: set = DONE
    # Makes the next sheet or run, and is not timed.
    prepared: Callable | None = None
    # Does the work over NATS, which has subjects only for sheets, answers and confirmations.
    published: Callable | None = None


def measure(inputs):
    print_header("Work", *INTERFACES, "Peer: process, loaded")
    with scratch_system() as system:
        system.start()
        with QuoteDispatch() as embedded, QuoteDispatch(server=system.url, token=system.token) as remote:
            for work, remote_work in zip(_works(embedded, inputs), _works(remote, inputs), strict=True):
                _print_work(work, remote_work, system)


def _print_work(work, remote_work, system):
    def given(which):
        return [which.prepared()] if which.prepared else []

    for each in (work, remote_work):
        each.call(*given(each))
    rivals = {
        "Python": lambda _: call(work.call, *given(work)),
        "HTTP": lambda _: call(remote_work.call, *given(remote_work)),
    }
    if work.arguments:
        rivals["Command"] = lambda _: command(*work.arguments(*given(work)), status=work.status)
    if work.published:
        rivals["NATS"] = lambda _: asyncio.run(work.published(system, *given(remote_work)))
    ours = dict(zip(rivals, in_turn(*rivals.values(), repeats=TRIES), strict=True))
    peers = ""
    if work.peer:
        peers = f"{work.peer[0]}: {shown(peer(*work.peer))}, {shown(warm_peer(*work.peer))}"
    print_row(work.name, *(shown(ours[name]) if name in ours else "" for name in INTERFACES), peers)


async def _submitted(system, sheet, reused=False):
    """From the upload, where the sheet is too large for a message, to the `converged` event."""
    account = ACCOUNT.model_dump() if reused else {}
    async with timing(system) as (cluster, stopwatch):
        if sheet.stat().st_size < 1_000_000:
            return Timing(
                await stopwatch.time(submission(sheet.read_bytes(), sheet.name, **account), reused=reused)
            )
        message = submission(b"", sheet.name, **account)
        uploads = await cluster.nats.jetstream().object_store("uploads")
        started = time.perf_counter()
        await uploads.put(message["run_id"], sheet.read_bytes())
        await stopwatch.time(message | {"object": message["run_id"]}, reused=reused)
        return Timing(time.perf_counter() - started)


async def _requested(subject, ending, body, system, run):
    async with connect(settings_of(system)) as cluster:
        events = await cluster.nats.subscribe(f"quote.events.{run}.*")
        started = time.perf_counter()
        await publish(cluster.nats, {"run_id": run, "by": "benchmark", **body}, subject)
        await next_event(events, ending)
        return Timing(time.perf_counter() - started)


def _works(dispatch, inputs):
    run = office.promoted(dispatch, inputs.quote(0), ACCOUNT)
    later = office.converged(dispatch, inputs.quote(1)).run_id
    # No two small sheets have the same prices, so no cache spares any of the work.
    months = count(2)
    yield from _runs(dispatch, inputs, months)
    yield from _decisions(dispatch, inputs, months)
    yield Work(
        "`rate`, one parcel",
        lambda: ["rate", run, "--to", "广东深圳", "--weight", "5.2kg"],
        lambda: dispatch.rate(run, "广东深圳", "5.2kg"),
        ("join", *office.parcels_and_tariff(dispatch, inputs, run, 1)),
    )
    yield _parcels(dispatch, inputs, run, 100_000)
    yield _bill(dispatch, inputs, run, USUAL_LINES)
    yield from _month_end(dispatch, inputs, run, later)
    yield from _other_sheets(dispatch, inputs, months)
    yield from _account_work(dispatch, inputs, months)
    yield Work(
        "`export`, CSV", lambda: ["export", run, "--format", "csv"], lambda: dispatch.export(run, "csv")
    )
    yield Work("`diff`", lambda: ["diff", run, later], lambda: dispatch.diff(run, later), status=DIFFERS)
    yield Work("`show`", lambda: ["show", run], lambda: dispatch.show(run))


def _runs(dispatch, inputs, months):
    large = inputs.bill(USUAL_LINES)
    small = {"prepared": lambda: inputs.quote(next(months)), "peer": ("markitdown", inputs.quote(0))}
    first = {
        "arguments": lambda sheet: ["run", sheet],
        "call": lambda sheet: office.converged(dispatch, sheet),
    }
    yield Work("`run`, new small sheet", **first, **small, published=_submitted)
    yield Work(
        "`run`, reused small sheet",
        lambda sheet: ["run", sheet, *office.options_of(ACCOUNT)],
        lambda sheet: office.reused(dispatch, sheet, ACCOUNT),
        published=partial(_submitted, reused=True),
        **small,
    )
    name = f"`run`, quote behind {USUAL_LINES:,} lines"
    yield Work(name, **first, prepared=lambda: large, published=_submitted, peer=("read_excel", large, QUOTE))

    def read_with_notice(sheet):
        (notice,) = office.converged(dispatch, sheet).notices
        assert notice.adjustments, notice

    yield Work(
        "`run`, a notice by OCR",
        first["arguments"],
        read_with_notice,
        prepared=lambda: inputs.quote_with_notice(next(months)),
    )


def _decisions(dispatch, inputs, months):
    def answer(run):
        assert dispatch.answer(run, {"q1": "1kg"}).status == "converged"

    def unconfirmed():
        month = next(months)
        return office.converged(
            dispatch, inputs.quote(month), account=office.account_named(f"{month}")
        ).run_id

    yield Work(
        "`answer`",
        lambda run: ["answer", run, "q1=1kg"],
        answer,
        prepared=lambda: dispatch.run(inputs.quote_that_asks(next(months))).run_id,
        published=partial(_requested, ANSWERED, "converged", {"answers": {"q1": "1kg"}}),
    )
    yield Work(
        "`promote --by`",
        lambda run: ["promote", run, "--by", "benchmark"],
        lambda run: dispatch.promote(run, by="benchmark"),
        prepared=unconfirmed,
        published=partial(_requested, CONFIRMED, "promoted", {}),
    )


def _parcels(dispatch, inputs, run, count):
    parcels, tariff = office.parcels_and_tariff(dispatch, inputs, run, count)
    return Work(
        f"`rate --parcels`, {count:,}",
        lambda: ["rate", run, "--parcels", parcels],
        lambda: dispatch.rate_parcels(run, parcels),
        ("join", parcels, tariff),
    )


def _bill(dispatch, inputs, run, lines):
    bill = inputs.bill(lines)

    def check():
        assert dispatch.check_bill(run, bill).report.overcharged == lines // OVERCHARGE_EVERY

    name = f"`check-bill`, {lines:,} lines"
    return Work(name, lambda: ["check-bill", run, bill], check, ("read_excel", bill, BILL), status=DIFFERS)


def _month_end(dispatch, inputs, run, later):
    bill, listed = inputs.bill(USUAL_LINES), month.outbound_list(inputs, USUAL_LINES)
    yield Work(
        "the same, `--shipments`",
        lambda: ["check-bill", run, bill, "--shipments", listed],
        lambda: dispatch.check_bill(run, bill, shipments=[listed]),
        status=DIFFERS,
    )
    parcels, _ = office.parcels_and_tariff(dispatch, inputs, run, 100_000)
    yield Work(
        "`compare`, 100,000 parcels",
        lambda: ["compare", run, later, "--parcels", parcels],
        lambda: dispatch.compare([run, later], parcels),
    )
    card = office.converged(dispatch, postcodes.card(inputs)).run_id
    yield Work(
        "`rate`, by postcode with fuel",
        lambda: ["rate", card, "--to", "US", "--postcode", "60601", "--weight", "5lb"],
        lambda: dispatch.rate(card, "US", "5lb", postcode="60601"),
    )


def _other_sheets(dispatch, inputs, months):
    def three_products():
        first = next(months)
        return inputs.workbook(f"three-{first}", {f"客户{n}": by_destination(first + n) for n in range(3)})

    def card():
        number = next(months)
        return inputs.workbook(f"card-{number}", {QUOTE: by_weight(number, 150)})

    for name, prepared in (
        ("a card with a chart and fuel", lambda: postcodes.card(inputs, next(months))),
        ("a page of a PDF", lambda: inputs.guide(next(months))),
    ):
        converge = partial(office.converged, dispatch)
        yield Work(f"`run`, {name}", lambda sheet: ["run", sheet], converge, prepared=prepared)
    yield Work(
        "`run --all`, 3 products",
        lambda sheet: ["run", sheet, "--all"],
        dispatch.run_all,
        prepared=three_products,
    )
    yield Work(
        "a mark on a card of 150 rows",
        None,
        lambda run: dispatch.mark(run, [Mark(area="A152:I152", role="nothing")]),
        prepared=lambda: office.converged(dispatch, card()).run_id,
    )


def _account_work(dispatch, inputs, months):
    fueled, day = office.account_named("fuel"), date(2026, 1, 1)
    rows = [*by_weight(0, 30), ["Fuel surcharge applies."]]
    office.promoted(dispatch, inputs.workbook("fuel", {QUOTE: rows}), fueled)
    ids = office.options_of(fueled)
    yield Work(
        "`set`, a fuel figure",
        lambda: ["set", "fuel", "14.5%", "--from", day, *ids, "--by", "benchmark"],
        lambda: dispatch.set_charge(fueled, "fuel", "14.5%", valid_from=day, by="benchmark"),
    )
    yield Work(
        "`dates`",
        lambda run: ["dates", run, "--effective", day],
        lambda run: dispatch.change_dates(run, effective=day),
        prepared=lambda: office.converged(dispatch, inputs.quote(next(months))).run_id,
    )
    yield Work("`timeline`", lambda: ["timeline", *ids], lambda: dispatch.timeline(fueled))
    yield Work("`recheck`, one run", lambda: ["recheck", *ids], lambda: dispatch.recheck(account=fueled))
