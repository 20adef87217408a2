"""Get a recipe from its author, and apply it."""

import asyncio

from qd_errors import BadInput
from qd_recipe.apply import apply
from qd_recipe.draft import Recipe, parse_recipe, recipe_json
from qd_recipe.outcomes import Reading
from qd_runtime.context import Context
from qd_runtime.messages.commands import Extract
from qd_runtime.messages.replies import Extracted
from qd_runtime.tariffs import DAY_SUBMITTED, digest_of_prices
from qd_sheets.cells import Sheet

# A title and a date can stand beside a quote that is only a picture.
_FEWEST_NUMBER_CELLS = 3


async def extract(context: Context, command: Extract) -> Extracted:
    sheet = (await context.store.get_quote(command.sheet)).sheet
    if command.recipe:
        return await applied(
            context, command, sheet, parse_recipe(await context.store.get_bytes(command.recipe))
        )
    if command.layout:
        return await _by_reuse(context, command, sheet, command.layout)
    return await _by_reader(context, command, sheet)


async def applied(context: Context, command: Extract, sheet: Sheet, recipe: Recipe) -> Extracted:
    return await _stored(
        context, command, recipe, await asyncio.to_thread(apply, recipe, sheet, command.answers)
    )


async def _stored(context: Context, command: Extract, recipe: Recipe, undated: Reading) -> Extracted:
    reading = _dated(undated, command)
    return Extracted(
        recipe=await context.store.put_bytes(recipe_json(recipe).encode()),
        reading=await context.store.put_record(reading),
        effective=reading.tariff.effective_date if reading.tariff else None,
        prices=digest_of_prices(reading.tariff) if reading.tariff else "",
        questions=reading.questions,
        problems=reading.problems or _left_over(reading),
    )


async def _by_reuse(context: Context, command: Extract, sheet: Sheet, layout_ref: str) -> Extracted:
    from qd_recipe.reuse.layout import Layout
    from qd_recipe.reuse.refit import refit

    layout = await context.store.get_record(Layout, layout_ref)
    fit = await asyncio.to_thread(refit, layout, sheet, command.answers)
    if fit.recipe is None or fit.reading is None:
        return Extracted(changes=fit.changes or ["The sheet is laid out differently."])
    return await _stored(context, command, fit.recipe, fit.reading)


async def _by_reader(context: Context, command: Extract, sheet: Sheet) -> Extracted:
    from qd_recipe.reader.propose import propose

    try:
        proposal = await asyncio.to_thread(propose, sheet, command.pick, command.answers)
    except BadInput as error:
        numbers = sum(any(map(str.isdigit, cell.text)) for cell in sheet.cells)
        return Extracted(unreadable=error.sentence, has_numbers=numbers >= _FEWEST_NUMBER_CELLS)
    if proposal.recipe is None:
        return Extracted(questions=proposal.questions)
    draft = await applied(context, command, sheet, proposal.recipe)
    return draft.model_copy(update={"questions": [*proposal.questions, *draft.questions]})


def _dated(reading: Reading, command: Extract) -> Reading:
    """The date that a person gave, else the sheet's, else the day of submission."""
    tariff = reading.tariff
    if tariff is None or (tariff.effective_date and not command.effective):
        return reading
    source = "option:effective" if command.effective else DAY_SUBMITTED
    dated = {
        "effective_date": command.effective or command.submitted_on,
        "sources": {**tariff.sources, "effective_date": source},
    }
    return reading.model_copy(update={"tariff": tariff.model_copy(update=dated)})


def _left_over(reading: Reading) -> list[str]:
    """What stops convergence although no question names it."""
    if reading.questions:
        return []
    if not (reading.tariff and reading.tariff.details):
        return ["The recipe gives no price."]
    unexplained = [address for address, use in reading.ledger.items() if use == "unexplained"]
    return [f"Not accounted for: {', '.join(unexplained[:20])}."] if unexplained else []
