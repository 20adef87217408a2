"""A run: one document, which holds its state together with what must be sent next."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

from qd_messages import Sentence, verbatim
from qd_notices.notice import Notice
from qd_recipe.marks import Mark
from qd_recipe.outcomes import Finding
from qd_recipe.questions import Answer, Question, picks_as_answers
from qd_runtime.accounts import Account, Asset, Confirmation, PromptEdit, Ref
from qd_runtime.events import Event
from qd_runtime.messages.commands import Command, Promote
from qd_runtime.messages.message import decode, encode
from qd_runtime.messages.replies import Candidate, Compared
from qd_runtime.rounds import Author, HumanAnswer, Round, Usage
from qd_tariff.gate import GateReport
from qd_tariff.records import Money, Record

Status = Literal["running", "awaiting_answers", "converged", "not_converged"]
AnyCommand = Annotated[
    Command,
    PlainValidator(lambda stored: stored if isinstance(stored, Command) else decode(stored)),
    PlainSerializer(encode, return_type=str),
]


class Policy(Record):
    """The settings in force when the run began, which hold for the whole of it."""

    extractor_has_model: bool = False
    main_has_model: bool = False
    auditor_has_model: bool = False
    max_rounds: int = 6
    max_turns: int = 24
    max_dissents: int = 2
    max_cost_usd: Money = Decimal(2)


class Outcome(Record):
    """What became of a request."""

    refusal: Sentence = verbatim("")
    wrong_state: bool = False
    report: GateReport | None = None
    remarks: list[str] = []


class Run(BaseModel):
    """Its fields are replaced, never changed in place, so a shallow copy is a safe one."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    run_id: str
    version: int = 0
    status: Status = "running"
    reason: Sentence = verbatim("")
    bad_input: bool = False
    submitted_at: datetime
    submitted_on: date
    policy: Policy

    filename: str
    account: Account | None = None
    pick: list[str] = []
    pick_in_sheet: list[str] = []
    given_effective: date | None = None
    given_currency: str | None = None
    given_recipe: Ref | None = None
    skip_reader: bool = False
    marks: list[Mark] = []

    worksheets: list[str] = []
    candidates: list[Candidate] = []
    worksheet: Candidate | None = None
    left_out: list[Sentence] = []
    effective: date | None = None
    prices: str = ""

    asset: Asset | None = None
    changes: list[Sentence] = []
    reused: bool = False
    comparison: Compared | None = None

    round: Round
    rounds_stored: int = 1
    turns: int = 0
    dissents: int = 0
    judged_reading: Ref | None = None
    edits: list[PromptEdit] = []
    # Raised by the latest draft; `questions` are those put to a person and not yet answered.
    draft_questions: list[Question] = []
    questions: list[Question] = []
    questions_asked: int = 0
    answers: list[Answer] = []
    unjudged_answers: list[HumanAnswer] = []
    # The topics of the clauses that the auditor has weighed.
    weighed: list[str] = []
    disputed: list[Finding] = []
    audits: list[Literal["code", "model", "person"]] = []

    notices: list[Notice] = []
    notices_sent: bool = False
    confirmation: Confirmation | None = None
    promoted_version: int | None = None
    withdrawn_by: str = ""

    usage: Usage = Usage.model_construct()
    picture_usage: Usage = Usage.model_construct()
    elapsed_ms: int = 0
    working_since: datetime

    outcomes: dict[str, Outcome] = {}
    commands_sent: int = 0
    pending: list[AnyCommand] = []
    # The command that failed, to send again when the run is resumed.
    stalled: AnyCommand | None = None
    events: list[Event] = []
    events_published: int = 0
    unsaved_rounds: list[Round] = []

    def has_taken(self, request_id: str) -> bool:
        promoting = any(isinstance(sent, Promote) and sent.request.id == request_id for sent in self.pending)
        return promoting or request_id in self.outcomes

    @property
    def sheet(self) -> Ref:
        assert self.worksheet, "the quote's worksheet is not chosen yet"
        return self.worksheet.sheet

    @property
    def author(self) -> Author:
        assert self.round.source != "auditor", "an audit is never the round in hand"
        return self.round.source

    @property
    def implied_answers(self) -> list[Answer]:
        """What the picks and the other worksheets settle. They are found anew for each sheet."""
        return [*picks_as_answers(self.pick_in_sheet), *(self.worksheet.zones if self.worksheet else [])]

    @property
    def all_answers(self) -> list[Answer]:
        return [*self.answers, *self.implied_answers]

    @property
    def holds(self) -> list[str]:
        """Why a reused tariff waits for a person before it becomes its account's current one."""
        if not self.reused or self.confirmation:
            return []
        notices = [f"notice {notice.id} is {notice.state}" for notice in self.notices if notice.is_open]
        return [*(self.comparison.holds if self.comparison else []), *notices]

    @property
    def stands(self) -> bool:
        """Whether it may be its account's current tariff, unless the asset that it reused is revoked."""
        trusted = self.confirmation is not None or (self.reused and not self.holds)
        return self.status == "converged" and trusted and not self.withdrawn_by
