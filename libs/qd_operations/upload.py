"""A file that a user hands over."""

import os
from pathlib import Path
from typing import NamedTuple

from qd_errors import BadInput
from qd_messages import cause_of, say
from qd_sheets.limits import MAX_FILE_BYTES, check_size

_LONGEST_NAME = 200


class Upload(NamedTuple):
    filename: str
    source: Path | bytes


File = Upload | str | os.PathLike[str]


def as_upload(file: File) -> Upload:
    if not isinstance(file, Upload):
        path = Path(file).absolute()
        try:
            # A pipe can be read only once, and has no size to check first.
            with path.open("rb") as stream:
                file = Upload(path.name, path if path.is_file() else stream.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise BadInput(say("operations.cannot_read", path=file, cause=cause_of(error))) from None
    name = file.filename[-_LONGEST_NAME:].encode(errors="replace").decode()
    size = file.source.stat().st_size if isinstance(file.source, Path) else len(file.source)
    check_size(name, size, MAX_FILE_BYTES)
    return Upload(name, file.source)
