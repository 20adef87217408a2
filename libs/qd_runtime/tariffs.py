"""Which tariff a run or an account has."""

import hashlib
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import date

from qd_errors import NotFound
from qd_messages import say
from qd_notices.notice import Notice
from qd_recipe.outcomes import Reading
from qd_runtime.accounts import Account, Ref
from qd_runtime.runs import Run
from qd_runtime.store import Store, sortable
from qd_tariff.rows import Tariff

DAY_SUBMITTED = "convention:day_submitted"
_PAGE = 4


def digest_of_prices(tariff: Tariff) -> str:
    """The same for the same rows, whatever their order, cells and effective date."""
    rows = sorted(row.model_dump_json(exclude={"sources"}) for row in tariff.details)
    return hashlib.sha256("".join(rows).encode()).hexdigest()


async def tariff_at(store: Store, reading: Ref | None, notices: list[Notice]) -> Tariff | None:
    """A reading's tariff, with the notices that a person accepted as its dated fees."""
    tariff = (await store.get_record(Reading, reading)).tariff if reading else None
    if tariff and any(notice.state == "accepted" for notice in notices):
        from qd_notices.fees import with_notices

        return with_notices(tariff, notices)
    return tariff


async def tariff_of(store: Store, run: Run) -> Tariff | None:
    return await tariff_at(store, run.round.reading, run.notices)


async def as_they_stand(store: Store, runs: list[Run]) -> list[Run]:
    """Revoking an asset writes to no run, so a tariff that it withdrew is marked when it is shown."""
    accounts = {run.account for run in runs if run.account and run.reused}
    revoked = {account: (await store.asset_history(account)).revoked_versions for account in accounts}

    def marked(run: Run) -> Run:
        if not run.account or run.withdrawn_by:
            return run
        version = _revoked_source(run, revoked.get(run.account, set()))
        return (
            run.model_copy(update={"withdrawn_by": f"revoking asset version {version}"}) if version else run
        )

    return list(map(marked, runs))


async def standing_runs(store: Store, account: Account, on: date = date.max) -> AsyncGenerator[Run, None]:
    """The account's confirmed or cleanly reused runs that are effective by then, the current one first."""
    revoked = (await store.asset_history(account)).revoked_versions
    below = f"{on} ~"
    while page := await store.runs({"account": account.key}, "standing", below=below, limit=_PAGE):
        for run in page:
            if not _revoked_source(run, revoked):
                yield run
        below = f"{page[-1].effective} {sortable(page[-1].submitted_at, page[-1].run_id)}"


async def current_run(store: Store, account: Account, on: date) -> Run | None:
    async with aclosing(standing_runs(store, account, on)) as runs:
        return await anext(runs, None)


async def run_in_force(store: Store, account: Account, on: date) -> Run:
    if run := await current_run(store, account, on):
        return run
    raise NotFound(say("accounts.none_in_force", account=account, day=on))


def _revoked_source(run: Run, revoked: set[int]) -> int | None:
    """The asset that an unconfirmed run was reused from, if it has been revoked."""
    if run.reused and run.asset and not run.confirmation and run.asset.version in revoked:
        return run.asset.version
    return None
