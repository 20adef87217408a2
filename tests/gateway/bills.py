"""A made-up bill for a run, with two columns that could be the weight."""

import csv
import io
from decimal import Decimal

GRAMS = (300, 800, 1500, 2500, 4200, 7000)


def priced_parcels(client, run):
    places = dict.fromkeys(row["destination"] for row in run["tariff"]["details"])
    table = "destination,weight_g\n" + "".join(f"{place},{grams}\n" for place in places for grams in GRAMS)
    priced = client.post(f"/runs/{run['run_id']}/rates", files={"parcels": ("parcels.csv", table.encode())})
    return [row for row in csv.DictReader(io.StringIO(priced.json()["csv"].lstrip("\ufeff"))) if row["price"]]


def write_bill(path, parcels, overcharged=0):
    """The first `overcharged` lines cost 2 more than they should."""
    lines = ["运单号,发货日期,目的地,扫描重量(kg),揽收重量(kg),运费"]
    for index, parcel in enumerate(parcels):
        kg, amount = Decimal(parcel["weight_g"]) / 1000, Decimal(parcel["price"]) + 2 * (index < overcharged)
        lines.append(f"YT{7000000000 + index},2026-05-20,{parcel['destination']},{kg},{kg + 1},{amount}")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def write_list(path, parcels):
    """The outbound list of that bill. Every seventh parcel weighed half as much."""
    lines = ["货主,物流单号,实际重量,收件人地址"]
    for index, parcel in enumerate(parcels):
        kg = Decimal(parcel["weight_g"]) / (2000 if index % 7 == 6 else 1000)
        lines.append(f"商家{index % 3},YT{7000000000 + index},{kg},{parcel['destination']}")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
