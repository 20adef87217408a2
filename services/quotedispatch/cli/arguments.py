"""The options that several commands share."""

import argparse
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from qd_errors import BadInput
from qd_messages import say
from quotedispatch.cli.wording import helped, purpose_of

if TYPE_CHECKING:
    from qd_runtime.accounts import Account
    from quotedispatch.api import QuoteDispatch

Subcommands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Options = argparse.Namespace


def add_command(
    subcommands: Subcommands,
    name: str,
    act: Callable[["QuoteDispatch", Options], int],
    *,
    run: bool = False,
    json: bool = True,
) -> argparse.ArgumentParser:
    """A command that acts through the API."""

    def connected(options: Options) -> int:
        from quotedispatch.api import QuoteDispatch

        with QuoteDispatch() as dispatch:
            return act(dispatch, options)

    parser = subcommands.add_parser(name, help=purpose_of(act), description=purpose_of(act))
    parser.set_defaults(act=connected)
    if run:
        parser.add_argument("run", metavar="RUN", help=helped("run"))
    if json:
        parser.add_argument("--json", action="store_true", help=helped("json"))
    return parser


def add_account(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    group = parser.add_argument_group(helped("account"))
    group.add_argument("--warehouse", metavar="W", required=required, help=helped("warehouse"))
    group.add_argument("--express-type", metavar="E", required=required, help=helped("express_type"))
    group.add_argument("--site", metavar="S", required=required, help=helped("site"))


def add_by(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--by", metavar="NAME", default="", help=helped("by"))


def add_decision(parser: argparse.ArgumentParser) -> None:
    """Adds the options of a command that may change the account's timeline."""
    add_by(parser)
    parser.add_argument("--dry-run", action="store_true", help=helped("dry_run"))
    parser.add_argument("--if-version", metavar="N", type=int, help=helped("if_version"))


def account_of(options: Options) -> "Account | None":
    from qd_runtime.accounts import Account

    return Account.from_ids(options.warehouse, options.express_type, options.site)


def required_account(options: Options) -> "Account":
    if account := account_of(options):
        return account
    raise BadInput(say("command.name_the_account"))


def day(text: str) -> date:
    from qd_text.dates import parse_date

    if found := parse_date(text):
        return found
    raise argparse.ArgumentTypeError(say("command.not_a_date", text=text).worded())


def output_file(options: Options, *inputs: str | None) -> Path | None:
    """The path of `--output`. One that would write over a file that the command reads is refused."""
    path: Path | None = options.output
    if path and any(given and Path(given).resolve() == path.resolve() for given in inputs):
        raise BadInput(say("command.output_is_input", path=path))
    return path
