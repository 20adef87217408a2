"""An account's timeline, as it is and as it would be, and who did what to it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal

from qd_errors import BadInput, NotFound
from qd_messages import say, verbatim
from qd_operations.deeds import Deed, deeds_of_assets, deeds_of_run
from qd_operations.operation import Route, operation
from qd_operations.results import confirmed_with
from qd_operations.run_requests import Requester
from qd_runtime.accounts import Account, AssetHistory, Confirmation
from qd_runtime.revisions import can_follow, resting_on
from qd_runtime.runs import Run
from qd_runtime.standing import after_revoking, runs_of_account
from qd_runtime.timeline import Timeline, timeline_of

Act = Literal["confirm", "withdraw", "change", "decide_notice"]

# Stands for the run that a change would make.
_REVISION = "new"


class TimelineOperations(Requester):
    @operation(Route("GET", "/accounts/timeline"))
    async def timeline(self, account: Account) -> Timeline:
        """Which tariff is in force on which days, and what became of each sheet."""
        if not (runs := await runs_of_account(self.store, account)):
            raise NotFound(say("accounts.no_runs", account=account))
        return timeline_of(runs)

    @operation(Route("GET", "/runs/{run}/preview/timeline"))
    async def timeline_after(self, run: str, act: Act, keys: Sequence[str] = ()) -> Timeline:
        """The timeline that would follow an act on this run. Nothing is changed.

        `keys` are those of the answers to change, or the id of the notice to decide. A change with no key is
        one of dates.
        """
        found = await self.store.run_starting(run)
        if not found.account:
            raise BadInput(say("accounts.run_has_no_account"))
        runs = await runs_of_account(self.store, found.account)
        match act:
            case "confirm":
                changed = [_confirmed(each) for each in [found, *await confirmed_with(self.store, found)]]
            case "withdraw":
                changed = [found.model_copy(update={"withdrawn_by": verbatim(act)})]
            case "decide_notice":
                history = await self.store.asset_history(found.account)
                changed = [after_revoking(_with_decided(found, keys), history.revoked_versions)]
            case "change":
                changed = _after_change(found, keys, runs, await self.store.asset_history(found.account))
        return timeline_of([*{each.run_id: each for each in [*runs, *changed]}.values()])

    @operation(Route("GET", "/accounts/preview/revoke"))
    async def timeline_after_revoking(self, account: Account, version: int | None = None) -> Timeline:
        """The timeline that would follow revoking an asset; by default the current one."""
        history = (await self.store.asset_history(account)).revoked(version, "", datetime.now().astimezone())
        runs = await runs_of_account(self.store, account)
        return timeline_of([after_revoking(run, history.revoked_versions) for run in runs])

    @operation(
        Route("GET", "/runs/{run}/log", names={"of": "run"}),
        Route("GET", "/accounts/log", name="account_log"),
    )
    async def log(self, of: str | Account) -> list[Deed]:
        """Who did what, oldest first: to an account, or to a run and those that it revises."""
        if isinstance(of, Account):
            runs = await runs_of_account(self.store, of)
            deeds = deeds_of_assets(await self.store.asset_history(of))
        else:
            runs, deeds = [await self.store.run_starting(of)], []
            while runs[-1].revises:
                runs.append(await self.store.run_starting(runs[-1].revises))
        return sorted(
            [*deeds, *(deed for run in runs for deed in deeds_of_run(run))], key=lambda deed: deed.at
        )


def _confirmed(run: Run) -> Run:
    confirmation = Confirmation(by="", at=datetime.now().astimezone(), evidence="person")
    return run.model_copy(update={"confirmation": confirmation, "withdrawn_by": verbatim("")})


def _with_decided(run: Run, starts: Sequence[str]) -> Run:
    open_notices = [notice for notice in run.notices if not notice.id.startswith(tuple(starts))]
    return run.model_copy(update={"notices": open_notices})


def _after_change(run: Run, keys: Collection[str], runs: list[Run], history: AssetHistory) -> list[Run]:
    """The runs that a change alters, as they will be until it is confirmed."""
    if not (run.claims_days or run.withdrawn_by or run.revises):
        return []
    later = [each for each in resting_on(run.answers_to(keys), run.sent_at, runs) if can_follow(each)]
    changed = [each for each in [run, *later] if each.claims_days]
    # The list has a run that a revocation withdrew marked so.
    marked = {each.run_id: each for each in runs}
    revised = [marked[each.run_id].model_copy(update={"revised_in": _REVISION}) for each in changed]
    if run.product_key not in keys:
        return revised
    same_sheet = {each.run_id for each in runs if each.sent_at == run.sent_at}
    taught = {asset.version for asset in history.assets if asset.run_id in same_sheet}
    return [*(after_revoking(each, taught) for each in runs), *revised]
