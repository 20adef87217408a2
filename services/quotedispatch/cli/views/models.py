"""The models' checkups, and proposed rules, as text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from qd_agents.changes import change_lines
from qd_messages import say
from qd_runtime.proposals import Proposal, Replay
from quotedispatch.cli.views.lines import counted, first_few, indented, section

if TYPE_CHECKING:
    from qd_agents.doctor import Checkup

_MOST_CHANGES = 20


def checkup_lines(checkups: Sequence["Checkup"]) -> Iterator[str]:
    for checkup in checkups:
        where = say("command.model_at", model=checkup.model, address=checkup.address)
        yield say("command.pair", name=checkup.agent, text=where if checkup.address else checkup.model)
        if checkup.fault:
            yield indented(say("command.checkup_failed", cause=checkup.fault))
            continue
        yield indented(say("command.checkup_passed", ms=checkup.elapsed_ms))
        if checkup.usage.unpriced_calls:
            yield indented(say("command.cost_unknown"))


def rule_list(rules: Sequence[Proposal]) -> Iterator[str]:
    if not rules:
        yield say("command.no_rules")
    for rule in rules:
        status = say(f"states.rule_{rule.status}")
        yield say(
            "command.rule", rule=rule.id, status=status, run=rule.run_id[:8], replay=_outcome(rule.replay)
        )
        yield indented(rule.text)


def replay_lines(rule: Proposal) -> Iterator[str]:
    yield from rule_list([rule])
    for sheet in rule.replay.differing if rule.replay else ():
        title = say("command.replayed_sheet", filename=sheet.filename, run=sheet.run_id[:8])
        yield from section(title, first_few([*sheet.problems, *change_lines(sheet.changes)], _MOST_CHANGES))


def _outcome(replay: Replay | None) -> str:
    if replay is None or replay.failure:
        return say("command.not_replayed")
    sheets = counted(len(replay.sheets), "confirmed_sheet")
    return say("command.replay_changed", count=len(replay.differing), sheets=sheets)
