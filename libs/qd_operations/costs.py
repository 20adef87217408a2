"""Comparing what the same parcels cost under several tariffs."""

import asyncio
from collections import Counter
from typing import Annotated, NamedTuple

from pydantic import Field

from qd_bills.basis import BillTariff
from qd_bills.costs import CostComparison
from qd_bills.options import TableForm
from qd_errors import BadInput
from qd_messages import say
from qd_operations.download import Base64
from qd_operations.operation import Route, operation
from qd_operations.tariff_lookup import TariffLookup, notice_cautions
from qd_operations.upload import File, as_upload
from qd_runtime.runs import Run
from qd_tariff.parcel_options import ParcelOptions

MOST_COMPARED = 20


class ComparedCosts(NamedTuple):
    report: CostComparison
    # Each parcel with its prices, if that was asked for.
    file: Annotated[Base64 | None, Field(alias="file_base64")]


class CostOperations(TariffLookup):
    @operation(Route("POST", "/compare", reads=True, query=("form",)))
    async def compare(
        self,
        runs: list[str],
        parcels: File,
        options: ParcelOptions | None = None,
        *,
        form: TableForm | None = None,
    ) -> ComparedCosts:
        """Price the same parcels by each run. One run alone is compared with the tariff before it."""
        from qd_bills.cheapest import compare_costs

        upload, found = as_upload(parcels), await self._compared_runs(runs)
        tariffs = [
            BillTariff(await self._tariff_of(run, draft=False), run_id=run.run_id, quote=name)
            for run, name in zip(found, _names(found), strict=True)
        ]
        compared = await asyncio.to_thread(compare_costs, tariffs, upload.source, upload.filename, options)
        report = compared.report.model_copy(
            update={"cautions": [*compared.report.cautions, *notice_cautions(found)]}
        )
        return ComparedCosts(report, await asyncio.to_thread(compared.file, form) if form else None)

    async def _compared_runs(self, starts: list[str]) -> list[Run]:
        if not 0 < len(starts) <= MOST_COMPARED:
            raise BadInput(say("costs.how_many", most=MOST_COMPARED))
        runs = [await self.store.run_starting(start) for start in starts]
        if len(runs) > 1:
            return runs
        if not runs[0].comparison:
            raise BadInput(say("costs.none_before", run=runs[0].run_id[:8]))
        return [await self.store.run_starting(runs[0].comparison.against), *runs]


def _names(runs: list[Run]) -> list[str]:
    """Each run's file, with its product and then its id where that is needed to tell it from another."""
    names = [run.filename for run in runs]
    for details in ([", ".join(run.pick) for run in runs], [run.run_id[:8] for run in runs]):
        counts = Counter(names)
        names = [
            f"{name} ({detail})" if counts[name] > 1 and detail else name
            for name, detail in zip(names, details, strict=True)
        ]
    return names
