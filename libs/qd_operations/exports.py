"""Exporting a tariff, and comparing two."""

import asyncio
from datetime import date
from typing import Literal

from qd_operations.download import Download, filename_of
from qd_operations.operation import Route, operation
from qd_operations.tariff_lookup import TariffLookup
from qd_runtime.accounts import Account
from qd_runtime.standing import as_they_stand, run_in_force
from qd_tariff.diff import TariffDiff, diff
from qd_tariff.rows import ExportedTariff

ExportForm = Literal["json", "csv", "xlsx"]
ExportTable = Literal["rows", "zones", "charges", "weighing"]


class ExportOperations(TariffLookup):
    @operation(Route("GET", "/runs/{run}/export", json_reply=ExportedTariff))
    async def export(
        self,
        run: str,
        form: ExportForm = "json",
        *,
        draft: bool = False,
        on: date | None = None,
        table: ExportTable = "rows",
        freight_only: bool = False,
    ) -> Download:
        """The tariff as a file for a WMS. Unless `freight_only`, its rows include the ordinary charges."""
        from qd_tariff.export import export, exported

        found, tariff = await self._tariff(run, draft)
        day = on or min(date.today(), tariff.end_date or date.max)
        rows = await asyncio.to_thread(
            exported, tariff, run_id=found.run_id, on=day, freight_only=freight_only
        )
        (found,) = await as_they_stand(self.store, [found])
        return Download(await asyncio.to_thread(export, rows, form, table), filename_of(found, form))

    @operation(Route("GET", "/accounts/tariff", json_reply=ExportedTariff))
    async def current_tariff(
        self,
        account: Account,
        on: date | None = None,
        form: ExportForm = "json",
        *,
        table: ExportTable = "rows",
        freight_only: bool = False,
    ) -> Download:
        """For a WMS: the tariff that holds on that date, today by default. It is never a draft."""
        day = on or date.today()
        run = await run_in_force(self.store, account, day)
        return await self.export(run.run_id, form, on=day, table=table, freight_only=freight_only)

    @operation(Route("GET", "/runs/{run}/diff", names={"new": "run"}))
    async def diff(self, old: str, new: str, *, draft: bool = False) -> TariffDiff:
        """The prices that moved from one run's sheet to the other's."""
        before, after = [
            await self._sheet_tariff(await self.store.run_starting(run), draft) for run in (old, new)
        ]
        return await asyncio.to_thread(diff, before, after)
