"""What a run was told, beside its quote and its answers."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from qd_tariff.charges import ZoneEntry


class Given(NamedTuple):
    # These two win over the sheet.
    currency: str | None = None
    effective_date: date | None = None
    # The first day of a sheet that states none.
    submitted_on: date | None = None
    # The account's chart, for a sheet that comes without one.
    kept_zones: Sequence[ZoneEntry] = ()
    # A model's word counts only where it cites a cell.
    is_by_model: bool = False
