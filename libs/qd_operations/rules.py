"""The rules that main proposed for the base prompt, and confirmed runs as examples."""

import json
import time
import uuid
from collections.abc import AsyncIterator
from datetime import datetime

from qd_errors import BadInput, TooLarge, Unavailable
from qd_messages import say
from qd_operations.download import Download
from qd_operations.operation import Route, operation
from qd_operations.run_requests import Requester
from qd_runtime.accounts import Account
from qd_runtime.messages.commands import ReplayRule
from qd_runtime.proposals import MAX_RULES_BYTES, Decision, Proposal, Proposals, RuleDecision, RuleStatus
from qd_runtime.runs import Run
from qd_runtime.store import sortable

MOST_REPLAYED = 20

_REPLAY_SECONDS = 3600
_PAGE = 100


class RuleOperations(Requester):
    """`rule` is a rule's id, or any unambiguous start of it."""

    @operation(Route("GET", "/rules"))
    async def rules(self, *, status: RuleStatus | None = None) -> list[Proposal]:
        """The proposed rules, oldest first."""
        return await self._proposals.listed(status)

    @operation(Route("POST", "/rules/{rule}/replay"))
    async def replay_rule(self, rule: str) -> Proposal:
        """Have the extractor's model read each account's latest confirmed sheet under the rule."""
        proposal, latest = await self._proposals.starting(rule), dict[Account | None, str]()
        async for run in self._confirmed(None):
            latest.setdefault(run.account, run.run_id)
            if len(latest) == MOST_REPLAYED:
                break
        request = ReplayRule(id=uuid.uuid4().hex, rule=proposal.id, runs=[*latest.values()])
        await self._bus.send(request)
        deadline = time.monotonic() + _REPLAY_SECONDS
        while not (proposal.replay and proposal.replay.request_id == request.id):
            if time.monotonic() > deadline:
                raise Unavailable(say("operations.replay_unfinished", rule=proposal.id))
            await self._bus.await_event(proposal.run_id)
            proposal = await self._proposals.starting(proposal.id)
        if proposal.replay.failure:
            raise Unavailable(
                say("operations.replay_failed", rule=proposal.id, cause=proposal.replay.failure)
            )
        return proposal

    @operation(Route("POST", "/rules/{rule}/{decision}"))
    async def decide_rule(self, rule: str, decision: Decision, *, by: str) -> Proposal:
        """Accept a replayed rule into the extractor's prompt, reject it, or withdraw an accepted one."""
        if not by.strip():
            raise BadInput(say("operations.rule_needs_name"))
        made = RuleDecision(decision=decision, by=by, at=datetime.now().astimezone())
        proposal = (await self._proposals.starting(rule)).decided(made)
        if proposal.status == "accepted":
            texts = [*await self._proposals.accepted(), proposal.text]
            if len("\n- ".join(texts).encode()) > MAX_RULES_BYTES:
                raise TooLarge(say("operations.rules_too_long", most=MAX_RULES_BYTES))
        return await self._proposals.change(proposal.id, lambda before: before.decided(made))

    @operation(Route("GET", "/examples"))
    async def examples(self, *, account: Account | None = None) -> Download:
        """Confirmed runs as JSON Lines of sheet, prompt and recipe, newest first, for tuning a model."""
        from qd_agents.examples import example_of

        lines = [await example_of(self.store, run) async for run in self._confirmed(account)]
        text = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)
        return Download(text.encode(), "examples.jsonl")

    @property
    def _proposals(self) -> Proposals:
        return Proposals(self.store.documents)

    async def _confirmed(self, account: Account | None) -> AsyncIterator[Run]:
        """Runs that a person or a file confirmed, and that nobody has withdrawn or revoked since."""
        below = None
        while page := await self.store.runs({"confirmed": "yes"}, below=below, limit=_PAGE):
            for run in page:
                if run.account and account in (None, run.account):
                    history = await self.store.asset_history(run.account)
                    if history.asset(run.promoted_version or 0).is_usable:
                        yield run
            below = sortable(page[-1].submitted_at, page[-1].run_id)
