"""A confirmed run as an example: what the extractor is given, and the recipe that it should write."""

import json

from pydantic import JsonValue

from qd_agents.prompts import extractor_bundle
from qd_agents.views import show_task
from qd_runtime.runs import Run
from qd_runtime.settings import Settings
from qd_runtime.store import Store


async def example_of(store: Store, run: Run) -> dict[str, JsonValue]:
    """The run as an example to train on. Where no model wrote the recipe, the prompt is the built-in one."""
    assert run.round.recipe
    return {
        "run_id": run.run_id,
        "prompt": run.round.prompt or extractor_bundle(Settings(), []).system_prompt().text,
        "sheet": show_task(await store.get_quote(run.sheet), run.all_answers),
        "recipe": json.loads(await store.get_bytes(run.round.recipe)),
    }
