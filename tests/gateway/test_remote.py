import asyncio
import io
import subprocess
import sys
from datetime import date
from decimal import Decimal

import httpx
import openpyxl
import pytest

from qd_bills.options import BillOptions
from qd_errors import BadInput, ColumnNeeded, NotAllowed, NotFound, Unavailable, WrongState
from qd_runtime.accounts import Account
from quotedispatch import QuoteDispatch, Upload, connection
from quotedispatch.remote import RemoteOperations
from tests.gateway.bills import priced_parcels, write_bill
from tests.gateway.serving import READER, converge, gateway_in


@pytest.fixture
def both(tmp_path):
    """The same store, through a gateway and embedded."""
    with (
        gateway_in(tmp_path) as gateway,
        QuoteDispatch(server=gateway.url, token=gateway.token) as remote,
        QuoteDispatch(tmp_path) as local,
    ):
        yield remote, local


@pytest.fixture
def remote(gateway):
    with QuoteDispatch(server=gateway.url, token=gateway.token) as dispatch:
        yield dispatch


def test_a_month_of_work_reads_the_same_remotely_as_embedded(both, may, june, account):
    remote, local = both
    account, seen = Account(**account), []
    asked = remote.run(may, account=account, effective=date(2026, 5, 2), on_event=seen.append)
    old = remote.answer(asked.run_id[:8], {"q1": "3kg"}, on_event=seen.append).run_id
    assert [event.seq for event in seen] == list(range(1, local.show(old).last_seq + 1))
    assert remote.promote(old, by="ignored").asset_version == 1
    new = remote.run(june, account=account)
    notice = new.notices[0].id
    remote.decide_notice(new.run_id, notice, accept=True, by="", restated="2026年6月15日起 新疆 每票加收2元")
    parcels = Upload("包裹.csv", "destination,weight_g\n新疆,3200\n火星,1\n".encode())
    size = (Decimal(40), Decimal(30), Decimal("20.5"))
    for read in (
        lambda dispatch: dispatch.show(new.run_id),
        lambda dispatch: dispatch.runs(account=account, status="converged", before=new.run_id),
        lambda dispatch: dispatch.review(old),
        lambda dispatch: dispatch.recipe(old),
        lambda dispatch: dispatch.sheet(old),
        lambda dispatch: dispatch.picture(new.run_id, notice),
        lambda dispatch: dispatch.rate(new.run_id, "新疆", "1lb", on=date(2026, 6, 20), size_cm=size),
        lambda dispatch: dispatch.rate_parcels(new.run_id, parcels, on=date(2026, 6, 20)),
        lambda dispatch: dispatch.export(old, "csv"),
        lambda dispatch: dispatch.diff(old, new.run_id),
        lambda dispatch: dispatch.assets(),
        lambda dispatch: dispatch.history(account),
        lambda dispatch: dispatch.asset(account, 1),
        lambda dispatch: dispatch.current(account, date(2026, 5, 20)),
        lambda dispatch: dispatch.rules(status="proposed"),
        lambda dispatch: dispatch.examples(account=account),
    ):
        assert read(remote) == read(local)
    assert remote.current(account).run_id == new.run_id
    assert remote.run(may, recipe=remote.recipe(old)).questions[0].topic == asked.questions[0].topic
    assert remote.promote(new.run_id).asset_version == 2
    assert remote.roll_back(account, by="").current_version == 1
    assert remote.revoke(account, 2, by="").assets[1].revoked
    assert remote.withdraw(old, by="").withdrawn_by == "仓库办公室"


def test_a_bill_is_asked_about_checked_and_taken_as_evidence(remote, client, may, account, tmp_path):
    run = converge(client, may, **account)
    run_id, bill = (
        run["run_id"],
        write_bill(tmp_path / "账单.csv", priced_parcels(client, run), overcharged=6),
    )
    with pytest.raises(ColumnNeeded) as needed:
        remote.check_bill(run_id, bill)
    assert (needed.value.role, needed.value.candidates) == ("weight", ("扫描重量(kg)", "揽收重量(kg)"))
    options = BillOptions(weight="扫描重量(kg)", destination=["目的地"], prepaid=Decimal("0.5"))
    report, workbook = remote.check_bill(run_id, bill, options, workbook=True)
    assert (report.overcharged, report.overcharged_amount, report.prepaid_amount * 2) == (6, 12, report.lines)
    assert openpyxl.load_workbook(io.BytesIO(workbook)).sheetnames
    assert not remote.promote(run_id, bill=bill, bill_options=options).promoted
    write_bill(bill, priced_parcels(client, run))
    assert remote.promote(run_id, bill=bill, bill_options=options).promoted
    assert remote.check_bill(Account(**account), bill, options).report.matched == report.lines


