"""Reads a picture's text with a vision model, in a session that shares nothing with the loop."""

import asyncio
import io

from qd_sheets.cells import Sheet
from qd_sheets.pages.images import open_picture
from qd_sheets.pages.readings import with_transcript
from qd_transport import Client, Model, Picture, Result, Session

NO_TEXT = "NO TEXT"

_JPEG_QUALITY = 90


def _sendable(content: bytes) -> Picture:
    """The picture as a JPEG, which every provider takes, and without the original's metadata."""
    buffer = io.BytesIO()
    open_picture(content).save(buffer, "JPEG", quality=_JPEG_QUALITY)
    return Picture.of(buffer.getvalue(), "image/jpeg")


async def read_text(client: Client, model: Model, prompt: str, content: bytes) -> Result[str]:
    """The text is the result's `output`, beside its `usage`. Raises `BadInput` or a `TransportError`."""
    picture = await asyncio.to_thread(_sendable, content)
    result = await Session(client, model).ask(prompt, pictures=[picture])
    text = result.output.strip()
    return Result("" if text == NO_TEXT else text, result.messages)


async def second_reading(
    client: Client, model: Model, prompt: str, sheet: Sheet, content: bytes
) -> Result[Sheet]:
    """The recognised sheet, with each number that the model reads otherwise marked as doubtful.

    Give it only a quote's own picture. The model is not shown the first reading, and changes no cell's text.
    """
    transcript = await read_text(client, model, prompt, content)
    return Result(with_transcript(sheet, transcript.output), transcript.messages)
