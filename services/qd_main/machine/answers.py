"""A person's answers: a turn within the round, never a new round."""

from qd_errors import BadInput, WrongState
from qd_main.machine.audits import ACCEPT, REJECT, dispute_decided
from qd_main.machine.progress import Progress
from qd_main.machine.rounds import extract, judge
from qd_main.machine.submissions import product_chosen
from qd_messages import say
from qd_reader.answering import LONGEST_ANSWER, accept_answer
from qd_reader.corrections import correction
from qd_recipe.questions import Answer, Question
from qd_runtime.messages.requests import MOST_MARKS, GiveAnswers, MarkCells
from qd_runtime.rounds import HumanAnswer
from qd_runtime.runs import Run
from qd_sheets.cells import Quote
from qd_text.spelling import fold

_IN_CHINESE = {"接受": ACCEPT, "拒绝": REJECT}
# `cell:B4=4.5` corrects a cell.
_CORRECTS = "cell:"


def are_all_open(run: Run, request: GiveAnswers) -> bool:
    """Whether the request answers open questions alone, and changes no earlier answer."""
    open_keys = {question.key for question in run.questions}
    return bool(request.answers) and {fold(key) for key in request.answers} <= open_keys


def answered(progress: Progress, request: GiveAnswers, quote: Quote | None) -> None:
    run = progress.run
    by_key = {question.key: question for question in run.questions}
    texts = checked_texts(request, list(by_key))
    given = [HumanAnswer(question=by_key[key], answer=text, by=request.by) for key, text in texts.items()]
    run.answered = [*run.answered, *given]
    run.questions = [
        question for question in run.questions if question not in [pair.question for pair in given]
    ]
    progress.amend_round(human_answers=[*run.round.human_answers, *given])
    progress.emit("answered", answers={pair.question.key: pair.answer for pair in given}, by=request.by)
    if not run.questions:
        progress.carry_on()

    first = given[0]
    if run.candidates:
        choose_product(progress, first)
    elif first.question.kind == "dispute":
        dispute_decided(progress, _decision(first))
    else:
        assert quote
        answers = [answer for pair in given for answer in accepted(pair, quote)]
        run.answers, run.unjudged_answers = [*run.answers, *answers], [*run.unjudged_answers, *given]
        if not run.questions:
            read_again(progress)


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


def read_again(progress: Progress) -> None:
    run = progress.run
    if run.author == "reader":
        extract(progress, "reader")
    elif run.round.recipe:
        extract(progress, run.author, run.round.recipe)
    else:
        judge(progress)


def checked_texts(request: GiveAnswers, keys: list[str]) -> dict[str, str]:
    """The request's answers by key, each of which is one of `keys`."""
    # Not stripped: two worksheets' names may differ only by a space at the end.
    texts = {fold(key): text for key, text in request.answers.items()}
    if not texts:
        raise BadInput(say("accounts.no_answer_given", keys=keys or say("loop.none")))
    for key, text in texts.items():
        if key not in keys:
            raise BadInput(say("accounts.no_such_question", key=key[:40], keys=keys or say("loop.none")))
        if not 0 < len(text.strip()) <= LONGEST_ANSWER:
            raise BadInput(say("accounts.answer_length", key=key, most=LONGEST_ANSWER))
    return texts


def accepted(pair: HumanAnswer, quote: Quote) -> list[Answer]:
    """The answers that a person's reply gives. A refusal names the question's key."""
    if pair.question.kind == "dispute":
        return [_decision(pair)]
    try:
        if pair.question.key.startswith(_CORRECTS):
            corrected = correction(pair.question.cells[0], pair.answer, quote, pair.by)
            return [corrected.model_copy(update={"key": pair.question.key})]
        return accept_answer(pair.question, pair.answer, quote, pair.by)
    except BadInput as error:
        raise BadInput(say("loop.answer_refused", key=pair.question.key, cause=error.sentence)) from None


def corrections_in(request: GiveAnswers) -> list[Question]:
    """A stand-in question for each cell that the request corrects."""
    questions = []
    for key in request.answers:
        if fold(key).startswith(_CORRECTS):
            worksheet, mark, cell = key.strip()[len(_CORRECTS) :].rpartition("!")
            address = f"{worksheet}{mark}{cell.upper()}"
            text = say("loop.correction", cell=address)
            questions.append(
                Question(key=fold(key), kind="other", topic=fold(key), text=text, cells=[address])
            )
    return questions


def choose_product(progress: Progress, pair: HumanAnswer) -> None:
    run = progress.run
    run.offered, run.product_key = run.offered or run.candidates, pair.question.key
    product_chosen(progress, pair.answer)


def _decision(pair: HumanAnswer) -> Answer:
    """The answer to a question of the run's own, which takes only an option, in full."""
    question, typed = pair.question, fold(pair.answer)
    value = _one_of(pair, [option for option in question.options if option == _IN_CHINESE.get(typed, typed)])
    return Answer(topic=question.topic, kind=question.kind, value=value, key=question.key)


def _one_of(pair: HumanAnswer, matches: list[str]) -> str:
    if len(matches) != 1:
        raise BadInput(
            say("accounts.answer_with_one_of", key=pair.question.key, options=pair.question.options)
        )
    return matches[0]
