"""Checking a courier's bill."""

import asyncio
from collections.abc import Callable
from typing import Annotated, NamedTuple

from pydantic import Field

from qd_bills.options import BillOptions
from qd_bills.report import BillReport
from qd_errors import NotFound
from qd_operations.download import Base64
from qd_operations.operation import Route, operation
from qd_operations.prices import PriceOperations, _cautions
from qd_operations.upload import File, as_upload
from qd_runtime.accounts import Account
from qd_runtime.runs import Run
from qd_runtime.standing import timeline_of_account


class CheckedBill(NamedTuple):
    report: BillReport
    # The differences as an xlsx for the courier, if it was asked for.
    workbook: Annotated[Base64 | None, Field(alias="workbook_base64")]


class BillOperations(PriceOperations):
    @operation(
        Route("POST", "/runs/{run}/check-bill", reads=True, query=("workbook",), names={"priced_by": "run"}),
        Route("POST", "/accounts/check-bill", reads=True, query=("workbook",), name="check_bill_by_date"),
    )
    async def check_bill(
        self,
        priced_by: str | Account,
        bill: File,
        options: BillOptions | None = None,
        *,
        workbook: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> CheckedBill:
        """Price each line by a run's tariff, or by the account's tariff on the line's date."""
        from qd_bills.check import check_bill

        upload = as_upload(bill)
        runs = await self._runs_of(priced_by)
        check = await asyncio.to_thread(
            check_bill,
            [await self._tariff_of(run, draft=False) for run in runs],
            upload.source,
            upload.filename,
            options or BillOptions(),
            by_date=isinstance(priced_by, Account),
            progress=progress,
        )
        report = check.report.model_copy(update={"cautions": [*check.report.cautions, *_cautions(runs)]})
        return CheckedBill(report, await asyncio.to_thread(check.workbook) if workbook else None)

    async def _runs_of(self, priced_by: str | Account) -> list[Run]:
        if isinstance(priced_by, str):
            return [await self.store.run_starting(priced_by)]
        periods = (await timeline_of_account(self.store, priced_by)).periods
        if not (in_force := dict.fromkeys(period.run_id for period in periods if period.run_id)):
            raise NotFound(f"{priced_by} has no confirmed tariff")
        return [await self.store.run_starting(run_id) for run_id in in_force]
