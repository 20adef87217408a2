"""Pricing parcels, exporting and comparing tariffs."""

from __future__ import annotations

import argparse
import json
import re
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from qd_errors import BadInput
from quotedispatch.cli.arguments import Options, Subcommands, add_command, day, output_file
from quotedispatch.cli.output import Exit, say_json, tell, write, write_lines

if TYPE_CHECKING:
    from qd_operations.prices import ExportForm
    from quotedispatch.api import QuoteDispatch

_FORMS = ("json", "csv", "xlsx", "recipe")
_SIDE = r"\s*(\d{1,5}(?:\.\d{1,3})?)\s*"


def add_commands(subcommands: Subcommands) -> None:
    parser = add_command(subcommands, "rate", rate, run=True)
    parser.add_argument("--to", metavar="PLACE", help="a province, city, address, country or zone")
    parser.add_argument("--weight", help="with its unit: 3.2kg, 500g, 1lb")
    parser.add_argument("--size", metavar="LxWxH", type=_size, help="in centimetres: 40x30x20")
    parser.add_argument("--date", type=day, help="the day of sending (default: the tariff's effective date)")
    parser.add_argument("--parcels", metavar="FILE", help="a table of destination and weight_g; prints CSV")
    _add_output_and_draft(parser)

    parser = add_command(subcommands, "export", export, run=True)
    parser.add_argument("--format", choices=_FORMS, help="default: by the ending of --output, else json")
    _add_output_and_draft(parser)

    parser = add_command(subcommands, "diff", diff)
    parser.add_argument("old", metavar="OLD_RUN")
    parser.add_argument("new", metavar="NEW_RUN")
    parser.add_argument("--draft", action="store_true", help="use a run that has not converged")


def rate(dispatch: QuoteDispatch, options: Options) -> int:
    """Price one parcel with its working, or a table of parcels."""
    if options.parcels:
        return _rate_parcels(dispatch, options)
    if not (options.to and options.weight):
        raise BadInput("give --to and --weight, or --parcels")
    if options.output:
        raise BadInput("--output goes with --parcels")
    priced = dispatch.rate(
        options.run, options.to, options.weight, on=options.date, size_cm=options.size, draft=options.draft
    )
    if options.json:
        say_json(priced)
        return Exit.DONE
    write_lines(
        f"No price: {priced.reason}" if priced.price is None else f"{priced.price} {priced.currency}",
        *(
            f"  {step.text}" + (f"  [{' '.join(step.cells)}]" if step.cells else "")
            for step in priced.working
        ),
        *(f"! {caution}" for caution in priced.cautions),
    )
    return Exit.DONE


def export(dispatch: QuoteDispatch, options: Options) -> int:
    """Write a run's tariff for a WMS, or its recipe to edit."""
    ending = options.output and options.output.suffix.lower().lstrip(".")
    form: ExportForm | Literal["recipe"] = options.format or (ending if ending in _FORMS else "json")
    if form == "xlsx" and not options.output:
        raise BadInput("an xlsx needs --output FILE")
    if form == "recipe":
        content = (json.dumps(dispatch.recipe(options.run), ensure_ascii=False, indent=2) + "\n").encode()
    else:
        content = dispatch.export(options.run, form, draft=options.draft)
    write(content, options.output)
    return Exit.DONE


def diff(dispatch: QuoteDispatch, options: Options) -> int:
    """Show which prices moved between two runs. The status is 1 if any did."""
    changes = dispatch.diff(options.old, options.new, draft=options.draft)
    say_json(changes) if options.json else write_lines(*changes.lines())
    differs = changes.moves or changes.added or changes.removed or changes.terms
    return Exit.DIFFERENCES if differs else Exit.DONE


def _rate_parcels(dispatch: QuoteDispatch, options: Options) -> int:
    if options.to or options.weight or options.size or options.json:
        raise BadInput("--parcels prints CSV, and does not go with --to, --weight, --size or --json")
    output = output_file(options, options.parcels)
    priced = dispatch.rate_parcels(options.run, options.parcels, on=options.date, draft=options.draft)
    write(priced.csv, output)
    for caution in priced.cautions:
        tell(f"! {caution}")
    return Exit.DONE


def _add_output_and_draft(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="write here, not to standard output"
    )
    parser.add_argument("--draft", action="store_true", help="use a run that has not converged")


def _size(text: str) -> tuple[Decimal, ...]:
    if found := re.fullmatch(f"{_SIDE}[x×*]{_SIDE}[x×*]{_SIDE}(?:cm)?", text.lower()):
        return tuple(map(Decimal, found.groups()))
    raise argparse.ArgumentTypeError(f"{text!r} is not a size in centimetres such as 40x30x20")
