"""`Documents` in one SQLite file, which several commands may use at once."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qd_errors import BadInput, Unavailable
from qd_messages import say
from qd_runtime.ports import FORMAT_VERSION, INDEXES, LAST_TEXT, Document

_BUSY_SECONDS = 30


def _field(name: str) -> str:
    return f"json_extract(fields, '$.{name}')"


def _schema() -> Iterator[str]:
    """Statements that add whatever tables and indexes a file lacks."""
    yield "CREATE TABLE IF NOT EXISTS payloads (ref TEXT PRIMARY KEY, content BLOB NOT NULL)"
    for collection, indexes in INDEXES.items():
        yield (
            f"CREATE TABLE IF NOT EXISTS {collection} "
            "(key TEXT PRIMARY KEY, version INTEGER NOT NULL, fields TEXT NOT NULL, body TEXT NOT NULL)"
        )
        for names in indexes:
            fields = ", ".join(map(_field, names))
            yield f"CREATE INDEX IF NOT EXISTS {collection}_{'_'.join(names)} ON {collection} ({fields})"


class SqliteDocuments:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._faults_named():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def close(self) -> None:
        self._db.close()

    async def format(self) -> int:
        with self._faults_named():
            return self._format()

    async def set_format(self, version: int) -> None:
        self._rows(f"PRAGMA user_version = {version}")

    async def get(self, collection: str, key: str) -> Document | None:
        rows = self._rows(f"SELECT body FROM {collection} WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else None

    async def put(self, collection: str, key: str, version: int, document: Document) -> bool:
        statement = (
            f"INSERT INTO {collection} VALUES (?1, ?2, ?3, ?4) ON CONFLICT (key) "
            "DO UPDATE SET version = ?2, fields = ?3, body = ?4 WHERE version < ?2"
        )
        values = (key, version, json.dumps(document.get("index", {})), json.dumps(document))
        with self._faults_named():
            return self._db.execute(statement, values).rowcount == 1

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
        conditions = [f"{_field(name)} = ?" for name in where] + [
            f"instr({_field('words')}, ?)" for _ in words
        ]
        matching = " AND ".join([*conditions, f"{_field(order)} < ?"])
        query = f"SELECT body FROM {collection} WHERE {matching} ORDER BY {_field(order)} DESC LIMIT ?"
        rows = self._rows(query, *where.values(), *words, below or LAST_TEXT, limit)
        return [json.loads(body) for (body,) in rows]

    async def keys_starting(self, collection: str, start: str, limit: int) -> list[str]:
        query = f"SELECT key FROM {collection} WHERE key >= ? AND key < ? LIMIT ?"
        return [key for (key,) in self._rows(query, start, start + LAST_TEXT, limit)]

    async def get_payload(self, ref: str) -> bytes | None:
        rows = self._rows("SELECT content FROM payloads WHERE ref = ?", ref)
        return rows[0][0] if rows else None

    async def put_payload(self, ref: str, content: bytes) -> None:
        self._rows("INSERT OR IGNORE INTO payloads VALUES (?, ?)", ref, content)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._faults_named():
            return self._db.execute(query, values).fetchall()

    def _prepare(self) -> None:
        # In WAL mode this survives a killed process; the file is synced when the last command closes it.
        self._db.execute("PRAGMA synchronous = NORMAL")
        if self._format() == FORMAT_VERSION:
            return
        self._use_wal()
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for statement in _schema():
                self._db.execute(statement)
            if not self._format():
                self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _format(self) -> int:
        found: int = self._db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT_VERSION:
            raise BadInput(say("operations.later_format", store=self._path, version=found))
        return found

    def _use_wal(self) -> None:
        # SQLite does not wait for this lock as it does for others.
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _faults_named(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise Unavailable(say("operations.store_fault", path=self._path, cause=error)) from error
