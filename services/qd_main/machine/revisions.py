"""Changing an answer or a date that was already given.

A run that has not been trusted yet is read again in place. Any other is kept as it is, and a new run, its
revision, takes the change.
"""

import uuid
from datetime import date, datetime

from qd_errors import BadInput, WrongState
from qd_main.machine.answers import accepted, checked_texts, choose_product, corrections_in, read_again
from qd_main.machine.audits import REJECT
from qd_main.machine.progress import Progress
from qd_main.machine.rounds import extract, fresh_author
from qd_messages import say
from qd_recipe.questions import Answer, Question
from qd_runtime.messages.commands import Promote, ReadNotices, SpreadChange, StartRevision
from qd_runtime.messages.requests import Change, ChangeDates, FollowChange, GiveAnswers, ReadAgain
from qd_runtime.revisions import overlap
from qd_runtime.rounds import HumanAnswer, Round
from qd_runtime.runs import INHERITED, Run, inherited_key
from qd_sheets.cells import Quote

# In place of an answer: forget the one that was given, and ask again.
ASK_AGAIN = ("?", "？")

# An answer of any other kind makes sense only beside its question's cells, which an asset does not keep.
_ANSWERED_UNSEEN = ("first_weight", "step_weight", "unit", "basis", "currency", "only_destination")

# What a revision does not take over from the run that it revises.
_OWN_TO_A_RUN = {
    *("version", "revised_in", "later", "confirmation", "promoted_version", "withdrawn_by", "batch"),
    *(
        "outcomes",
        "commands_sent",
        "pending",
        "events",
        "events_published",
        "unsaved_rounds",
        "rounds_stored",
    ),
    *("turns", "judged_reading", "usage", "picture_usage", "elapsed_ms"),
}


def change(progress: Progress, request: Change, quote: Quote | None) -> None:
    run = progress.run
    if run.pending and not isinstance(request, FollowChange):
        raise WrongState(say("accounts.at_work", run=run.run_id[:8]))
    trial = Progress(run, progress.now)
    _apply(trial, request, quote)
    is_repeat = _decided(trial.run) == _decided(run) and not isinstance(request, ReadAgain)
    if is_repeat and run.status == "converged":
        return
    is_being_confirmed = any(isinstance(command, Promote) for command in run.pending)
    if not (run.claims_days or run.withdrawn_by or is_being_confirmed):
        progress.run = trial.run
        return
    run.revised_in = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{run.run_id}.{request.id}"))
    progress.emit("revised", revision=run.revised_in, by=request.by)
    progress.send(StartRevision(request=request))


def revision_of(original: Run, request: Change, now: datetime, quote: Quote | None) -> Run:
    run_id, last = original.revised_in, original.round
    own = {
        "run_id": run_id,
        "revises": original.run_id,
        "first_sent_at": original.sent_at,
        "submitted_at": now,
        "working_since": now,
        "round": Round(
            run_id=run_id, position=1, number=1, source=last.source, started_at=now, recipe=last.recipe
        ),
    }
    kept = {name: value for name, value in original if name not in _OWN_TO_A_RUN}
    progress = Progress(Run(**kept | own), now)
    account = original.account.model_dump() if original.account else None
    progress.emit("submitted", filename=original.filename, account=account, revises=original.run_id)
    _apply(progress, request, quote)
    return progress.run


def _decided(run: Run) -> object:
    """All that a change can alter. A request that alters none of it is a repeat."""
    answers = {(answer.topic, answer.value, answer.key) for answer in run.answers}
    return answers, run.pick, run.given_effective, run.given_end


def _apply(progress: Progress, request: Change, quote: Quote | None) -> None:
    run = progress.run
    run.is_changed, run.is_cancelled, run.stalled, run.bad_input = True, False, None, False
    run.pending = [sent for sent in run.pending if isinstance(sent, ReadNotices | SpreadChange)]
    match request:
        case GiveAnswers():
            _change_answers(progress, request, quote)
        case ChangeDates():
            _change_dates(progress, request)
        case FollowChange():
            _follow(progress, request)
        case ReadAgain():
            if not run.worksheet:
                raise WrongState(say("operations.no_worksheet", run=run.run_id[:8]))
            progress.emit("changed", by=request.by, was={}, now={})
            _read_anew(progress, [])


