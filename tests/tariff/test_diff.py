from datetime import date

import pytest

from qd_tariff.diff import diff, field_changes
from qd_text.places.mentions import EVERYWHERE
from tests.tariff.tariffs import banded, changed, domestic, fee, flat, stepped, tariff

MAY = domestic()


def without(destination, is_fee=False):
    return tariff(
        *(row for row in MAY.details if (row.destination, row.is_strip_fee) != (destination, is_fee))
    )


def test_rows_spelled_otherwise_with_the_same_prices_are_no_change():
    old = tariff(stepped("新疆", 1000, 15, 12))
    new = tariff(flat("新疆维吾尔自治区", 0, 1000, "15.0"), stepped("新疆", 0, 3, 12, 1000))
    assert diff(old, new).lines() == ["No price changed."]


def test_ordinary_moves_are_listed_and_need_no_review():
    june = changed(changed(MAY, "江苏", 0, base_amount="2.2"), "浙江", 0, base_amount="2.2")
    found = diff(MAY, changed(june, "新疆", 0, increment_price="13"))
    assert not found.needs_review
    assert found.lines() == [
        "  江苏, 浙江 ≤1kg: 2 -> 2.2 (+10%)",
        "  新疆 any weight: 27 -> 28 (+4%) at 1.001kg; each further kg 12 -> 13",
    ]


@pytest.mark.parametrize(
    "new",
    [
        tariff(*without("江苏").details, *banded("江苏", "2.5", "4.8", "2")),
        tariff(*without("北京", True).details, fee("北京", "加收", "2")),
        without("北京", True),
        tariff(*MAY.details, flat("西藏", 0, None, 20)),
    ],
)
def test_a_change_of_zone_or_fee_or_a_new_place_needs_no_review(new):
    found = diff(MAY, new)
    assert found.moves or found.added
    assert not found.needs_review


@pytest.mark.parametrize(
    ("new", "why"),
    [
        (changed(MAY, "江苏", 1000, base_amount="34"), "decimal point"),
        (changed(MAY, "江苏", 3000, increment_price="0.06"), "decimal point"),
        (changed(MAY, "江苏", 3000, base_amount="0.3"), "decimal point"),
        (tariff(*without("北京", True).details, fee("北京", "加收", "0.1")), "decimal point"),
        (changed(MAY, "江苏", 1000, base_amount="8.3"), "2 times"),
        (changed(MAY, "江苏", 1000, base_amount="1.9"), "cheaper than the lighter band"),
        (changed(MAY, "江苏", 3000, limit_top=20_000), "no longer have a price"),
        (changed(MAY, "江苏", 3000, increment_price="0"), "to or from nothing"),
        (without("浙江"), "浙江"),
        (without("广东深圳"), "广东深圳"),
        (domestic(currency="USD"), "currency"),
    ],
)
def test_a_suspicious_change_comes_first_and_needs_review(new, why):
    found = diff(MAY, new)
    assert found.needs_review
    assert found.lines()[0].startswith("!")
    assert why in found.lines()[0]


def test_a_fee_that_starts_later_is_a_move():
    found = diff(MAY, tariff(*MAY.details, fee("新疆", "旺季", 2, valid_from=date(2026, 6, 15))))
    assert found.lines() == ["  新疆 旺季 from 2026-06-15 any weight: none -> 2"]


@pytest.mark.parametrize("where", ["江苏", "江苏苏州", EVERYWHERE])
def test_a_fee_moves_once_whatever_freight_it_is_added_to(where):
    old, new = (tariff(*MAY.details, fee(where, "单带费", amount)) for amount in ("0.5", "0.6"))
    assert diff(old, new).lines() == [f"  {where} 单带费 any weight: 0.5 -> 0.6 (+20%)"]


def test_field_changes_name_the_field():
    (change,) = field_changes(MAY, changed(MAY, "江苏", 3000, base_weight=3000, base_amount="3.0"))
    assert tuple(change.model_dump().values()) == ("江苏", None, "above 3kg", "base_weight", "0", "3000")


def test_a_row_read_twice_and_a_first_draft_are_changes():
    assert {change.band for change in field_changes(MAY, tariff(*MAY.details, MAY.details[0]))} == {
        "above 0g (repeat 1)"
    }
    assert {change.old for change in field_changes(None, MAY)} == {None}
