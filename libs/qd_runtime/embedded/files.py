"""`Files` in memory. A file on disk is not copied: its owner still has it."""

from pathlib import Path

from qd_errors import NotFound
from qd_messages import say


class MemoryFiles:
    def __init__(self) -> None:
        self._files: dict[str, Path | bytes] = {}

    async def put(self, name: str, source: Path | bytes) -> None:
        self._files[name] = source

    async def get(self, name: str) -> Path | bytes:
        if name not in self._files:
            raise NotFound(say("operations.file_gone"))
        return self._files[name]

    async def delete(self, name: str) -> None:
        self._files.pop(name, None)

    def clear(self) -> None:
        self._files.clear()
