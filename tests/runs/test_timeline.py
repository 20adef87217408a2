"""Which tariff is in force on which days, and when a reused one waits for a person."""

from datetime import date

import pytest

from qd_sheets.cells import Sheet
from quotedispatch import Account, BadInput, NotFound, QuoteDispatch, Upload, WrongState
from tests.runs.sheets import as_workbook, in_force, new_account, promoted, quote


@pytest.fixture
def account():
    return new_account()


def test_the_earlier_tariff_is_back_when_a_later_one_ends(dispatch, account):
    may = promoted(dispatch, account)
    peak = dispatch.run(quote(11, zhejiang="5.5"), account=account)
    ended = dispatch.change_dates(peak.run_id, ends=date(2026, 11, 15), by="tester")
    dispatch.promote(ended.run_id, by="tester")

    assert in_force(dispatch.timeline(account)) == [
        (None, "2026-04-30", None),
        ("2026-05-01", "2026-10-31", may.run_id),
        ("2026-11-01", "2026-11-15", ended.run_id),
        ("2026-11-16", None, may.run_id),
    ]
    assert dispatch.current(account, date(2026, 11, 15)).tariff.end_date == date(2026, 11, 15)
    assert dispatch.current(account, date(2026, 11, 16)).run_id == may.run_id


def test_an_end_leaves_a_gap_and_can_be_taken_away(dispatch, account):
    may = dispatch.run(quote(), account=account)
    with pytest.raises(BadInput, match="before the first"):
        dispatch.change_dates(may.run_id, ends=date(2026, 4, 1))
    assert dispatch.change_dates(may.run_id, ends=date(2026, 5, 31)).run_id == may.run_id
    dispatch.promote(may.run_id, by="tester")
    with pytest.raises(NotFound):
        dispatch.current(account, date(2026, 6, 1))
    endless = dispatch.change_dates(may.run_id, ends="never")
    dispatch.promote(endless.run_id, by="tester")
    assert dispatch.current(account, date(2026, 6, 1)).run_id == endless.run_id


def test_an_undated_first_tariff_covers_earlier_days_and_says_so(dispatch, account):
    first = promoted(dispatch, account, quote(None))
    assert dispatch.current(account, date(2020, 1, 1)).run_id == first.run_id
    earlier, later = dispatch.timeline(account).periods
    assert "states no date" in earlier.remark
    assert all(each.text_zh not in ("", each.text) for each in first.assumptions)
    assert (later.first_day, later.remark) == (date.today(), None)


def test_confirming_shows_first_that_an_undated_sheet_stays_in_force(dispatch, account):
    undated = promoted(dispatch, account, quote(None))
    june = dispatch.run(quote(6, zhejiang="5.2"), account=account)

    shown = dispatch.timeline_after(june.run_id, "confirm")

    assert shown.period_on(date.today()).run_id == undated.run_id
    assert shown.period_on(date(2026, 6, 1)).run_id == june.run_id
    dispatch.promote(june.run_id, by="tester")
    assert dispatch.timeline(account) == shown


@pytest.mark.parametrize(
    ("day", "cause"),
    [(date(2018, 4, 13), "stale"), (date(2026, 11, 1), "stale"), (date(2062, 12, 1), "far ahead")],
)
def test_a_reused_sheet_with_a_doubtful_date_is_held(dispatch, account, day, cause):
    november = promoted(dispatch, account, quote(11))
    december = dispatch.run(quote(12, zhejiang="5.2"), account=account, effective=day)
    assert december.reused
    assert cause in december.holds[0]
    assert {period.run_id for period in dispatch.timeline(account).periods} == {None, november.run_id}


def test_a_tariff_from_a_picture_is_held_though_it_is_reused(account, monkeypatch):
    monkeypatch.setattr(Sheet, "recognised", True)
    with QuoteDispatch() as dispatch:
        promoted(dispatch, account)
        june = dispatch.run(quote(6), account=account)
        assert (june.reused, june.from_picture, june.needs) == (True, True, ["confirmation"])
        assert dispatch.current(account, date(2026, 6, 1)).run_id != june.run_id


def test_the_waiting_list_holds_exactly_what_needs_a_person(dispatch, account, example_sheets):
    def waiting():
        return {run.run_id: run.needs for run in dispatch.runs(account=account, status="waiting", limit=2)}

    replaced, withdrawn = (dispatch.run(quote(month), account=account) for month in (5, 4))
    dispatch.withdraw(withdrawn.run_id, by="tester")
    assert waiting() == {replaced.run_id: ["confirmation"]}
    promoted(dispatch, account, example_sheets / "may.xlsx", q1="3kg")
    assert waiting() == {}

    june = dispatch.run(example_sheets / "june-new-prices.xlsx", account=account)
    failed = dispatch.submit(quote()._replace(source=b"no prices here"), account=account)
    list(dispatch.events(failed.run_id))
    assert waiting() == {june.run_id: ["notice"], failed.run_id: ["finishing"]}
    dispatch.cancel(failed.run_id, by="tester")
    dispatch.promote(june.run_id, by="tester")
    assert waiting() == {june.run_id: ["notice"]}
    dispatch.decide_notice(june.run_id, june.notices[0].id, accept=False, by="tester")
    assert waiting() == {}


