"""No text makes a parser raise anything but `BadInput`, or run away. FUZZ_SEEDS=200 tries more."""

import os
import random
import time
from contextlib import suppress

import pytest

from qd_errors import BadInput
from qd_reader.products.workbook import find_products
from qd_sheets.workbook import open_workbook
from qd_text.clauses.sentences import clauses_in
from qd_text.lexicon import lexicon
from qd_text.phrases.labels import read_label
from qd_text.phrases.prices import read_prices
from qd_text.places.destinations import read_destination
from qd_text.tokens import tokens_in
from tests.reader.books import as_xlsx, rows_in
from tests.reader.clerk import finish

SEEDS = range(int(os.environ.get("FUZZ_SEEDS", 3)))
# Many times what the slowest case takes, so that only work that grows too fast fails.
MOST_CPU_SECONDS = 5

# Awkward values and the commonest words, with `|` between them.
PIECES = [
    line.split("|")
    for line in (
        f"0|1|3|0.5|1,064|2,6|-1|{'9' * 40}|1e400|٣|²|½|①|零|两|十万",
        "0kg|1kg|500g|2lb|0元|5元|$3|一块五|0%|6%|8折|120cm|/0|/6000",
        "2026-02-30|2月29日|6月1日|9999-12-31|3/4/2026|Q1 2026",
        "上海|新疆|江浙沪|Zone 2|Zones 9-1|US|France|其他",
        "首重|续重|加收|每|以上|以内|不足|按|体积|per|over|up to|min|not",
        "-|~|/|+|*|×|÷|=|<|>|≤|(|)|（|,|，|、|;|。|:|\n| |\u200b|😀",
    )
]
REPEATED = "1|1 |1,|(|(a)|*|a|一|上海、|1kg-|5元+|首重1kg5元|not |Zone 1 |6月1日"
CARDS = [
    """
    报价 2026年5月1日起
    目的地 | 0-1kg | 1-3kg | 首重1kg | 续重1kg
    上海 | 3 | 4 | 5 | 1
    北京、天津 | 4 | 5 | 6 | 2
    新疆 | / | 9 | 12 | 8
    北京加收1元/票""",
    """
    Rates in USD
    Weight (kg) | Zone 1 | Zone 2
    0.5 | 8 | 9
    1 | 9 | 11
    2 | 10 | 14
    Per kg | 2 | 3

    Country | Zone
    US | 1
    France | 2""",
]
KNOWN = {"currency": "CNY", "unit": "1kg", "first_weight": "1kg", "step_weight": "1kg", "table": "1"}


def scramble(chance, longest):
    """Words that the parsers know, and awkward values, in no order."""
    spellings = list(lexicon().spellings.values())
    length = chance.randint(1, longest)
    pieces = (chance.choice(chance.choice(chance.choice([PIECES, PIECES, spellings]))) for _ in range(length))
    return chance.choice(["", " "]).join(pieces)


def parse_every_way(text):
    for parse in (read_label, read_destination, clauses_in, lambda text: read_prices(tokens_in(text))):
        with suppress(BadInput):
            parse(text)


def cpu_seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


@pytest.mark.parametrize("seed", SEEDS)
def test_scrambled_words_are_parsed(seed):
    chance = random.Random(seed)
    for text in (scramble(chance, 12) for _ in range(200)):
        assert cpu_seconds(parse_every_way, text) < MOST_CPU_SECONDS, text


@pytest.mark.parametrize("piece", REPEATED.split("|"))
def test_a_piece_repeated_to_fill_a_cell_is_parsed(piece):
    assert cpu_seconds(parse_every_way, piece * (4000 // len(piece))) < MOST_CPU_SECONDS


def read_to_the_end(content):
    with suppress(BadInput), open_workbook(content, "quote.xlsx") as book:
        finish(find_products(book, [], []), KNOWN)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_card_with_scrambled_cells_is_read(seed):
    chance = random.Random(seed)
    for _ in range(10):
        # A lone `<` or `^` would be a merge.
        rows = [*rows_in(chance.choice(CARDS)), [scramble(chance, 10).strip("<^")]]
        for row in chance.choices(rows, k=chance.randint(1, 5)):
            row[chance.randrange(len(row))] = scramble(chance, 3).strip("<^")
        assert cpu_seconds(read_to_the_end, as_xlsx({"Rates": rows})) < MOST_CPU_SECONDS, rows
