"""What changed from one tariff to another: by prices between runs, and by fields between rounds."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from qd_messages import Sentence, joined, say
from qd_tariff.charge_wording import show_condition, show_figure, show_postcodes, show_weighing
from qd_tariff.moves import Move
from qd_tariff.records import Record
from qd_tariff.rows import Row, Tariff
from qd_tariff.wording import printable, show_dates, show_some
from qd_text.weights import show_number, show_weight

# Of the suspicious moves, and again of the others. A run stores its diff, and nobody reads more.
MOST_MOVES = 5000

_BAND_FIELDS = ("limit_top", "served", "continues_previous")
_PRICE_FIELDS = ("base_weight", "base_amount", "increment_weight", "increment_price")
_TARIFF_FIELDS = ("currency", "effective_date", "end_date", "volumetric_divisor")

# A destination, a fee, a band and a field.
_FieldKey = tuple[str, str | None, str, str]


class TariffDiff(Record):
    moves: list[Move] = []
    # How many more prices moved than `moves` lists.
    more_moves: int = 0
    added: list[str] = []
    removed: list[str] = []
    # Changes to the currency, weighing, charges and zones that a person should look at.
    terms: list[Sentence] = []
    # Charges whose figure moved in the ordinary way.
    charges: list[Sentence] = []
    needs_review: bool = False

    @property
    def has_changes(self) -> bool:
        return bool(self.moves or self.added or self.removed or self.terms or self.charges)

    def lines(self, most: int | None = None) -> list[str]:
        """The differences as lines in the current language. What needs review comes first, marked `!`."""
        entries = [("!", say("diff.removed", names=show_some(self.removed, 30)))] if self.removed else []
        entries += [("!", change) for change in self.terms]
        entries += [(" ", change) for change in self.charges]
        shared: dict[tuple[str, Sentence], list[str]] = {}
        for move in self.moves:
            shared.setdefault(("!" if move.suspicious else " ", move.describe()), []).append(move.destination)
        entries += [(mark, joined([show_some(names, 8), change])) for (mark, change), names in shared.items()]
        entries.sort(key=lambda entry: entry[0] != "!")
        shown = entries[:most]
        if more := len(entries) - len(shown) + self.more_moves:
            shown.append((" ", say("diff.more", count=more)))
        if self.added:
            shown.append((" ", say("diff.added", what=show_some(self.added, 30))))
        return [printable(f"{mark} {text.worded()}") for mark, text in shown] or [say("diff.same").worded()]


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
    from qd_tariff.term_changes import term_changes

    comparison, changes = Comparison(old, new), term_changes(old, new)
    differences, removed = comparison.differences(), comparison.removed()
    counts: Counter[bool] = Counter()
    moves = []
    for difference in differences:
        is_suspicious = difference.suspicion is not None
        counts[is_suspicious] += 1
        if counts[is_suspicious] <= MOST_MOVES:
            moves.append(difference.as_move())
    terms = [change.text for change in changes if change.needs_review]
    return TariffDiff(
        moves=moves,
        more_moves=len(differences) - len(moves),
        added=comparison.added(),
        removed=removed,
        terms=terms,
        charges=[change.text for change in changes if not change.needs_review],
        needs_review=bool(removed or terms or counts[True]),
    )


def field_changes(old: Tariff | None, new: Tariff | None) -> list[FieldChange]:
    """A band is known by its bottom, so that a change to any other field shows as one."""
    before, after = _fields_around_rows(old), _fields_around_rows(new)
    old_rows, new_rows = _rows_by_band(old), _rows_by_band(new)
    for band in old_rows | new_rows:
        was, now = old_rows.get(band), new_rows.get(band)
        for field in _BAND_FIELDS + _PRICE_FIELDS:
            if (one := getattr(was, field, None)) != (other := getattr(now, field, None)):
                before[*band, field], after[*band, field] = _shown(one), _shown(other)
    return [
        FieldChange(
            destination=key[0], fee=key[1], band=key[2], field=key[3], old=before.get(key), new=after.get(key)
        )
        for key in before | after
        if before.get(key) != after.get(key)
    ]


def _fields_around_rows(tariff: Tariff | None) -> dict[_FieldKey, str | None]:
    if tariff is None:
        return {}
    fields: dict[_FieldKey, str | None] = {}
    for key, value in _stated_around_rows(tariff):
        fields[key] = f"{fields[key]}; {value}" if key in fields else value
    return fields


def _stated_around_rows(tariff: Tariff) -> Iterator[tuple[_FieldKey, str | None]]:
    for field in _TARIFF_FIELDS:
        yield ("", None, "", field), _shown(getattr(tariff, field))
    for rule in tariff.weighing:
        yield ("", None, show_condition(rule.when), "weighing"), show_weighing(rule)
    for charge in tariff.charges:
        yield ("", charge.name, show_condition(charge.when), "charge"), show_figure(charge)
    if len(tariff.charges) > 1:
        yield ("", None, "", "order of charges"), ", ".join(charge.name for charge in tariff.charges)
    for entry in tariff.zones:
        postcodes = show_postcodes(entry.postcodes) if entry.postcodes else ""
        yield (entry.place, None, postcodes, "zone"), entry.zone or say("wording.not_served")


def _rows_by_band(tariff: Tariff | None) -> dict[tuple[str, str | None, str], Row]:
    rows = {}
    repeats: Counter[tuple[str, str | None, str]] = Counter()
    for row in tariff.details if tariff else ():
        band = f"above {show_weight(row.limit_bottom)} {show_dates(row)}".strip()
        key = (row.destination, row.fee_name, band)
        rows[(*key[:2], f"{band} (repeat {repeats[key]})") if repeats[key] else key] = row
        repeats[key] += 1
    return rows


def _shown(value: object) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else show_number(value) if isinstance(value, Decimal) else str(value)
