"""What a confirmed run teaches: its structure, and never a price."""

from qd_errors import BadInput
from qd_recipe.apply import apply
from qd_recipe.asking import FORMS
from qd_recipe.draft import Recipe, parse_recipe
from qd_recipe.questions import Answer
from qd_recipe.reuse.layout import learn
from qd_recipe.reuse.leaks import prices_in, prices_in_layout
from qd_runtime.accounts import Lesson
from qd_runtime.messages.commands import Promote
from qd_runtime.store import Store
from qd_sheets.cells import Sheet
from qd_tariff.rows import Tariff


async def lesson_of(store: Store, command: Promote, sheet: Sheet, tariff: Tariff) -> Lesson:
    left_out = command.request.leave_out
    recipe = parse_recipe(await store.get_bytes(command.recipe))
    edits = [edit for edit in command.edits if edit.kind == "structural" and edit.id not in left_out]
    answers = [answer for answer in _still_needed(command, recipe, sheet) if answer.key not in left_out]
    texts = [(edit.id, edit.text) for edit in edits] + [
        (answer.key, answer.value) for answer in answers if answer.key
    ]
    for name, text in texts:
        if prices := prices_in(text, sheet, tariff):
            raise BadInput(
                f"an asset may hold no price, but {name} has {', '.join(prices)}: {text[:120]!r}; "
                f"promote with --leave-out {name}"
            )
    layout = learn(recipe, sheet, [*command.answers, *command.implied_answers])
    if prices := prices_in_layout(layout, sheet, tariff):
        raise BadInput(f"an asset may hold no price, but its labels would keep {', '.join(prices)}")
    return Lesson(
        layout=await store.put_record(layout),
        pick=command.pick,
        worksheets=command.worksheets,
        answers=[answer.model_copy(update={"key": ""}) for answer in answers],
        edits=edits,
        dismissed_notices=[notice.id for notice in command.notices if notice.state == "dismissed"],
    )


def _still_needed(command: Promote, recipe: Recipe, sheet: Sheet) -> list[Answer]:
    """An older sheet's answer that this one did without is outdated, and must not return later."""
    kept = list({answer.topic: answer for answer in command.answers}.values())
    older = [answer for answer in kept if not answer.key and _is_for_applying(answer)]
    reading = apply(recipe, sheet, [*kept, *command.implied_answers]) if older else None
    for answer in older:
        others = [other for other in kept if other is not answer]
        if apply(recipe, sheet, [*others, *command.implied_answers]) == reading:
            kept = others
    return kept


def _is_for_applying(answer: Answer) -> bool:
    """Any other went into the writing of the recipe, where its use cannot be seen."""
    return answer.topic.partition(":")[0] in FORMS and answer.kind != "table"
