"""A file that an operation hands back."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import BeforeValidator, PlainSerializer

from qd_messages import Sentence, say

if TYPE_CHECKING:
    from qd_runtime.runs import Run

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    # A picture of any other kind, such as SVG, could carry a script.
    "png": "image/png",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "webp": "image/webp",
    "bmp": "image/bmp",
    "bin": "application/octet-stream",
}

_UNFIT_FOR_A_NAME = re.compile(r'[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069/\\:*?"<>|%.]+')
# Six parts of Chinese text must fit the 255 bytes that a file system allows.
_LONGEST_PART = 16

# A file inside a JSON reply, in the URL-safe alphabet.
Base64 = Annotated[
    bytes,
    BeforeValidator(lambda given: urlsafe_b64decode(given) if isinstance(given, str) else given),
    PlainSerializer(lambda content: urlsafe_b64encode(content).decode(), return_type=str, when_used="json"),
]


class Download(bytes):
    """A file's content, with a name to save it under. Over HTTP it is the whole reply."""

    filename: str

    def __new__(cls, content: bytes, filename: str = "") -> Self:
        download = super().__new__(cls, content)
        download.filename = filename
        return download

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES.get(self.filename.rpartition(".")[2], MEDIA_TYPES["bin"])


def filename_of(run: "Run", ending: str) -> str:
    """A name for a file of this run, which tells its account, worksheet, first day and state."""
    ids = list(dict(run.account).values()) if run.account else [run.filename.rpartition(".")[0]]
    worksheet = run.worksheet.name if run.worksheet else ""
    parts = [*ids, worksheet, str(run.effective or ""), _state_of(run).worded()]
    fit = [_UNFIT_FOR_A_NAME.sub("-", part)[:_LONGEST_PART].strip("-") for part in parts]
    return f"{'_'.join(filter(None, fit))}.{ending}"


def _state_of(run: "Run") -> Sentence:
    if run.status != "converged":
        return say("operations.file_draft")
    if run.withdrawn_by or run.revised_in:
        return say("operations.file_withdrawn")
    if run.confirmation:
        return say("operations.file_confirmed")
    return say("operations.file_reused") if run.stands else say("operations.file_unconfirmed")
