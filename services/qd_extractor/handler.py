"""The extractor's commands."""

from qd_extractor.candidates import open_sheet
from qd_extractor.extraction import extract
from qd_runtime.context import Context
from qd_runtime.messages.commands import Extract, OpenSheet, ReadNotices, ReplayRule
from qd_runtime.messages.message import BusMessage
from qd_runtime.messages.replies import CommandReply


async def handle(context: Context, message: BusMessage) -> CommandReply | None:
    match message:
        case OpenSheet():
            return await open_sheet(context, message)
        case Extract(author="model", recipe=None):
            from qd_extractor.model_round import extract_by_model

            return await extract_by_model(context, message)
        case Extract():
            return await extract(context, message)
        case ReplayRule():
            from qd_extractor.replays import replay_rule

            await replay_rule(context, message)
            return None
        case _:
            from qd_extractor.pictures import read_notices

            assert isinstance(message, ReadNotices)
            return await read_notices(context, message)
