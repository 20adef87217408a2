"""Promoting a run, and an account's assets and current tariff."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qd_errors import BadInput
from qd_messages import say
from quotedispatch.cli.arguments import (
    Options,
    Subcommands,
    add_account,
    add_by,
    add_command,
    add_decision,
    day,
    required_account,
)
from quotedispatch.cli.commands.bills import add_bill_options, bill_options_of
from quotedispatch.cli.commands.runs import show_preview, show_result
from quotedispatch.cli.output import Exit, write_json, write_lines, write_result
from quotedispatch.cli.wording import helped

if TYPE_CHECKING:
    from qd_runtime.accounts import AssetHistory
    from quotedispatch.api import QuoteDispatch


def add_commands(subcommands: Subcommands) -> None:
    parser = add_command(subcommands, "promote", promote, run=True)
    add_decision(parser)
    evidence = parser.add_mutually_exclusive_group()
    evidence.add_argument("--golden", metavar="FILE", help=helped("golden"))
    evidence.add_argument("--bill", metavar="FILE", help=helped("bill"))
    parser.add_argument("--leave-out", metavar="ID", action="append", default=[], help=helped("leave_out"))
    add_bill_options(parser)

    parser = add_command(subcommands, "current", current)
    add_account(parser, required=True)
    parser.add_argument("--date", type=day, help=helped("today"))

    add_decision(add_command(subcommands, "withdraw", withdraw, run=True))

    purpose = helped("assets")
    group = subcommands.add_parser("assets", help=purpose, description=purpose).add_subparsers(required=True)
    parser = add_command(group, "list", list_assets)
    parser.add_argument("--search", metavar="WORDS", default="", help=helped("search_accounts"))
    add_account(add_command(group, "history", history), required=True)
    for name, act in (("show", show_asset), ("rollback", roll_back), ("revoke", revoke)):
        parser = add_command(group, name, act)
        add_account(parser, required=True)
        parser.add_argument("--version", metavar="N", type=int, help=helped("asset_version"))
        if act is not show_asset:
            add_by(parser)
        if act is revoke:
            parser.add_argument("--dry-run", action="store_true", help=helped("dry_run"))


def promote(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.assets import promotion_lines

    if options.dry_run:
        return show_preview(dispatch.timeline_after(options.run, "confirm"), options)
    if not (options.by or options.golden or options.bill):
        raise BadInput(say("command.say_why"))
    promotion = dispatch.promote(
        options.run,
        by=options.by,
        golden=options.golden,
        bill=options.bill,
        bill_options=bill_options_of(options) if options.bill else None,
        leave_out=options.leave_out,
        version=options.if_version,
    )
    if options.json:
        write_json(promotion)
    else:
        write_lines(*promotion_lines(promotion), *_timeline_now(dispatch, promotion.run_id))
    return Exit.DONE if promotion.promoted else Exit.DIFFERENCES


def current(dispatch: QuoteDispatch, options: Options) -> int:
    return show_result(dispatch.current(required_account(options), options.date), options)


def withdraw(dispatch: QuoteDispatch, options: Options) -> int:
    if options.dry_run:
        return show_preview(dispatch.timeline_after(options.run, "withdraw"), options)
    result = dispatch.withdraw(options.run, by=options.by, version=options.if_version)
    if options.json:
        write_json(result)
    else:
        write_lines(say("command.withdrawn", run=result.run_id[:8]), *_timeline_now(dispatch, result.run_id))
    return Exit.DONE


def list_assets(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.assets import asset_list

    histories = dispatch.assets(search=options.search)
    write_result(histories, asset_list, options.json)
    return Exit.DONE


def show_asset(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.assets import asset_lines

    view = dispatch.asset(required_account(options), options.version)
    write_result(view, asset_lines, options.json)
    return Exit.DONE


def history(dispatch: QuoteDispatch, options: Options) -> int:
    return _show_history(dispatch.history(required_account(options)), options)


def roll_back(dispatch: QuoteDispatch, options: Options) -> int:
    return _show_history(
        dispatch.roll_back(required_account(options), options.version, by=options.by), options
    )


def revoke(dispatch: QuoteDispatch, options: Options) -> int:
    if options.dry_run:
        return show_preview(
            dispatch.timeline_after_revoking(required_account(options), options.version), options
        )
    return _show_history(dispatch.revoke(required_account(options), options.version, by=options.by), options)


def _timeline_now(dispatch: QuoteDispatch, run: str) -> list[str]:
    from quotedispatch.cli.views.timelines import timeline_lines

    account = dispatch.show(run).account
    return ["", *timeline_lines(dispatch.timeline(account), say("command.timeline"))] if account else []


def _show_history(found: AssetHistory, options: Options) -> int:
    from quotedispatch.cli.views.assets import history_lines

    write_result(found, history_lines, options.json)
    return Exit.DONE
