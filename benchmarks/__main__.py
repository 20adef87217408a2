"""Times the product beside its peers, and prints Markdown tables: `make bench`."""

import argparse
import os
import platform
import tempfile
import time
from pathlib import Path

from benchmarks import console, goals, growth, interfaces, month, pages
from benchmarks.inputs import Inputs

PARTS = {
    "goals": goals.measure,
    "month": month.measure,
    "interfaces": interfaces.measure,
    "growth": growth.measure,
    "pages": pages.measure,
    "console": console.measure,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS)
    part = parser.parse_args().part
    # The caller's own store, gateway and models must take no part.
    for name in [name for name in os.environ if name.startswith("QUOTEDISPATCH_")]:
        del os.environ[name]
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory(prefix="quotedispatch-bench-") as folder:
        inputs = Inputs(Path(folder))
        for name in [part] if part else PARTS:
            started, load = time.monotonic(), os.getloadavg()[0]
            os.environ["QUOTEDISPATCH_HOME"] = str(Path(folder, name))
            print(f"\n## {name.capitalize()}\n")
            PARTS[name](inputs)
            seconds = time.monotonic() - started
            print(f"\n{seconds:.0f} s; load average {load:.1f} before and {os.getloadavg()[0]:.1f} after.")
