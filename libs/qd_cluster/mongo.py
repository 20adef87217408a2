"""`Documents` in MongoDB. The only file that knows Motor: `pymongo.AsyncMongoClient` can take its place."""

import hashlib
import re
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Self

from bson.errors import InvalidDocument
from motor.motor_asyncio import AsyncIOMotorClient, AsyncIOMotorDatabase
from pymongo import IndexModel, ReturnDocument
from pymongo.errors import (
    ConfigurationError,
    ConnectionFailure,
    DocumentTooLarge,
    DuplicateKeyError,
    PyMongoError,
)

from qd_cluster.outage import outage_of
from qd_errors import BadInput, TooLarge, Unavailable
from qd_messages import say
from qd_runtime.migration import upgrade
from qd_runtime.ports import FORMAT_VERSION, INDEXES, LAST_TEXT, Document

_PATIENCE_MS = 10_000
# Half of what one document may hold.
_PART_BYTES = 8 * 1024 * 1024
_TOO_LARGE = 10334
_OWN_FIELDS = {"_id": False, "_version": False}


class MongoDocuments:
    def __init__(self, database: AsyncIOMotorDatabase[Document]) -> None:
        self._database = database

    @classmethod
    @asynccontextmanager
    async def connect(cls, url: str) -> AsyncIterator[Self]:
        try:
            client: AsyncIOMotorClient[Document] = AsyncIOMotorClient(
                url,
                # A message is acknowledged on the strength of a write, so no crash or failover may undo one.
                w="majority",
                journal=True,
                serverSelectionTimeoutMS=_PATIENCE_MS,
                socketTimeoutMS=3 * _PATIENCE_MS,
            )
        except (ConfigurationError, ValueError):
            raise BadInput(
                say("servers.bad_address", variable="QUOTEDISPATCH_MONGO_URL", server="MongoDB")
            ) from None
        try:
            yield await cls.opened(client.get_default_database("quotedispatch"))
        finally:
            client.close()

    @classmethod
    async def opened(cls, database: AsyncIOMotorDatabase[Document]) -> Self:
        """The documents of this database, indexed and in this release's format."""
        documents = cls(database)
        await documents._prepare()
        await upgrade(documents)
        return documents

    async def ping(self) -> None:
        with _faults_named():
            await self._database.command("ping")

    async def format(self) -> int:
        found = await self.get("format", "format")
        return int(found["version"]) if found else FORMAT_VERSION

    async def set_format(self, version: int) -> None:
        with _faults_named():
            await self._database.format.update_one({"_id": "format"}, {"$max": {"version": version}})

    async def get(self, collection: str, key: str) -> Document | None:
        with _faults_named():
            return await self._database[collection].find_one({"_id": key}, _OWN_FIELDS)

    async def put(self, collection: str, key: str, version: int, document: Document) -> bool:
        older, newer = {"_id": key, "_version": {"$lt": version}}, {**document, "_version": version}
        with _faults_named():
            try:
                await self._database[collection].replace_one(older, newer, upsert=True)
            except DuplicateKeyError:
                # An upsert is not atomic: the key may just have been taken by an older version.
                return bool((await self._database[collection].replace_one(older, newer)).matched_count)
        return True

    async def find(
        self,
        collection: str,
        where: Mapping[str, str],
        order: str,
        *,
        below: str | None = None,
        words: Sequence[str] = (),
        limit: int,
    ) -> list[Document]:
        conditions: Document = {order: {"$lt": below or LAST_TEXT}, **where}
        if words:
            conditions["words"] = {"$all": [re.compile(re.escape(word)) for word in words]}
        query = {f"index.{name}": condition for name, condition in conditions.items()}
        with _faults_named():
            found = self._database[collection].find(query, _OWN_FIELDS)
            return await found.sort(f"index.{order}", -1).limit(limit).to_list()

    async def keys_starting(self, collection: str, start: str, limit: int) -> list[str]:
        with _faults_named():
            found = self._database[collection].find(
                {"_id": {"$gte": start, "$lt": start + LAST_TEXT}}, ["_id"]
            )
            return [document["_id"] async for document in found.limit(limit)]

    async def get_payload(self, ref: str) -> bytes | None:
        with _faults_named():
            head = await self._database.payloads.find_one({"_id": ref})
            if head is None:
                return None
            rest = [await self._database.payload_parts.find_one({"_id": key}) for key in head["parts"]]
        return b"".join(part["content"] for part in [head, *rest] if part) if all(rest) else None

    async def put_payload(self, ref: str, content: bytes) -> None:
        parts = [
            content[start : start + _PART_BYTES] for start in range(_PART_BYTES, len(content), _PART_BYTES)
        ]
        keys = [hashlib.sha256(part).hexdigest() for part in parts]
        for key, part in zip(keys, parts, strict=True):
            await self._keep("payload_parts", key, {"content": part})
        # Written last, so that a payload that can be found is whole.
        await self._keep("payloads", ref, {"content": content[:_PART_BYTES], "parts": keys})

    async def _keep(self, collection: str, key: str, fields: Document) -> None:
        with _faults_named():
            await self._database[collection].update_one({"_id": key}, {"$setOnInsert": fields}, upsert=True)

    async def _prepare(self) -> None:
        with _faults_named():
            found = await self._database.format.find_one_and_update(
                {"_id": "format"},
                {"$setOnInsert": {"version": FORMAT_VERSION}},
                upsert=True,
                return_document=ReturnDocument.AFTER,
            )
            if found["version"] > FORMAT_VERSION:
                raise BadInput(say("servers.later_format", version=found["version"]))
            for collection, indexes in INDEXES.items():
                if models := [IndexModel([f"index.{name}" for name in names]) for names in indexes]:
                    await self._database[collection].create_indexes(models)


@contextmanager
def _faults_named() -> Iterator[None]:
    try:
        with outage_of("MongoDB", ConnectionFailure):
            yield
    except (PyMongoError, InvalidDocument, OverflowError, UnicodeEncodeError) as error:
        # The driver lets through what is less than 16 KB over, and then the server refuses it.
        if isinstance(error, DocumentTooLarge) or getattr(error, "code", None) == _TOO_LARGE:
            raise TooLarge(say("servers.record_too_large")) from None
        if not isinstance(error, PyMongoError):
            raise BadInput(say("servers.record_refused", cause=str(error)[:200])) from None
        raise Unavailable(
            say("servers.cannot_use", server="MongoDB", cause=str(error).partition(", full error")[0])
        ) from error
