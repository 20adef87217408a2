"""Pricing parcels, exporting and comparing tariffs."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from qd_errors import BadInput
from qd_messages import say
from quotedispatch.cli.arguments import (
    Options,
    Subcommands,
    account_of,
    add_account,
    add_command,
    day,
    output_file,
)
from quotedispatch.cli.output import Exit, tell, write, write_json, write_lines, write_result
from quotedispatch.cli.wording import helped

if TYPE_CHECKING:
    from datetime import date

    from qd_operations.exports import ExportForm
    from qd_operations.parcel_lists import PricedParcels
    from qd_runtime.accounts import Account
    from quotedispatch.api import QuoteDispatch

_FORMS: tuple[ExportForm | Literal["recipe"], ...] = ("json", "csv", "xlsx", "recipe")
_TABLES = ("rows", "zones", "charges", "weighing")
_ONLY_FOR_A_FILE = ("output", "length", "width", "height", "weight_unit", "tariff_by", "markup")


def add_commands(subcommands: Subcommands) -> None:
    _add_rate(add_command(subcommands, "rate", rate))

    parser = add_command(subcommands, "export", export)
    _add_run_or_account(parser)
    parser.add_argument("--format", choices=_FORMS, help=helped("format"))
    parser.add_argument("--table", choices=_TABLES, default="rows", help=helped("table"))
    parser.add_argument("--date", type=day, help=helped("day_of_export"))
    parser.add_argument("--freight-only", action="store_true", help=helped("freight_only"))
    _add_output_and_draft(parser)

    parser = add_command(subcommands, "diff", diff)
    parser.add_argument("old", metavar="OLD_RUN")
    parser.add_argument("new", metavar="NEW_RUN")
    parser.add_argument("--draft", action="store_true", help=helped("draft"))


def _add_rate(parser: argparse.ArgumentParser) -> None:
    _add_run_or_account(parser)
    parcel = parser.add_argument_group(
        helped("parcel"), "With --parcels, each of these names a column instead."
    )
    parcel.add_argument(
        "--destination",
        "--to",
        dest="to",
        metavar="PLACE",
        action="append",
        default=[],
        help=helped("to"),
    )
    parcel.add_argument("--postcode", help=helped("postcode"))
    parcel.add_argument("--weight", help=helped("weight"))
    parcel.add_argument("--size", metavar="LxWxH", help=helped("size"))
    parcel.add_argument("--flags", "--flag", dest="flag", action="append", default=[], help=helped("flag"))
    parcel.add_argument("--date", help=helped("day_of_sending"))
    table = parser.add_argument_group(helped("parcel_file"))
    table.add_argument("--parcels", metavar="FILE", help=helped("parcels"))
    for side in ("length", "width", "height"):
        table.add_argument(f"--{side}", metavar="COLUMN", help=helped(side))
    table.add_argument("--weight-unit", metavar="UNIT", help=helped("unit_of_weights"))
    table.add_argument("--tariff-by", metavar="COLUMN", help=helped("tariff_by"))
    table.add_argument("--markup", action="append", default=[], help=helped("markup"))
    _add_output_and_draft(parser)


def rate(dispatch: QuoteDispatch, options: Options) -> int:
    from qd_tariff.flags import flags_in
    from qd_tariff.sizes import parse_size
    from quotedispatch.cli.views.prices import price_lines

    if options.parcels:
        return _rate_parcels(dispatch, options)
    if not ((options.to or options.postcode) and options.weight):
        raise BadInput(say("pricing.parcel_needed"))
    if stray := next((name for name in _ONLY_FOR_A_FILE if getattr(options, name)), None):
        raise BadInput(say("pricing.needs_parcels", option=f"--{stray.replace('_', '-')}"))
    size = parse_size(options.size) if options.size else None
    if options.size and not size:
        raise BadInput(say("pricing.not_a_size", text=options.size[:40]))
    if options.date and not _as_day(options.date):
        raise BadInput(say("pricing.not_a_date", text=options.date[:40]))
    priced = dispatch.rate(
        _run_or_account(options),
        " ".join(options.to),
        options.weight,
        postcode=options.postcode or "",
        on=_as_day(options.date),
        size_cm=size,
        flags=[flag for given in options.flag for flag in flags_in(given)],
        draft=options.draft,
    )
    write_result(priced, price_lines, options.json)
    return Exit.DONE


def export(dispatch: QuoteDispatch, options: Options) -> int:
    form: ExportForm | Literal["recipe"] = options.format or _form_of(options.output) or "json"
    source = _run_or_account(options)
    if form == "xlsx" and not options.output:
        raise BadInput(say("pricing.xlsx_needs_file"))
    if form == "recipe":
        run = source if isinstance(source, str) else dispatch.current(source, options.date).run_id
        write(
            (json.dumps(dispatch.recipe(run), ensure_ascii=False, indent=2) + "\n").encode(), options.output
        )
        return Exit.DONE
    table, freight_only = options.table, options.freight_only
    if isinstance(source, str):
        content = dispatch.export(
            source, form, draft=options.draft, on=options.date, table=table, freight_only=freight_only
        )
    else:
        content = dispatch.current_tariff(source, options.date, form, table=table, freight_only=freight_only)
    write(content, options.output)
    return Exit.DONE


def diff(dispatch: QuoteDispatch, options: Options) -> int:
    changes = dispatch.diff(options.old, options.new, draft=options.draft)
    if options.json:
        write_json(changes)
    else:
        write_lines(*changes.lines())
    return Exit.DIFFERENCES if changes.has_changes else Exit.DONE


def _rate_parcels(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.prices import total_lines

    output = output_file(options, options.parcels)
    if options.json and not output:
        raise BadInput(say("pricing.json_needs_file"))
    priced = _priced_parcels(dispatch, options, workbook=_form_of(output) == "xlsx")
    write(priced.workbook or priced.csv, output)
    if options.json:
        write_json(priced.totals)
    tell(*total_lines(priced.totals, priced.cautions))
    return Exit.DONE


def _priced_parcels(dispatch: QuoteDispatch, options: Options, *, workbook: bool) -> PricedParcels:
    from qd_tariff.parcel_options import ParcelOptions

    on = _as_day(options.date)
    same_name = ("postcode", "weight", "weight_unit", "size", "length", "width", "height", "markup")
    columns = ParcelOptions(
        destination=options.to,
        date_column=None if on else options.date,
        flags=next(iter(options.flag), None),
        **{name: getattr(options, name) for name in same_name},
    )
    if not options.tariff_by:
        return dispatch.rate_parcels(
            _run_or_account(options), options.parcels, columns, on=on, draft=options.draft, workbook=workbook
        )
    if options.run:
        raise BadInput(say("pricing.run_or_column"))
    ids = {name: getattr(options, name) for name in ("warehouse", "express_type", "site")}
    return dispatch.rate_parcels_by_column(
        options.parcels, options.tariff_by, columns, on=on, workbook=workbook, **ids
    )


def _add_run_or_account(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", nargs="?", help=helped("run_or_account"))
    add_account(parser)


def _run_or_account(options: Options) -> str | Account:
    run: str | None = options.run
    account = account_of(options)
    if (run and account) or not (chosen := run or account):
        raise BadInput(say("pricing.run_or_account"))
    return chosen


def _add_output_and_draft(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help=helped("output"))
    parser.add_argument("--draft", action="store_true", help=helped("draft"))


def _form_of(path: Path | None) -> ExportForm | Literal["recipe"] | None:
    return next((form for form in _FORMS if path and path.suffix.lower() == f".{form}"), None)


def _as_day(text: str | None) -> date | None:
    from qd_text.dates import parse_date

    return parse_date(text) if text else None
