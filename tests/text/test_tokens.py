from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qd_text.dates import dates_in
from qd_text.grammar import Rule
from qd_text.lexicon import lexicon
from qd_text.numerals import numerals_in
from qd_text.spelling import fold
from qd_text.tokens import text_of, tokens_in


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1、上海加收0.5元", "1 0.5"),
        ("2026.6.1起加收两元", "2026 6 1 2"),
        ("一块五一票", "1.5"),
        ("每票1元5角", "1.5"),
        ("两毛五", "0.25"),
        ("首重5元1kg", "5 1"),
        ("首重8元3公斤", "8 3"),
        ("统一按三公斤，一百五十克，一千克", "3 150 1"),
        ("八五折，9.5折，8折，税点6%，三个点，百分之六，翻倍", "0.85 0.95 0.8 0.06 0.03 0.06 2"),
        ("0,5 kg: 1.234,50 € or $1,064.70", "0.5 1234.5 1064.7"),
        ("首重5，2kg以上3元", "5 2 3"),
        ("zones 1,2,3", "1 2 3"),
        ("Rs.1,200", "1200"),
        ("1st 2kg", "2"),
    ],
)
def test_numerals_are_counted_from_the_left(text, values):
    assert [numeral.value for numeral in numerals_in(text)] == [Decimal(value) for value in values.split()]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("自二〇二六年八月一日起", [[(2026, 8, 1)]]),
        ("2026年6月10日-20日", [[(2026, 6, 10)], [(2026, 6, 20)]]),
        ("6月10-20日", [[(0, 6, 10)], [(0, 6, 20)]]),
        ("2026.6.1-2026.12.31", [[(2026, 6, 1)], [(2026, 12, 31)]]),
        ("effective 01/03/2029", [[(2029, 3, 1), (2029, 1, 3)]]),
        ("Effective Date: 13 Apr. 2018", [[(2018, 4, 13)]]),
        ("gültig ab 1. Januar 2027", [[(2027, 1, 1)]]),
        ("2029年第二季度", [[(2029, 4, 0)]]),
        ("2026年5月报价", [[(2026, 5, 0)]]),
        ("may 2 kg cost 13月, 3个月, 3日内", []),
    ],
)
def test_dates_are_found_with_every_reading(text, readings):
    assert [list(mention.readings) for mention in dates_in(fold(text))] == readings


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("1、北京 ¥1.5/KG", "list_mark place money word word"),
        ("2026年6月1日 17:00 021-12345678 a@b.cn", "date time identifier link"),
        ("3 $5 48 in, 2lb 6% 8折", "number money length word weight percentage factor"),
        ("囧囧 qqq\n囧", "unknown unknown line_break unknown"),
    ],
)
def test_tokens_are_typed(text, kinds):
    assert [token.kind for token in tokens_in(text)] == kinds.split()


def test_a_negated_word_has_none_of_its_plain_concepts():
    (token,) = tokens_in("not kg")
    assert token.is_a("not_kilogram")
    assert not token.is_a("kilogram", "weight_unit")


@given(st.text("0123456789.,-/%元块角折月日年公斤一二两十百万半点不北京区kgzone$ \n", max_size=30))
def test_every_character_is_in_one_token(text):
    assert "".join(text_of(tokens_in(text)).split()) == "".join(fold(text).split())


def test_every_spelling_is_folded():
    assert [word for words in lexicon().spellings.values() for word in words if fold(word) != word] == []


def test_a_rule_names_its_parts_and_must_match_the_whole():
    rule = Rule("(to:place list_comma?)+ amount:money (slash unit:weight_unit)?")
    match = rule.whole(tokens_in("北京、上海 2元/kg"))
    assert [token.text for token in match["to"]] == ["北京", "上海"]
    assert (match.first("amount").value, match.first("amount").nth, match.first("unit").unit) == (2, 1, 1000)
    assert rule.whole(tokens_in("北京 2元 囧")) is None
    assert rule.search(tokens_in("囧 北京 2元 囧")).first("unit") is None


def test_a_rule_with_a_mistyped_concept_is_refused():
    with pytest.raises(ValueError, match="kilogramm"):
        Rule("number kilogramm").whole(())
