"""A million parcels by postcode, with fuel, beside a pandas script."""

import random

from benchmarks import office
from benchmarks.timing import command, peer

FUEL_PERCENT = "14.75"
ZONES, POUNDS = range(2, 9), range(1, 151)
PREFIXES = range(5, 1000)


def card(inputs, month=0):
    """A carrier's card: prices by pound and zone, and a chart of three-digit ZIP prefixes."""
    rates = [
        ["Example Ground rates (USD)"],
        ["Weight not over (lb)", *(f"Zone {zone}" for zone in ZONES)],
        *(
            [pound, *((900 + month + 35 * zone + 11 * zone * pound) / 100 for zone in ZONES)]
            for pound in POUNDS
        ),
        [f"Fuel surcharge: {FUEL_PERCENT}%"],
    ]
    chart = [
        ["Destination ZIP", "Zone"],
        *([f"{prefix:03}", ZONES[prefix // 13 % len(ZONES)]] for prefix in PREFIXES),
    ]
    return inputs.workbook(f"ground-{month}", {"Ground": rates, "Zones": chart})


def parcels(inputs, count):
    """To 40,000 different ZIP codes, about as many as there are."""
    path, chance = inputs.folder / f"postcodes-{count}.csv", random.Random(count)
    codes = chance.sample(range(PREFIXES[0] * 100, 100_000), 40_000)
    lines = (f"US,{chance.choice(codes):05},{chance.randrange(1, 68_000)}\n" for _ in range(count))
    path.write_text("destination,postcode,weight_g\n" + "".join(lines), encoding="utf-8")
    return path


def rivals(dispatch, inputs, count=1_000_000):
    """The command and the script, each as a function that runs it once."""
    run, listed = office.converged(dispatch, card(inputs)).run_id, parcels(inputs, count)
    tables = {table: inputs.folder / f"card-{table}.csv" for table in ("rows", "zones")}
    for table, path in tables.items():
        path.write_bytes(dispatch.export(run, "csv", table=table, freight_only=True))
    return (
        lambda: command("rate", run, "--parcels", listed),
        lambda: peer("join_by_postcode", listed, *tables.values(), FUEL_PERCENT),
    )
