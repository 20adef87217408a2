"""Who may use the gateway. A token is kept only as its SHA-256, and is shown once, when it is made."""

import hashlib
import hmac
import re
import secrets
import time
from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from qd_errors import BadInput, NotFound
from qd_messages import say
from qd_operations.operation import Performer, Route, operation
from qd_runtime.ports import Documents
from qd_runtime.store import as_document, from_document
from qd_tariff.records import Record

Role = Literal["read-only", "operator"]

_NAME = re.compile(r"\w(?:[\w .@-]{0,62}\w)?")
_MOST_TOKENS = 1000
_INVITATION_SECONDS = 120
# A revocation is the later version of a token's document, so nothing can bring the token back.
_MADE, _REVOKED = 1, 2


class Holder(Record):
    name: str
    role: Role


class Grant(Holder):
    token: str


class Issued(Holder):
    made_at: datetime
    revoked_at: datetime | None = None


class _StoredToken(Record):
    digest: str
    issued: Issued


def new_secret() -> str:
    return f"qd_{secrets.token_urlsafe(32)}"


class Tokens(Performer):
    """`fixed` are those of the settings, by their secret. The others are made at run time, and stored."""

    def __init__(self, documents: Documents, fixed: Mapping[str, Holder]) -> None:
        self._documents = documents
        self._fixed = {_digest(secret): holder for secret, holder in fixed.items()}
        self._invitations: dict[str, tuple[str, float]] = {}

    async def holder_of(self, secret: str) -> Holder | None:
        # Only digests are compared or looked up, so the time taken says nothing of a secret.
        digest = _digest(secret)
        for known, holder in self._fixed.items():
            if hmac.compare_digest(known, digest):
                return holder
        document = await self._documents.get("tokens", digest)
        issued = from_document(_StoredToken, document).issued if document else None
        return Holder(name=issued.name, role=issued.role) if issued and not issued.revoked_at else None

    @operation(Route("POST", "/tokens", status=201))
    async def make_token(self, name: str, role: Role) -> Grant:
        """Make a named token. Its secret is in this reply, and nowhere else."""
        if not _NAME.fullmatch(name):
            raise BadInput(say("gateway.token_name"))
        in_use = [*self._fixed.values(), *(issued for issued in await self.tokens() if not issued.revoked_at)]
        if any(holder.name == name for holder in in_use):
            raise BadInput(say("gateway.token_in_use", name=name))
        if len(await self._kept()) >= _MOST_TOKENS:
            raise BadInput(say("gateway.too_many_tokens", most=_MOST_TOKENS))
        secret = new_secret()
        issued = Issued(name=name, role=role, made_at=datetime.now().astimezone())
        await self._keep(_StoredToken(digest=_digest(secret), issued=issued), _MADE)
        return Grant(name=name, role=role, token=secret)

    @operation(Route("GET", "/tokens", name="list_tokens"))
    async def tokens(self) -> list[Issued]:
        """The stored tokens, without their secrets. For operators only."""
        return [kept.issued for kept in await self._kept()]

    @operation(Route("DELETE", "/tokens/{name}"))
    async def revoke_token(self, name: str) -> Issued:
        """Revoke a stored token, from the next request on."""
        found = [
            kept for kept in await self._kept() if kept.issued.name == name and not kept.issued.revoked_at
        ]
        if not found:
            raise NotFound(say("gateway.no_such_token", name=name[:64]))
        for kept in found:
            revoked = kept.issued.model_copy(update={"revoked_at": datetime.now().astimezone()})
            await self._keep(_StoredToken(digest=kept.digest, issued=revoked), _REVOKED)
        return revoked

    def invite(self, secret: str) -> str:
        """A code that sign-in takes once in place of the token: others can read a browser's command line."""
        code = new_secret()
        self._invitations[_digest(code)] = secret, time.monotonic() + _INVITATION_SECONDS
        return code

    async def sign_in(self, secret: str) -> Grant | None:
        invited, expiry = self._invitations.pop(_digest(secret), ("", 0))
        secret = invited if time.monotonic() < expiry else secret
        holder = await self.holder_of(secret)
        return Grant(name=holder.name, role=holder.role, token=secret) if holder else None

    async def _kept(self) -> list[_StoredToken]:
        found = await self._documents.find("tokens", {}, "name", limit=_MOST_TOKENS)
        return [from_document(_StoredToken, document) for document in reversed(found)]

    async def _keep(self, kept: _StoredToken, version: int) -> None:
        await self._documents.put(
            "tokens", kept.digest, version, as_document(kept, {"name": kept.issued.name})
        )


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
