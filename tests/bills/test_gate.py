import pytest

from qd_bills.gate import compare_bill
from qd_bills.options import BillOptions
from tests.bills.bills import TARIFF, as_csv, right_lines, with_extra

LINES = right_lines()


def compared(lines):
    return compare_bill(TARIFF, as_csv(lines), "bill.csv", BillOptions())


def test_a_stray_line_does_not_stop_a_bill_that_agrees():
    lines = with_extra(lambda waybill, *_: waybill == "WB000000")
    report = compared([*(line for line in lines if line[2] != "浙江省"), ["WB9", "", "江苏", "", "?", 2]])
    assert (report.passed, report.reason) == (True, "179 of 181 lines of the bill match")
    assert report.untested == ["浙江: any weight"]


def test_too_many_stray_lines_fail():
    report = compared(with_extra(lambda waybill, *_: waybill.endswith("0")))
    assert (report.passed, report.reason) == (False, "only 189 of 210 lines of the bill match, and 98% must")


@pytest.mark.parametrize(
    ("line", "part"),
    [
        (["WB9", "", "新疆", "", 1, 16], "新疆, any weight"),
        (["WB9", "", "西藏", "", 1, 18], "no price for 西藏"),
    ],
)
def test_a_small_part_that_disagrees_as_a_whole_fails(line, part):
    report = compared([*(line for line in LINES if line[2] != "新疆"), line])
    assert not report.passed
    assert part in report.reason


def test_a_wrong_further_rate_is_not_outvoted_by_light_parcels():
    light = [line for line in LINES if line[2] != "新疆" or line[4] < 1]
    assert "新疆" in compared([*light, ["WB9", "", "新疆", "", 2, 28]]).reason


@pytest.mark.parametrize("kept", [lambda line: line[2] == "江苏省", lambda line: line[4] < 1])
def test_a_bill_that_touches_too_little_fails(kept):
    assert "too little" in compared(filter(kept, LINES)).reason


def test_the_stored_report_names_no_waybill_or_address():
    report = compared([*LINES, ["WB9", "", "江苏省", "南京市示例路1号", 0.5, 3]])
    assert report.differences == ["row 212, 江苏, 500g: charged 3.00, tariff 2.00 (+1.00)"]
