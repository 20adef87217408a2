"""Main's message for a turn. It ends with the round's tariff and the whole sheet."""

import json
from collections.abc import Sequence

from qd_agents.changes import change_lines
from qd_agents.views import block, joined, listed, show_faults, show_questions, show_quote, show_tariff
from qd_recipe.outcomes import Reading
from qd_runtime.messages.commands import Judge
from qd_runtime.rounds import Turn
from qd_runtime.store import Store
from qd_runtime.tariffs import tariff_at
from qd_sheets.cells import Quote
from qd_tariff.diff import FieldChange, field_changes
from qd_text.places.mentions import split_places
from qd_text.spelling import fold

NOT_ASKED_FOR = "NOT ASKED FOR"

_AUTHORS = {"reader": "the built-in reader", "model": "the extractor", "person": "a person", "reuse": "reuse"}
_MOST_CHANGES = 200


async def briefing(store: Store, command: Judge, quote: Quote, reading: Reading, last: Turn | None) -> str:
    recipe = json.loads(await store.get_bytes(command.recipe)) if command.recipe else None
    before = await tariff_at(store, command.earlier_reading, [])
    changed = ""
    if before and reading.tariff:
        changes = field_changes(before, reading.tariff)
        # After a person's answers, whatever changed is their doing.
        retried = last and last.by_model and last.verdict == "retry"
        lines = _flagged(changes, last.targets) if last and retried else change_lines(changes)
        changed = listed("changed", lines or ["nothing"], _MOST_CHANGES)
    return joined(
        f"Round {command.round}. The recipe is by {_AUTHORS[command.author]}.",
        block("from_code", last.remarks if last else []),
        listed("sheet_changes", command.changes),
        block("edits", (f"{edit.id} ({edit.kind}): {edit.text}" for edit in command.edits)),
        block("recipe", [json.dumps(recipe, ensure_ascii=False, separators=(",", ":"))]),
        show_faults(command.problems, command.violations),
        show_questions(command.questions),
        listed("auditor_dissent", [finding.text for finding in command.dissent]),
        changed,
        show_tariff(reading),
        show_quote(quote),
    )


def _flagged(changes: Sequence[FieldChange], targets: Sequence[str]) -> list[str]:
    """The changes as lines.

    Those to other destinations and fees than `targets` are flagged, and come first.
    """
    places = [place.name for target in targets for place in split_places(target)[0]]
    wanted = set(map(fold, [*targets, *places])) - {""}
    asked: dict[bool, list[FieldChange]] = {True: [], False: []}
    for change in changes:
        asked[fold(change.destination) in wanted or fold(change.fee or "") in wanted].append(change)
    return [*(f"{NOT_ASKED_FOR}: {line}" for line in change_lines(asked[False])), *change_lines(asked[True])]
