"""The reflector's one command."""

from qd_runtime.context import Context
from qd_runtime.messages.commands import Reflect
from qd_runtime.messages.message import BusMessage
from qd_runtime.messages.replies import Reflected
from qd_runtime.tariffs import tariff_at
from qd_tariff.rules import check


async def handle(context: Context, message: BusMessage) -> Reflected:
    assert isinstance(message, Reflect)
    tariff = await tariff_at(context.store, message.reading, [])
    return Reflected(violations=check(tariff) if tariff else [])
