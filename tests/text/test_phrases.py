from decimal import Decimal

import pytest

from qd_text.phrases.labels import read_label
from qd_text.phrases.prices import read_prices
from qd_text.tokens import tokens_in


def label_in(text):
    return read_label(*text.split("|"))


@pytest.mark.parametrize(
    ("text", "bottom", "top", "edges"),
    [
        ("1kg以内", None, "1", "holds_top"),
        ("1.01-2kg以内", "1.01", "2", "holds_top"),
        ("2kg", None, "2", "is_bare"),
        ("0-1KG(元）", "0", "1", ""),
        ("0＜W≤0.1", "0", "0.1", "lacks_bottom holds_top"),
        ("(1,3]kg", "1", "3", "lacks_bottom holds_top"),
        ("22KG+", "22", None, "holds_bottom is_loose"),
        ("1kg(含)-2kg(不含)", "1", "2", "holds_bottom lacks_top"),
        ("1-2kg(不含1kg)", "1", "2", "lacks_bottom"),
        ("1千克以上\n至2千克", "1", "2", ""),
        ("5kg后每续1kg", "5", None, "lacks_bottom"),
        ("5kg以上|5.01-50kg", "5.01", "50", ""),
        ("0.5|1", "0.5", "1", ""),
        ("Shipments of 151 Lbs. to 199 Lbs.", "151", "199", ""),
        ("bis 31,5 kg", None, "31.5", "holds_top"),
        ("от 1 до 3 кг", "1", "3", ""),
    ],
)
def test_bands(text, bottom, top, edges):
    label = label_in(text)
    assert [edge and edge.value for edge in label.bounds[:2]] == [
        edge and Decimal(edge) for edge in (bottom, top)
    ]
    assert {name for name in label.bounds._fields[2:] if getattr(label.bounds, name)} == set(edges.split())
    assert not label.unknown


@pytest.mark.parametrize(
    ("text", "role", "grams"),
    [
        ("面单首重(0kg)", "first_price", 0),
        ("首重|1KG", "first_price", 1000),
        ("0,5 kg đầu", "first_price", 500),
        ("续重|（元/50g）", "step_price", 50),
        ("3公斤以上每公斤加收", "step_price", 1000),
        ("0,5 kg addizionali", "step_price", 500),
        ("10 kg addizionali", "step_price", 10000),
        ("je weiteres kg", "step_price", 1000),
        ("chaque kg supplémentaire", "step_price", 1000),
        ("za każdy kolejny kg", "step_price", 1000),
        ("资费标准（元/kg)", "rate", 1000),
        ("Registration Fee (RMB per Shipment)", "handling", None),
        ("最低一票(元)", "minimum", None),
        ("首重(kg)", "first_weight", None),
        ("Weight Not Over (Lbs)", "up_to", None),
        ("Weight kg (and above)", "above", None),
        ("进位制(g)", "step_weight", None),
        ("Next Day Air|1-2kg", "price", None),
        ("最大尺寸限制", "", None),
    ],
)
def test_roles(text, role, grams):
    label = label_in(text)
    weight = label.first_weight or label.per
    assert (label.role, weight and weight.grams) == (role, grams)


@pytest.mark.parametrize(
    ("text", "unknown", "is_doubtful"),
    [("第2公斤", "第", True), ("电商标快|首重1kg", "电商标快", False), ("生鲜1-2kg", "生鲜", False)],
)
def test_words_that_are_not_understood_are_kept(text, unknown, is_doubtful):
    assert (label_in(text).unknown, label_in(text).is_doubtful) == (unknown, is_doubtful)


@pytest.mark.parametrize(
    ("text", "bands"),
    [
        ("7元/kg+3元", ["rate=7 price=3"]),
        ("首重（1KG）：8元/票，续重（1KG）：6元/KG", ["first_price=8 step_price=6"]),
        ("First 1kg ¥7, then ¥3/kg", ["first_price=7 step_price=3"]),
        ("1kg以内8元，每增加1kg加3元", ["price=8", "step_price=3"]),
        ("1元5角", ["price=1.5"]),
        *((text, []) for text in ("4..5", "3元起", "+1元", "3-5元", "5元 6元", "约5元", "每票加收1元")),
    ],
)
def test_a_price_in_prose_is_read_whole_or_not_at_all(text, bands):
    read = read_prices(tokens_in(text))
    assert [" ".join(f"{field}={one.amount.value}" for field, one in band.items()) for band in read] == bands
