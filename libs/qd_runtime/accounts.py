"""An account, and the versions of what was learned about its sheets."""

import json
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import StringConstraints

from qd_errors import BadInput, NotFound
from qd_messages import say
from qd_recipe.questions import Answer
from qd_tariff.charges import ZoneEntry
from qd_tariff.gate import GateReport
from qd_tariff.records import Record

MAX_NAME_LENGTH = 200
Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH)]
# The SHA-256 of a payload in the store. Payloads never change, so messages carry only this.
Ref = str
# `revision`: it was confirmed together with the earlier sheet whose changed answer it took.
EvidenceKind = Literal["person", "golden", "bill", "revision"]


class Account(Record):
    """The ids are opaque text: `01` is not `1`."""

    warehouse: Name
    express_type: Name
    site: Name

    @classmethod
    def from_ids(cls, warehouse: str | None, express_type: str | None, site: str | None) -> Self | None:
        """The account, or None when no id is given."""
        if not (warehouse or express_type or site):
            return None
        if not (warehouse and express_type and site and all(map(str.strip, (warehouse, express_type, site)))):
            raise BadInput(say("operations.account_needs_three_ids"))
        if max(map(len, (warehouse, express_type, site))) > MAX_NAME_LENGTH:
            raise BadInput(say("accounts.id_too_long", most=MAX_NAME_LENGTH))
        return cls(warehouse=warehouse, express_type=express_type, site=site)

    @property
    def key(self) -> str:
        return json.dumps([self.warehouse, self.express_type, self.site])

    def __str__(self) -> str:
        return f"{self.warehouse} / {self.express_type} / {self.site}"


class PromptEdit(Record):
    """One item that main added to the extractor's prompt."""

    id: str
    kind: Literal["general", "structural", "scratch"]
    text: str


class Confirmation(Record):
    """Who held a tariff to be true, when, and on what evidence."""

    by: str
    at: datetime
    evidence: EvidenceKind
    filename: str = ""
    file_sha256: str = ""
    report: GateReport | None = None


class ZoneChart(Record):
    zones: list[ZoneEntry]


class Lesson(Record):
    """How to read an account's sheets. Structure only: no price is in it."""

    layout: Ref
    # Its tariff has a zone chart, which a later sheet may come without.
    has_chart: bool = False
    pick: list[str] = []
    # Every worksheet that the pick was made among.
    worksheets: list[str] = []
    answers: list[Answer] = []
    edits: list[PromptEdit] = []
    dismissed_notices: list[str] = []


class Asset(Record):
    version: int
    run_id: str
    request_id: str
    confirmation: Confirmation
    lesson: Lesson
    revoked: bool = False
    # An answer in it was changed since.
    outdated: bool = False

    @property
    def is_usable(self) -> bool:
        return not (self.revoked or self.outdated)


class AssetChange(Record):
    action: Literal["promoted", "rolled_back", "revoked", "outdated"]
    version: int
    by: str
    at: datetime


class AssetHistory(Record):
    """An account's assets. They are one document, so that one write settles which version is current."""

    account: Account
    assets: list[Asset] = []
    current_version: int | None = None
    changes: list[AssetChange] = []

    @property
    def current(self) -> Asset | None:
        return self.asset(self.current_version) if self.current_version else None

    @property
    def revoked_versions(self) -> set[int]:
        return {asset.version for asset in self.assets if asset.revoked}

    def asset(self, version: int) -> Asset:
        if not 1 <= version <= len(self.assets):
            raise NotFound(say("accounts.no_such_version", account=self.account, version=version))
        return self.assets[version - 1]

    def promoted(
        self,
        run_id: str,
        request_id: str,
        confirmation: Confirmation,
        lesson: Lesson,
        *,
        is_current: bool = True,
    ) -> Self:
        if any(asset.request_id == request_id for asset in self.assets):
            return self
        version = len(self.assets) + 1
        asset = Asset(
            version=version, run_id=run_id, request_id=request_id, confirmation=confirmation, lesson=lesson
        )
        change = AssetChange(action="promoted", version=version, by=confirmation.by, at=confirmation.at)
        return self._changed(change, [*self.assets, asset], version if is_current else self.current_version)

    def rolled_back(self, version: int | None, by: str, at: datetime) -> Self:
        """The history with `version` as the current one; by default, the last usable one before it."""
        if version is None:
            earlier = self.assets[: self.current_version - 1] if self.current_version else self.assets
            version = max((asset.version for asset in earlier if asset.is_usable), default=None)
        if version is None:
            raise BadInput(say("accounts.nothing_earlier", account=self.account))
        if not self.asset(version).is_usable:
            raise BadInput(say("accounts.version_unusable", version=version))
        change = AssetChange(action="rolled_back", version=version, by=by, at=at)
        return self._changed(change, self.assets, version)

    def revoked(self, version: int | None, by: str, at: datetime) -> Self:
        """The history with this version revoked.

        No earlier version takes its place, so nothing is reused until a person chooses one.
        """
        version = self.current_version if version is None else version
        if version is None:
            raise BadInput(say("accounts.nothing_to_revoke", account=self.account))
        # A run that was confirmed twice has two versions, with one lesson.
        run_id = self.asset(version).run_id
        assets = [
            asset.model_copy(update={"revoked": True}) if asset.run_id == run_id else asset
            for asset in self.assets
        ]
        change = AssetChange(action="revoked", version=version, by=by, at=at)
        current = None if self.current and self.current.run_id == run_id else self.current_version
        return self._changed(change, assets, current)

    def outdated(self, version: int, by: str, at: datetime) -> Self:
        """The history with this version marked as outdated.

        It is not used again. Nothing is withdrawn: what was reused from it is read again.
        """
        assets = [
            asset.model_copy(update={"outdated": True}) if asset.version == version else asset
            for asset in self.assets
        ]
        change = AssetChange(action="outdated", version=version, by=by, at=at)
        return self._changed(
            change, assets, None if version == self.current_version else self.current_version
        )

    def _changed(self, change: AssetChange, assets: list[Asset], current: int | None) -> Self:
        changes = [*self.changes, change]
        return self.model_copy(update={"assets": assets, "current_version": current, "changes": changes})
