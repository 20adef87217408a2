"""Checking a courier's bill."""

from __future__ import annotations

import argparse
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from qd_errors import BadInput
from quotedispatch.cli.arguments import (
    Options,
    Subcommands,
    account_of,
    add_account,
    add_command,
    output_file,
)
from quotedispatch.cli.output import Exit, say_json, tell, write, write_lines

if TYPE_CHECKING:
    from qd_bills.options import BillOptions
    from quotedispatch.api import QuoteDispatch


def add_commands(subcommands: Subcommands) -> None:
    parser = add_command(subcommands, "check-bill", check_bill)
    parser.add_argument("run", metavar="RUN", nargs="?", help="leave out to price by an account's tariffs")
    parser.add_argument("bill", metavar="BILL")
    add_account(parser)
    add_bill_options(parser)
    parser.add_argument("--own-weight", metavar="COLUMN", help="the warehouse's own weight")
    parser.add_argument("--tolerance", metavar="WEIGHT", help="how much heavier the courier may weigh: 0.2kg")
    parser.add_argument(
        "--prepaid", metavar="AMOUNT", type=_amount, help="what was paid ahead for each waybill"
    )
    parser.add_argument(
        "-o", "--output", metavar="XLSX", type=Path, help="write the differences, for the courier"
    )


def add_bill_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the bill's columns, by header, where they cannot be told")
    group.add_argument("--worksheet", metavar="NAME")
    group.add_argument("--destination", metavar="COLUMN", action="append")
    for role in ("weight", "amount", "date", "waybill"):
        group.add_argument(f"--{role}", metavar="COLUMN")
    group.add_argument("--weight-unit", metavar="UNIT", help="kg, g, lb or oz")


def bill_options_of(options: Options) -> BillOptions:
    from qd_bills.options import BillOptions

    given = {name: getattr(options, name, None) for name in BillOptions.model_fields}
    return BillOptions.model_validate({name: value for name, value in given.items() if value is not None})


def check_bill(dispatch: QuoteDispatch, options: Options) -> int:
    """Price every line of a courier's bill, and report what differs."""
    account = account_of(options)
    if bool(account) == bool(options.run):
        raise BadInput("give a RUN or an account (--warehouse, --express-type, --site), one of the two")
    output = output_file(options, options.bill)
    report, workbook = dispatch.check_bill(
        account or options.run, options.bill, bill_options_of(options), workbook=bool(output), progress=tell
    )
    say_json(report) if options.json else write_lines(report.describe())
    if workbook:
        write(workbook, output)
    return Exit.DONE if report.is_clean else Exit.DIFFERENCES


def _amount(text: str) -> Decimal:
    from qd_text.numbers import parse_number

    if (amount := parse_number(text)) is not None and amount >= 0:
        return amount
    raise argparse.ArgumentTypeError(f"{text!r} is not an amount such as 3.5")
