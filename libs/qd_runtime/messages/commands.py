"""What main tells the services to do. Each carries all that its service may see, and no more."""

from datetime import date, datetime

from qd_messages import Sentence
from qd_notices.notice import Notice
from qd_recipe.marks import Mark
from qd_recipe.outcomes import Finding
from qd_recipe.questions import Answer, Item, Question
from qd_runtime.accounts import Account, PromptEdit, Ref
from qd_runtime.messages.message import BusMessage
from qd_runtime.messages.requests import Change, ConfirmRun, StoredFile
from qd_runtime.rounds import Author, HumanAnswer
from qd_tariff.rows import Violation


class Command(BusMessage):
    """Work that main gives to a service. It stays in its run until a reply with its id arrives."""


class OpenSheet(Command):
    to = "extractor"

    file: StoredFile
    companions: list[StoredFile] = []
    pick: list[str]
    account: Account | None


class Extract(Command):
    to = "extractor"

    round: int
    author: Author
    sheet: Ref
    pick: list[str]
    answers: list[Answer]
    edits: list[PromptEdit]
    # With a recipe, it is applied as it is.
    recipe: Ref | None
    layout: Ref | None
    marks: list[Mark] = []
    # The zones that the account has kept.
    chart: Ref | None = None
    currency: str | None = None
    effective: date | None
    submitted_on: date


class ReadNotices(Command):
    to = "extractor"

    notices: list[Notice]
    pictures: dict[str, Ref]
    near: date


class ReplayRule(BusMessage):
    """Read confirmed runs again under a proposed rule. The proposal gets the result, and no run does."""

    to = "extractor"

    rule: str
    runs: list[str]


class Reflect(Command):
    to = "reflector"

    reading: Ref


class Judge(Command):
    to = "main"

    round: int
    # Counted over the whole run, from 1.
    turn: int
    author: Author
    use_model: bool
    sheet: Ref
    pick: list[str]
    recipe: Ref | None
    reading: Ref | None
    # The reading of the last turn, to show what changed.
    earlier_reading: Ref | None
    edits: list[PromptEdit]
    problems: list[Sentence]
    violations: list[Violation]
    questions: list[Question]
    answers: list[Answer]
    # Given since the last turn.
    human_answers: list[HumanAnswer]
    # How the sheet differs from the one that the account's asset was learned on.
    changes: list[Sentence]
    dissent: list[Finding]


class WeighClauses(Command):
    """Main finds these clauses of the small print harmless. The auditor says which it does too."""

    to = "auditor"

    sheet: Ref
    reading: Ref
    clauses: list[Item]


class Audit(Command):
    to = "auditor"

    # `person` too where the reader followed a person's marks.
    author: Author = "reader"
    use_model: bool
    sheet: Ref
    recipe: Ref
    reading: Ref
    pick: list[str]
    answers: list[Answer]


class Compare(Command):
    """Set a tariff beside the one that it would replace."""

    to = "promotion"

    account: Account
    reading: Ref
    prices: str
    notices: list[str]
    # Compared against when the account has no tariff yet on the new one's date. Empty if it has no asset.
    asset_run: str
    revises: str = ""


class StartRevision(Command):
    """Make the run that revises this one."""

    to = "main"

    request: Change


class SpreadChange(Command):
    """Take a changed answer out of the account's assets, and to the sheets sent after `sent_at`."""

    to = "promotion"

    account: Account
    sent_at: datetime
    old: list[Answer]
    new: list[Answer]
    # The product itself was wrong, so nothing that was reused can be read again.
    revokes: bool
    by: str


class Promote(Command):
    to = "promotion"

    request: ConfirmRun
    # The asset that the run rests on, and for a revision, when its sheet was first sent.
    inherits: int | None = None
    first_sent_at: datetime | None = None
    account: Account
    sheet: Ref
    recipe: Ref
    reading: Ref
    pick: list[str]
    worksheets: list[str]
    answers: list[Answer]
    pick_in_sheet: list[str] = []
    edits: list[PromptEdit]
    notices: list[Notice]
