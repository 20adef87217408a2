"""What a user is shown of a run."""

from datetime import date, datetime
from typing import Any, Self

from qd_errors import BadInput
from qd_messages import Sentence, joined, say, verbatim
from qd_messages.templates import templates_of
from qd_notices.notice import Notice
from qd_recipe.full import ClauseOutcome, Correction
from qd_recipe.marks import Mark
from qd_recipe.outcomes import Assumption, Finding, Reading
from qd_recipe.questions import Answer, Item, Kind, Question
from qd_recipe.quoting import listed
from qd_runtime.accounts import Account, Confirmation
from qd_runtime.rounds import HumanAnswer, Usage
from qd_runtime.runs import Need, Run, Status, inherited_key
from qd_runtime.standing import as_they_stand, latest_revision
from qd_runtime.store import Store
from qd_runtime.tariffs import tariff_of
from qd_tariff.diff import TariffDiff
from qd_tariff.gate import GateReport
from qd_tariff.records import Record
from qd_tariff.rows import Tariff, Violation

_SAME_AS_THE_RUNS = (
    *("run_id", "status", "reason", "reused", "elapsed_ms", "filename", "account", "submitted_at"),
    *("effective", "ends", "holds", "withdrawn_by", "needs"),
)


class RunSummary(Record):
    run_id: str
    # It rises with each change. A decision that names an older one is refused.
    version: int
    status: Status
    reason: Sentence
    reused: bool
    rounds: int
    model_calls: int
    elapsed_ms: int
    filename: str
    worksheet: str | None
    account: Account | None
    submitted_at: datetime
    effective: date | None
    ends: date | None
    from_picture: bool
    open_questions: int
    needs: list[Need]
    # The asset that it was promoted to.
    asset_version: int | None
    # Why a reused tariff waits for a person before it comes into force.
    holds: list[Sentence]
    withdrawn_by: Sentence
    # The run of which it is a change, and the run that is a change of it.
    revises: str | None
    revised_in: str | None

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(**_summary(run))


class GivenAnswer(Record):
    """An answer that the tariff rests on. Answering its key again changes it."""

    key: str
    kind: Kind
    about: Sentence
    answer: str
    # The answer in plain words, where it was a form or a restatement.
    meaning: Sentence
    by: str = ""
    # For one that came from the account's asset: the run on which it was given, and its key there.
    given_in: str | None = None
    key_there: str | None = None


class RunResult(RunSummary):
    questions: list[Question]
    answers: list[GivenAnswer]
    assumptions: list[Assumption]
    # The clauses that were not read by code, with what became of each.
    clauses: list[ClauseOutcome]
    corrections: list[Correction]
    overruled: list[Finding]
    marks: list[Mark]
    notices: list[Notice]
    # The ids of those that came from the tariff before: accepting one keeps its fee, and dismissing ends it.
    carried_notices: list[str]
    warnings: list[Violation]
    pick: list[str]
    left_out: list[Sentence]
    # Why the account's asset was not reused, if it has one.
    changes: list[Sentence]
    audits: list[str]
    usage: Usage
    picture_calls: int
    confirmation: Confirmation | None
    # The later sheets that were read again with its changed answers, and the ids of those confirmed with it.
    later: list[RunSummary]
    confirms_too: list[str]
    compared_with: str | None
    diff: TariffDiff | None
    # Some step is still in hand, such as reading a picture.
    working: bool
    bad_input: bool
    resumable: bool
    last_seq: int
    tariff: Tariff | None


class RunResults(Record):
    runs: list[RunResult]


class Promotion(Record):
    run_id: str
    promoted: bool
    asset_version: int | None
    report: GateReport | None
    remarks: list[Sentence]
    # The later sheets that were confirmed with it.
    confirmed_too: list[str] = []


async def result_of(store: Store, run: Run) -> RunResult:
    (run,) = await as_they_stand(store, [run])
    reading, comparison = await reading_of(store, run), run.comparison
    recipe = reading.full_recipe
    return RunResult(
        **_summary(run),
        questions=run.questions,
        answers=[*await _inherited_answers(store, run), *map(_given, run.answered)],
        assumptions=reading.assumptions,
        clauses=[each for each in recipe.clauses if each.outcome not in ("read", "plain")] if recipe else [],
        corrections=recipe.corrections if recipe else [],
        overruled=run.overruled,
        marks=run.marks,
        notices=run.notices,
        carried_notices=run.carried_notices,
        warnings=run.round.violations,
        pick=run.pick,
        left_out=run.left_out,
        changes=run.changes,
        audits=[*run.audits],
        usage=run.usage,
        picture_calls=run.picture_usage.calls,
        confirmation=run.confirmation,
        later=[RunSummary.of(each) for each in await _later(store, run)],
        confirms_too=[each.run_id for each in await confirmed_with(store, run)],
        compared_with=comparison.against if comparison else None,
        diff=await store.get_record(TariffDiff, comparison.diff) if comparison else None,
        working=bool(run.pending),
        bad_input=run.bad_input,
        resumable=run.stalled is not None,
        last_seq=len(run.events),
        tariff=await tariff_of(store, run),
    )


