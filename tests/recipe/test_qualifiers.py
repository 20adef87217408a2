"""Sheets whose numbers all read well, but whose headings, remarks or signs make them mean something else."""

import pytest

from tests.recipe.sheets import read

HEADER = "目的地|首重1kg|续重/kg"
MAIN = f"示例快递 2026年5月 报价表\n{HEADER}\n上海|6|2\n广东|8|4\n北京|9|5\n"


def stops(text):
    """Each question with no suggestion, or else the recipe's faults or the audit's doubts."""
    outcome = read(text)
    asked = [question.text for question in outcome.open if question.suggested is None]
    return " ".join(asked or outcome.reading.problems or outcome.doubts)


def under(heading, repeats_header):
    return MAIN + "\n".join([heading, *[HEADER] * repeats_header, "深圳|13|5", "广州|13|5"])


def with_column(header, own, others=""):
    return f"2026年5月 报价表\n{HEADER}|{header}\n上海|6|2|{others}\n广东|8|4|{own}\n北京|9|5|{others}"


@pytest.mark.parametrize("repeats_header", [True, False])
@pytest.mark.parametrize(
    "heading",
    [
        "以下城市在上表基础上另付",
        "城市差价",
        "以下为退件价格",
        "生鲜件",
        "双11期间",
        "6月1日起新增",
        "会员专享",
        "以下地区暂停",
    ],
)
def test_a_heading_that_sets_later_prices_apart_stops_the_run(heading, repeats_header):
    assert stops(under(heading, repeats_header))


@pytest.mark.parametrize("repeats_header", [True, False])
@pytest.mark.parametrize(
    "heading",
    [
        "重点城市",
        "二、特殊地区报价",
        "以下城市单独报价",
        "高原地区",
        "示例快递 2026年5月 城市报价表",
        "以上价格含税",
        "不含保价费",
    ],
)
def test_a_heading_that_only_says_which_places_follow_does_not(heading, repeats_header):
    text = under(heading, repeats_header)
    assert not stops(text)
    read(text).has_prices("深圳 2kg 18; 佛山 2kg 12")


@pytest.mark.parametrize(
    ("header", "own", "others"),
    [
        *(
            ("备注", remark, "")
            for remark in ("停发", "暂停", "不发", "面议", "已取消", "暂不收件", "Suspended")
        ),
        *(
            ("备注", remark, "")
            for remark in (
                "深圳",
                "旧价",
                "退件",
                "7月1日起执行",
                "港币",
                "仅限文件",
                "广州价，其余另询",
                "价格待确认",
            )
        ),
        ("时效", "暂停", "2天"),
        ("是否可发", "否", "是"),
        ("是否停发", "是", "否"),
        ("不含地区", "深圳", ""),
        ("除外城市", "深圳、珠海", "无"),
        ("区县", "南澳", "全部"),
        ("生效日期", "2026-07-01", "2026-05-01"),
        ("有效期至", "2026-05-15", "2026-12-31"),
        ("币种", "HKD", ""),
    ],
)
def test_words_that_limit_one_entry_stop_the_run(header, own, others):
    assert own in stops(with_column(header, own, others))


@pytest.mark.parametrize(
    ("header", "own", "others"),
    [
        ("备注", "不收液体", "无"),
        ("备注", "超长件另议", "带电暂停"),
        ("备注", "/", "N/A"),
        ("生效日期", "2026-05-06", "2026-05-06"),
        ("有效期至", "2020-12-31", "2020-12-31"),
        ("时效", "3天", "2天"),
        ("是否可发", "是", "是"),
        ("是否带电", "否", "是"),
        ("代收货款", "暂停", "支持"),
        ("分拨中心", "广州", ""),
        ("大区", "华南", "其他"),
        ("生效日期", "2026-04-01", "2026-05-01"),
        ("有效期至", "2026-12-31", "2026-12-31"),
        ("币种", "CNY", "CNY"),
    ],
)
def test_other_words_beside_an_entry_do_not(header, own, others):
    assert not stops(with_column(header, own, others))
    read(with_column(header, own, others)).has_prices("深圳 2kg 12")


def test_a_place_that_a_column_leaves_out_can_be_answered():
    outcome = read(with_column("不含地区", "深圳"), "深圳 不发")
    outcome.has_prices("深圳 1kg -; 佛山 1kg 8")
    assert not outcome.doubts


@pytest.mark.parametrize(
    ("row", "quoted"),
    [
        ("香港|HK$30|HK$10", "HK$"),
        ("台湾|NT$300|NT$100", "NT$"),
        ("深圳|+0.5|+0.1", "+0.5"),
        ("|7|4", "7 4"),
        ("其他|20|9\n黑龙汀|10|6", "黑龙汀"),
        ("其他|20|9\n乌鲁木器|25|12", "乌鲁木器"),
        ("粤东|10|6", "粤东"),
        ("江苏至海南|8|4", "江苏至海南"),
    ],
)
def test_an_entry_that_cannot_be_taken_as_written_stops_the_run(row, quoted):
    assert quoted in stops(MAIN + row)


@pytest.mark.parametrize("row", ["|23|11", "|7.67|3.67", "钓鱼岛|30|20", "其他|20|9\n海外|/|/\n雄安新区|7|3"])
def test_sums_means_and_names_that_no_wider_entry_would_catch_do_not(row):
    assert not stops(MAIN + row)


