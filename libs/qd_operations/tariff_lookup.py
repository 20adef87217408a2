"""Finding the tariff that an operation prices by."""

from datetime import date
from typing import TYPE_CHECKING

from qd_errors import WrongState
from qd_messages import Sentence, say, verbatim
from qd_operations.run_requests import Requester
from qd_runtime.account_settings import with_account_settings
from qd_runtime.runs import Run
from qd_runtime.tariffs import tariff_of
from qd_tariff.rows import Tariff

if TYPE_CHECKING:
    pass


class TariffLookup(Requester):
    """A run that has not converged is refused, unless `draft` is set."""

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


def _state_of(run: Run) -> Sentence:
    if run.status == "awaiting_answers":
        return say("pricing.awaiting_answers")
    return say("pricing.running") if run.status == "running" else say("pricing.not_converged")


def notice_cautions(
    runs: list[Run], destination: str | None = None, on: date | None = None
) -> list[Sentence]:
    """A warning for each notice that nobody has decided on, and that may change these prices."""
    notices = [notice for run in runs for notice in run.notices if notice.is_open]
    if not notices:
        return []
    from qd_notices.fees import cautions

    return [*map(verbatim, cautions(notices, destination, on))]
