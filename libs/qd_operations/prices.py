"""Using a run's tariff: pricing parcels, exporting and comparing."""

import asyncio
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from qd_errors import WrongState
from qd_operations.download import Download, filename_of
from qd_operations.operation import Route, operation
from qd_operations.requesting import Requester
from qd_operations.upload import File, as_upload
from qd_runtime.accounts import Account
from qd_runtime.runs import Run
from qd_runtime.standing import as_they_stand, run_in_force
from qd_runtime.tariffs import tariff_of
from qd_tariff.diff import TariffDiff, diff
from qd_tariff.rating import Parcel, Rater, Rating
from qd_tariff.rows import Tariff

ExportForm = Literal["json", "csv", "xlsx"]

_RATERS_KEPT = 16


class Priced(Rating):
    # Notices that nobody has decided on, and that may apply.
    cautions: list[str] = []


class PricedParcels(NamedTuple):
    csv: bytes
    cautions: list[str]


class PriceOperations(Requester):
    """A run that has not converged is refused, unless `draft` is set."""

    @operation(Route("GET", "/runs/{run}/rate"))
    async def rate(self, run: str, parcel: Parcel, *, draft: bool = False) -> Priced:
        """One parcel's price, with its working."""
        found = await self.store.run_starting(run)
        rating = (await self._rater(found, draft)).rate(parcel)
        return Priced(**dict(rating), cautions=_cautions([found], parcel.destination, parcel.date))

    @operation(Route("POST", "/runs/{run}/rates", reads=True, query=("on", "draft")))
    async def rate_parcels(
        self, run: str, parcels: File, *, on: date | None = None, draft: bool = False
    ) -> PricedParcels:
        """Price a table of `destination` and `weight_g`, row for row."""
        from qd_tariff.parcels import rate_parcels

        upload = as_upload(parcels)
        found, tariff = await self._tariff(run, draft)
        csv = await asyncio.to_thread(rate_parcels, tariff, upload.source, upload.filename, on)
        return PricedParcels(csv, _cautions([found]))

    @operation(Route("GET", "/runs/{run}/export"))
    async def export(self, run: str, form: ExportForm = "json", *, draft: bool = False) -> Download:
        """The tariff as a file for a WMS."""
        from qd_tariff.export import export, exported

        found, tariff = await self._tariff(run, draft)
        content = await asyncio.to_thread(
            export, exported(tariff, run_id=found.run_id, on=date.today()), form
        )
        (found,) = await as_they_stand(self.store, [found])
        return Download(content, filename_of(found, form))

    @operation(Route("GET", "/accounts/tariff"))
    async def current_tariff(
        self, account: Account, on: date | None = None, form: ExportForm = "json"
    ) -> Download:
        """For a WMS: the tariff that holds on that date, today by default. It is never a draft."""
        run = await run_in_force(self.store, account, on or date.today())
        return await self.export(run.run_id, form)

    @operation(Route("GET", "/runs/{run}/diff", names={"new": "run"}))
    async def diff(self, old: str, new: str, *, draft: bool = False) -> TariffDiff:
        """The prices that moved from one run to the other."""
        (_, before), (_, after) = await self._tariff(old, draft), await self._tariff(new, draft)
        return await asyncio.to_thread(diff, before, after)

    async def _rater(self, run: Run, draft: bool) -> Rater:
        """Parcels come in a row, and setting up a tariff takes longer than pricing one."""
        key = (run.run_id, run.version, draft)
        rater = self._raters.pop(key, None) or Rater(await self._tariff_of(run, draft))
        self._raters[key] = rater
        if len(self._raters) > _RATERS_KEPT:
            del self._raters[next(iter(self._raters))]
        return rater

    @cached_property
    def _raters(self) -> dict[tuple[str, int, bool], Rater]:
        return {}

    async def _tariff(self, run: str, draft: bool) -> tuple[Run, Tariff]:
        found = await self.store.run_starting(run)
        return found, await self._tariff_of(found, draft)

    async def _tariff_of(self, run: Run, draft: bool) -> Tariff:
        tariff, state = await tariff_of(self.store, run), run.status.replace("_", " ")
        if tariff is None:
            raise WrongState(f"run {run.run_id[:8]} is {state}, and has no tariff")
        if run.status != "converged" and not draft:
            raise WrongState(f"run {run.run_id[:8]} is {state}, so its tariff is only a draft (see --draft)")
        return tariff


def _cautions(runs: list[Run], destination: str | None = None, on: date | None = None) -> list[str]:
    notices = [notice for run in runs for notice in run.notices if notice.is_open]
    if not notices:
        return []
    from qd_notices.fees import cautions

    return cautions(notices, destination, on)
