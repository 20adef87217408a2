"""A fingerprint of what a tariff charges."""

import hashlib

from qd_tariff.rows import Tariff


def digest_of_prices(tariff: Tariff) -> str:
    """The same for the same rows and zones in any order, and the same charges and weighing in theirs.

    Cells and the tariff's own dates do not count.
    """
    rows = sorted(row.model_dump_json(exclude={"sources", "place_code"}) for row in tariff.details)
    zones = sorted(entry.model_dump_json(exclude={"source"}) for entry in tariff.zones)
    rules = [rule.model_dump_json(exclude={"sources"}) for rule in (*tariff.weighing, *tariff.charges)]
    return hashlib.sha256("".join([*rows, *zones, *rules]).encode()).hexdigest()
