"""A golden file that is a tariff, as JSON."""

import json
from decimal import Decimal

from pydantic import ValidationError

from qd_errors import BadInput
from qd_tariff.breakdown import breakdown_of, ordinary_parcel
from qd_tariff.coverage import Price, prices_used
from qd_tariff.formula import decimal
from qd_tariff.golden.evidence import Evidence, difference
from qd_tariff.probes import addresses, stretches
from qd_tariff.rows import Tariff
from qd_tariff.schedule import Schedules, turning_days


def read_tariff(text: str, filename: str) -> tuple[Tariff, bool]:
    """From a tariff, a run's result or a bare list of rows. Also whether it states its currency."""
    try:
        document = json.loads(text, parse_float=Decimal)
        if isinstance(document, dict):
            document = document.get("tariff", document)
        fields = document if isinstance(document, dict) else {"details": document}
        return Tariff.model_validate({"currency": ""} | fields, extra="ignore"), "currency" in fields
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(
            f"{filename}: not a tariff: {'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from error
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{filename}: not valid JSON: {error}") from error


def against_tariff(tariff: Tariff, golden: Tariff, has_currency: bool, *, is_own: bool) -> Evidence:
    """A destination that the golden tariff leaves out is untested, not different."""
    update = {"effective_date": tariff.effective_date} | (
        {} if has_currency else {"currency": tariff.currency}
    )
    golden = golden.model_copy(update=update)
    ours, theirs = Schedules(tariff), Schedules(golden)
    differences = [
        f"{field}: {getattr(tariff, field)} here, {getattr(golden, field)} in the golden file"
        for field in ("currency", "volumetric_divisor")
        if getattr(golden, field) not in (None, getattr(tariff, field))
    ]
    checked, tested = 0, set[Price]()
    for day in [None, *turning_days(tariff, golden)]:
        for address in addresses(tariff, golden):
            mine, right = ours.find(address, day), theirs.find(address, day)
            for weight in (
                weight
                for stretch in stretches(mine, right)
                for weight in stretch.weights()
                if right.schedule.destination
            ):
                checked += 1
                if (cents := breakdown_of(mine, ordinary_parcel(weight)).cents) == (
                    right_cents := breakdown_of(right, ordinary_parcel(weight)).cents
                ):
                    tested |= prices_used(mine.schedule.span_at(weight).terms, weight)
                else:
                    prices = (None if one is None else decimal(one, 2) for one in (cents, right_cents))
                    differences.append(difference(f"{address} on {day}" if day else address, weight, *prices))
    return Evidence(
        checked, len(differences), differences, tested, is_own or _cites_our_cells(golden, tariff)
    )


def _cites_our_cells(golden: Tariff, tariff: Tariff) -> bool:
    ours = {frozenset(row.sources.items()) for row in tariff.details if row.sources}
    return sum(frozenset(row.sources.items()) in ours for row in golden.details) * 2 > len(golden.details)
