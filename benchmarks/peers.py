"""What one would use instead: `peers.py [--warm] WORK ARGUMENTS`, in the peers' own environment."""

import io
import statistics
import sys
import time
from functools import cache


@cache
def _converter():
    from markitdown import MarkItDown

    return MarkItDown()


def markitdown(*paths):
    return "".join(_converter().convert(path).markdown for path in paths).encode()


def read_excel(path, worksheet):
    import pandas as pd

    return str(len(pd.read_excel(path, sheet_name=worksheet))).encode()


def calamine(path, worksheet):
    from python_calamine import CalamineWorkbook

    return str(len(CalamineWorkbook.from_path(path).get_sheet_by_name(worksheet).to_python())).encode()


def join(parcels_path, tariff_path):
    """Prices by the exported tariff. It takes exact names only, knows no fees and checks nothing."""
    import pandas as pd

    parcels = pd.read_csv(parcels_path)
    parcels["price"] = _prices(parcels.reset_index().sort_values("weight_g"), tariff_path)
    parcels.to_csv(file := io.BytesIO(), index=False)
    return file.getvalue()


def cheapest(parcels_path, output_path, *tariff_paths):
    """The totals, and the winner by place and weight. Unless the output is `-`, each parcel's prices."""
    import pandas as pd

    parcels = pd.read_csv(parcels_path)
    by_weight = parcels.reset_index().sort_values("weight_g")
    prices = pd.concat([_prices(by_weight, path) for path in tariff_paths], axis=1, ignore_index=True)
    each = parcels.join(prices).assign(lowest=prices.min(axis=1), cheapest=prices.idxmin(axis=1))
    ranges = pd.cut(each.weight_g, [0, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 30_000])
    winners = each.groupby(["destination", ranges], observed=True)[list(prices)].sum().idxmin(axis=1)
    if output_path != "-":
        each.to_csv(output_path, index=False)
    totals = " ".join(f"{total:.2f}" for total in (*prices.sum(), each.lowest.sum()))
    return f"{totals} {len(winners)}".encode()


def _prices(by_weight, tariff_path):
    import numpy as np
    import pandas as pd

    bands = pd.read_csv(tariff_path, usecols=range(8))
    bands["base_amount"] += bands.base_amount.shift(fill_value=0) * bands.continues_previous
    joined = pd.merge_asof(
        by_weight,
        bands.sort_values("limit_bottom"),
        left_on="weight_g",
        right_on="limit_bottom",
        by="destination",
        allow_exact_matches=False,
    ).set_index("index")
    steps = np.ceil((joined.weight_g - joined.base_weight).clip(lower=0) / joined.increment_weight)
    return (joined.base_amount + (steps * joined.increment_price).fillna(0)).round(2)


def join_by_postcode(parcels_path, rows_path, zones_path, fuel_percent):
    """Prices by the exported rows and chart, with fuel. It takes flat bands and clean ZIP codes only."""
    import pandas as pd

    parcels = pd.read_csv(parcels_path, dtype={"postcode": str})
    bands = pd.read_csv(rows_path, usecols=["destination", "limit_top", "base_amount"])
    chart = pd.read_csv(zones_path)
    ranges = zip(chart.first_postcode, chart.last_postcode, chart.zone, strict=True)
    zone_of = {prefix: zone for first, last, zone in ranges for prefix in range(first, last + 1)}
    zones = (parcels.postcode.astype(int) // 100).map(zone_of)
    joined = pd.merge_asof(
        pd.DataFrame({"destination": zones, "limit_top": parcels.weight_g.astype(float)})
        .reset_index()
        .sort_values("limit_top"),
        bands.sort_values("limit_top"),
        on="limit_top",
        by="destination",
        direction="forward",
    ).set_index("index")
    cents = (joined.base_amount * 100).round()
    parcels["freight"] = cents / 100
    parcels["price"] = (cents * (10_000 + round(float(fuel_percent) * 100)) + 5000) // 10_000 / 100
    parcels.to_csv(file := io.BytesIO(), index=False)
    return file.getvalue()


WORKS = {work.__name__: work for work in (join_by_postcode, markitdown, read_excel, calamine, join, cheapest)}


def warm_seconds(name, *arguments):
    """The first try, which loads the library, is left out unless it takes so long that this is nothing."""
    tries = []
    while sum(tries) < 2 and len(tries) < 6:
        started = time.perf_counter()
        WORKS[name](*arguments)
        tries.append(time.perf_counter() - started)
    return statistics.median(tries[1:] or tries)


if __name__ == "__main__":
    if sys.argv[1] == "--warm":
        print(warm_seconds(*sys.argv[2:]))
    else:
        sys.stdout.buffer.write(WORKS[sys.argv[1]](*sys.argv[2:]))
