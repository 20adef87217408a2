"""`stopwatch.py LIMIT COMMAND...` prints a command's seconds, peak megabytes and status on standard error.

It is a process of its own because a child's peak memory starts at its parent's.
"""

import os
import signal
import sys
import time

if __name__ == "__main__":
    limit, *command = sys.argv[1:]
    started = time.perf_counter()
    child = os.posix_spawn(command[0], command, os.environ)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.alarm(int(limit))
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - started
    print(f"\n{seconds} {usage.ru_maxrss / 1024} {os.waitstatus_to_exitcode(status)}", file=sys.stderr)
