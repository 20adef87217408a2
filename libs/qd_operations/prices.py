"""Using a run's or an account's tariff: pricing parcels, exporting and comparing."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from pydantic import Field

from qd_errors import NotFound, WrongState
from qd_messages import Sentence, say, verbatim
from qd_operations.download import Base64, Download, filename_of
from qd_operations.operation import Route, operation
from qd_operations.requesting import Requester
from qd_operations.upload import File, as_upload
from qd_runtime.account_settings import settings_of, with_account_settings
from qd_runtime.accounts import Account
from qd_runtime.runs import Run
from qd_runtime.standing import as_they_stand, period_on, run_in_force, timeline_of_account
from qd_runtime.tariffs import tariff_of
from qd_tariff.diff import TariffDiff, diff
from qd_tariff.parcel_options import ParcelOptions, ParcelTotals
from qd_tariff.rating import Parcel, Rater, Rating
from qd_tariff.rows import ExportedTariff, Tariff
from qd_tariff.settings import settable_charges

if TYPE_CHECKING:
    from qd_tariff.tariff_choice import TariffInForce

ExportForm = Literal["json", "csv", "xlsx"]
ExportTable = Literal["rows", "zones", "charges", "weighing"]

MOST_PARCELS_AS_JSON = 10_000
_MOST_ACCOUNTS = 10_000
_RATERS_KEPT = 16
_FILE_QUERY = ("on", "draft", "workbook")


class Priced(Rating):
    # Whose tariff gave the price; None where the account has none on that day.
    run_id: str | None = None
    # Notices that nobody has decided on and that may apply, or that another tariff held on the day.
    cautions: list[Sentence] = []


class PricedParcels(NamedTuple):
    # Empty if the workbook was asked for.
    csv: bytes
    cautions: list[Sentence]
    totals: ParcelTotals
    workbook: Annotated[Base64 | None, Field(alias="workbook_base64")]


class PriceOperations(Requester):
    """A run that has not converged is refused, unless `draft` is set. An account's goes by the date."""

    @operation(Route("GET", "/runs/{run}/rate"), Route("GET", "/accounts/rate", name="rate_by_account"))
    async def rate(self, run: str | Account, parcel: Parcel, *, draft: bool = False) -> Priced:
        """One parcel's price, with its working."""
        if isinstance(run, Account):
            parcel = parcel.model_copy(update={"date": parcel.date or date.today()})
        return (await self._priced_on(run, parcel.date, [parcel], draft))[0]

    @operation(
        Route("POST", "/runs/{run}/rate", reads=True, query=("draft",)),
        Route("POST", "/accounts/rate", reads=True, query=("draft",), name="rate_each_by_account"),
    )
    async def rate_each(
        self,
        run: str | Account,
        parcels: Annotated[list[Parcel], Field(max_length=MOST_PARCELS_AS_JSON)],
        *,
        draft: bool = False,
    ) -> list[Priced]:
        """The price of each parcel, in order, with its working. One that has none gets a reason."""
        default_day = date.today() if isinstance(run, Account) else None
        by_day: dict[date | None, dict[int, Parcel]] = {}
        for index, parcel in enumerate(parcels):
            day = parcel.date or default_day
            by_day.setdefault(day, {})[index] = parcel.model_copy(update={"date": day})
        priced: dict[int, Priced] = {}
        for day, same_day in by_day.items():
            priced |= zip(same_day, await self._priced_on(run, day, [*same_day.values()], draft), strict=True)
        return [priced[index] for index in range(len(parcels))]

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

    async def _priced_on(
        self, run: str | Account, day: date | None, parcels: list[Parcel], draft: bool
    ) -> list[Priced]:
        """The prices of parcels that are all sent on that day."""
        if isinstance(run, Account):
            period = await period_on(self.store, run, day or date.today())
            if period.run_id is None:
                reason = period.remark or say("accounts.none_in_force", account=run, day=day)
                return [
                    Priced(price=None, currency="", reason=reason, charged_weight_g=one.weight_g)
                    for one in parcels
                ]
            found, remark = await self.store.run_starting(period.run_id), period.remark
        else:
            found = await self.store.run_starting(run)
            remark = await self._out_of_force(found, day) if day else None
        rater, remarks = await self._rater(found, draft), [remark] if remark else []

        def priced(parcel: Parcel) -> Priced:
            cautions = [*remarks, *_cautions([found], parcel.destination, day)]
            return Priced(**dict(rater.rate(parcel)), run_id=found.run_id, cautions=cautions)

        return (
            [priced(parcels[0])]
            if len(parcels) == 1
            else await asyncio.to_thread(lambda: [*map(priced, parcels)])
        )

    async def _out_of_force(self, run: Run, day: date) -> Sentence | None:
        """Says so, if this run's tariff did not hold on that day."""
        held = (await period_on(self.store, run.account, day)).run_id if run.account else None
        if held == run.run_id:
            return None
        if held:
            return say("pricing.another_in_force", day=day, run=held[:8])
        is_covered = (run.effective or date.min) <= day <= (run.ends or date.max)
        return None if is_covered else say("pricing.not_in_force", day=day)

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

    async def _rater(self, run: Run, draft: bool) -> Rater:
        key = (run.run_id, run.version, draft)
        rater = await self._kept_rater(key, lambda: self._sheet_tariff(run, draft))
        if run.account and settable_charges(rater.tariff):
            settings = (await settings_of(self.store, run.account)).settings
            return await self._kept_rater((key, len(settings)), lambda: self._tariff_of(run, draft))
        return rater

    async def _kept_rater(self, key: Hashable, tariff: Callable[[], Awaitable[Tariff]]) -> Rater:
        """Parcels come in a row, and setting up a tariff takes longer than pricing one."""
        rater = self._raters.pop(key, None) or await asyncio.to_thread(Rater, await tariff())
        self._raters[key] = rater
        if len(self._raters) > _RATERS_KEPT:
            del self._raters[next(iter(self._raters))]
        return rater

    @cached_property
    def _raters(self) -> dict[Hashable, Rater]:
        return {}

    async def _tariff(self, run: str, draft: bool) -> tuple[Run, Tariff]:
        found = await self.store.run_starting(run)
        return found, await self._tariff_of(found, draft)

    async def _tariff_of(self, run: Run, draft: bool) -> Tariff:
        """The tariff that prices parcels: the sheet's, with the account's settings."""
        return await with_account_settings(self.store, run.account, await self._sheet_tariff(run, draft))

    async def _sheet_tariff(self, run: Run, draft: bool) -> Tariff:
        tariff = await tariff_of(self.store, run)
        if tariff is None:
            raise WrongState(say("pricing.no_tariff_yet", run=run.run_id[:8], state=_state_of(run)))
        if run.status != "converged" and not draft:
            raise WrongState(say("pricing.only_a_draft", run=run.run_id[:8], state=_state_of(run)))
        return tariff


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
    cautions = [*rated.remarks, *_cautions(runs)]
    return PricedParcels(b"" if workbook else content, cautions, rated.totals, content if workbook else None)


def _state_of(run: Run) -> Sentence:
    if run.status == "awaiting_answers":
        return say("pricing.awaiting_answers")
    return say("pricing.running") if run.status == "running" else say("pricing.not_converged")


def _cautions(runs: list[Run], destination: str | None = None, on: date | None = None) -> list[Sentence]:
    notices = [notice for run in runs for notice in run.notices if notice.is_open]
    if not notices:
        return []
    from qd_notices.fees import cautions

    return [*map(verbatim, cautions(notices, destination, on))]
