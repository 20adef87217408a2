"""Writing a file so that a failure halfway leaves the old one whole."""

import os
import shutil
import uuid
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    """Writes the content beside the file, and only then puts it in the file's place."""
    if path.exists() and not path.is_file():
        # A device or a pipe has no old content, and must not be replaced.
        path.write_bytes(content)
        return
    target = path.resolve()
    unfinished = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with unfinished.open("xb") as file:
            if target.exists():
                # A file that may not be written may not be replaced either.
                target.open("ab").close()
                shutil.copymode(target, unfinished)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
