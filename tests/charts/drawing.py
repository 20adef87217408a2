"""Small worksheets drawn as text, and the zone that a parcel gets from them."""

from qd_reader.charts.finding import find_charts
from qd_reader.charts.reading import read_charts
from qd_reader.completing.chart_country import with_country
from qd_reader.completing.inquiry import Inquiry
from qd_recipe.questions import Answer
from qd_recipe.sources import NamedSource, Stated
from qd_sheets.cells import Cell, Quote, Sheet
from qd_tariff.addresses import Destinations, Unplaced, destination_key


def drawn(text, name="Sheet1", merges=()):
    """Rows are separated by line breaks or `//`, and cells by `|`."""
    rows = text.strip("\n").replace("//", "\n").splitlines()
    cells = [
        Cell(row, column, cell.strip())
        for row, line in enumerate(rows, 1)
        for column, cell in enumerate(line.split("|"), 1)
        if cell.strip()
    ]
    return Sheet(name, tuple(cells), tuple(merges))


def zoning_of(text, zones, **options):
    sheet = drawn(text)
    destinations = [Stated(zone, NamedSource("author")) for zone in zones]
    return read_charts(find_charts(sheet), Quote(sheet), destinations, **options)


def zone_finder(entries, zones, currency="EUR"):
    """A function from `DE` or `DE/10115` to its zone, or to None. Postcodes of no country are of any."""
    keep = Inquiry([Answer(topic="chart_country:", kind="destination", value="keep")])
    entries = with_country(entries, Stated(currency, NamedSource("author")), keep)
    destinations = Destinations(zones, currency, entries)
    names = {destination_key(zone): zone for zone in zones}

    def find(parcel):
        address, _, postcode = parcel.partition("/")
        try:
            (lineage,) = destinations.lineages(address, postcode)
        except Unplaced:
            return None
        return next((names[key] for key in lineage if key in names), None)

    return find
