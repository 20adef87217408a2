"""The promotion service's commands."""

from qd_promotion.comparing import compare
from qd_promotion.spreading import spread
from qd_runtime.context import Context
from qd_runtime.messages.commands import Compare, Promote, SpreadChange
from qd_runtime.messages.message import Message
from qd_runtime.messages.replies import Reply


async def handle(context: Context, message: Message) -> Reply:
    if isinstance(message, Compare):
        return await compare(context.store, message)
    if isinstance(message, SpreadChange):
        return await spread(context, message)
    from qd_promotion.promoting import promote

    assert isinstance(message, Promote)
    return await promote(context, message)
