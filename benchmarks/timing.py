"""Timing a process or a call, and showing the result."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from deploy.installation import CHECKOUT

COMMAND = Path(sys.executable).with_name("quotedispatch")
SHARED = CHECKOUT.parent / "shared"
# The peers' environment and the generated inputs, which are kept from one run to the next.
KEPT = Path(os.environ.get("BENCH", CHECKOUT / ".local" / "bench")).resolve()
PEER_BIN = KEPT / "peers" / "bin"
REPEATS = 5
# Work is not repeated once it has taken this long.
PATIENCE_SECONDS = 2
# A process is stopped after this long, and its time is shown as "over".
LIMIT_SECONDS = 40
# The exit statuses that a command may end with.
DONE, DIFFERS, DONE_OR_ASKS = {0}, {1}, {0, 3}


class Timing(NamedTuple):
    seconds: float
    megabytes: float = 0
    printed: bytes = b""
    status: int = 0

    @property
    def was_stopped(self):
        return self.status == -signal.SIGKILL


def process(*arguments, status=DONE, limit=LIMIT_SECONDS):
    stopwatch = [sys.executable, "-S", CHECKOUT / "benchmarks" / "stopwatch.py", str(limit)]
    done = subprocess.run([*stopwatch, *map(str, arguments)], capture_output=True, stdin=subprocess.DEVNULL)
    seconds, megabytes, exit_status = done.stderr.splitlines()[-1].split()
    timing = Timing(float(seconds), float(megabytes), done.stdout, int(exit_status))
    assert timing.status in status or timing.was_stopped, (arguments, done.stdout[:500], done.stderr.decode())
    return timing


def command(*arguments, **options):
    return process(COMMAND, *arguments, **options)


def markitdown(*paths):
    return peer("markitdown", *paths)


def peer(*arguments):
    return process(PEER_BIN / "python", CHECKOUT / "benchmarks" / "peers.py", *arguments)


def warm_peer(*arguments):
    """The peer's work alone, in a process that has loaded it."""
    return Timing(float(peer("--warm", *arguments).printed))


def call(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return Timing(time.perf_counter() - started)


def in_turn(*rivals, repeats=REPEATS):
    """The median of each. They take turns, so that a busy moment falls on all. Each is told the turn."""
    timings = [[] for _ in rivals]
    for turn in range(repeats):
        for rival, own in zip(rivals, timings, strict=True):
            if sum(timing.seconds for timing in own) < PATIENCE_SECONDS:
                own.append(rival(turn))
    return [
        own[-1]._replace(
            seconds=median(each.seconds for each in own), megabytes=max(each.megabytes for each in own)
        )
        for own in timings
    ]


def shown(timing):
    seconds = timing.seconds
    if timing.was_stopped:
        return f"over {seconds:.0f} s"
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def ratio(slower, faster):
    return f"{'over ' if slower.was_stopped else ''}{slower.seconds / faster.seconds:.1f}x"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*titles):
    print_row(*titles)
    print("|---" * len(titles) + "|")
