"""Files far larger than a quote usually is. Each must be read, or refused with a message, and soon."""

import csv
import random

from benchmarks.inputs import by_destination, by_weight
from benchmarks.timing import command, print_header, print_row, shown

ENDINGS = {0: "a tariff", 2: "refused", 3: "a question", 4: "no tariff"}
WORDS = "the parcel weight price is per kg and charged for delivery to zone 3 at 5.50 USD or more"
TINY_TABLE = [["目的地", "首重1kg", "续重1kg"], ["上海", 5, 1], ["北京", 6, 2], []]


def _prose():
    chance = random.Random(1)
    return ([" ".join(chance.choices(WORDS.split(), k=14))] for _ in range(18_500))


# The rows of each file.
FILES = {
    "500,000 prices": lambda: by_weight(0, 5000, zones=100),
    "1.2 MB of prose": _prose,
    "a cell of 30,000 characters": lambda: [
        *by_destination(),
        ["上海加收0.5元/票，超过3kg加收1元 " * 1400],
    ],
    "100,000 notes": lambda: [
        *by_destination(),
        *([f"备注：第{number}号网点周末不派送，请提前联系客服"] for number in range(100_000)),
    ],
    "3,000 tiny tables": lambda: [row for number in range(3000) for row in ([f"客户{number}"], *TINY_TABLE)],
}


def measure(inputs):
    print_header("`run` on", "Ends in", "Time", "Peak MB")
    for name, rows in FILES.items():
        path = inputs.folder / f"{name}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows())
        timing = command("run", path, status=ENDINGS, limit=120)
        print_row(name, ENDINGS.get(timing.status, "stopped"), shown(timing), f"{timing.megabytes:.0f}")
