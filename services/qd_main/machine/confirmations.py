"""After convergence: the truth gate, and withdrawing a tariff."""

from qd_errors import BadInput, WrongState
from qd_main.machine.progress import Progress
from qd_messages import say, verbatim
from qd_runtime.messages.commands import Promote, SpreadChange
from qd_runtime.messages.replies import GateFailed, Promoted
from qd_runtime.messages.requests import ConfirmRun, WithdrawRun
from qd_runtime.runs import Outcome


def confirm(progress: Progress, request: ConfirmRun) -> None:
    run, draft = progress.run, progress.run.round
    if run.status != "converged" or not (draft.recipe and draft.reading):
        raise WrongState(say("accounts.not_converged", run=run.run_id[:8]))
    if run.stalled or any(isinstance(sent, SpreadChange) for sent in run.pending):
        raise WrongState(say("accounts.at_work", run=run.run_id[:8]))
    if not run.account:
        raise BadInput(say("accounts.run_has_no_account"))
    if not (
        request.by.strip() if request.evidence == "person" else request.file or request.evidence == "revision"
    ):
        raise BadInput(say("accounts.promotion_needs_evidence"))
    known = {edit.id for edit in run.edits} | {answer.key for answer in run.answers if answer.key}
    if unknown := [name for name in request.leave_out if name not in known]:
        raise BadInput(say("accounts.nothing_to_leave_out", name=unknown[0][:40]))
    progress.send(
        Promote(
            request=request,
            inherits=run.inherits,
            first_sent_at=run.first_sent_at,
            account=run.account,
            sheet=run.sheet,
            recipe=draft.recipe,
            reading=draft.reading,
            pick=run.pick,
            worksheets=run.worksheets,
            answers=run.answers,
            pick_in_sheet=run.pick_in_sheet,
            edits=run.edits,
            # An ended fee is not a picture to pass over next time.
            notices=[
                notice
                for notice in run.notices
                if notice.id not in run.carried_notices or notice.state == "accepted"
            ],
        )
    )


def promoted(progress: Progress, command: Promote, reply: Promoted) -> None:
    run, confirmation = progress.run, reply.confirmation
    run.confirmation, run.promoted_version, run.withdrawn_by = confirmation, reply.version, verbatim("")
    progress.settle(command.request.id, Outcome(report=confirmation.report, remarks=reply.remarks))
    progress.emit("promoted", version=reply.version, by=confirmation.by, evidence=confirmation.evidence)


def gate_failed(progress: Progress, command: Promote, reply: GateFailed) -> None:
    progress.settle(command.request.id, Outcome(report=reply.report))
    progress.emit("gate_failed", reason=reply.report.reason, evidence=command.request.evidence)


def withdraw(progress: Progress, request: WithdrawRun) -> None:
    run = progress.run
    if run.status != "converged" or not run.account:
        raise WrongState(say("accounts.cannot_be_withdrawn", run=run.run_id[:8]))
    if not request.by.strip():
        raise BadInput(say("accounts.withdrawal_needs_name"))
    run.withdrawn_by = verbatim(request.by)
    progress.emit("withdrawn", by=request.by)
