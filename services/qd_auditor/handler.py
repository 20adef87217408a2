"""The auditor's one command."""

import asyncio

from qd_auditor.checks.audit import audit
from qd_recipe.draft import parse_recipe
from qd_runtime.context import Context
from qd_runtime.messages.commands import Audit
from qd_runtime.messages.message import Message
from qd_runtime.messages.replies import Audited
from qd_runtime.tariffs import tariff_at


async def handle(context: Context, message: Message) -> Audited:
    assert isinstance(message, Audit)
    store = context.store
    recipe = parse_recipe(await store.get_bytes(message.recipe))
    sheet = (await store.get_quote(message.sheet)).sheet
    tariff = await tariff_at(store, message.reading, [])
    assert tariff
    findings = await asyncio.to_thread(audit, recipe, sheet, message.answers, tariff)
    if not message.use_model:
        return Audited(findings=findings)
    from qd_auditor.agent import audit_by_model

    return await audit_by_model(context, message, sheet, findings)
