"""Main's edits of the extractor's prompt, as code lets them stand."""

from typing import NamedTuple

from qd_agents.prompts import fitting
from qd_main.agent.reply import MainReply
from qd_reader.reuse.leaks import prices_in
from qd_runtime.accounts import PromptEdit
from qd_runtime.messages.commands import Judge
from qd_sheets.cells import Quote
from qd_tariff.rows import Tariff


class Vetted(NamedTuple):
    edits: list[PromptEdit]
    dropped: list[str]
    # What code changed or refused, for main's next turn.
    remarks: list[str]


def vetted_edits(reply: MainReply, command: Judge, quote: Quote, tariff: Tariff | None) -> Vetted:
    standing = [edit for edit in command.edits if edit.id not in reply.drop]
    vetted = Vetted([], [edit.id for edit in command.edits if edit.id in reply.drop], [])
    for number, given in enumerate(reply.edits, 1):
        # An asset's edits keep their ids, so the run's own id is part of each.
        name = f"{command.run_id[:6]}-{command.turn}.{number}"
        edit = PromptEdit(id=name, kind=given.kind, text=" ".join(given.text.split()))
        if not edit.text or any((old.kind, old.text) == (edit.kind, edit.text) for old in standing):
            continue
        if edit not in fitting([*standing, edit]):
            vetted.remarks.append(f"Edit {name} was refused: the prompt is full. Drop or shorten edits.")
            continue
        prices = prices_in(edit.text, quote, tariff or Tariff(currency="", details=[]))
        if prices and edit.kind != "scratch":
            vetted.remarks.append(
                f"Edit {name} holds a price ({', '.join(prices)}), so it is scratch, and will not last."
            )
            edit = edit.model_copy(update={"kind": "scratch"})
        standing.append(edit)
        vetted.edits.append(edit)
    return vetted
