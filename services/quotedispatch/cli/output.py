"""The command's two streams. Text from a sheet never reaches a terminal as a control sequence."""

import json
import re
import sys
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

from qd_errors import BadInput
from qd_messages import verbatim

if TYPE_CHECKING:
    from pydantic import BaseModel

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
    """Progress and errors, on standard error."""
    print(_CONTROL.sub(" ", _worded(lines)), file=sys.stderr, flush=True)


def _worded(lines: Sequence[str]) -> str:
    return "\n".join(verbatim(line).worded() for line in lines)


def say_json(document: "BaseModel | Sequence[BaseModel]") -> None:
    if isinstance(document, Sequence):
        text = f"[{','.join(record.model_dump_json() for record in document)}]"
    else:
        text = document.model_dump_json()
    print(_CONTROL.sub(lambda found: json.dumps(found[0])[1:-1], text))


def write(content: bytes, path: Path | None) -> None:
    """To the file, or to standard output if there is none."""
    if path is None:
        if sys.stdout.isatty():
            write_lines(content.decode("utf-8-sig").replace("\r\n", "\n").rstrip())
        else:
            sys.stdout.buffer.write(content)
        return
    try:
        path.write_bytes(content)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
    tell(f"Wrote {path}")
