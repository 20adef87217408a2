"""Runs, rounds, assets and payloads, typed, over any `Documents` adapter."""

import hashlib
import json
import zlib
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import TypeVar

from pydantic import BaseModel

from qd_errors import BadInput, NotFound
from qd_messages import say
from qd_runtime.accounts import Account, AssetHistory, Ref
from qd_runtime.packed_quotes import packed_quote, unpacked_quote
from qd_runtime.ports import Document, Documents
from qd_runtime.rounds import Round
from qd_runtime.runs import Run
from qd_sheets.cells import Quote

Model = TypeVar("Model", bound=BaseModel)

MOST_ROUNDS = 10_000


def as_document(record: BaseModel, index: Mapping[str, str | None]) -> Document:
    present = {name: value for name, value in index.items() if value is not None}
    return {**record.model_dump(mode="json", round_trip=True), "index": present}


def from_document(kind: type[Model], document: Document) -> Model:
    return kind.model_validate({name: value for name, value in document.items() if name != "index"})


def sortable(moment: datetime, run_id: str) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%f} {run_id}"


def index_of(run: Run) -> dict[str, str | None]:
    submitted = sortable(run.submitted_at, run.run_id)
    words = [run.run_id, run.filename, run.worksheet and run.worksheet.name, run.account, run.effective]
    return {
        "submitted": submitted,
        "status": run.status,
        "waits": "yes" if run.needs else None,
        "account": run.account.key if run.account else None,
        "batch": run.batch or None,
        "words": " ".join(str(word) for word in words if word).casefold(),
        "converged": submitted if run.status == "converged" else None,
        "prices": run.prices,
        "settled": submitted if run.stands or run.withdrawn_by else None,
        "standing": f"{run.effective} {sortable(run.sent_at, run.run_id)}" if run.claims_days else None,
        "confirmed": "yes" if run.confirmation and run.stands else None,
    }


class Store:
    def __init__(self, documents: Documents) -> None:
        self.documents = documents

    async def run(self, run_id: str) -> Run | None:
        document = await self.documents.get("runs", run_id)
        return from_document(Run, document) if document else None

    async def run_starting(self, start: str) -> Run:
        """The run whose id is, or starts with, this text."""
        found = await self.documents.keys_starting("runs", start.strip().lower(), 2) if start.strip() else []
        if len(found) > 1:
            raise BadInput(say("operations.several_runs", start=start[:64]))
        if not found or not (run := await self.run(found[0])):
            raise NotFound(say("operations.no_run", start=start[:64]))
        return run

    async def save_run(self, run: Run) -> bool:
        """Saves the run, and returns False if another writer saved this version first."""
        return await self.documents.put("runs", run.run_id, run.version, as_document(run, index_of(run)))

    async def runs(
        self,
        where: Mapping[str, str],
        order: str = "submitted",
        *,
        below: str | None = None,
        search: str = "",
        limit: int,
    ) -> list[Run]:
        """The runs that match.

        `search` is words, each of which is in the run's id, file name, worksheet, account or first day.
        """
        words = search.casefold().split()
        found = await self.documents.find("runs", where, order, below=below, words=words, limit=limit)
        return [from_document(Run, document) for document in found]

    async def save_round(self, round_: Round, run_version: int) -> None:
        position = f"{round_.position:05}"
        document = as_document(round_, {"run_id": round_.run_id, "position": position})
        await self.documents.put("rounds", f"{round_.run_id}.{position}", run_version, document)

    async def rounds(self, run_id: str) -> list[Round]:
        found = await self.documents.find("rounds", {"run_id": run_id}, "position", limit=MOST_ROUNDS)
        return [from_document(Round, document) for document in reversed(found)]

    async def asset_history(self, account: Account) -> AssetHistory:
        document = await self.documents.get("assets", account.key)
        return from_document(AssetHistory, document) if document else AssetHistory(account=account)

    async def asset_histories(self, limit: int) -> list[AssetHistory]:
        found = await self.documents.find("assets", {}, "account", limit=limit)
        return [from_document(AssetHistory, document) for document in reversed(found)]

    async def change_assets(
        self, account: Account, change: Callable[[AssetHistory], AssetHistory]
    ) -> AssetHistory:
        while True:
            before = await self.asset_history(account)
            after = change(before)
            document = as_document(after, {"account": account.key})
            if after is before or await self.documents.put(
                "assets", account.key, len(after.changes), document
            ):
                return after

    async def put_bytes(self, content: bytes) -> Ref:
        ref = hashlib.sha256(content).hexdigest()
        await self.documents.put_payload(ref, zlib.compress(content, 1))
        return ref

    async def get_bytes(self, ref: Ref) -> bytes:
        packed = await self.documents.get_payload(ref)
        if packed is None:
            raise NotFound(say("operations.no_payload", ref=ref[:12]))
        return zlib.decompress(packed)

    async def is_of_format_1(self, layout: Ref) -> bool:
        """Whether a layout was learned by release 0.2, whose layouts were made of blocks."""
        return "blocks" in json.loads(await self.get_bytes(layout))

    async def put_record(self, record: BaseModel) -> Ref:
        document = record.model_dump_json(exclude_defaults=True, by_alias=True, round_trip=True)
        return await self.put_bytes(document.encode())

    async def get_record(self, kind: type[Model], ref: Ref) -> Model:
        record = _parsed(kind, await self.get_bytes(ref))
        assert isinstance(record, kind)
        return record

    async def put_quote(self, quote: Quote) -> Ref:
        return await self.put_bytes(packed_quote(quote))

    async def get_quote(self, ref: Ref) -> Quote:
        return _parsed_quote(await self.get_bytes(ref))


# Each step of a run reads what the step before it wrote, and parsing costs more than fetching.
@lru_cache(maxsize=16)
def _parsed(kind: type[BaseModel], content: bytes) -> BaseModel:
    return kind.model_validate_json(content)


_parsed_quote = lru_cache(maxsize=8)(unpacked_quote)
