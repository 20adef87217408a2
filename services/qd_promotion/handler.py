"""The promotion service's commands."""

from qd_promotion.changed_answers import spread
from qd_promotion.comparison import compare
from qd_runtime.context import Context
from qd_runtime.messages.commands import Compare, Promote, SpreadChange
from qd_runtime.messages.message import BusMessage
from qd_runtime.messages.replies import CommandReply


async def handle(context: Context, message: BusMessage) -> CommandReply:
    if isinstance(message, Compare):
        return await compare(context.store, message)
    if isinstance(message, SpreadChange):
        return await spread(context, message)
    from qd_promotion.promotion import promote

    assert isinstance(message, Promote)
    return await promote(context, message)
