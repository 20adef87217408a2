"""A changed answer reaches the assets that keep it, and the later sheets that took it from them."""

from datetime import datetime

from qd_runtime.accounts import AssetHistory
from qd_runtime.context import Context
from qd_runtime.messages.commands import SpreadChange
from qd_runtime.messages.replies import ChangeSpread
from qd_runtime.messages.requests import FollowChange
from qd_runtime.revisions import can_follow, resting_on
from qd_runtime.standing import runs_of_account


async def spread(context: Context, command: SpreadChange) -> ChangeSpread:
    """Takes a changed answer to the account's assets and later sheets.

    Safe to repeat: a later sheet takes the change once.
    """
    store, request_id = context.store, f"{command.run_id}.{command.id}"
    runs = await runs_of_account(store, command.account)
    resting = resting_on(command.old, command.sent_at, runs)
    revised = [run for run in runs if run.sent_at == command.sent_at and run.revised_in]
    sent = {run.sent_at for run in [*revised, *resting]}
    teachers = {run.run_id for run in runs if run.sent_at in sent}
    await store.change_assets(command.account, lambda history: _retired(history, teachers, command))
    later = [*filter(can_follow, resting), *(run for run in runs if run.has_taken(request_id))]
    follow = FollowChange(
        id=request_id, by=command.by, follows=command.run_id, old=command.old, new=command.new
    )
    for run in later:
        await context.bus.send(follow.model_copy(update={"run_id": run.run_id}))
    return ChangeSpread(later={run.run_id: request_id for run in later})


def _retired(history: AssetHistory, teachers: set[str], command: SpreadChange) -> AssetHistory:
    now = datetime.now().astimezone()
    for version in [asset.version for asset in history.assets if asset.run_id in teachers]:
        if command.revokes and not history.asset(version).revoked:
            history = history.revoked(version, command.by, now)
        elif history.asset(version).is_usable:
            history = history.outdated(version, command.by, now)
    return history
