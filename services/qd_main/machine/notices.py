"""Notices go beside the loop: nothing here changes a run's status or reaches an agent."""

from qd_errors import BadInput, NotFound
from qd_main.machine.progress import Progress
from qd_messages import say
from qd_notices.notice import Notice
from qd_runtime.messages.requests import DecideNotice


def notices_read(progress: Progress, notices: list[Notice]) -> None:
    run, read = progress.run, {notice.id: notice for notice in notices}
    # A person may have decided on one while it was being read.
    run.notices = [read.get(old.id, old) if old.state == "unread" else old for old in run.notices]
    progress.emit("notices_read", states={notice.id: notice.state for notice in run.notices})


def decide_notice(progress: Progress, request: DecideNotice) -> None:
    run = progress.run
    matches = [notice for notice in run.notices if notice.id.startswith(request.notice)]
    if len(matches) != 1:
        known = [notice.id for notice in run.notices] or say("loop.none")
        raise NotFound(say("accounts.no_such_notice", notice=request.notice[:40], known=known))
    if not request.by.strip():
        raise BadInput(say("accounts.notice_needs_name"))
    notice = matches[0]
    adjustments = notice.adjustments
    if request.restated:
        from qd_notices.adjustments import propose_adjustments

        adjustments = propose_adjustments(request.restated, near=run.effective or run.submitted_on)
    if request.accept and not adjustments:
        raise BadInput(say("accounts.no_adjustment"))
    state = "accepted" if request.accept else "dismissed"
    decided = notice.model_copy(update={"state": state, "adjustments": adjustments, "decided_by": request.by})
    run.notices = [decided if old is notice else old for old in run.notices]
    progress.emit("notice_decided", notice=notice.id, state=state, by=request.by)
