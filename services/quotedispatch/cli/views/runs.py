"""A run's result, and what to do next."""

from collections.abc import Iterator, Sequence

from qd_messages import Sentence, say
from qd_notices.notice import Adjustment, Notice
from qd_operations.results import RunResult, RunSummary
from qd_recipe.questions import Question
from qd_tariff.table import compact_table
from quotedispatch.cli.views.lines import by_whom, counted, first_few, indented, section, table, worded

_MOST_TARIFF_LINES = 40
_MOST_LISTED = 15
_LONGEST_NOTE = 100


def run_list(runs: Sequence[RunSummary]) -> list[str]:
    if not runs:
        return [say("command.no_runs")]
    rows = [
        (
            run.run_id[:8],
            f"{run.submitted_at:%Y-%m-%d %H:%M}",
            _state(run),
            str(run.account or "-"),
            run.filename,
        )
        for run in runs
    ]
    return table(say("command.run_columns"), rows)


def result_lines(result: RunResult, *, whole: bool) -> list[str]:
    where = " · ".join(filter(None, (result.filename, result.worksheet, str(result.account or ""))))
    diff = result.diff.lines(None if whole else _MOST_LISTED) if result.diff else []
    reason, checks = worded(result.reason), list(_to_check(result))
    return [
        say(
            "command.run_heading",
            run=result.run_id[:8],
            state=_state(result),
            rounds=counted(result.rounds, "round"),
            calls=counted(result.model_calls, "model_call"),
            ms=result.elapsed_ms,
        ),
        where,
        *([reason[0].upper() + reason[1:]] if reason else []),
        *_tariff(result, None if whole else _MOST_TARIFF_LINES),
        *section(say("command.assumptions"), (assumption.text for assumption in result.assumptions)),
        *section(say("command.decided"), checks if whole else first_few(checks, _MOST_LISTED)),
        *section(
            say("command.rules"),
            (say("command.pair", name=found.where, text=found.problem) for found in result.warnings),
        ),
        *section(say("command.left_out"), result.left_out),
        *section(say("command.not_reused"), result.changes),
        *section(say("command.against", run=(result.compared_with or "")[:8]), diff),
        *section(say("command.notices"), (line for notice in result.notices for line in _notice(notice))),
        *section(say("command.holds"), result.holds),
        *section(say("command.later"), run_list(result.later) if result.later else []),
        *section(
            say("command.questions"), (line for each in result.questions for line in question_lines(each))
        ),
        *section(say("command.next"), _next_steps(result)),
    ]


def batch_lines(results: list[RunResult]) -> list[str]:
    """A line for each product, and then each open question once, under the first run that has it."""
    rows = [(each.run_id[:8], _state(each), each.worksheet or "-", _product(each)) for each in results]
    lines = table(say("command.product_columns"), rows)
    seen: set[str] = set()
    for result in results:
        new = [question for question in result.questions if question.text not in seen]
        seen.update(question.text for question in new)
        title = say("command.questions_of", run=result.run_id[:8])
        lines += section(title, (line for question in new for line in question_lines(question)))
    return [*lines, *section(say("command.next"), [say("command.answer_all")] if seen else [])]


def question_lines(question: Question) -> list[str]:
    lines: list[str] = [say("command.pair", name=question.key, text=question.text)]
    if question.options:
        lines.append(say("command.options", options=" | ".join(question.options)))
    if question.suggested:
        lines.append(say("command.suggested", answer=question.suggested))
    return lines


def adjustment_line(adjustment: Adjustment) -> Sentence:
    return say("command.proposes", change=adjustment.described())


def _product(result: RunResult) -> str:
    return result.account.express_type if result.account else " ".join(result.pick)


def _state(run: RunSummary) -> Sentence:
    marks = [
        (run.reused, say("states.reused")),
        (run.from_picture, say("states.from_picture")),
        (run.asset_version, say("states.promoted", version=run.asset_version)),
        (run.holds, say("states.held")),
        (run.withdrawn_by, say("states.sheet_withdrawn")),
        (run.revises, say("states.revises", run=(run.revises or "")[:8])),
        (run.revised_in, say("states.revised_in", run=(run.revised_in or "")[:8])),
    ]
    return say("command.listed", items=[say(f"states.{run.status}"), *(mark for has, mark in marks if has)])


def _tariff(result: RunResult, most_lines: int | None) -> list[str]:
    if not (tariff := result.tariff):
        return []
    unpriced = (
        say("command.note", cell=note.cell, reason=note.reason, text=_shortened(note.text))
        for note in tariff.notes
        if note.not_priced
    )
    title = say("command.tariff") if result.status == "converged" else say("command.draft_tariff")
    return [
        *section(title, compact_table(tariff, most_lines=most_lines).splitlines()),
        *section(say("command.not_priced"), unpriced),
    ]


def _to_check(result: RunResult) -> Iterator[Sentence]:
    """What the tariff rests on, besides the sheet: whoever confirms it takes these on too."""
    for given in result.answers:
        origin = say("command.given_in", run=given.given_in[:8]) if given.given_in else by_whom(given.by)
        kind = say(f"states.kind_{given.kind}")
        yield say(
            "command.answer_given",
            key=given.key,
            kind=kind,
            answer=_shortened(given.meaning.worded()),
            origin=origin,
        )
    for clause in result.clauses:
        if clause.outcome != "shown":
            outcome = say(f"states.clause_{clause.outcome}")
            yield say("command.note", cell=clause.cell, reason=outcome, text=_shortened(clause.text))
    for fix in result.corrections:
        yield say("command.corrected", cell=fix.cell, was=fix.was, now=fix.text, by=by_whom(fix.by))
    yield from (say("command.overruled", doubt=doubt.text) for doubt in result.overruled)


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_NOTE else f"{line[:_LONGEST_NOTE]}…"


def _notice(notice: Notice) -> Iterator[str]:
    state = say(f"states.notice_{notice.state}")
    yield say("command.notice", notice=notice.id, cell=notice.anchor, state=state, hint=notice.hint)
    yield from (f"  | {line}" for line in (notice.text or "").splitlines())
    yield from (indented(adjustment_line(adjustment)) for adjustment in notice.adjustments)


def _next_steps(result: RunResult) -> Iterator[str]:
    run = result.run_id[:8]
    if result.revised_in:
        yield f"quotedispatch show {result.revised_in[:8]}"
    elif result.questions:
        yield f"quotedispatch answer {run} " + " ".join(f"{asked.key}=ANSWER" for asked in result.questions)
    elif result.resumable or result.status == "running":
        yield f"quotedispatch resume {run}"
    elif result.status == "not_converged":
        yield f"quotedispatch review {run}"
        if result.tariff:
            yield f"quotedispatch export {run} --format recipe -o recipe.json"
    else:
        yield from _next_after_converging(result, run)


def _next_after_converging(result: RunResult, run: str) -> Iterator[str]:
    for notice in result.notices:
        if notice.is_open:
            yield f"quotedispatch notice {run} {notice.id} accept|dismiss --by NAME"
    yield f"quotedispatch rate {run} --to PLACE --weight 3.2kg"
    yield f"quotedispatch export {run} -o tariff.xlsx"
    if not result.account:
        yield say("command.name_an_account")
    elif "confirmation" in result.needs:
        yield say("command.promote_with_later" if result.confirms_too else "command.promote_next", run=run)
