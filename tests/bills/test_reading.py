import pytest

from qd_errors import BadInput, ColumnNeeded
from qd_tariff.charges import Postcodes, ZoneEntry
from qd_text.units import POUND
from tests.bills.bills import HEADER, as_csv, checked, right_lines, workbook
from tests.tariff.tariffs import flat, tariff

LINES = right_lines()


def counts(content, **options):
    report = checked(content, **options).report
    return report.lines, report.matched, report.unpriced


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        "快递单号,揽收时间,收件省份,收件城市,计费重量,应收金额（元）",
        "邮件号,收寄日期,寄达省,寄达市,结算重量/公斤,总邮资",
        "運單編號,發貨日期,省份,城市,實重,快遞費",
        "Tracking Number,Ship Date,Province,City,Billed Weight (KG),Net Charge",
        "AWB,date,dest_province,dest_city,weight_kg,total_amount",
    ],
)
def test_columns_are_found_by_their_headers(header):
    report = checked(as_csv(LINES, header)).report
    used = report.columns
    assert [used.waybill, used.date, *used.destination, used.weight, used.amount] == header.split(",")
    assert (report.lines, report.matched, report.is_clean) == (210, 210, True)


@pytest.mark.parametrize(
    ("header", "cells", "used"),
    [
        ("收件地址", lambda province, city: [f"{province}{city}上海路1号"], ["收件地址"]),
        ("发货目的地,", lambda province, city: [province, city], ["发货目的地", "column C"]),
        ("目的地", lambda _, city: [city], ["目的地"]),
        ("去向", lambda _, city: [city], ["去向"]),
        ("始发省,始发市,省,市", lambda province, city: ["江苏", "苏州", province, city], ["省", "市"]),
        ("目的省,详细地址", lambda province, city: [province, "示例路1号"], ["目的省"]),
        (
            "收件人,收件地址,收件省",
            lambda province, city: ["收件人甲", f"{city}示例路", province],
            ["收件省", "收件地址"],
        ),
        ("收件省,收件市,收件区", lambda province, city: [province, city, "某区"], ["收件省", "收件市"]),
    ],
)
def test_the_destination_is_one_column_or_several(header, cells, used):
    lines = [[line[0], *cells(*line[2:4]), *line[4:]] for line in LINES]
    assert checked(as_csv(lines, f"运单号,{header},重量,运费")).report.columns.destination == used


def test_an_outlet_across_the_border_leaves_the_province_standing():
    report = checked(as_csv([*LINES, ["WB9", "2026-06-01", "江苏省", "北京市东某网点", 0.5, 2]])).report
    assert report.matched == 211
    assert "different places" in report.cautions[0]


@pytest.mark.parametrize(
    ("extra", "role", "both"),
    [("揽收重量", "weight", ("重量(kg)", "揽收重量")), ("合计金额", "amount", ("运费", "合计金额"))],
)
def test_two_candidates_are_both_named_and_neither_is_guessed(extra, role, both):
    content = as_csv([[*line, 1] for line in LINES], f"{HEADER},{extra}")
    with pytest.raises(ColumnNeeded, match=extra) as raised:
        checked(content)
    assert (raised.value.role, raised.value.candidates) == (role, both)
    assert counts(content, **{role: both[0]}) == (210, 210, 0)


def test_a_second_candidate_that_is_seldom_filled_still_counts():
    lines = [[*line, ""] for line in LINES * 5]
    lines[1][-1] = 3
    with pytest.raises(ColumnNeeded):
        checked(as_csv(lines, f"{HEADER},计费重量"))


def test_columns_that_only_resemble_a_role_raise_no_question():
    lines = [[*line, "实重", 0.1, 5, 0.5, ""] for line in LINES]
    assert counts(as_csv(lines, f"{HEADER},重量类型,重量差异,保价金额,续重费用,仓库运费")) == (210, 210, 0)


def test_two_unlabelled_places_that_disagree_are_asked_about():
    with pytest.raises(ColumnNeeded, match="disagree on the destination"):
        checked(as_csv([[*line, "江苏"] for line in LINES], "运单号,日期,省份1,城市,重量,运费,省份2"))


def test_unknown_headers_can_be_named():
    content = as_csv(LINES, "a,b,c,d,e,f")
    with pytest.raises(BadInput, match="name its columns"):
        checked(content)
    assert counts(content, destination=["c", "d"], weight="E", amount="f") == (210, 210, 0)
    with pytest.raises(ColumnNeeded, match="no column is headed g"):
        checked(content, destination=["c"], weight="e", amount="g")


@pytest.mark.parametrize(
    ("header", "weight"),
    [
        ("重量", lambda kg: [int(kg * 1000)]),
        ("重量(g)", lambda kg: [kg * 1000]),
        ("重量", lambda kg: [f"{kg} KG"]),
        ("重量,单位", lambda kg: [kg * 2, "斤"]),
    ],
)
def test_the_unit_is_in_the_header_the_cell_a_column_or_the_numbers(header, weight):
    lines = [[*line[:4], *weight(line[4]), line[5]] for line in LINES]
    assert counts(as_csv(lines, HEADER.replace("重量(kg)", header))) == (210, 210, 0)


