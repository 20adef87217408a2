"""A price table with countries in one column and their postcodes in another."""

from decimal import Decimal

import pytest

from qd_tariff.rating import Parcel, Rater
from tests.reader.books import products_in
from tests.reader.clerk import finish

SHEET = """
Country | Postcode | 1kg | 2kg
Germany | all | 5 | 6
France | | 6 | 7
France | 20 | 16 | 17
Italy | 90-98 | 11 | 12
Italy | 10, 11 | 21 | 22
United Kingdom | the islands | 41 | 42
"""


@pytest.mark.parametrize(
    ("country", "postcode", "price"),
    [
        ("DE", "", 5),
        ("FR", "75001", 6),
        ("FR", "20100", 16),
        ("IT", "91000", 11),
        ("IT", "11000", 21),
        ("IT", "50000", None),
        ("GB", "N1 1AA", None),
    ],
)
def test_a_row_prices_only_its_own_postcodes(country, postcode, price):
    tariff = finish(products_in(SHEET), {"currency": "EUR"}).tariff
    parcel = Parcel(destination=country, postcode=postcode, weight_g=Decimal(1000))
    assert Rater(tariff).rate(parcel).price == price
