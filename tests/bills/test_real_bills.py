import json
from decimal import Decimal

import pytest

from qd_bills.gate import compare_bill
from qd_bills.options import BillOptions
from qd_errors import ColumnNeeded
from tests.bills.bills import checked, parts
from tests.tariff.real import cases, tariff_of

pytestmark = pytest.mark.corpus


def quote(corpus, courier):
    """The tariff of a workbook that holds a bill too, and its path."""
    folder = corpus / "real"
    case = next(case for case in cases(folder) if case["sheet"].startswith(courier))
    return tariff_of(folder, case), folder / case["sheet"]


def test_yto(corpus):
    tariff, path = quote(corpus, "yto-beijing")
    with pytest.raises(ColumnNeeded) as raised:
        checked(path, tariff)
    assert [doubt.option for doubt in raised.value.doubts] == ["weight", "amount"]
    named = {"weight": "揽收重量", "amount": "快递费"}
    assert compare_bill(tariff, path, path.name, BillOptions(**named)).passed
    report = checked(path, tariff, **named, own_weight="重量", prepaid="3.5").report
    assert (report.lines, report.matched, report.unpriced) == (15_135, 15_133, 0)
    assert [line.row for line in report.differing_lines] == [11_145, 11_165]
    assert report.payable == Decimal("81700.1") - 15_135 * Decimal("3.5")
    assert (report.heavy_cost, report.at_stake) == (Decimal("1751.20"), Decimal("1751.70"))


def test_yunda(corpus):
    tariff, path = quote(corpus, "yunda")
    assert compare_bill(tariff, path, path.name, BillOptions()).passed
    report = checked(path, tariff).report
    assert (report.lines, report.matched, report.is_clean) == (10_725, 10_725, True)
    assert report.statement.to_pay == Decimal("11432.15")


def test_the_month(corpus):
    month = corpus / "month"
    lists = sorted(month.glob("outbound-*.xlsx"))
    report = checked(month / "yunda-bill.xlsx", quote(corpus, "yunda")[0], lists, tolerance="0.2kg").report
    figures = json.loads((month / "figures.json").read_text(encoding="utf-8"))
    assert report.model_dump(mode="json", include=set(figures)) == figures
    assert (parts(report)["退回件"], report.statement.difference) == (894, 0)
    assert [cause.destinations for cause in report.causes] == [["广东深圳"]]


def test_sf_has_no_repeat_and_its_charges_are_totalled_apart(corpus):
    report = checked(corpus / "month" / "sf-bill.xlsx", quote(corpus, "yunda")[0]).report
    assert (report.lines, report.repeats) == (941, 0)
    assert (parts(report)["保价"], parts(report)["异地退回"]) == (2615, 334)
    assert report.statement.billed == Decimal("26298.90")
