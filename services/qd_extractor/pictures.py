"""Read the notices in pictures: by the vision model, else by OCR. No text of theirs reaches the loop."""

import asyncio
import logging

from qd_errors import QuoteDispatchError
from qd_messages import say
from qd_notices import ocr
from qd_notices.adjustments import with_text
from qd_notices.notice import Notice
from qd_runtime.accounts import Ref
from qd_runtime.context import Context
from qd_runtime.messages.commands import ReadNotices
from qd_runtime.messages.replies import NoticesRead

_OCR = "ocr"
_AT_ONCE = 4

logger = logging.getLogger("quotedispatch")


async def read_notices(context: Context, command: ReadNotices) -> NoticesRead:
    places = asyncio.Semaphore(_AT_ONCE)

    async def read(notice: Notice) -> Notice:
        async with places:
            return await _read(context, command, notice)

    notices = await asyncio.gather(*map(read, command.notices))
    if not context.settings.vision_model:
        return NoticesRead(notices=notices)
    from qd_agents.calls import Calls

    return NoticesRead(notices=notices, usage=await Calls(context, command, "vision").usage())


async def _read(context: Context, command: ReadNotices, notice: Notice) -> Notice:
    documents, picture = context.store.documents, command.pictures[notice.id]
    reader = context.settings.vision_model or _OCR
    key = f"{picture}.{reader}"
    known = await documents.get("picture_texts", key)
    if not known and reader == _OCR and not ocr.ocr_installed():
        return notice.model_copy(update={"hint": say("notice.how_to_read")})
    try:
        text = known["text"] if known else await _text_of(context, command, picture)
        read = await asyncio.to_thread(with_text, notice, text, read_by=reader, near=command.near)
    # Decoders and the OCR engine raise errors of any kind, and one picture must spoil no other.
    except Exception as error:
        logger.warning("picture %s was not read", notice.id, exc_info=True, extra={"run_id": command.run_id})
        cause = (
            error.sentence if isinstance(error, QuoteDispatchError) else f"{type(error).__name__}: {error}"
        )
        return notice.model_copy(update={"hint": say("notice.failed", cause=cause)})
    await documents.put("picture_texts", key, 1, {"text": text})
    return read


async def _text_of(context: Context, command: ReadNotices, picture: Ref) -> str:
    content = await context.store.get_bytes(picture)
    if not context.settings.vision_model:
        return await asyncio.to_thread(ocr.read_text, content)
    from qd_agents.calls import Calls
    from qd_agents.prompts import prompt_of
    from qd_notices import vision

    calls = Calls(context, command, "vision")
    return (await vision.read_text(calls, calls.model, prompt_of(context.settings, "vision"), content)).output