def _change_answers(progress: Progress, request: GiveAnswers, quote: Quote | None) -> None:
    run = progress.run
    corrections = corrections_in(request) if quote else []
    questions = {
        question.key: question for question in [*_answered_questions(run), *run.questions, *corrections]
    }
    texts = checked_texts(request, list(questions))
    given = [HumanAnswer(question=questions[key], answer=text, by=request.by) for key, text in texts.items()]
    was = {pair.question.key: pair.answer for pair in run.answered} | {
        inherited_key(answer): answer.value for answer in run.answers if not answer.key
    }
    progress.emit("changed", by=request.by, was={key: was.get(key) for key in texts}, now={**texts})
    old = run.answers_to(texts)
    run.answers = [answer for answer in run.answers if answer not in old]
    run.questions = [question for question in run.questions if question.key not in texts]
    run.answered = [pair for pair in run.answered if pair.question.key not in texts]
    given = [pair for pair in given if pair.answer.strip() not in ASK_AGAIN]
    for question in (pair.question for pair in given):
        if question.key.startswith(INHERITED) and question.kind not in _ANSWERED_UNSEEN:
            raise BadInput(say("accounts.ask_again_first", key=question.key))
    run.answered = [*run.answered, *given]
    progress.amend_round(human_answers=[*run.round.human_answers, *given])
    if run.product_key in texts:
        _change_product(progress, given)
        return
    assert quote
    new = [answer for pair in given for answer in accepted(pair, quote)]
    # The audit runs again, and a doubt that remains is put again.
    run.answers = [*run.answers, *(answer for answer in new if answer.kind != "dispute")]
    run.unjudged_answers = [*run.unjudged_answers, *given]
    _spread(progress, old, new, request.by)
    if any(answer.kind == "dispute" and answer.value == REJECT for answer in new):
        progress.end(say("loop.by_hand", cause=say("loop.rejected")))
    elif corrections or not run.questions or any(question.kind == "dispute" for question in run.questions):
        _read_anew(progress, old)


def _answered_questions(run: Run) -> list[Question]:
    """The questions answered for this run, and a stand-in for each that an earlier sheet was asked."""
    inherited = [_stand_in(answer, run) for answer in run.answers if not answer.key]
    return [*inherited, *(pair.question for pair in run.answered)]


def _stand_in(answer: Answer, run: Run) -> Question:
    key = inherited_key(answer)
    return Question(
        key=key,
        kind=answer.kind,
        topic=answer.topic,
        text=say(f"states.kind_{answer.kind}"),
        options=["parcel", "weight"] if answer.kind == "basis" else [],
        places=[place for same in run.answers_to([key]) for place in same.places],
    )


def _change_product(progress: Progress, given: list[HumanAnswer]) -> None:
    """Changes the run's product. What was answered for one product does not hold for another."""
    run = progress.run
    if [pair.question.key for pair in given] != [run.product_key]:
        raise BadInput(say("accounts.product_alone", key=run.product_key))
    if not run.offered:
        raise BadInput(say("accounts.products_not_kept"))
    chosen = run.worksheet
    run.candidates, run.answered = run.offered, given
    run.answers, run.questions, run.marks, run.turns, run.notices_sent = [], [], [], 0, False
    _reset(progress)
    choose_product(progress, given[0])
    if run.worksheet == chosen:
        raise BadInput(say("accounts.same_product", key=run.product_key))
    _spread(progress, [], [], given[0].by, revokes=True)


def _change_dates(progress: Progress, request: ChangeDates) -> None:
    run = progress.run
    first, last = request.effective or run.effective, request.ends or run.ends
    if not (request.effective or request.ends):
        raise BadInput(say("accounts.no_date_given"))
    if first and last and last < first:
        raise BadInput(say("accounts.ends_before_start", first=first, last=last))
    was = {"effective": _day(run.effective), "ends": _day(run.ends)}
    progress.emit("changed", by=request.by, was={**was}, now={"effective": _day(first), "ends": _day(last)})
    run.given_effective, run.given_end = (
        request.effective or run.given_effective,
        request.ends or run.given_end,
    )
    if run.worksheet:
        _read_anew(progress, [])
    elif not run.candidates:
        raise WrongState(say("operations.no_worksheet", run=run.run_id[:8]))


def _day(day: date | None) -> str | None:
    return day.isoformat() if day and day != date.max else None


def _follow(progress: Progress, request: FollowChange) -> None:
    run = progress.run
    own, changed = [answer for answer in run.answers if answer.key], [*request.old, *request.new]
    old = [answer for answer in run.answers if not answer.key and overlap(answer, changed)]
    new = [answer.model_copy(update={"key": ""}) for answer in request.new if not overlap(answer, own)]
    run.answers = [*(answer for answer in run.answers if answer not in old), *new]
    was, now = ({inherited_key(answer): answer.value for answer in each} for each in (old, new))
    progress.emit("changed", by=request.by, was={**was}, now={**now}, follows=request.follows)
    _read_anew(progress, old)


def _spread(
    progress: Progress, old: list[Answer], new: list[Answer], by: str, *, revokes: bool = False
) -> None:
    """Sends a change on to the account's assets and later sheets.

    Only a run that was trusted has taught anything.
    """
    run = progress.run
    if run.account and run.revises and (old or revokes):
        progress.send(
            SpreadChange(account=run.account, sent_at=run.sent_at, old=old, new=new, revokes=revokes, by=by)
        )


def _read_anew(progress: Progress, changed: list[Answer]) -> None:
    run = progress.run
    run.questions = []
    _reset(progress)
    # Such an answer went into the writing of the recipe, so the asset's recipe will not do.
    shapes_recipe = any(answer.kind in ("table", "other") or run.edits for answer in changed)
    if not run.round.recipe or (run.author == "reuse" and shapes_recipe):
        extract(progress, fresh_author(run))
    else:
        read_again(progress)


def _reset(progress: Progress) -> None:
    run = progress.run
    run.disputed, run.overruled, run.audits, run.dissents = [], [], [], 0
    run.comparison, run.reused = None, False
    # The limit on turns is there to stop agents that go round in circles, not a person.
    run.policy = run.policy.model_copy(update={"max_turns": run.policy.max_turns + 1})
    progress.carry_on()