@pytest.mark.parametrize(
    ("prices", "is_stopped"),
    [("3|4|5|1.5", True), ("3|4|5|3", True), ("3|1|1|9", True), ("3|+1|+2|9", True), ("3|4|3.5|3.4", False)],
)
def test_a_flat_price_far_below_the_one_before_is_asked(prices, is_stopped):
    assert bool(stops(f"目的地|0-1kg|1-2kg|2-3kg|3-10kg\n上海|{prices}\n北京|4|5|6|12")) == is_stopped


@pytest.mark.parametrize(
    ("text", "prices"),
    [
        ("目的地|0-1kg(不含1kg)|1-2kg(不含2kg)\n上海|4|8", "上海 999g 4; 上海 1kg 8"),
        ("目的地|不足1kg|1-2kg\n上海|4|8", "上海 999g 4; 上海 1kg 8"),
        ("目的地|<1kg|<2kg\n上海|4|8", "上海 999g 4; 上海 1kg 8"),
        ("目的地|<3kg|3kg以上续重/kg\n上海|4|2", "上海 3kg 4; 上海 4kg 6"),
        ("目的地|首重1kg|续重/kg(不足1kg按1kg计)\n上海|4|2", "上海 1kg 4; 上海 2.5kg 8"),
        (f"区域|{HEADER}\n偏远|新疆|6|2\n^|西藏|18|15/kg", "西藏 2kg 33"),
        ("目的地|续重1kg/首重1kg\n上海|2/6\n北京|5/9", "北京 1kg 9; 北京 2kg 14"),
    ],
)
def test_edges_units_and_pairs_are_read_as_written(text, prices):
    read(text).has_prices(prices)
    assert not stops(text)


@pytest.mark.parametrize(
    ("text", "is_stopped"),
    [
        (f"类型|{HEADER}\n正向|广东|8|4\n退件|湖南|1|1", True),
        (f"产品|{HEADER}\n标快|广东|8|4\n特快|深圳|20|10", True),
        (f"类型|{HEADER}\n普通|其他|8|4\n偏远|新疆|20|10", False),
        (f"产品|{HEADER}\n美国专线|美国|80|40\n欧洲小包|法国|70|30", False),
        (f"标准|<|<||会员|<|<\n{HEADER}||{HEADER}\n上海|6|2||深圳|1|1\n广东|8|4||苏州|1|1", True),
        ("目的地|重量|价格|计费单位\n上海|0-1kg|3|票\n上海|1-10kg|3|kg", True),
        ("目的地|重量|价格|备注\n上海|0-1kg|3|\n上海|1-10kg|3|每公斤", True),
        ("目的地|重量|价格|重量单位\n上海|0-1kg|3|kg\n上海|1-10kg|9|kg", False),
        (f"{MAIN}\n港澳(港币)\n{HEADER}\n香港|30|10", True),
        (f"{MAIN}\n目的地|首重1kg(HKD)|续重/kg(HKD)\n香港|30|10", True),
        (f"{MAIN}单位：港币", False),
    ],
)
def test_a_product_basis_or_currency_of_some_entries_is_not_lost(text, is_stopped):
    assert bool(stops(text)) == is_stopped


@pytest.mark.parametrize(("listed", "is_stopped"), [("广东、北京、黑龙汀", True), ("广东、北京", False)])
def test_a_zone_does_not_lose_its_places_to_one_unknown_name(listed, is_stopped):
    text = f"{HEADER}\n一区|5|1\n二区|6|2\n其他|20|9\n\n一区：江苏、上海\n二区：{listed}"
    assert bool(stops(text)) == is_stopped


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("目的地|1kg以内|1-2kg加收\n广东|3|1", "1-2kg加收"),
        ("Destination|0-1 kg|1-2 kg\nZone 1|9.000|18.000\nPrices in IDR", "9.000"),
        ("单位：元/吨\n目的地|面单费|中转费\n北京|3|2\n单位：元/斤", "500g and 1000kg"),
    ],
)
def test_a_fee_with_no_freight_or_a_doubtful_scale_stops_the_run(text, quoted):
    assert quoted in stops(text)


@pytest.mark.parametrize(
    ("note", "currency"),
    [
        ("Prices in INR", "INR"),
        ("以上价格为美元", "USD"),
        ("申报价值不超过800美元", "CNY"),
        ("报价币种USD 最高赔付$100", "USD"),
        ("Do not rub the label\nAll prices in USD", "USD"),
    ],
)
def test_the_currency_is_that_of_the_prices(note, currency):
    outcome = read(f"国家|首重1kg|续重1kg\n日本|50|20\n{note}")
    assert outcome.tariff.currency == currency
    assert not outcome.doubts


@pytest.mark.parametrize(
    ("title", "currency"), [("Rates (NZD)", "NZD"), ("Rates", "USD"), ("Liability up to AUD 100", "USD")]
)
def test_a_dollar_sign_is_the_dollar_that_the_sheet_states(title, currency):
    outcome = read(f"{title}\nCountry|First 1 kg|Each additional kg\nJapan|$11.00|$3.00")
    assert outcome.tariff.currency == currency
    assert not outcome.doubts
