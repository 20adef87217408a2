"""An account's timeline, its dates, and who did what."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from qd_errors import BadInput
from qd_messages import say
from quotedispatch.cli.arguments import (
    Options,
    Subcommands,
    account_of,
    add_account,
    add_command,
    add_decision,
    day,
    required_account,
)
from quotedispatch.cli.commands.runs import finish, show_preview
from quotedispatch.cli.output import Exit, write_json, write_lines, write_result
from quotedispatch.cli.wording import helped

if TYPE_CHECKING:
    from quotedispatch.api import QuoteDispatch


def add_commands(subcommands: Subcommands) -> None:
    add_account(add_command(subcommands, "timeline", timeline), required=True)

    parser = add_command(subcommands, "dates", dates, run=True)
    parser.add_argument("--effective", metavar="DATE", type=day, help=helped("first_day"))
    parser.add_argument("--ends", metavar="DATE", type=_last_day, help=helped("last_day"))
    add_decision(parser)

    add_account(add_command(subcommands, "recheck", recheck))
    add_decision(add_command(subcommands, "reread", reread, run=True))

    parser = add_command(subcommands, "log", log)
    parser.add_argument("run", metavar="RUN", nargs="?", help=helped("run_of_log"))
    add_account(parser)


def timeline(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.timelines import timeline_lines

    found = dispatch.timeline(required_account(options))
    if options.json:
        write_json(found)
    else:
        write_lines(*timeline_lines(found, say("command.timeline")))
    return Exit.DONE


def dates(dispatch: QuoteDispatch, options: Options) -> int:
    if options.dry_run:
        return show_preview(dispatch.timeline_after(options.run, "change"), options)
    result = dispatch.change_dates(
        options.run, effective=options.effective, ends=options.ends, by=options.by, version=options.if_version
    )
    return finish(dispatch, result, options)


def recheck(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.timelines import recheck_lines

    found = dispatch.recheck(account=account_of(options))
    write_result(found, recheck_lines, options.json)
    return Exit.DIFFERENCES if found.doubtful else Exit.DONE


def reread(dispatch: QuoteDispatch, options: Options) -> int:
    if options.dry_run:
        return show_preview(dispatch.timeline_after(options.run, "change"), options)
    return finish(dispatch, dispatch.reread(options.run, by=options.by, version=options.if_version), options)


def log(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.timelines import log_lines

    account = account_of(options)
    if bool(account) == bool(options.run):
        raise BadInput(say("command.run_or_account"))
    deeds = dispatch.log(account or options.run)
    write_result(deeds, log_lines, options.json)
    return Exit.DONE


def _last_day(text: str) -> date | str:
    return text if text == "never" else day(text)
