import pytest

from qd_errors import ColumnNeeded
from qd_sheets.records import read_records
from qd_tariff.column_words import words_of
from qd_tariff.columns import ColumnFinder, header_score
from tests.tariff.tariffs import domestic

HEADERS = {
    "waybill": "运单编号|物流单号|運單號碼|Tracking Number|TrackingNo|AWB",
    "date": "原费用发生日|发货时间|Ship Date|date",
    "destination": "目的地/市|收件人地址|对方地区|订单目的地网点名称|dest_province|Ship To",
    "weight": "新结算重量|实际重量(KG)|weight_g|Billed Weight|公斤",
    "amount": "快递费|费用(元)|运费(含保价)|Net Charge|Weight charge|退回件费用",
    "length": "length_mm|长(cm)",
    "size": "size_cm|长宽高",
    "courier": "物流公司|Carrier",
    "merchant": "货主|店铺名称",
    "other": "订单号|结算重量类型|重量差异|保价金额|续重费用|收件人|Weight band|Unit price",
}


@pytest.mark.parametrize("role", HEADERS)
def test_a_headers_last_noun_gives_its_role(role):
    assert [header for header in HEADERS[role].split("|") if words_of(header).role != role] == []


def finder(text, **named):
    score = header_score("destination", "weight", named=named)
    return ColumnFinder(read_records(text.encode(), "list.csv", headers=score), named)


def test_every_doubt_is_raised_at_once_with_samples():
    found = finder("省份1,省份2,揽收重量,重量\n江苏,广东,1.2,1.5\n浙江,北京,3,3.5\n")
    found.destination([domestic()]), found.weight(), found.one("amount", needed=True)
    with pytest.raises(ColumnNeeded) as raised:
        found.settle()
    assert [doubt.option for doubt in raised.value.doubts] == ["destination", "weight", "amount"]
    assert raised.value.doubts[1].samples == {"揽收重量": ["1.2", "3"], "重量": ["1.5", "3.5"]}


def test_a_header_may_take_two_rows():
    found = finder("运单号,目的地,,计费\n,省,市,重量\nWB1,广东,深圳,2\n")
    assert (found.waybill(), found.destination([domestic()]), found.weight()) == (
        "运单号",
        ["省", "市"],
        "重量",
    )
