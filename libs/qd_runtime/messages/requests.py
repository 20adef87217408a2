"""What people and upstream systems ask of a run. Main handles them all."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, TypeVar

from pydantic import JsonValue

from qd_errors import BadInput
from qd_messages import Language, Sentence, say, verbatim
from qd_recipe.marks import Mark
from qd_recipe.questions import Answer
from qd_runtime.accounts import MAX_NAME_LENGTH, Account, EvidenceKind, Ref
from qd_runtime.messages.message import BusMessage
from qd_tariff.records import Record
from qd_text.currencies import currency_code

MOST_PICKS = 10
MOST_COMPANIONS = 10
MOST_MARKS = 500

Companion = TypeVar("Companion")


def checked_picks(picks: Sequence[str]) -> list[str]:
    if len(picks) > MOST_PICKS or not all(0 < len(pick.strip()) <= MAX_NAME_LENGTH for pick in picks):
        raise BadInput(say("loop.too_many_picks", most=MOST_PICKS, longest=MAX_NAME_LENGTH))
    return list(picks)


def checked_companions(files: Sequence[Companion]) -> Sequence[Companion]:
    if len(files) > MOST_COMPANIONS:
        raise BadInput(say("loop.too_many_companions", most=MOST_COMPANIONS))
    return files


def checked_currency(currency: str | None) -> str | None:
    """The code of a currency that is given by its code, sign or name."""
    if currency is None:
        return None
    if not (code := currency_code(currency)):
        raise BadInput(say("loop.no_currency", text=currency[:40]))
    return code


class StoredFile(Record):
    # Its name in the file store, and the name that its owner gave it.
    object: str
    filename: str


class SubmitSheet(BusMessage):
    file: StoredFile
    # Files that go with it, such as a zone chart.
    companions: list[StoredFile] = []
    account: Account | None = None
    currency: str | None = None
    pick: list[str] = []
    effective: date | None = None
    recipe: Ref | None = None
    batch: str = ""
    extractor: Literal["auto", "model"] = "auto"
    # Why a submission from outside cannot be used. Its run ends at once, so that its sender can see why.
    refusal: Sentence = verbatim("")


class RunRequest(BusMessage):
    """A request to change a run. Its outcome is recorded in the run, under its id."""

    by: str = ""
    # The run's version as the person saw it. If the run has moved on, the request is refused.
    version: int | None = None


class GiveAnswers(RunRequest):
    """Answer open questions, or change the answers to others."""

    answers: dict[str, str]


class ChangeDates(RunRequest):
    effective: date | None = None
    # `date.max` means no end.
    ends: date | None = None


class FollowChange(RunRequest):
    """Take an earlier sheet's new answers in place of those that came from its asset."""

    follows: str
    old: list[Answer]
    new: list[Answer]


class ReadAgain(RunRequest):
    """Read the stored cells again, as this release does."""


Change = GiveAnswers | ChangeDates | FollowChange | ReadAgain


class MarkCells(RunRequest):
    """Read the sheet again by what a person has pointed at. These marks replace any earlier ones."""

    marks: list[Mark]


class CancelRun(RunRequest):
    pass


class ResumeRun(RunRequest):
    """Take up a run that was interrupted, or that ended because a step failed."""


class ConfirmRun(RunRequest):
    evidence: EvidenceKind = "person"
    file: StoredFile | None = None
    bill_options: dict[str, JsonValue] = {}
    # A report's reasons are worded for whole columns of lines, so they keep no code to be translated by.
    language: Language = "en"
    # Prompt edits and answers, by id or key, that the asset should not keep.
    leave_out: list[str] = []


class WithdrawRun(RunRequest):
    """Stop a run's tariff from being its account's current one."""


class DecideNotice(RunRequest):
    notice: str
    accept: bool
    # The notice in a person's words, where the picture was unread or misread.
    restated: str = ""
