from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qd_errors import BadInput
from qd_notices.adjustments import MAX_NOTICE_CHARACTERS, propose_adjustments, with_text
from qd_notices.notice import Notice

NEAR = date(2026, 6, 1)
UNREAD = Notice(id="a" * 12, anchor="J2", media_type="image/png")


def proposed(text, near=NEAR):
    def show(one):
        amounts = [
            f"{amount:+}{unit}"
            for amount, unit in (
                (one.per_parcel, ""),
                (one.per_kg, "/kg"),
                (one.percentage, "x"),
                (one.per_further_kg, "/further"),
                (one.further_rate, "=further"),
            )
            if amount is not None
        ]
        return f"{','.join(one.places)} {' '.join(amounts)} {one.valid_from or ''}..{one.valid_to or ''}"

    return (
        "; ".join(map(show, propose_adjustments(text, near=near, is_typed=False)))
        .replace("2026-", "")
        .replace("all others", "all")
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026年6月15日起 新疆、西藏 每票加收2元", "新疆,西藏 +2 06-15.."),
        ("June 15-20, 2026: rates increase by $2 per parcel", "all +2 06-15..06-20"),
        ("6月1日起运费上调5%", "all +0.05x 06-01.."),
        ("6月1日起新疆加收2元/票，西藏上调10%", "新疆 +2 06-01..; 西藏 +0.1x 06-01.."),
        ("6月1日起新疆续重上调2元/kg", "新疆 +2/further 06-01.."),
        ("6月1日起新疆续重调整为15元/公斤", "新疆 +15=further 06-01.."),
        ("6月1日起新疆每票加收1块5", "新疆 +1.5 06-01.."),
        ("6月1日起新疆每票加收十二元", "新疆 +12 06-01.."),
        ("加收（元/票）\n11.1-11.10 0.3\n11.11 1", "all +0.3 11-01..11-10; all +1 11-11..11-11"),
        (
            "旺季调价通知\n日期 涨幅 上调（元/票）\n11月1日-11月10日 0.5\n11月11日-11月20日 1.0",
            "all +0.5 11-01..11-10; all +1.0 11-11..11-20",
        ),
        (
            "时间 11.1-11.3 11月4日-10日\n加收（元/票) 0.5 0.3",
            "all +0.5 11-01..11-03; all +0.3 11-04..11-10",
        ),
        ("加收 11.1-11.10 11.11-11.20\n新疆 1元 2元", "新疆 +1 11-01..11-10; 新疆 +2 11-11..11-20"),
        ("2026-06-15 新疆 +2元/票", "新疆 +2 06-15.."),
        ("自６月１５日起，發往廣東的快件每票上調０.５元", "广东 +0.5 06-15.."),
        (
            "自2026年6\n月15日起，发往新\n疆的快件每票上调\n2元，其余地区价格不变。\n杭州分公司 2026年6月1日",
            "新疆 +2 06-15..",
        ),
        ("关于新疆调价的通知\n新疆每公斤上调1.5元，6月15日起执行。详询0571-88886666", "新疆 +1.5/kg 06-15.."),
        ("7月1日起江浙沪每票下调两毛", "江苏,浙江,上海 -0.2 07-01.."),
        ("6月15日起，新疆每票加收2元，每公斤加收1元", "新疆 +2 +1/kg 06-15.."),
        ("6月15日起新疆每票加2元每公斤加1元", "新疆 +2 +1/kg 06-15.."),
        ("6月15日起新疆加收2元/票+1元/kg", "新疆 +2 +1/kg 06-15.."),
        ("新疆加2元，6月1日起执行。西藏加3元，7月1日起执行。", "新疆 +2 06-01..; 西藏 +3 07-01.."),
        ("6月1日起每票上调0.1元，新疆上调2元", "all +0.1 06-01..; 新疆 +2 06-01.."),
        ("6月1日起：\n1、北京加收1元/票\n2、其他地区加收0.3元/票", "北京 +1 06-01..; all +0.3 06-01.."),
        ("6月1日起，除新疆、西藏外，全国每票上调0.3元", "all +0.3 06-01..; 新疆,西藏 +0 06-01.."),
        ("6月1日起广东（深圳除外）每票加收0.3元", "广东 +0.3 06-01..; 广东深圳 +0 06-01.."),
        ("6月1日起全网上调0.3元/票，海南价格不变", "all +0.3 06-01..; 海南 +0 06-01.."),
        ("6月1日起从上海发往北京的快件加收1元", "北京 +1 06-01.."),
        ("618期间（6月15-20日）每票加收0.2元", "all +0.2 06-15..06-20"),
        ("6月1日至3日、6月18日至20日每票加收0.5元", "all +0.5 06-01..06-03; all +0.5 06-18..06-20"),
        ("6月1日起每票加收0.5元，7月1日起恢复原价", "all +0.5 06-01..06-30"),
        ("6月1日起每票加收0.5元，至6月20日止", "all +0.5 06-01..06-20"),
        ("6月14日24时起至6月21日0点，每票加收0.5元", "all +0.5 06-15..06-20"),
        ("即日起北京每票加收1元\n2026年5月28日", "北京 +1 05-28.."),
        ("11月1日起上调0.3元/票\n11月11日起上调0.5元/票", "all +0.3 11-01..11-10; all +0.5 11-11.."),
        (
            "9:41 5G 87%\n双11旺季通知\n11月1日至11月20日全网加收如下：\n"
            "时间 加收（元/票）\n11.1-11.10 0.3\n11月11日 1\n11.12-11.20 0.5",
            "all +0.3 11-01..11-10; all +1 11-11..11-11; all +0.5 11-12..11-20",
        ),
        (
            "| 地区 | 日期 | 上调 |\n|---|---|---|\n"
            "| 新疆 | 6月1日-6月10日 | 2元/kg |\n| 西藏 | 6月5日-6月20日 | 3元/票 |",
            "新疆 +2/kg 06-01..06-10; 西藏 +3 06-05..06-20",
        ),
        (
            "Effective June 15, 2026, rates to Germany and France will\nincrease by $0.50 per parcel.",
            "Germany,France +0.50 06-15..",
        ),
        (
            "A surcharge of 2 yuan per kg for Japan and 3 yuan per kg for Canada "
            "applies from 1 July to 31 July.",
            "Japan +2/kg 07-01..07-31; Canada +3/kg 07-01..07-31",
        ),
        (
            "From July 1 until further notice, prices are reduced by 20 cents a package "
            "for all destinations except Japan.",
            "all -0.20 07-01..; Japan +0 07-01..",
        ),
    ],
)
def test_a_notice_as_couriers_write_it(text, expected):
    assert proposed(text) == expected


