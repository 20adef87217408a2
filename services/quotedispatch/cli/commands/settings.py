"""An account's figures for the charges that its sheets name without one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qd_messages import say
from quotedispatch.cli.arguments import (
    Options,
    Subcommands,
    add_account,
    add_by,
    add_command,
    day,
    required_account,
)
from quotedispatch.cli.output import Exit, write_json, write_lines
from quotedispatch.cli.wording import helped

if TYPE_CHECKING:
    from qd_operations.account_settings import SettingsShown
    from quotedispatch.api import QuoteDispatch


def add_commands(subcommands: Subcommands) -> None:
    parser = add_command(subcommands, "settings", settings)
    add_account(parser, required=True)

    parser = add_command(subcommands, "set", set_charge)
    parser.add_argument("name", metavar="CHARGE", help=helped("charge"))
    parser.add_argument("figure", metavar="FIGURE", help=helped("figure"))
    parser.add_argument(
        "--from", dest="first", metavar="DATE", type=day, required=True, help=helped("figure_from")
    )
    parser.add_argument("--until", metavar="DATE", type=day, help=helped("figure_until"))
    add_account(parser, required=True)
    add_by(parser)


def settings(dispatch: QuoteDispatch, options: Options) -> int:
    return _show(dispatch.settings(required_account(options)), options)


def set_charge(dispatch: QuoteDispatch, options: Options) -> int:
    figure = None if options.figure.lower() == "none" else options.figure
    account = required_account(options)
    shown = dispatch.set_charge(
        account, options.name, figure, valid_from=options.first, valid_to=options.until, by=options.by
    )
    return _show(shown, options)


def _show(shown: SettingsShown, options: Options) -> int:
    from qd_tariff.charge_wording import show_charge

    if options.json:
        write_json(shown)
    elif shown.charges or shown.settings:
        write_lines(*map(show_charge, shown.charges), *(setting.describe() for setting in shown.settings))
    else:
        write_lines(say("pricing.nothing_to_set", account=shown.account))
    return Exit.DONE
