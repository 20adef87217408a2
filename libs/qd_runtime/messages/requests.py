"""What people and upstream systems ask of a run. Main handles them all."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import JsonValue

from qd_errors import BadInput
from qd_runtime.accounts import MAX_NAME_LENGTH, Account, Ref
from qd_runtime.messages.message import Message
from qd_tariff.records import Record

MOST_PICKS = 10


def checked_picks(picks: Sequence[str]) -> list[str]:
    if len(picks) > MOST_PICKS or not all(0 < len(pick.strip()) <= MAX_NAME_LENGTH for pick in picks):
        raise BadInput(f"give at most {MOST_PICKS} picks, each of 1 to {MAX_NAME_LENGTH} characters")
    return list(picks)


class StoredFile(Record):
    # Its name in the file store, and the name that its owner gave it.
    object: str
    filename: str


class SubmitSheet(Message):
    file: StoredFile
    account: Account | None = None
    pick: list[str] = []
    effective: date | None = None
    recipe: Ref | None = None
    extractor: Literal["auto", "model"] = "auto"
    # Why a submission from outside cannot be used. Its run ends at once, so that its sender can see why.
    refusal: str = ""


class Request(Message):
    """Its outcome is recorded in the run, under its id."""

    by: str = ""


class GiveAnswers(Request):
    answers: dict[str, str]


class CancelRun(Request):
    pass


class ResumeRun(Request):
    """Take up a run that was interrupted, or that ended because a step failed."""


class ConfirmRun(Request):
    evidence: Literal["person", "golden", "bill"] = "person"
    file: StoredFile | None = None
    bill_options: dict[str, JsonValue] = {}
    # Prompt edits and answers, by id or key, that the asset should not keep.
    leave_out: list[str] = []


class WithdrawRun(Request):
    """Stop a run's tariff from being its account's current one."""


class DecideNotice(Request):
    notice: str
    accept: bool
    # The notice in a person's words, where the picture was unread or misread.
    restated: str = ""
