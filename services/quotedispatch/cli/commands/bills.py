"""Checking a courier's bill, and comparing tariffs on a list of parcels."""

from __future__ import annotations

import argparse
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from qd_errors import BadInput
from qd_messages import LANGUAGES, say
from quotedispatch.cli.arguments import (
    Options,
    Subcommands,
    account_of,
    add_account,
    add_command,
    output_file,
)
from quotedispatch.cli.output import Exit, tell, write, write_json, write_lines, write_result
from quotedispatch.cli.wording import helped

if TYPE_CHECKING:
    from qd_bills.options import BillOptions, TableForm
    from quotedispatch.api import QuoteDispatch

_PARCEL_ROLES = ("weight", "postcode", "size", "length", "width", "height", "flags")


def add_commands(subcommands: Subcommands) -> None:
    parser = add_command(subcommands, "check-bill", check_bill)
    parser.add_argument("run", metavar="RUN", nargs="?", help=helped("run_of_bill"))
    parser.add_argument("bill", metavar="BILL")
    parser.add_argument(
        "--shipments",
        metavar="FILE",
        nargs="+",
        action="extend",
        default=[],
        help=helped("shipments"),
    )
    parser.add_argument("--tolerance", metavar="WEIGHT", help=helped("tolerance"))
    parser.add_argument("--prepaid", metavar="AMOUNT", type=_amount, help=helped("prepaid"))
    parser.add_argument("-o", "--output", metavar="XLSX", type=Path, help=helped("claim"))
    parser.add_argument("--claim-language", choices=LANGUAGES, help=helped("claim_language"))
    parser.add_argument("--full", metavar="XLSX", type=Path, help=helped("full"))
    add_account(parser)
    add_bill_options(parser).add_argument("--own-weight", metavar="COLUMN", help=helped("own_weight"))
    group = parser.add_argument_group(helped("shipment_columns"))
    group.add_argument("--shipments-destination", metavar="COLUMN", action="append")
    for role in ("waybill", "weight", "courier", "merchant"):
        group.add_argument(f"--shipments-{role}", metavar="COLUMN")
    _add_compare(add_command(subcommands, "compare", compare))


def _add_compare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", nargs="+", help=helped("compared_runs"))
    parser.add_argument("--parcels", metavar="FILE", required=True, help=helped("compared_parcels"))
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help=helped("compared_output"))
    group = parser.add_argument_group(helped("list_columns"))
    group.add_argument("--destination", metavar="COLUMN", action="append", default=[])
    for role in _PARCEL_ROLES:
        group.add_argument(f"--{role}", metavar="COLUMN")
    group.add_argument("--weight-unit", metavar="UNIT", help=helped("units"))


def add_bill_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group(helped("bill_columns"))
    group.add_argument("--worksheet", metavar="NAME")
    group.add_argument("--destination", metavar="COLUMN", action="append")
    group.add_argument("--amount", metavar="COLUMN", action="append", help=helped("amounts"))
    for role in ("weight", "date", "waybill"):
        group.add_argument(f"--{role}", metavar="COLUMN")
    group.add_argument("--kind", metavar="COLUMN", help=helped("kind"))
    group.add_argument("--weight-unit", metavar="UNIT", help=helped("units"))
    group.add_argument("--year", type=int, help=helped("year"))
    return group


def bill_options_of(options: Options) -> BillOptions:
    from qd_bills.options import BillOptions

    given = {name: getattr(options, name, None) for name in BillOptions.model_fields}
    return BillOptions.model_validate({name: value for name, value in given.items() if value is not None})


def check_bill(dispatch: QuoteDispatch, options: Options) -> int:
    from qd_operations.upload import as_upload

    account = account_of(options)
    if bool(account) == bool(options.run):
        raise BadInput(say("bills.run_or_account"))
    for path in (options.output, options.full):
        output_file(argparse.Namespace(output=path), options.bill, *options.shipments)
    bill, *shipments = map(as_upload, (options.bill, *options.shipments))
    check = partial(
        dispatch.check_bill, account or options.run, bill, bill_options_of(options), shipments=shipments
    )
    outputs = [(path, is_full) for path, is_full in ((options.output, False), (options.full, True)) if path]
    for path, is_full in outputs:
        report, content = check(workbook=True, full=is_full, form=_form_of(path), progress=tell)
        write(content or b"", path)
    if not outputs:
        report = check(progress=tell).report
    if options.json:
        write_json(report)
    else:
        write_lines(report.describe())
    return Exit.DONE if report.is_clean else Exit.DIFFERENCES


def compare(dispatch: QuoteDispatch, options: Options) -> int:
    from qd_tariff.parcel_options import ParcelOptions
    from quotedispatch.cli.views.costs import cost_lines

    output = output_file(options, options.parcels)
    named = {name: getattr(options, name) for name in (*_PARCEL_ROLES, "destination", "weight_unit")}
    form = _form_of(output) if output else None
    report, content = dispatch.compare(options.runs, options.parcels, ParcelOptions(**named), form=form)
    if output:
        write(content or b"", output)
    write_result(report, cost_lines, options.json)
    return Exit.DONE


def _form_of(path: Path) -> TableForm:
    return "csv" if path.suffix.lower() == ".csv" else "xlsx"


def _amount(text: str) -> Decimal:
    from qd_text.numbers import parse_number

    if (amount := parse_number(text)) is not None and amount >= 0:
        return amount
    raise argparse.ArgumentTypeError(say("bills.bad_amount", text=repr(text)).worded())