def test_a_golden_file_promotes(remote, client, may, account):
    run = converge(client, may, **account)
    rows = "".join(
        f"{row['destination']},{row['weight_g']},{row['price']}\n" for row in priced_parcels(client, run)
    )
    remote.promote(run["run_id"], golden=Upload("right.csv", f"destination,weight_g,price\n{rows}".encode()))
    confirmation = remote.show(run["run_id"]).confirmation
    assert (confirmation.evidence, confirmation.filename, confirmation.by) == (
        "golden",
        "right.csv",
        "仓库办公室",
    )


def test_refusals_are_the_errors_of_the_operations(gateway, remote, may):
    run = remote.run(may).run_id
    with pytest.raises(WrongState, match="only a draft"):
        remote.export(run)
    with pytest.raises(BadInput, match="'q9' is not an open question"):
        remote.answer(run, {"q9": "1kg"})
    with pytest.raises(WrongState):
        remote.resume(run)
    with pytest.raises(NotFound, match="rule"):
        remote.decide_rule("none", "reject", by="")
    for name in ("ffffffff", "", "..", f"{run}/sheet", "a?b#c"):
        with pytest.raises(NotFound):
            remote.show(name)
    for token in (READER, "wrong", "", "令牌"):
        with pytest.raises(NotAllowed), QuoteDispatch(server=gateway.url, token=token) as other:
            other.cancel(run)
    assert remote.cancel(run).reason == "cancelled by 仓库办公室"


def test_a_gateway_that_has_stopped_is_named(tmp_path):
    with gateway_in(tmp_path) as gateway:
        pass
    with (
        QuoteDispatch(server=gateway.url, token="any") as dispatch,
        pytest.raises(Unavailable, match=gateway.url),
    ):
        dispatch.runs()


async def test_events_resume_after_the_connection_drops(gateway, client, may):
    run, connections = converge(client, may), []

    async def cut_short(reader, writer):
        """Relays to the gateway, and hangs up in the middle of the third event of each reply."""
        connections.append(writer)
        upstream, onward = await asyncio.open_connection("127.0.0.1", httpx.URL(gateway.url).port)
        onward.write((await reader.readuntil(b"\r\n\r\n")).replace(b"keep-alive", b"close"))
        parts = (await upstream.read()).split(b'"seq"')
        writer.write(b'"seq"'.join(parts[:3]))
        for end in (writer, onward):
            end.close()

    async with await asyncio.start_server(cut_short, "127.0.0.1", 0) as relay:
        url, headers = f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}", dict(client.headers)
        async with httpx.AsyncClient(base_url=url, headers=headers, trust_env=False) as relayed:
            events = [event.seq async for event in RemoteOperations(relayed).events(run["run_id"])]
    assert events == list(range(1, run["last_seq"] + 1))
    assert len(connections) > 2


async def test_following_gives_up_on_a_gateway_that_stays_down(monkeypatch):
    monkeypatch.setattr(connection, "RETRY_SECONDS", (0, 0))
    down = httpx.MockTransport(lambda _: httpx.Response(502, text="<html>"))
    async with httpx.AsyncClient(base_url="http://gateway.test", transport=down) as client:
        with pytest.raises(Unavailable, match="502 Bad Gateway"):
            await anext(RemoteOperations(client).events("a"))


@pytest.mark.corpus
def test_the_scorer_finds_the_same_through_a_gateway(gateway, corpus, monkeypatch):
    def score():
        command = [corpus.parent / "score", corpus / "family", "--only", "may-gbk"]
        return subprocess.run(
            [sys.executable, *command, "--command", f"{sys.executable} -m quotedispatch"],
            capture_output=True,
            check=True,
        ).stdout

    embedded = score()
    for name, value in gateway.environment.items():
        monkeypatch.setenv(name, value)
    assert score() == embedded
