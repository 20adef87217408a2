"""A checked tariff is set beside its account's timeline."""

from qd_main.machine.progress import Progress
from qd_runtime.messages.commands import Compare
from qd_runtime.messages.replies import Compared


def compare(progress: Progress) -> None:
    run = progress.run
    assert run.account and run.round.reading
    # One that only the asset dismissed may have been accepted since.
    notices = [notice.id for notice in run.notices if notice.state != "dismissed" or notice.decided_by]
    progress.send(
        Compare(
            account=run.account,
            reading=run.round.reading,
            prices=run.prices,
            notices=notices,
            asset_run=run.asset.run_id if run.asset else "",
            revises=run.revises,
        )
    )


def take_comparison(progress: Progress, reply: Compared) -> None:
    run = progress.run
    run.sheet_ends, run.is_dated = reply.ends, reply.is_dated
    if not reply.against:
        return
    run.comparison = reply.model_copy(update={"carried": [], "pictures": {}})
    if reply.carried and run.worksheet:
        carried = [notice.id for notice in reply.carried]
        run.notices = [*(notice for notice in run.notices if notice.id not in carried), *reply.carried]
        run.carried_notices = [*run.carried_notices, *carried]
        pictures = run.worksheet.pictures | reply.pictures
        run.worksheet = run.worksheet.model_copy(update={"pictures": pictures})
    progress.emit("compared", against=reply.against, summary=reply.summary, holds=[*reply.holds])
