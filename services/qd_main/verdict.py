"""Main's verdict without a model: ask what is open, and pass only what is clean."""

from qd_messages import Sentence, joined, say
from qd_runtime.accounts import PromptEdit
from qd_runtime.messages.commands import Judge
from qd_runtime.rounds import Turn
from qd_tariff.rows import Violation

_MOST_NAMED = 8
_LONGEST_EDIT = 600


def blockers(problems: list[Sentence], violations: list[Violation]) -> list[Sentence]:
    broken = [
        say("loop.broken_rule", where=found.where, problem=found.problem, fix=found.fix)
        for found in violations
        if not found.warning
    ]
    return [*problems, *broken][:_MOST_NAMED]


def verdict_by_rules(command: Judge) -> Turn:
    faults = blockers(command.problems, command.violations)
    if command.author == "reuse":
        # Reuse is for a sheet that raises nothing; any other is read afresh.
        faults += [question.text for question in command.questions]
        return Turn(verdict="retry" if faults else "ok", reason=joined(faults) or say("loop.asset_fits"))
    if command.questions:
        return Turn(verdict="await_human_input", reason=say("loop.something_open"))
    if faults:
        reason = joined(faults)
        edit = PromptEdit(id=f"t{command.turn}", kind="scratch", text=f"Avoid: {reason[:_LONGEST_EDIT]}")
        outdated = [old.id for old in command.edits if old.kind == "scratch"]
        return Turn(verdict="retry", reason=reason, edits=[edit], dropped_edits=outdated)
    return Turn(verdict="ok", reason=say("loop.clean"))
