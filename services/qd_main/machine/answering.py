"""A person's answers: a turn within the round, never a new round."""

from qd_errors import BadInput, WrongState
from qd_main.machine.auditing import ACCEPT, REJECT, dispute_decided
from qd_main.machine.extracting import extract, first_round, judge
from qd_main.machine.opening import worksheet_chosen
from qd_main.machine.progress import Progress
from qd_messages import say
from qd_recipe.answering import LONGEST_ANSWER, accept_answer
from qd_recipe.asking import IGNORE
from qd_recipe.questions import Answer, Question
from qd_runtime.messages.requests import MOST_MARKS, GiveAnswers, MarkCells
from qd_runtime.rounds import HumanAnswer
from qd_sheets.cells import Quote
from qd_sheets.finding import names_matching
from qd_text.spelling import fold

_IN_CHINESE = {"接受": ACCEPT, "拒绝": REJECT, "忽略": IGNORE}


def answered(progress: Progress, request: GiveAnswers, quote: Quote | None) -> None:
    run = progress.run
    if run.status != "awaiting_answers":
        raise WrongState(f"run {run.run_id[:8]} is {run.status.replace('_', ' ')}, and has no open question")
    given = _paired(run.questions, request)
    run.questions = [
        question for question in run.questions if question not in [pair.question for pair in given]
    ]
    progress.amend_round(human_answers=[*run.round.human_answers, *given])
    progress.emit("answered", answers={pair.question.key: pair.answer for pair in given}, by=request.by)
    if not run.questions:
        progress.carry_on()

    first = given[0]
    if run.candidates:
        worksheet_chosen(progress, _one_of(first, names_matching(first.answer, first.question.options)))
    elif not run.turns:  # Before the first verdict, only the other worksheets are asked about.
        run.answers = [*run.answers, _decision(first)]
        first_round(progress)
    elif first.question.kind == "dispute":
        dispute_decided(progress, _decision(first))
    else:
        assert quote
        answers = [accept_answer(pair.question, pair.answer, quote.sheet) for pair in given]
        run.answers, run.unjudged_answers = [*run.answers, *answers], [*run.unjudged_answers, *given]
        if not run.questions:
            _read_again(progress)


def marked(progress: Progress, request: MarkCells) -> None:
    run = progress.run
    if run.status == "running" or run.stands or run.withdrawn_by or not run.worksheet:
        raise WrongState(say("loop.cannot_be_marked", run=run.run_id[:8]))
    if len(request.marks) > MOST_MARKS:
        raise BadInput(say("loop.too_many_marks", most=MOST_MARKS))
    run.marks, run.questions, run.disputed, run.bad_input = request.marks, [], [], False
    # The limit on turns is there to stop agents that go round in circles, not a person.
    run.policy = run.policy.model_copy(update={"max_turns": run.policy.max_turns + 1})
    progress.emit("marked", marks=len(request.marks), by=request.by)
    progress.carry_on()
    extract(progress, "reader")


def _read_again(progress: Progress) -> None:
    run = progress.run
    if run.author == "reader":
        extract(progress, "reader")
    elif run.round.recipe:
        extract(progress, run.author, run.round.recipe)
    else:
        judge(progress)


def _paired(questions: list[Question], request: GiveAnswers) -> list[HumanAnswer]:
    by_key = {question.key: question for question in questions}
    # Not stripped: two worksheets' names may differ only by a space at the end.
    texts = {fold(key): text for key, text in request.answers.items()}
    if not texts:
        raise BadInput(f"no answer was given; open: {', '.join(by_key)}")
    for key, text in texts.items():
        if key not in by_key:
            raise BadInput(f"{key[:40]!r} is not an open question; open: {', '.join(by_key)}")
        if not 0 < len(text.strip()) <= LONGEST_ANSWER:
            raise BadInput(f"{key}: an answer has from 1 to {LONGEST_ANSWER} characters")
    return [HumanAnswer(question=by_key[key], answer=text, by=request.by) for key, text in texts.items()]


def _decision(pair: HumanAnswer) -> Answer:
    """The answer to a question of the run's own, which takes only an option, in full."""
    question, typed = pair.question, fold(pair.answer)
    value = _one_of(pair, [option for option in question.options if option == _IN_CHINESE.get(typed, typed)])
    return Answer(topic=question.topic, kind=question.kind, value=value, key=question.key)


def _one_of(pair: HumanAnswer, matches: list[str]) -> str:
    if len(matches) != 1:
        raise BadInput(f"{pair.question.key}: answer with one of {', '.join(pair.question.options)}")
    return matches[0]
