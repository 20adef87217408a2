"""What a proposed rule would change: confirmed sheets, read again with the rule in the prompt."""

import asyncio

from qd_agents.calls import Calls
from qd_agents.prompts import extractor_bundle
from qd_errors import BadInput
from qd_extractor.agent import write_recipe
from qd_reader.given import Given
from qd_reader.reading import read
from qd_recipe.outcomes import Reading
from qd_runtime.context import Context
from qd_runtime.messages.commands import ReplayRule
from qd_runtime.proposals import Proposals, Replay, ReplayedSheet
from qd_runtime.tariffs import tariff_at
from qd_tariff.diff import field_changes
from qd_transport import TransportError


async def replay_rule(context: Context, request: ReplayRule) -> None:
    proposals = Proposals(context.store.documents)
    rules = list(dict.fromkeys([*await proposals.accepted(), (await proposals.starting(request.rule)).text]))
    try:
        calls = Calls(context, request, "extractor")
        sheets = [await _replayed(context, calls, rules, run_id) for run_id in request.runs]
        replay = Replay(request_id=request.id, sheets=sheets, usage=await calls.usage())
    except (BadInput, TransportError) as error:
        replay = Replay(request_id=request.id, failure=str(error))
    await proposals.change(request.rule, lambda proposal: proposal.model_copy(update={"replay": replay}))


async def _replayed(context: Context, calls: Calls, rules: list[str], run_id: str) -> ReplayedSheet:
    store = context.store
    run = await store.run_starting(run_id)
    quote, confirmed = await store.get_quote(run.sheet), await tariff_at(store, run.round.reading, [])
    assert confirmed
    bundle = extractor_bundle(context.settings, rules, [e for e in run.edits if e.kind == "structural"])
    given = Given(
        run.given_currency, run.given_effective, run.submitted_on, confirmed.zones, is_by_model=True
    )
    recipe, problem = await write_recipe(calls, bundle, quote, run.all_answers, given)
    reading = (
        await asyncio.to_thread(read, recipe, quote, run.all_answers, given)
        if recipe
        else Reading(problems=[problem])
    )
    changes = field_changes(confirmed, reading.tariff) if reading.tariff else []
    return ReplayedSheet(
        run_id=run_id,
        filename=run.filename,
        changes=changes,
        problems=[*reading.problems, *(question.text for question in reading.questions)],
    )
