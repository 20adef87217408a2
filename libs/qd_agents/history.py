"""Sessions that outlive their history store."""

from collections.abc import Sequence

from qd_runtime.ports import Documents
from qd_transport import History, MemoryHistory, Message


class DurableHistory:
    """Sessions kept in the document store.

    Each addition is a document, named by where it starts. `cache` may lose any session at any time.
    """

    def __init__(self, documents: Documents, cache: History | None) -> None:
        self._documents = documents
        self._cache = MemoryHistory() if cache is None else cache

    async def load(self, session: str) -> Sequence[Message]:
        entries = list(await self._cache.load(session))
        cached = len(entries)
        while document := await self._documents.get("turns", f"{session}.{len(entries)}"):
            entries += map(Message.model_validate, document["messages"])
        if len(entries) > cached:
            await self._cache.append(session, cached, entries[cached:])
        return entries

    async def append(self, session: str, position: int, messages: Sequence[Message]) -> bool:
        document = {"messages": [entry.model_dump(mode="json", exclude_defaults=True) for entry in messages]}
        added = await self._documents.put("turns", f"{session}.{position}", 1, document)
        if added:
            await self._cache.append(session, position, messages)
        return added
