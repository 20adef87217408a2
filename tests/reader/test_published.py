"""Sheets in the shapes in which carriers, forwarders, posts and shops publish their prices."""

from decimal import Decimal
from pathlib import Path

import pytest

from qd_text.weights import parse_weight
from tests.reader.books import products_in
from tests.reader.clerk import finish

SHEETS = [
    sheet
    for name in ("published.txt", "ladders.txt")
    for sheet in (Path(__file__).parent / name).read_text(encoding="utf-8").split("\n## ")[1:]
]


def marked(lines, mark):
    return [line[2:] for line in lines if line.startswith(f"{mark} ")]


@pytest.mark.parametrize("sheet", SHEETS, ids=lambda sheet: sheet.partition("\n")[0])
def test_a_published_shape_reads_to_its_prices(sheet):
    _, *lines = sheet.split("\n")
    drawing = "\n".join(line for line in lines if line[:2] not in ("> ", ": ", "= "))
    known = dict(answer.split("=") for answer in marked(lines, ":"))
    finished = finish(products_in(drawing, *marked(lines, ">")), known)
    assert not finished.obstacle
    (prices,) = marked(lines, "=")
    parcels = [parcel.strip().rsplit(" ", 2) for parcel in prices.split(";")]
    got = [(place, weight, finished.price(place, parse_weight(weight))) for place, weight, _ in parcels]
    assert got == [
        (place, weight, None if price == "-" else Decimal(price)) for place, weight, price in parcels
    ]
