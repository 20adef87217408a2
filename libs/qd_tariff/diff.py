"""What changed from one tariff to another: by prices between runs, and by fields between rounds."""

from collections.abc import Iterator
from decimal import Decimal

from qd_tariff.moves import Move
from qd_tariff.records import Record
from qd_tariff.rows import Row, Tariff
from qd_tariff.wording import printable, show_dates, show_some
from qd_text.weights import show_number, show_weight

_BAND_FIELDS = ("limit_top", "served", "continues_previous")
_PRICE_FIELDS = ("base_weight", "base_amount", "increment_weight", "increment_price")
_TARIFF_FIELDS = ("currency", "effective_date", "volumetric_divisor")


class TariffDiff(Record):
    moves: list[Move] = []
    added: list[str] = []
    removed: list[str] = []
    # Changes to the tariff as a whole, in words.
    terms: list[str] = []
    needs_review: bool = False

    def lines(self, most: int | None = None) -> list[str]:
        """What needs review comes first, marked `!`. Destinations with the same move share a line."""
        lines = [f"! No longer priced as before: {show_some(self.removed, 30)}"] if self.removed else []
        lines += [f"! {change}" for change in self.terms]
        shared: dict[tuple[str, str], list[str]] = {}
        for move in sorted(self.moves, key=lambda move: not move.suspicious):
            shared.setdefault(("!" if move.suspicious else " ", move.describe()), []).append(move.destination)
        lines += [f"{mark} {show_some(names, 8)} {change}" for (mark, change), names in shared.items()]
        if most is not None and len(lines) > most:
            lines[most:] = [f"  and {len(lines) - most:,} more changes"]
        if self.added:
            lines.append(f"  New: {show_some(self.added, 30)}")
        return [printable(line) for line in lines] or ["No price changed."]


class FieldChange(Record):
    destination: str
    fee: str | None = None
    band: str
    field: str
    old: str | None
    new: str | None


def diff(old: Tariff, new: Tariff) -> TariffDiff:
    # Every command loads the records above, and few need the lists of places.
    from qd_tariff.comparison import Comparison

    comparison = Comparison(old, new)
    moves, removed = comparison.moves(), comparison.removed()
    terms = [
        f"{field.replace('_', ' ')}: {_shown(getattr(old, field))} -> {_shown(getattr(new, field))}"
        for field in ("currency", "volumetric_divisor")
        if getattr(old, field) != getattr(new, field)
    ]
    needs_review = bool(removed or terms) or any(move.suspicious for move in moves)
    return TariffDiff(
        moves=moves, added=comparison.added(), removed=removed, terms=terms, needs_review=needs_review
    )


def field_changes(old: Tariff | None, new: Tariff | None) -> list[FieldChange]:
    """A band is known by its bottom, so that a change to any other field shows as one."""
    before, after = dict(_fields(old)), dict(_fields(new))
    return [
        FieldChange(
            destination=key[0], fee=key[1], band=key[2], field=key[3], old=before.get(key), new=after.get(key)
        )
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def _fields(tariff: Tariff | None) -> Iterator[tuple[tuple[str, str | None, str, str], str | None]]:
    if tariff is None:
        return
    for field in _TARIFF_FIELDS:
        yield ("", None, "", field), _shown(getattr(tariff, field))
    seen: dict[tuple[str, str | None, str], int] = {}
    for row in tariff.details:
        key = (row.destination, row.fee_name, _band(row))
        seen[key] = seen.get(key, 0) + 1
        band = key[2] if seen[key] == 1 else f"{key[2]} (repeat {seen[key] - 1})"
        for field in _BAND_FIELDS + _PRICE_FIELDS:
            yield (row.destination, row.fee_name, band, field), _shown(getattr(row, field))


def _band(row: Row) -> str:
    return f"above {show_weight(row.limit_bottom)} {show_dates(row)}".strip()


def _shown(value: object) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else show_number(value) if isinstance(value, Decimal) else str(value)
