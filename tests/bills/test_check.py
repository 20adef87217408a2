from datetime import date
from decimal import Decimal

import pytest

from qd_bills.basis import Basis, BillTariff
from qd_bills.check import check_bill
from qd_bills.options import BillOptions
from qd_bills.report import BillReport
from qd_errors import BadInput
from tests.bills.bills import HEADER, TARIFF, as_csv, checked, right_lines, with_extra
from tests.tariff.tariffs import changed, fee, tariff

LINES = right_lines()


def test_the_money_at_stake_is_overcharges_and_repeats():
    lines = with_extra(lambda waybill, *_: {"WB000000": 1.5, "WB000001": -0.3}.get(waybill, 0))
    report = checked(as_csv([*lines, lines[0], ["WB7", "", "香港", "", 1, 30]])).report
    assert (report.lines, report.matched, report.differing, report.unpriced) == (212, 208, 3, 1)
    assert (report.overcharged, report.undercharged, report.repeats) == (2, 1, 1)
    money = (report.overcharged_amount, report.undercharged_amount, report.unpriced_amount, report.at_stake)
    assert [str(amount) for amount in money] == ["3.00", "0.30", "30.00", "5.00"]
    assert "row 2, WB000000, 江苏省 南京市, 500g: charged 3.50, tariff 2.00 (+1.50)" in report.describe()
    assert BillReport.model_validate_json(report.model_dump_json()) == report


@pytest.mark.parametrize(
    ("extra", "kind", "text"),
    [
        (lambda *line: (line[2] == "新疆") * line[4], "destination", "The destination 新疆"),
        (
            lambda *line: (line[4] == 2.5 and line[2][0] not in "海新") * 0.2,
            "band",
            "The band 1kg-3kg (+0.20 each)",
        ),
        (
            lambda *line: (line[4] == 2.5 and line[2] == "北京") * 0.2,
            "band",
            "The band 1kg-3kg of 北京 (+0.20 each)",
        ),
        (
            lambda *line: (3 <= line[1].day <= 5) * 0.5,
            "dates",
            "A constant difference from 2026-06-03 to 2026-06-05 (+0.50 each)",
        ),
        (
            lambda *line: (line[1].day > 7 and line[2] == "新疆") * 2,
            "dates",
            "A constant difference from 2026-06-08 to 2026-06-10, for 新疆 (+2.00 each)",
        ),
        (lambda *line: round(line[5]) - line[5], "rounding", "Rounding"),
        (
            lambda *line: line[0].endswith("00") * 1,
            "amount",
            "The same amount on scattered lines (+1.00 each)",
        ),
        (lambda *line: line[5] / 10, "everywhere", "Nearly every line differs"),
    ],
)
def test_differences_are_grouped_by_their_cause(extra, kind, text):
    report = checked(as_csv(with_extra(extra))).report
    assert [(cause.kind, cause.text, cause.lines) for cause in report.causes] == [
        (kind, text, report.differing)
    ]


def test_lines_weighed_too_heavy_are_listed_with_their_cost():
    own = {"WB000002": 5, "WB000005": 7, "WB000008": ""}
    content = as_csv([[*line, own.get(line[0], line[4])] for line in LINES], f"{HEADER},仓库重量")
    report = checked(content, own_weight="仓库重量", tolerance="0.2").report
    assert [(line.waybill, line.cost) for line in report.heavy_lines] == [("WB000002", Decimal("1.8"))]
    assert checked(content, own_weight="仓库重量", tolerance="199g").report.heavy_cost == Decimal("2.4")


def test_a_prepayment_is_taken_off_once_for_each_waybill():
    report = checked(as_csv([LINES[0], LINES[1], LINES[1]]), prepaid="1.5").report
    assert (report.charged_amount, report.payable) == (Decimal("8.6"), Decimal("5.6"))


def test_a_dated_fee_is_due_by_each_lines_date():
    dated = tariff(*TARIFF.details, fee("新疆", "旺季", 2, valid_from=date(2026, 6, 8)))
    assert checked(
        as_csv(with_extra(lambda *line: (line[1].day > 7 and line[2] == "新疆") * 2)), dated
    ).report.is_clean


def test_an_account_prices_each_line_by_the_tariff_of_its_date():
    first = TARIFF.model_copy(update={"effective_date": date(2026, 6, 2)})
    second = changed(TARIFF, "江苏", 0, base_amount=3).model_copy(update={"effective_date": date(2026, 6, 6)})
    periods = [
        BillTariff(first, date(2026, 6, 2), date(2026, 6, 5), quote="may"),
        BillTariff(second, date(2026, 6, 6), quote="june"),
    ]
    basis = Basis(periods, by_date=True)
    lines = [(old, new)[old[1].day >= 6] for old, new in zip(LINES, right_lines(second), strict=True)]
    report = checked(as_csv([*lines, ["WB9", "", "江苏", "", 1, 2]]), basis).report
    assert (report.matched, report.unpriced) == (189, 22)
    assert [(use.quote, use.first_day.day, use.last_day.day, use.lines) for use in report.priced_by] == [
        ("may", 2, 5, 84),
        ("june", 6, 10, 105),
    ]
    assert {line.reason for line in report.unpriced_lines} == {
        "no tariff was in force on its date",
        "the date is empty",
    }


def test_progress_is_told():
    told = []
    check_bill(Basis([BillTariff(TARIFF)]), ("bill.csv", as_csv(LINES)), BillOptions(), progress=told.append)
    assert told == ["Reading bill.csv", "Pricing 210 lines"]


@pytest.mark.parametrize(
    "options", [{"tolerance": "1kg"}, {"prepaid": "-1"}, {"weight_unit": "stone"}, {"year": 26}]
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(BadInput):
        checked(as_csv(LINES), **options)


def test_the_months_figures():
    month = checked(as_csv([*LINES, LINES[0]])).report.month
    assert (month.parcels, month.mean_weight_g, month.first_day.day, month.last_day.day) == (210, 3400, 1, 10)
    assert (month.by_province[0].name, month.by_province[0].parcels, month.by_province[0].share) == (
        "广东",
        60,
        0.2857,
    )
    assert sum(band.parcels for band in month.by_band) == 210


@pytest.mark.parametrize(
    ("label", "texts", "told"),
    [
        ("月100单以上", ["月300单及以上"], "2026-06: 210 parcels reach the tier 月100单以上."),
        (
            "首重（月3000单及以上）",
            ["月3000票以下偏远地区另议"],
            "reach the tier 月3000票以下, but were priced by 月3000单及以上",
        ),
        ("Sheet1", ["首重（月3000单及以上）"], "reach none of the quote's tiers (月3000单及以上)"),
        ("日均5-10票", [], "reach the tier 日均5-10票."),
        ("over 500 parcels per month", [], "reach none of the quote's tiers"),
    ],
)
def test_the_volume_tier_that_the_month_reached_is_told(label, texts, told):
    (tier,) = checked(
        as_csv(LINES), Basis([BillTariff(TARIFF, labels=[label], texts=texts)])
    ).report.month.tiers
    assert told in tier


def test_a_count_of_items_is_no_volume_tier():
    assert checked(as_csv(LINES), Basis([BillTariff(TARIFF, texts=["3件以上另议"])])).report.month.tiers == []
