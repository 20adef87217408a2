"""Headed lists, tables and counts, in the user's language."""

from collections.abc import Iterable, Sequence

from qd_messages import Sentence, say, verbatim
from qd_tariff.table import aligned


def worded(text: str) -> str:
    return verbatim(text).worded()


def section(title: str, items: Iterable[str]) -> list[str]:
    lines = [f"  {worded(item)}".rstrip() for item in items]
    return ["", worded(title), *lines] if lines else []


def indented(text: str) -> str:
    return f"  {worded(text)}"


def table(headers: Sentence, rows: Iterable[Sequence[str]]) -> list[str]:
    """The rows as aligned lines under their headers, which are separated by `|`."""
    return aligned([headers.worded().split("|"), *([worded(text) for text in row] for row in rows)])


def first_few(items: Sequence[str], most: int) -> list[str]:
    more = [say("command.more_in_json", count=len(items) - most)] if len(items) > most else []
    return [*items[:most], *more]


def counted(count: int, thing: str) -> Sentence:
    return say(f"command.one_{thing}") if count == 1 else say(f"command.{thing}s", count=count)


def by_whom(name: str) -> str:
    return say("command.by", name=name) if name else ""
