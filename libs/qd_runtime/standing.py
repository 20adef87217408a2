"""An account's runs as they stand now, and its timeline, from the store."""

from datetime import date

from qd_errors import NotFound
from qd_messages import say
from qd_runtime.accounts import Account
from qd_runtime.runs import Run
from qd_runtime.store import Store
from qd_runtime.timeline import Period, Timeline, timeline_of

_MOST_RUNS = 100_000
_LATEST = 4


async def runs_of_account(store: Store, account: Account) -> list[Run]:
    return await as_they_stand(store, await store.runs({"account": account.key}, limit=_MOST_RUNS))


async def timeline_of_account(store: Store, account: Account) -> Timeline:
    return timeline_of(await runs_of_account(store, account))


async def period_on(store: Store, account: Account, day: date) -> Period:
    """The period of the account's timeline that holds this day.

    Its tariff's own first and last days may reach further.
    """
    # The latest few tariffs nearly always settle it, however many the account has.
    latest = await store.runs({"account": account.key}, "standing", below=f"{day} ~", limit=_LATEST)
    if not any(run.revised_in for run in latest):
        period = timeline_of(await as_they_stand(store, latest)).period_on(day)
        if period.run_id:
            return period
    return (await timeline_of_account(store, account)).period_on(day)


async def run_in_force(store: Store, account: Account, day: date) -> Run:
    period = await period_on(store, account, day)
    if period.run_id:
        return await store.run_starting(period.run_id)
    raise NotFound(period.remark or say("accounts.none_in_force", account=account, day=day))


async def latest_revision(store: Store, run: Run) -> Run:
    """The run itself, if it was never revised."""
    while run.revised_in and (revision := await store.run(run.revised_in)):
        run = revision
    return run


async def as_they_stand(store: Store, runs: list[Run]) -> list[Run]:
    """The runs, with those marked as withdrawn whose asset was revoked: revoking writes to no run."""
    accounts = {run.account for run in runs if run.account and run.reused}
    revoked = {account: (await store.asset_history(account)).revoked_versions for account in accounts}
    return [after_revoking(run, revoked.get(run.account, set())) if run.account else run for run in runs]


def after_revoking(run: Run, revoked_versions: set[int]) -> Run:
    """The run as it is once these assets are revoked. One that was confirmed stands on its confirmation."""
    if run.reused and run.inherits in revoked_versions and not (run.confirmation or run.withdrawn_by):
        return run.model_copy(update={"withdrawn_by": say("accounts.by_revoking", version=run.inherits)})
    return run