def test_a_decision_on_an_old_state_is_refused(dispatch, account, example_sheets):
    promoted(dispatch, account, example_sheets / "may.xlsx", q1="3kg")
    seen = dispatch.run(example_sheets / "june-new-prices.xlsx", account=account)
    notice, watching = seen.notices[0].id, dispatch.events(seen.run_id, after=seen.last_seq, stay=True)
    with pytest.raises(BadInput):
        dispatch.answer(seen.run_id, {"q9": "1kg"}, version=seen.version)
    dispatch.decide_notice(seen.run_id, notice, accept=True, by="one", version=seen.version)

    with pytest.raises(WrongState, match="has changed since"):
        dispatch.decide_notice(seen.run_id, notice, accept=False, by="another", version=seen.version)

    assert dispatch.show(seen.run_id).notices[0].state == "accepted"
    assert [next(watching).type for _ in range(2)] == ["refused", "notice_decided"]


def test_runs_and_accounts_are_found_by_their_words(dispatch, account):
    may = promoted(dispatch, account, quote()._replace(filename="圆通 (50%).CSV"))
    dispatch.run(quote(6), account=account)
    for words in ("圆通 (50%).csv", "2026-05", may.run_id[:8]):
        assert [run.run_id for run in dispatch.runs(search=f"{account.warehouse} {words}")] == [may.run_id]
    assert dispatch.runs(search=f"{account.warehouse} .*") == []
    assert [found.account for found in dispatch.assets(search=account.warehouse.upper())] == [account]


def test_an_id_of_spaces_is_refused(dispatch):
    with pytest.raises(BadInput, match="all three ids"):
        dispatch.run(quote(), account=Account(warehouse=" ", express_type="STD", site="01"))


def titled(title, *notes, zhejiang="5.2"):
    _, *lines = quote(zhejiang=zhejiang, notes=notes).source.decode().splitlines()
    return quote()._replace(source="\n".join([title, *lines]).encode())


def test_a_sheet_for_half_a_month_ends_by_itself(dispatch, account):
    may = promoted(dispatch, account)
    peak = promoted(dispatch, account, titled("示例快递 报价表 2026年11月1日-11月15日"))
    days = [dispatch.current(account, date(2026, 11, day)).run_id for day in (15, 16)]
    assert days == [peak.run_id, may.run_id]


@pytest.mark.parametrize(
    "december",
    [
        ("示例快递 2026年12月 报价表", "Effective Date: 13 Apr. 2018"),
        ("示例快递 12月 报价表", "Effective Date: 13 Apr. 2018"),
        ("示例快递 报价表", "Effective 01/03/2029"),
        ("示例快递 2029年第二季度 报价表", "Effective Date: 13 Apr. 2018"),
    ],
)
def test_a_sheet_with_a_stale_or_unclear_date_reprices_nothing_unseen(dispatch, account, december):
    template = titled("示例快递 2026年11月 报价表", "Effective Date: 13 Apr. 2018", zhejiang="5")
    november = dispatch.run(template, account=account)
    if november.questions:
        november = dispatch.answer(november.run_id, {november.questions[0].key: "2026-11-01"})
    dispatch.promote(november.run_id, by="tester")

    assert dispatch.run(titled(*december), account=account).needs

    assert {period.run_id for period in dispatch.timeline(account).periods} == {None, november.run_id}


def test_last_months_bill_is_checked_by_an_undated_first_sheet(dispatch, account):
    promoted(dispatch, account, quote(None))
    bill = Upload("bill.csv", "运单号,日期,目的省份,重量(kg),运费\nW1,2020-03-05,浙江,1,5\n".encode())
    report = dispatch.check_bill(account, bill).report
    assert (report.lines, report.matched) == (1, 1)
    assert any("states no date" in caution for caution in report.cautions)


def test_a_parcel_on_a_day_when_its_run_was_not_in_force_says_so(dispatch, account):
    may = promoted(dispatch, account)
    dispatch.run(quote(6, zhejiang="5.2"), account=account)
    assert dispatch.rate(may.run_id, "浙江", "1kg", on=date(2026, 5, 9)).cautions == []
    assert dispatch.rate(may.run_id, "浙江", "1kg", on=date(2026, 6, 9)).cautions
    assert str(dispatch.rate(account, "浙江", "1kg", on=date(2026, 6, 9)).price) == "5.20"


@pytest.mark.parametrize(
    "typed", ["6月15日起 偏远地区 每票加收2元", "6月15日起 新彊 每票加收2元", "新疆 每票减30元"]
)
def test_a_typed_notice_that_is_unclear_or_absurd_is_refused(dispatch, account, typed):
    run = dispatch.run(as_workbook(quote(), with_picture=True), account=account)
    with pytest.raises(BadInput):
        dispatch.preview_notice(run.run_id, typed)
    with pytest.raises(BadInput):
        dispatch.decide_notice(run.run_id, run.notices[0].id, accept=True, by="tester", restated=typed)
    assert dispatch.show(run.run_id).tariff == run.tariff
