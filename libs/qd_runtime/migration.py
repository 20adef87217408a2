"""Brings a store that an earlier release wrote to this release's format, in SQLite and MongoDB alike.

Each run is rewritten by compare-and-set, and the store's format is raised last. So an upgrade that was
interrupted goes on where it stopped, and several services may start at once.
"""

import json
from collections.abc import AsyncIterator

from qd_runtime.ports import FORMAT_VERSION, Document, Documents
from qd_runtime.runs import Run
from qd_runtime.store import Store, from_document
from qd_runtime.tariffs import DAY_SUBMITTED

_PAGE = 200


async def upgrade(documents: Documents) -> None:
    if await documents.format() == FORMAT_VERSION:
        return
    store = Store(documents)
    async for document in _run_documents(documents):
        # Format 2 gave every run this field of the index.
        if "words" not in document["index"]:
            await store.save_run(await _in_format_2(store, from_document(Run, document)))
    await documents.set_format(FORMAT_VERSION)


async def _run_documents(documents: Documents) -> AsyncIterator[Document]:
    below = None
    while page := await documents.find("runs", {}, "submitted", below=below, limit=_PAGE):
        for document in page:
            yield document
        below = page[-1]["index"]["submitted"]


async def _in_format_2(store: Store, run: Run) -> Run:
    """The run with what format 2 keeps on it, which format 1 had only in its rounds and its reading."""
    by_position = {each.position: each for each in [*await store.rounds(run.run_id), *run.unsaved_rounds]}
    rounds = [by_position[position] for position in sorted(by_position)]
    answered = [pair for each in rounds for pair in each.human_answers]
    last_findings = next((each.findings for each in reversed(rounds) if each.source == "auditor"), [])
    doubts = [finding for finding in last_findings if finding.outcome != "confirmed"]
    reading = json.loads(await store.get_bytes(run.round.reading)) if run.round.reading else {}
    date_source = reading.get("tariff", {}).get("sources", {}).get("effective_date")
    return run.model_copy(
        update={
            "version": run.version + 1,
            "answered": answered,
            "product_key": next(
                (pair.question.key for pair in answered if pair.question.topic == "worksheet"), ""
            ),
            "overruled": doubts if "person" in run.audits else [],
            "is_dated": date_source != DAY_SUBMITTED,
            # Format 1 listed no failed run as waiting, and old failures should not flood that list.
            "is_cancelled": run.status == "not_converged" and run.stalled is None,
        }
    )