def test_a_bill_by_zone_is_in_the_tariffs_pounds():
    zones = tariff(flat("Zone 2", 0, POUND, 5), flat("Zone 3", 0, 2 * POUND, "6.5"), currency="USD")
    content = b"Tracking,Recipient State,Zone,Weight,Amount\n1Z1,CA,2,1,$5.00\n1Z2,DE,003,2,$6.50\n"
    report = checked(content, zones).report
    assert (report.matched, report.columns.weight_unit) == (2, "lb")
    assert "states no unit" in report.cautions[0]


@pytest.mark.parametrize("start", [0, 1], ids=["with waybills", "without"])
def test_totals_notes_and_repeated_headers_are_skipped_and_listed(start):
    others = [
        ["", "", "广东 小计", "", 9, 99],
        HEADER.split(","),
        ["", "", "", "", 700, 4000],
        ["", "制表：某某", "", "", "", ""],
    ]
    rows = [["", "六月账单", "", "", "", 4000], HEADER.split(","), *LINES[:5], *others, *LINES[5:]]
    report = checked(as_csv([row[start:] for row in rows], "")).report
    assert (report.lines, report.matched, report.skipped_rows) == (210, 210, [9, 10, 11, 12])


def test_a_total_that_counts_the_waybills_is_no_line():
    assert counts(as_csv([*LINES, [210, "合计", "", "", 700, 4000]])) == (210, 210, 0)


def test_a_remark_does_not_make_a_line_a_total():
    lines = [[*line[1:], "共计2件"] for line in LINES]
    assert counts(as_csv(lines, "日期,省,市,重量,运费,备注")) == (210, 210, 0)


def test_a_cell_that_cannot_be_read_is_reported_and_never_zero():
    lines = [
        ["WB1", "", "江苏", "", "#REF!", 2],
        ["WB2", "", "江苏", "", 1, "待定"],
        ["WB3", "", "江苏", "", 1, ""],
        ["WB4", "", "", "", 1, 2],
        ["", "", "江苏", "", "", 2],
    ]
    report = checked(as_csv(LINES + lines)).report
    assert (report.lines, report.matched, report.differing) == (215, 210, 0)
    assert {line.row: line.reason for line in report.unpriced_lines} == {
        212: "the weight `#REF!` cannot be read",
        213: "the amount `待定` cannot be read",
        214: "the amount is empty",
        215: "the destination is empty",
        216: "the weight is empty",
    }


def test_the_bill_is_found_beside_the_quote():
    content = workbook(
        quote=[["目的地", "重量", "价格"], ["江苏", "1kg", 2]], bill=[HEADER.split(","), *LINES]
    )
    report = checked(content).report
    assert (report.columns.worksheet, report.matched) == ("bill", 210)


def test_a_named_worksheet_is_checked_alone_and_the_other_is_named():
    content = workbook(may=[HEADER.split(","), *LINES[:9]], june=[[*HEADER.split(","), "单位"], *LINES[9:]])
    assert counts(content) == (210, 210, 0)
    report = checked(content, worksheet="june").report
    assert (report.lines, [one.worksheet for one in report.statement.not_understood]) == (201, ["may"])


def test_the_billed_weight_wins_over_the_actual_one_and_the_warehouses():
    lines = [[*line, 0.1, 0.2] for line in LINES]
    assert counts(as_csv(lines, "运单号,日期,省,市,计费重量,运费,实际重量,仓库重量")) == (210, 210, 0)


def test_several_amounts_are_summed():
    lines = [[*line[:5], round(line[5] - 1, 2), 1] for line in LINES]
    lines[0][5:] = [LINES[0][5], ""]
    content = as_csv(lines, "运单号,日期,省,市,重量,中转费,面单费")
    assert counts(content, amount=["中转费", "面单费"]) == (210, 210, 0)


def test_columns_that_add_up_to_a_total_raise_no_question():
    lines = [[*line[:5], round(line[5] - 1, 2), 1, line[5]] for line in LINES]
    report = checked(as_csv(lines, "运单号,日期,省,市,重量,中转费,面单费,合计")).report
    assert (report.columns.amount, report.is_clean) == ("中转费 + 面单费", True)


def test_a_bill_with_no_lines_is_refused():
    with pytest.raises(BadInput, match="no lines"):
        checked(as_csv([]))


def test_a_postcode_finds_its_zone():
    chart = [ZoneEntry(zone="Zone 2", place="US", postcodes=Postcodes(first="100", last="199"))]
    zones = tariff(flat("Zone 2", 0, POUND, 5), currency="USD").model_copy(update={"zones": chart})
    content = b"Tracking,Country,Recipient Zip,Weight,Amount\n1Z1,US,10001,1,5\n1Z2,US,19901,1,6\n"
    report = checked(content, zones).report
    assert (report.matched, report.overcharged) == (1, 1)


def test_a_header_that_looks_like_a_pattern_is_text():
    assert counts(as_csv([[*line, "a", "b"] for line in LINES], f"{HEADER},^备注.*$,*")) == (210, 210, 0)
