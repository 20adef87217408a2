"""The command's help, from the catalogue's area `help`."""

from collections.abc import Callable

from qd_messages import say


def helped(name: str) -> str:
    return say(f"help.{name}").worded()


def purpose_of(act: Callable[..., object]) -> str:
    """What a command does. Its entry is named for its function's module and name, as in `runs_answer`."""
    return helped(f"{act.__module__.rpartition('.')[2]}_{act.__name__}")
