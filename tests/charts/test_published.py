"""Published charts, against the parcels that their cases price."""

import csv

import pytest

from qd_reader.charts.finding import find_charts
from qd_reader.charts.reading import read_charts
from qd_recipe.sources import NamedSource, Stated
from qd_sheets.cells import Quote
from qd_sheets.workbook import open_workbook
from tests.charts.drawing import zone_finder

pytestmark = pytest.mark.corpus

# The chart's file and worksheet, the product's zones, and its prices file.
CASES = [
    ("dhl-india-2026.xlsx", "DHL EXP2026", range(1, 15), "dhl-india-2026"),
    ("dhl-israel.xlsx", "areas codes", range(1, 7), "dhl-israel"),
    ("fedex-italy-2025.xlsx", "ZONING", "ABCDEFGHI", "fedex-italy-2025"),
    ("ups-zones-450-old.csv", "ups-zones-450-old", range(2, 9), "ups-ground-old"),
    ("ups-us-zones-601.xls", "601", [*range(2, 9), 44, 45, 46], "ups-us-daily-2026"),
]


def worksheet(path, name):
    with open_workbook(path, path.name) as book:
        return book.read(name)


@pytest.mark.parametrize(("file", "name", "labels", "case"), CASES)
def test_parcels_share_a_zone_only_where_they_share_a_price(corpus, file, name, labels, case):
    sheet, zones = worksheet(corpus / "wild" / file, name), [f"Zone {label}" for label in labels]
    stated = [Stated(zone, NamedSource("author")) for zone in zones]
    find = zone_finder(read_charts(find_charts(sheet), Quote(sheet), stated).entries, zones, "USD")
    prices = {}
    for row in csv.DictReader((corpus / "wild" / f"{case}-zoned.prices.csv").read_text("utf-8").splitlines()):
        zone = find(f"{row['destination']}/{row.get('postcode', '')}")
        assert bool(zone) == bool(row["freight"]), row
        assert prices.setdefault((zone, row["weight_g"]), row["freight"]) == row["freight"], row


def test_a_price_list_with_a_column_of_zones_is_no_chart(corpus):
    assert find_charts(worksheet(corpus / "real" / "chinapost-airmail.xls", "flat")) == []