def test_a_missing_year_is_the_nearest_and_a_range_may_cross_new_year():
    assert proposed("1月5日起每票加收1元", date(2026, 12, 20)) == "all +1 2027-01-05.."
    assert proposed("12月25日至1月5日每票加收1元", date(2027, 1, 2)) == "all +1 12-25..2027-01-05"


@pytest.mark.parametrize(
    "text",
    [
        "6月15日起 偏远地区 每票加收2元",
        "偏远地区：\n每票加收2元",
        "6月15日起 新彊 每票加收2元",
        "退件：\n每票加收2元",
        "关于新疆调价的通知\n每票上调2元",
        "春节期间每票加收2元",
        "6月1日起新疆首重上调2元",
        "6月1日起3kg以上每票加收1元",
        "6月1日起新疆每票上调至20元",
        "6月1日起新疆每票加收1.5-2.5元",
        "6月1日起新疆每票加收2元，西藏暂停收寄",
        "6月1日起全国上调0.1元，新疆在此基础上再加2元",
        "6月1日起加收\n新疆-2元",
        "6月1日起每票加收?2元",
        "下周一起每票加收1元",
        "6月31日起每票加收1元",
        "2026年6月20日至2026年6月1日每票加收1元",
        "加收 11.1-11.10 11.11-11.20\n新疆 1元 2元\n西藏 3元 4元",
        "地区 加收(元/票) 加收(元/kg)\n新疆 2\n西藏 3",
        "目的地 价格\n广东 5元\n北京 6元",
        "From 3/4/2026 rates rise by $1 per parcel",
        "From June 1 rates to Japan rise to $5 per parcel",
        "From June 1 rates rise by $1 per lb",
        "每票加收1元" + "。" * MAX_NOTICE_CHARACTERS,
    ],
    ids=lambda text: text[:30],
)
def test_what_would_need_a_guess_proposes_nothing_and_stays_pending(text):
    notice = with_text(UNREAD, text, read_by="ocr", near=NEAR)
    assert (notice.state, notice.adjustments, notice.text) == ("pending", [], text)
    assert notice.hint.startswith("No adjustment is proposed: ")


@pytest.mark.parametrize("text", ["", "示例快递 EXPRESS", "扫码关注 客服电话 95500"])
def test_a_logo_changes_nothing(text):
    assert with_text(UNREAD, text, read_by="ocr", near=NEAR).state == "no_change"


PIECES = [
    *["6月", "31日", "1", "2026年", "11.1", "-", "至", "起", "止", "24时", "0点", "即日", "june", "from"],
    *[
        "新疆",
        "全国",
        "除",
        "外",
        "加收",
        "下调",
        "不变",
        "恢复",
        "2元",
        "每票",
        "/kg",
        "，",
        "。",
        "$",
        "9999",
    ],
]


@given(st.lists(st.sampled_from([*PIECES, " ", "\n"]), max_size=14).map("".join) | st.text(max_size=40))
def test_any_text_gives_sound_adjustments(text):
    for one in with_text(UNREAD, f"{text}每票加收1元", read_by="ocr", near=NEAR).adjustments:
        assert one.places
        assert (one.valid_from or date.min) <= (one.valid_to or date.max)


@pytest.mark.timeout(20)
@pytest.mark.parametrize("piece", ["1", "+1元", "新疆加1元,", "6月1日-", "新疆、", "每票", " ", "1-"])
def test_the_longest_text_is_not_slow(piece):
    text = piece * (MAX_NOTICE_CHARACTERS // len(piece))
    assert len(with_text(UNREAD, text, read_by="ocr", near=NEAR).adjustments) <= 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6月15日起 偏远地区 每票加收2元", "偏远地区"),
        ("6月15日起 新彊 每票加收2元", "新彊"),
        ("生鲜\n每票加收2元", "生鲜"),
    ],
)
def test_a_typed_notice_is_refused_for_any_word_that_is_not_understood(text, words):
    with pytest.raises(BadInput, match=words):
        propose_adjustments(text, near=NEAR)


def test_an_adjustment_says_what_it_does():
    (adjustment,) = propose_adjustments("涨价通知\n11月1日-11月10日 新疆运费上调5%", near=NEAR)
    assert adjustment.described() == "+5% of the freight for 新疆 from 2026-11-01 until 2026-11-10"
