"""The truth gate: a named person, or a file of prices that did not come from this run."""

import hashlib
from datetime import datetime
from pathlib import Path

from qd_bills.options import BillHabits, BillOptions
from qd_messages import speaking
from qd_runtime.accounts import Account, Confirmation
from qd_runtime.bill_habits import habits_of
from qd_runtime.context import Context
from qd_runtime.messages.requests import ConfirmRun
from qd_tariff.gate import GateReport
from qd_tariff.rows import Tariff


async def weigh_evidence(
    context: Context, request: ConfirmRun, tariff: Tariff, account: Account
) -> Confirmation:
    """The evidence as it will be recorded. With a file, it counts only if its report has passed."""
    now = datetime.now().astimezone()
    if not request.file:
        return Confirmation(by=request.by, at=now, evidence=request.evidence)
    source = await context.files.get(request.file.object)
    habits = await habits_of(context.store, account)
    report, digest = await context.offload(_compare, request, tariff, habits, source, request.file.filename)
    return Confirmation(
        by=request.by,
        at=now,
        evidence=request.evidence,
        filename=request.file.filename,
        file_sha256=digest,
        report=report,
    )


def _compare(
    request: ConfirmRun, tariff: Tariff, habits: BillHabits, source: Path | bytes, filename: str
) -> tuple[GateReport, str]:
    with speaking(request.language):
        if request.evidence == "golden":
            from qd_tariff.golden import compare_golden

            report = compare_golden(tariff, source, filename, run_id=request.run_id)
        else:
            from qd_bills.gate import compare_bill

            options = BillOptions.model_validate(request.bill_options)
            report = compare_bill(tariff, source, filename, options, habits)
    return report, hashlib.sha256(source.read_bytes() if isinstance(source, Path) else source).hexdigest()
