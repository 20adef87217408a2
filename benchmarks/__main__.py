"""Times the product beside its peers, and prints Markdown tables: `make bench`."""

import argparse
import os
import platform
import time
import traceback

from benchmarks import console, corpus, goals, growth, interfaces, large, month, pages
from benchmarks.inputs import Inputs
from benchmarks.office import scratch_home
from benchmarks.timing import KEPT

PARTS = {
    "goals": goals,
    "corpus": corpus,
    "month": month,
    "growth": growth,
    "large": large,
    "pages": pages,
    "console": console,
    "interfaces": interfaces,
}


def measure(name, inputs):
    started, load = time.monotonic(), os.getloadavg()[0]
    print(f"\n## {name.capitalize()}\n")
    with scratch_home():
        PARTS[name].measure(inputs)
    seconds = time.monotonic() - started
    print(f"\n{seconds:.0f} s; load average {load:.1f} before and {os.getloadavg()[0]:.1f} after.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--prepare", action="store_true", help="only write the long workbooks")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    inputs = Inputs(KEPT / "inputs")
    if given.prepare:
        goals.prepare(inputs)
        month.prepare(inputs)
        return 0
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    status = 0
    for name in given.parts or PARTS:
        try:
            measure(name, inputs)
        except Exception:
            # The other parts' figures are still worth having.
            traceback.print_exc()
            status = 1
    return status


if __name__ == "__main__":
    raise SystemExit(main())
