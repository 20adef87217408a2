"""A run that passes the truth gate becomes its account's asset, and its general edits become proposals."""

from qd_errors import BadInput
from qd_messages import Sentence, say
from qd_promotion.gate import weigh_evidence
from qd_promotion.lessons import lesson_of
from qd_reader.reuse.leaks import prices_in
from qd_runtime.account_settings import with_account_settings
from qd_runtime.accounts import Asset, AssetHistory, PromptEdit
from qd_runtime.context import Context
from qd_runtime.messages.commands import Promote
from qd_runtime.messages.replies import GateFailed, Promoted
from qd_runtime.proposals import Proposals
from qd_runtime.store import Store
from qd_runtime.tariffs import tariff_at
from qd_sheets.cells import Quote
from qd_tariff.rows import Tariff


async def promote(context: Context, command: Promote) -> Promoted | GateFailed:
    store = context.store
    history = await store.asset_history(command.account)
    if command.inherits and not history.asset(command.inherits).is_usable:
        raise BadInput(say("accounts.rests_on_revoked", run=command.run_id[:8], version=command.inherits))
    tariff = await tariff_at(store, command.reading, command.notices)
    assert tariff
    confirmation = await weigh_evidence(
        context, command.request, await with_account_settings(store, command.account, tariff), command.account
    )
    if confirmation.report and not confirmation.report.passed:
        return GateFailed(report=confirmation.report)
    quote = await store.get_quote(command.sheet)
    lesson = await lesson_of(store, command, quote, tariff)
    # The differences quote prices and waybills, so only the run keeps them.
    report = confirmation.report and confirmation.report.model_copy(update={"differences": []})
    evidence = confirmation.model_copy(update={"report": report})
    request_id = f"{command.run_id}.{command.request.id}"
    is_current = await _becomes_current(store, history, command)
    history = await store.change_assets(
        command.account,
        lambda before: before.promoted(command.run_id, request_id, evidence, lesson, is_current=is_current),
    )
    asset = next(asset for asset in history.assets if asset.request_id == request_id)
    edits = [edit for edit in command.edits if edit.id not in command.request.leave_out]
    remarks = [await _disposed(store, asset, edit, quote, tariff) for edit in edits]
    return Promoted(version=asset.version, confirmation=confirmation, remarks=remarks)


async def _becomes_current(store: Store, history: AssetHistory, command: Promote) -> bool:
    """Whether the new asset replaces the current one.

    Mending an old sheet does not bring back its layout in place of a later one.
    """
    if not (command.first_sent_at and history.current):
        return True
    return (await store.run_starting(history.current.run_id)).sent_at <= command.first_sent_at


async def _disposed(store: Store, asset: Asset, edit: PromptEdit, quote: Quote, tariff: Tariff) -> Sentence:
    """Propose a general edit as a rule, and say what became of an edit of any kind."""
    if edit.kind == "scratch":
        return say("accounts.edit_dropped", edit=edit.id)
    if edit.kind == "structural":
        return say("accounts.edit_kept", edit=edit.id)
    if prices := prices_in(edit.text, quote, tariff):
        return say("accounts.edit_refused", edit=edit.id, prices=list(prices))
    rule = await Proposals(store.documents).propose(edit.text, asset.run_id, asset.confirmation.at)
    return say("accounts.edit_proposed", edit=edit.id, rule=rule.id, status=say(f"states.rule_{rule.status}"))
