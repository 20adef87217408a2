"""Changes between two tariffs, field by field, in few lines."""

from collections.abc import Iterable

from qd_tariff.diff import FieldChange


def change_lines(changes: Iterable[FieldChange]) -> list[str]:
    """The changes as lines for a model. Destinations with the same changes to a band share a line."""
    moves: dict[tuple[str, str], list[str]] = {}
    for change in changes:
        row = (change.destination, f"{change.fee or ''} {change.band}".strip())
        moves.setdefault(row, []).append(f"{change.field} {change.old or '-'} -> {change.new or '-'}")
    shared: dict[str, list[str]] = {}
    for (destination, band), moved in moves.items():
        shared.setdefault(f"{band}: {', '.join(moved)}", []).append(destination)
    return [f"{', '.join(destinations)} {what}".lstrip(": ") for what, destinations in shared.items()]
