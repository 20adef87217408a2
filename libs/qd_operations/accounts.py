"""Promoting a run, and an account's assets and current tariff."""

import json
from collections.abc import Sequence
from datetime import date, datetime

from pydantic import JsonValue

from qd_bills.options import BillOptions
from qd_errors import BadInput, NotFound
from qd_messages import Sentence, current_language, say
from qd_operations.operation import Route, operation
from qd_operations.results import Promotion, RunResult, confirmed_with, result_of
from qd_operations.run_requests import Requester
from qd_operations.upload import File
from qd_runtime.accounts import Account, Asset, AssetHistory, EvidenceKind
from qd_runtime.messages.requests import ConfirmRun
from qd_runtime.runs import Run
from qd_runtime.standing import run_in_force
from qd_tariff.records import Record

_MOST_ACCOUNTS = 100_000


class AssetView(Record):
    account: Account
    current: bool
    asset: Asset
    # The recipe, and the labels that it was read under with their money masked.
    layout: dict[str, JsonValue]


class AccountOperations(Requester):
    @operation(
        Route("POST", "/runs/{run}/promote", without=("golden", "bill", "bill_options")),
        Route(
            "POST",
            "/runs/{run}/promote/golden",
            name="promote_by_golden",
            needs=("golden",),
            without=("bill", "bill_options"),
        ),
        Route(
            "POST", "/runs/{run}/promote/bill", name="promote_by_bill", needs=("bill",), without=("golden",)
        ),
    )
    async def promote(
        self,
        run: str,
        *,
        by: str = "",
        golden: File | None = None,
        bill: File | None = None,
        bill_options: BillOptions | None = None,
        leave_out: Sequence[str] = (),
        version: int | None = None,
    ) -> Promotion:
        """Make a converged run its account's asset, on the word of `by` or on a file that agrees with it.

        A revision confirms the later sheets in its `confirms_too` with it.
        """
        if golden and bill:
            raise BadInput(say("accounts.golden_or_bill"))
        file = golden or bill
        evidence: EvidenceKind = "golden" if golden else "bill" if bill else "person"
        request = ConfirmRun(
            by=by,
            version=version,
            evidence=evidence,
            file=await self._stored(file) if file else None,
            bill_options=bill_options.model_dump(mode="json") if bill_options else {},
            language=current_language(),
            leave_out=list(leave_out),
        )
        try:
            changed, outcome = await self._request(run, request)
        finally:
            # A bill holds customers' data, so it does not wait to expire.
            if request.file:
                await self._discard(request.file)
        promoted = outcome.report is None or outcome.report.passed
        confirmed, refusals = await self._confirm_later(changed, by) if promoted else ([], [])
        return Promotion(
            run_id=changed.run_id,
            promoted=promoted,
            asset_version=changed.promoted_version if promoted else None,
            report=outcome.report,
            remarks=[*outcome.remarks, *refusals],
            confirmed_too=confirmed,
        )

    @operation(Route("GET", "/accounts"))
    async def assets(self, *, search: str = "") -> list[AssetHistory]:
        """Every account that has been promoted, or those whose ids hold each word of `search`."""
        histories, words = await self.store.asset_histories(_MOST_ACCOUNTS), search.casefold().split()
        return [each for each in histories if all(word in str(each.account).casefold() for word in words)]

    @operation(Route("GET", "/accounts/history"))
    async def history(self, account: Account) -> AssetHistory:
        """The account's promotions, rollbacks and revocations."""
        history = await self.store.asset_history(account)
        if not history.assets:
            raise NotFound(say("accounts.no_asset", account=account))
        return history

    @operation(Route("GET", "/accounts/asset"))
    async def asset(self, account: Account, version: int | None = None) -> AssetView:
        """One version; by default the current one."""
        history = await self.history(account)
        asset = history.current if version is None else history.asset(version)
        if asset is None:
            raise NotFound(say("accounts.asset_was_revoked", account=account))
        layout = json.loads(await self.store.get_bytes(asset.lesson.layout))
        return AssetView(
            account=account, current=asset.version == history.current_version, asset=asset, layout=layout
        )

    @operation(Route("POST", "/accounts/rollback", query=("version",)))
    async def roll_back(self, account: Account, version: int | None = None, *, by: str) -> AssetHistory:
        """Make an earlier version current; by default the one before."""
        return await self.store.change_assets(
            account, lambda old: old.rolled_back(version, _named(by), _now())
        )

    @operation(Route("POST", "/accounts/revoke", query=("version",)))
    async def revoke(self, account: Account, version: int | None = None, *, by: str) -> AssetHistory:
        """Stop a version from being reused, and withdraw the tariffs that were reused from it."""
        return await self.store.change_assets(account, lambda old: old.revoked(version, _named(by), _now()))

    @operation(Route("GET", "/accounts/current", name="current_run"))
    async def current(self, account: Account, on: date | None = None) -> RunResult:
        """The run whose tariff holds on that date (today by default). It is never a draft."""
        return await result_of(self.store, await run_in_force(self.store, account, on or date.today()))

    async def _confirm_later(self, revision: Run, by: str) -> tuple[list[str], list[Sentence]]:
        """The later sheets that are now confirmed too, and why any other is left waiting."""
        confirmed, refusals = [], []
        for later in await confirmed_with(self.store, revision):
            try:
                await self._request(
                    later.run_id, ConfirmRun(by=by, evidence="revision", version=later.state_version)
                )
                confirmed.append(later.run_id)
            except BadInput as error:
                refusals.append(
                    say("accounts.later_not_confirmed", run=later.run_id[:8], cause=error.sentence)
                )
        return confirmed, refusals


def _now() -> datetime:
    return datetime.now().astimezone()


def _named(by: str) -> str:
    if not by.strip():
        raise BadInput(say("accounts.change_needs_name"))
    return by
