"""Writes docs/commands.md from the command's own parser: `python -m tests.manual.reference`."""

import argparse
from pathlib import Path

from quotedispatch.cli import build_parser

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
HEAD = """# Commands

This page is generated from the command. RUN is a run's id, or any unambiguous start of it. With `--json`,
standard output is one JSON document and progress goes to standard error. With `QUOTEDISPATCH_SERVER` and
`QUOTEDISPATCH_TOKEN` set, the commands talk to a [gateway](gateway.md).

| Exit status | Meaning |
|---|---|
| 0 | done |
| 1 | a check found differences: `diff`, `check-bill`, `doctor`, or a failed gate |
| 2 | bad input or usage, or a store or server that cannot be reached |
| 3 | the run awaits answers |
| 4 | the run did not converge |
"""


def sections(parser):
    shown = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from sections(command)
            return
        if action.dest != "help":
            shown.append(action)
    yield f"\n## {parser.prog.removeprefix('quotedispatch ')}\n\n{parser.description}\n\n"
    for action in shown:
        value = "|".join(action.choices) if action.choices else action.metavar or action.dest.upper()
        values = [] if action.nargs == 0 else [value]
        names = [[name] for name in action.option_strings if name.startswith("--")] or [[]]
        spellings = " or ".join(f"`{' '.join(name + values)}`" for name in names)
        yield f"- {spellings}{': ' + action.help if action.help else ''}\n"


def reference():
    return HEAD + "".join(sections(build_parser()))


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