async def reading_of(store: Store, run: Run) -> Reading:
    return await store.get_record(Reading, run.round.reading) if run.round.reading else Reading()


async def confirmed_with(store: Store, run: Run) -> list[Run]:
    """The later sheets that confirming this run confirms too: those that were trusted before its change."""
    return [
        each
        for each in await _later(store, run)
        if each.revises and each.status == "converged" and not (each.confirmation or each.withdrawn_by)
    ]


async def _later(store: Store, run: Run) -> list[Run]:
    latest = [await latest_revision(store, await store.run_starting(run_id)) for run_id in run.later]
    return sorted({each.run_id: each for each in latest}.values(), key=lambda each: each.sent_at)


def meaning_of(question: Question, text: str) -> Sentence:
    """An answer as a person would say it."""
    if question.kind == "table":
        return verbatim(text)
    if question.kind != "small_print":
        replies = (line.rpartition(": ") for line in text.splitlines())
        return joined((joined([name, colon, _option(reply)], "") for name, colon, reply in replies), "; ")
    from qd_reader.small_print.answers import understood

    try:
        return understood(question, text)
    except BadInput:
        # It asks the question again, or another release took it.
        return verbatim(text)


def _option(reply: str) -> Sentence:
    """An option such as `ignore` in the person's language, and any other reply as it is."""
    return say(f"terms.option_{reply}") if f"option_{reply}" in templates_of("terms") else verbatim(reply)


def _given(pair: HumanAnswer) -> GivenAnswer:
    question = pair.question
    names = [] if question.kind == "table" else [verbatim(item.text) for item in question.items]
    return GivenAnswer(
        key=question.key,
        kind=question.kind,
        about=say("wording.list", items=listed(names)) if names else question.text,
        answer=pair.answer,
        meaning=meaning_of(question, pair.answer),
        by=pair.by,
    )


async def _inherited_answers(store: Store, run: Run) -> list[GivenAnswer]:
    inherited = {answer.topic: answer for answer in run.answers if not answer.key}
    found: dict[str, GivenAnswer] = {}
    teacher = run
    while len(found) < len(inherited) and teacher.asset:
        teacher = await store.run_starting(teacher.asset.run_id)
        revision = await latest_revision(store, teacher)
        for topic, answer in inherited.items():
            if topic not in found and (
                given := _as_given_in(revision, answer) or _as_given_in(teacher, answer)
            ):
                found[topic] = given
    return [found.get(topic) or _without_origin(answer) for topic, answer in inherited.items()]


def _as_given_in(run: Run, answer: Answer) -> GivenAnswer | None:
    keys = [own.key for own in run.answers if (own.topic, own.value) == (answer.topic, answer.value)]
    pair = next((pair for pair in run.answered if pair.question.key in keys), None)
    if pair is None:
        return None
    items = [item.text for item in pair.question.items if _is_about(answer, item)]
    return GivenAnswer(
        key=inherited_key(answer),
        kind=answer.kind,
        about=items[0] if items else pair.question.text,
        answer=answer.value if items else pair.answer,
        meaning=_kept_meaning(answer),
        by=pair.by,
        given_in=run.run_id,
        key_there=pair.question.key,
    )


def _is_about(answer: Answer, item: Item) -> bool:
    """An item's topics, one on each line, are as strict as its answer's or stricter."""
    return any(topic.startswith(answer.topic) for topic in item.topic.split("\n"))


def _kept_meaning(answer: Answer) -> Sentence:
    if answer.topic.startswith("cell:"):
        return verbatim(Correction.model_validate_json(answer.value).text)
    if answer.kind != "small_print":
        return _option(answer.value)
    return say(
        {"ignore": "states.clause_waved", "harmless": "states.clause_harmless"}.get(
            answer.value, "states.clause_restated"
        )
    )


def _without_origin(answer: Answer) -> GivenAnswer:
    about = say(f"states.kind_{answer.kind}")
    return GivenAnswer(
        key=inherited_key(answer),
        kind=answer.kind,
        about=about,
        answer=answer.value,
        meaning=_kept_meaning(answer),
    )


def _summary(run: Run) -> dict[str, Any]:
    return {name: getattr(run, name) for name in _SAME_AS_THE_RUNS} | {
        "version": run.state_version,
        "rounds": run.round.number,
        "model_calls": run.usage.calls,
        "worksheet": run.worksheet.name if run.worksheet else None,
        "from_picture": run.is_from_picture,
        "open_questions": len(run.questions),
        "asset_version": run.promoted_version,
        "revises": run.revises or None,
        "revised_in": run.revised_in or None,
    }
