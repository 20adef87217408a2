"""From the auditor's findings to convergence, another round, or a person's word."""

from datetime import timedelta
from functools import reduce

from qd_main.machine.comparisons import compare, take_comparison
from qd_main.machine.progress import Progress
from qd_main.machine.rounds import judge
from qd_main.machine.verdicts import can_retry, retry
from qd_messages import Sentence, joined, say
from qd_recipe.outcomes import Finding
from qd_recipe.questions import Answer, Question
from qd_runtime.messages.replies import Audited, Compared
from qd_runtime.rounds import Round
from qd_runtime.runs import Run

ACCEPT, REJECT = "accept", "reject"
_MOST_QUOTED = 12


def audited(progress: Progress, reply: Audited) -> None:
    run = progress.run
    doubts = [*run.disputed, *(found for found in reply.findings if _in_doubt(run, found))]
    reason = joined(doubt.text for doubt in doubts[:_MOST_QUOTED])
    _keep_audit(progress, reply, reason)
    run.audits, run.disputed = ["code", "model"] if reply.by_model else ["code"], []
    if not doubts:
        _passed(progress)
        return
    if run.author == "reuse":
        retry(progress, reason)
        return
    run.disputed = doubts
    contradicted = any(doubt.outcome == "contradicted" for doubt in doubts)
    run.dissents += contradicted
    if (
        contradicted
        and can_retry(run)
        and run.policy.main_has_model
        and run.dissents < run.policy.max_dissents
    ):
        judge(progress)
    else:
        progress.ask([_dispute(doubts, reason)])


def dispute_decided(progress: Progress, decision: Answer) -> None:
    run = progress.run
    doubts, run.disputed = run.disputed, []
    if decision.value == REJECT:
        progress.end(say("loop.by_hand", cause=say("loop.rejected")))
        return
    run.overruled = doubts
    accepted = [decision.model_copy(update={"topic": doubt.topic}) for doubt in doubts if doubt.topic]
    run.answers, run.audits = [*run.answers, *accepted], [*run.audits, "person"]
    _passed(progress)


def compared(progress: Progress, reply: Compared) -> None:
    take_comparison(progress, reply)
    _converge(progress)


def _in_doubt(run: Run, finding: Finding) -> bool:
    if finding.outcome == "confirmed":
        return False
    if run.author != "reuse":
        return True
    # The labels read as they did when a person confirmed this reading, with these same doubts before them.
    accepted = any(answer.kind == "dispute" and answer.topic == finding.topic for answer in run.answers)
    return finding.outcome == "contradicted" and not accepted


def _keep_audit(progress: Progress, reply: Audited, doubts: Sentence) -> None:
    run = progress.run
    audit = Round(
        run_id=run.run_id,
        position=progress.next_position(),
        number=run.round.number,
        source="auditor",
        started_at=progress.now - timedelta(milliseconds=progress.step_ms),
        verdict="dissents" if doubts else "agrees",
        reason=doubts,
        prompt=reply.prompt,
        findings=reply.findings,
        usage=reply.usage,
        elapsed_ms=progress.step_ms,
    )
    progress.keep_round(audit)
    progress.emit("audited", verdict=audit.verdict, reason=doubts, by_model=reply.by_model)


def _dispute(doubts: list[Finding], quoted: Sentence) -> Question:
    if len(doubts) > _MOST_QUOTED:
        quoted = say("loop.more_doubts", doubts=quoted, count=len(doubts) - _MOST_QUOTED)
    text = say("loop.dispute", doubts=quoted)
    return Question(
        kind="dispute",
        topic="audit",
        text=text,
        text_zh=text.worded("zh"),
        options=[ACCEPT, REJECT],
        cells=list(dict.fromkeys(cell for doubt in doubts for cell in doubt.cells)),
    )


def _passed(progress: Progress) -> None:
    run = progress.run
    if run.account:
        compare(progress)
    else:
        _converge(progress)


def _converge(progress: Progress) -> None:
    run = progress.run
    run.status, run.reused = "converged", run.author == "reuse"
    if run.reused and run.asset:
        run.reason = say("loop.reused", version=run.asset.version)
    else:
        run.reason = say("loop.converged", audits=reduce(_both, map(_auditor, run.audits)))
    progress.emit("converged", reason=run.reason, reused=run.reused, effective=str(run.effective))


def _auditor(name: str) -> Sentence:
    return say(f"loop.audit_by_{name}")


def _both(one: Sentence, other: Sentence) -> Sentence:
    return say("loop.both", one=one, other=other)
