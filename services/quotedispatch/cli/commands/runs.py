"""Running a sheet, answering its questions, and looking at runs."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from qd_errors import BadInput
from qd_messages import cause_of, say
from quotedispatch.cli.arguments import (
    Options,
    Subcommands,
    account_of,
    add_account,
    add_by,
    add_command,
    add_decision,
    day,
)
from quotedispatch.cli.output import Exit, tell, write_json, write_lines, write_result
from quotedispatch.cli.wording import helped

if TYPE_CHECKING:
    from qd_operations.results import RunResult, RunResults
    from qd_runtime.events import Event
    from qd_runtime.timeline import Timeline
    from quotedispatch.api import QuoteDispatch

_EXIT_OF = {"awaiting_answers": Exit.AWAITING_ANSWERS, "not_converged": Exit.NOT_CONVERGED}


def add_commands(subcommands: Subcommands) -> None:
    parser = add_command(subcommands, "run", run)
    parser.add_argument("sheet", metavar="SHEET", help=helped("sheet"))
    add_account(parser)
    parser.add_argument("--pick", metavar="TEXT", action="append", default=[], help=helped("pick"))
    parser.add_argument(
        "--with",
        dest="companions",
        metavar="FILE",
        action="append",
        default=[],
        help=helped("companions"),
    )
    parser.add_argument("--all", action="store_true", help=helped("all_products"))
    parser.add_argument("--currency", metavar="CODE", help=helped("currency"))
    parser.add_argument("--effective", metavar="DATE", type=day, help=helped("effective"))
    parser.add_argument("--recipe", metavar="FILE", type=Path, help=helped("recipe"))
    parser.add_argument("--extractor", choices=["auto", "model"], default="auto", help=helped("extractor"))

    parser = add_command(subcommands, "answer", answer, run=True)
    parser.add_argument("answers", metavar="KEY=ANSWER", nargs="+", help=helped("answers"))
    parser.add_argument("--all", action="store_true", help=helped("all_answers"))
    add_decision(parser)

    parser = add_command(subcommands, "runs", runs)
    add_account(parser)
    parser.add_argument(
        "--status",
        choices=["waiting", "running", "awaiting_answers", "converged", "not_converged"],
        help=helped("waiting"),
    )
    parser.add_argument("--search", metavar="WORDS", default="", help=helped("search_runs"))
    parser.add_argument("--limit", metavar="N", type=int, default=30, help=helped("limit"))
    parser.add_argument("--before", metavar="RUN", help=helped("before"))

    add_command(subcommands, "show", show, run=True)
    add_command(subcommands, "review", review, run=True)
    add_command(subcommands, "resume", resume, run=True)
    add_by(add_command(subcommands, "cancel", cancel, run=True))

    parser = add_command(subcommands, "notice", notice, run=True)
    parser.add_argument("notice", metavar="NOTICE", help=helped("notice"))
    parser.add_argument("decision", choices=["accept", "dismiss"])
    parser.add_argument("--restate", metavar="TEXT", default="", help=helped("restate"))
    add_decision(parser)


def run(dispatch: QuoteDispatch, options: Options) -> int:
    if options.all:
        return _run_all(dispatch, options)
    result = dispatch.run(
        options.sheet,
        account=account_of(options),
        pick=options.pick,
        companions=options.companions,
        effective=options.effective,
        currency=options.currency,
        recipe=_recipe_text(options.recipe) if options.recipe else None,
        extractor=options.extractor,
        on_event=_progress,
    )
    return finish(dispatch, result, options)


def _run_all(dispatch: QuoteDispatch, options: Options) -> int:
    if options.recipe:
        raise BadInput(say("command.all_with_recipe"))
    if options.express_type:
        tell(say("command.all_with_express_type"))
    names = ("warehouse", "site", "pick", "companions", "effective", "currency", "extractor")
    return _show_batch(
        dispatch.run_all(options.sheet, **{name: getattr(options, name) for name in names}), options
    )


def answer(dispatch: QuoteDispatch, options: Options) -> int:
    answers: dict[str, str] = {}
    for pair in options.answers:
        key, equals, text = pair.partition("=")
        if not equals or key in answers:
            raise BadInput(say("command.answer_form", pair=pair))
        answers[key] = text
    if options.dry_run:
        return show_preview(dispatch.timeline_after(options.run, "change", list(answers)), options)
    by, version = options.by, options.if_version
    if options.all:
        return _show_batch(dispatch.answer_all(options.run, answers, by=by, version=version), options)
    return finish(
        dispatch, dispatch.answer(options.run, answers, by=by, version=version, on_event=_progress), options
    )


def resume(dispatch: QuoteDispatch, options: Options) -> int:
    return finish(dispatch, dispatch.resume(options.run, on_event=_progress), options)


def runs(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.runs import run_list

    found = dispatch.runs(
        account=account_of(options),
        status=options.status,
        search=options.search,
        before=options.before,
        limit=options.limit,
    )
    write_result(found, run_list, options.json)
    return Exit.DONE


def show(dispatch: QuoteDispatch, options: Options) -> int:
    return show_result(dispatch.show(options.run), options, whole=True)


def review(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.review import review_lines

    found = dispatch.review(options.run)
    write_result(found, review_lines, options.json)
    return Exit.DONE


def cancel(dispatch: QuoteDispatch, options: Options) -> int:
    result = dispatch.cancel(options.run, by=options.by)
    if options.json:
        write_json(result)
    else:
        write_lines(say("command.cancelled", run=result.run_id[:8]))
    return Exit.DONE


def notice(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.runs import adjustment_line

    if options.dry_run and options.restate:
        read = dispatch.preview_notice(options.run, options.restate)
        if options.json:
            write_json(read)
        else:
            write_lines(*map(adjustment_line, read))
        return Exit.DONE
    if options.dry_run:
        return show_preview(dispatch.timeline_after(options.run, "decide_notice", [options.notice]), options)
    accept = options.decision == "accept"
    result = dispatch.decide_notice(
        options.run,
        options.notice,
        accept=accept,
        by=options.by,
        restated=options.restate,
        version=options.if_version,
    )
    return show_result(result, options)


def show_preview(timeline: Timeline, options: Options) -> int:
    from quotedispatch.cli.views.timelines import timeline_lines

    if options.json:
        write_json(timeline)
    else:
        write_lines(*timeline_lines(timeline, say("command.would_follow")))
    return Exit.DONE


def _show_batch(batch: RunResults, options: Options) -> int:
    from quotedispatch.cli.views.runs import batch_lines

    if options.json:
        write_json(batch)
    else:
        write_lines(*batch_lines(batch.runs))
    statuses = {result.status for result in batch.runs}
    return next((status for name, status in _EXIT_OF.items() if name in statuses), Exit.DONE)


def show_result(result: RunResult, options: Options, *, whole: bool = False) -> int:
    if options.json:
        write_json(result)
    else:
        from quotedispatch.cli.views.runs import result_lines

        write_lines(*result_lines(result, whole=whole))
    return Exit.DONE


def finish(dispatch: QuoteDispatch, result: RunResult, options: Options) -> int:
    if not options.json and sys.stdin.isatty() and sys.stdout.isatty():
        result = _ask_in_place(dispatch, result)
    show_result(result, options)
    return _EXIT_OF.get(result.status, Exit.DONE)


def _ask_in_place(dispatch: QuoteDispatch, result: RunResult) -> RunResult:
    from quotedispatch.cli.views.runs import question_lines

    while result.questions:
        question = result.questions[0]
        write_lines("", *question_lines(question))
        try:
            text = input(say("command.prompt").worded()).strip() or question.suggested
        except EOFError:
            text = None
        if not text:
            break
        try:
            result = dispatch.answer(result.run_id, {question.key: text}, on_event=_progress)
        except BadInput as error:
            tell(f"  {error.sentence.worded()}")
            result = dispatch.show(result.run_id)
    return result


def _progress(event: Event) -> None:
    """Prints a line for a step that a model took. Other steps are too quick to need one."""
    if event.data.get("by_model") or event.data.get("author") == "model":
        tell(
            say("command.progress", round=event.round, step=event.type, verdict=event.data.get("verdict", ""))
        )


def _recipe_text(path: Path) -> bytes:
    from qd_recipe.draft import MAX_RECIPE_BYTES

    try:
        with path.open("rb") as file:
            return file.read(MAX_RECIPE_BYTES + 1)
    except OSError as error:
        raise BadInput(say("operations.cannot_read", path=path, cause=cause_of(error))) from None
