"""The command's two streams. Text from a sheet never reaches a terminal as a control sequence."""

import codecs
import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from qd_errors import BadInput
from qd_messages import cause_of, say, verbatim
from quotedispatch.cli.safe_writing import replace_file

if TYPE_CHECKING:
    from pydantic import BaseModel

Result = TypeVar("Result", bound="BaseModel | Sequence[BaseModel]")

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Exit(IntEnum):
    DONE = 0
    DIFFERENCES = 1
    BAD_INPUT = 2
    AWAITING_ANSWERS = 3
    NOT_CONVERGED = 4
    INTERRUPTED = 130


def write_lines(*lines: str) -> None:
    print(_CONTROL.sub(" ", _worded(lines)))


def tell(*lines: str) -> None:
    """Prints progress or an error on standard error."""
    print(_CONTROL.sub(" ", _worded(lines)), file=sys.stderr, flush=True)


def _worded(lines: Sequence[str]) -> str:
    return "\n".join(verbatim(line).worded() for line in lines)


def write_json(document: "BaseModel | Sequence[BaseModel]") -> None:
    if isinstance(document, Sequence):
        text = f"[{','.join(record.model_dump_json() for record in document)}]"
    else:
        text = document.model_dump_json()
    print(_CONTROL.sub(lambda found: json.dumps(found[0])[1:-1], text))


def write_result(result: Result, view: Callable[[Result], Iterable[str]], as_json: bool) -> None:
    """Prints the result as JSON, or as the lines that `view` makes of it."""
    if as_json:
        write_json(result)
    else:
        write_lines(*view(result))


def write(content: bytes, path: Path | None) -> None:
    """Writes to the file, or to standard output if there is none.

    A CSV file gets the byte order mark that Excel needs.
    """
    try:
        if path:
            needs_mark = path.suffix.lower() == ".csv" and not content.startswith(codecs.BOM_UTF8)
            replace_file(path, codecs.BOM_UTF8 + content if needs_mark else content)
            tell(say("pricing.wrote", path=path))
        elif sys.stdout.isatty():
            write_lines(content.decode("utf-8-sig").replace("\r\n", "\n").rstrip())
        else:
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        where = path or say("pricing.standard_output")
        raise BadInput(say("pricing.cannot_write", path=where, why=cause_of(error))) from None
