"""What a verdict leads to. Whatever main says, no draft converges except through the audit."""

from qd_main.machine.progress import Progress
from qd_main.machine.rounds import extract, fresh_author, next_round, out_of_money
from qd_main.verdict import blockers
from qd_messages import Sentence, joined, say
from qd_reader.small_print.answers import harmless_answers
from qd_recipe.outcomes import Finding
from qd_recipe.questions import Item, Question
from qd_runtime.messages.commands import Audit, WeighClauses
from qd_runtime.messages.replies import ClausesWeighed, Judged
from qd_runtime.rounds import Turn
from qd_runtime.runs import Run


def judged(progress: Progress, reply: Judged) -> None:
    run, turn = progress.run, reply.turn
    questions = _unasked(run, [*run.draft_questions, *turn.questions])
    faults = blockers(run.round.problems, run.round.violations)
    turn = _enforced(turn, questions, faults)
    run.edits = [*(edit for edit in run.edits if edit.id not in turn.dropped_edits), *turn.edits]
    progress.amend_round(verdict=turn.verdict, reason=turn.reason, turns=[*run.round.turns, turn])
    progress.emit("judged", verdict=turn.verdict, reason=turn.reason, by_model=turn.by_model)

    if turn.verdict == "retry" and can_retry(run):
        retry(progress, turn.reason)
    elif clauses := _clauses_to_weigh(run, turn):
        assert run.round.reading
        run.weighed = [*run.weighed, *(clause.topic for clause in clauses)]
        progress.send(WeighClauses(sheet=run.sheet, reading=run.round.reading, clauses=clauses))
    elif questions:
        progress.ask(questions)
    elif faults or not run.round.reading:
        progress.end(say("loop.by_hand", cause=joined(faults) if faults else turn.reason))
    else:
        if turn.verdict == "retry":
            # Nobody can act on main's objection, so a person hears it together with the audit.
            run.disputed = [Finding(check="main", outcome="contradicted", text=turn.reason)]
        elif reply.turn.verdict == "await_human_input" and not turn.questions:
            doubt = say("loop.no_question", reason=reply.turn.reason)
            run.disputed = [Finding(check="main", outcome="unverifiable", text=doubt)]
        _audit(progress)


def clauses_weighed(progress: Progress, reply: ClausesWeighed) -> None:
    run = progress.run
    if reply.answers:
        run.answers = [*run.answers, *reply.answers]
        extract(progress, run.author, run.round.recipe)
    else:
        progress.ask(_unasked(run, [*run.draft_questions, *run.round.turns[-1].questions]))


def _clauses_to_weigh(run: Run, turn: Turn) -> list[Item]:
    """The clauses that main finds harmless and the auditor has not seen. Both must agree."""
    if not (run.policy.auditor_has_model and run.usage.cost_usd < run.policy.max_cost_usd):
        return []
    shown = [
        item for question in run.draft_questions if question.kind == "small_print" for item in question.items
    ]
    return [
        item
        for item in shown
        if item.topic in turn.harmless and item.topic not in run.weighed and harmless_answers([item])
    ]


def can_retry(run: Run) -> bool:
    """The reader would only repeat itself, and a person's recipe is theirs to change."""
    return run.author == "reuse" or (
        run.policy.extractor_has_model and run.author != "person" and not run.marks
    )


def retry(progress: Progress, reason: Sentence) -> None:
    run = progress.run
    if run.author == "reuse":
        run.changes = [reason]
        next_round(progress, fresh_author(run))
    elif run.round.number >= run.policy.max_rounds:
        progress.end(say("loop.too_many_rounds", most=run.policy.max_rounds, reason=reason))
    elif not out_of_money(progress):
        next_round(progress, "model")


def _unasked(run: Run, questions: list[Question]) -> list[Question]:
    """The questions still to be put, one for each topic.

    One of main's that was answered is not put again; code asks only what is open.
    """
    answered = {answer.topic for answer in run.answers if answer.key} - {
        open_.topic for open_ in run.draft_questions
    }
    first_of_topic: dict[str, Question] = {}
    for question in questions:
        first_of_topic.setdefault(question.topic, question)
    return [question for topic, question in first_of_topic.items() if topic not in answered]


def _enforced(turn: Turn, questions: list[Question], faults: list[Sentence]) -> Turn:
    """The turn, with its verdict overruled where code forbids it.

    Main may always retry, but it can pass neither an open question nor a fault.
    """
    allowed = "await_human_input" if questions else "retry" if faults else "ok"
    if turn.verdict in ("retry", allowed):
        return turn
    why = joined(faults) if allowed == "retry" else say("loop.questions_open", count=len(questions))
    return turn.model_copy(
        update={"verdict": allowed, "reason": say("loop.overruled", reason=turn.reason, why=why)}
    )


def _audit(progress: Progress) -> None:
    run, draft = progress.run, progress.run.round
    assert draft.recipe and draft.reading
    use_model = run.policy.auditor_has_model and run.author != "reuse"
    if not (use_model and out_of_money(progress)):
        progress.send(
            Audit(
                use_model=use_model,
                author="person" if run.marks else run.author,
                sheet=run.sheet,
                recipe=draft.recipe,
                reading=draft.reading,
                pick=run.pick_in_sheet,
                answers=run.all_answers,
            )
        )
