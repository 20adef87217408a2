"""A round whose recipe the model writes."""

from qd_agents.calls import Calls
from qd_agents.prompts import extractor_bundle
from qd_extractor.agent import write_recipe
from qd_extractor.extraction import given_in, read_by
from qd_reader.completing.citing import cited_only
from qd_runtime.context import Context
from qd_runtime.messages.commands import Extract
from qd_runtime.messages.replies import Extracted
from qd_runtime.proposals import Proposals
from qd_transport import TransportError


async def extract_by_model(context: Context, command: Extract) -> Extracted:
    quote, given = await context.store.get_quote(command.sheet), await given_in(context, command)
    rules = await Proposals(context.store.documents).accepted()
    bundle = extractor_bundle(context.settings, rules, command.edits)
    # A resumed round is a new command, and goes on from the replies that the round already has.
    calls = Calls(context, command, "extractor", scope=f"round{command.round}")
    try:
        recipe, problem = await write_recipe(calls, bundle, quote, command.answers, given)
    except TransportError as error:
        raise await calls.failure(error) from error
    draft = (
        await read_by(context, command, quote, cited_only(recipe))
        if recipe
        else Extracted(problems=[problem])
    )
    return draft.model_copy(update={"prompt": bundle.system_prompt().text, "usage": await calls.usage()})
