"""A list of parcels, priced and read back."""

import csv
import io

from qd_tariff.parcel_files import priced_file
from qd_tariff.parcel_options import ParcelOptions
from qd_tariff.parcels import rate_parcels


def rated_list(of, content, *, on=None, tariff_by=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return rate_parcels(of, content, "parcels.csv", ParcelOptions(**options), on=on, tariff_by=tariff_by)


def priced_csv(of, content, **more):
    rated = rated_list(of, content, **more)
    return priced_file(rated.table, rated.prices, "csv")


def priced_rows(of, content, **more):
    return list(csv.DictReader(io.StringIO(priced_csv(of, content, **more).decode())))
