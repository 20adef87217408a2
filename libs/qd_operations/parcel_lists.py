"""Pricing a file of parcels."""

import asyncio
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pydantic import Field

from qd_errors import NotFound
from qd_messages import Sentence, say
from qd_operations.download import Base64
from qd_operations.operation import Route, operation
from qd_operations.tariff_lookup import TariffLookup, notice_cautions
from qd_operations.upload import File, as_upload
from qd_runtime.accounts import Account
from qd_runtime.runs import Run
from qd_runtime.standing import timeline_of_account
from qd_tariff.parcel_options import ParcelOptions, ParcelTotals
from qd_tariff.rows import Tariff

if TYPE_CHECKING:
    from qd_tariff.tariff_choice import TariffInForce

_MOST_ACCOUNTS = 10_000
_FILE_QUERY = ("on", "draft", "workbook")


class PricedParcels(NamedTuple):
    # Empty if the workbook was asked for.
    csv: bytes
    cautions: list[Sentence]
    totals: ParcelTotals
    workbook: Annotated[Base64 | None, Field(alias="workbook_base64")]


class ParcelListOperations(TariffLookup):
    @operation(
        Route("POST", "/runs/{run}/rates", reads=True, query=_FILE_QUERY),
        Route("POST", "/accounts/rates", reads=True, query=_FILE_QUERY, name="rate_parcels_by_account"),
    )
    async def rate_parcels(
        self,
        run: str | Account,
        parcels: File,
        options: ParcelOptions | None = None,
        *,
        on: date | None = None,
        draft: bool = False,
        workbook: bool = False,
    ) -> PricedParcels:
        """Price a file of parcels, row for row. `on` is the day of a line that has none."""
        if isinstance(run, Account):
            runs, in_force = await self._in_force([run])
            return await _priced_file(in_force, runs, parcels, options, on, workbook)
        found, tariff = await self._tariff(run, draft)
        return await _priced_file(tariff, [found], parcels, options, on, workbook)

    @operation(
        Route(
            "POST",
            "/accounts/rates-by-column",
            reads=True,
            query=("on", "workbook", "warehouse", "express_type", "site"),
        )
    )
    async def rate_parcels_by_column(
        self,
        parcels: File,
        tariff_by: str,
        options: ParcelOptions | None = None,
        *,
        warehouse: str | None = None,
        express_type: str | None = None,
        site: str | None = None,
        on: date | None = None,
        workbook: bool = False,
    ) -> PricedParcels:
        """Price each line by the account that has the given ids, and the line's cell as another id."""
        ids = {"warehouse": warehouse, "express_type": express_type, "site": site}
        given = {name: value for name, value in ids.items() if value}
        known = [history.account for history in await self.store.asset_histories(_MOST_ACCOUNTS)]
        accounts = [account for account in known if given.items() <= dict(account).items()]
        runs, in_force = await self._in_force(accounts, open_ids=[name for name in ids if name not in given])
        return await _priced_file(in_force, runs, parcels, options, on, workbook, tariff_by)

    async def _in_force(
        self, accounts: Sequence[Account], open_ids: Sequence[str] = ()
    ) -> tuple[list[Run], list["TariffInForce"]]:
        """The runs on the accounts' timelines, and each one's tariff with its days."""
        from qd_tariff.tariff_choice import TariffInForce

        runs, in_force = [], []
        for account in accounts:
            names = (str(account), *(getattr(account, name) for name in open_ids))
            for period in (await timeline_of_account(self.store, account)).periods:
                if period.run_id:
                    run, tariff = await self._tariff(period.run_id, draft=False)
                    runs.append(run)
                    in_force.append(TariffInForce(tariff, period.first_day, period.last_day, names))
        if not in_force:
            raise NotFound(say("pricing.none_confirmed"))
        return runs, in_force


async def _priced_file(
    tariffs: "Tariff | Sequence[TariffInForce]",
    runs: list[Run],
    parcels: File,
    options: ParcelOptions | None,
    on: date | None,
    workbook: bool,
    tariff_by: str | None = None,
) -> PricedParcels:
    from qd_tariff.parcel_files import priced_file
    from qd_tariff.parcels import rate_parcels

    upload = as_upload(parcels)
    rated = await asyncio.to_thread(
        rate_parcels, tariffs, upload.source, upload.filename, options, on=on, tariff_by=tariff_by
    )
    content = await asyncio.to_thread(priced_file, rated.table, rated.prices, "xlsx" if workbook else "csv")
    cautions = [*rated.remarks, *notice_cautions(runs)]
    return PricedParcels(b"" if workbook else content, cautions, rated.totals, content if workbook else None)
