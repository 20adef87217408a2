"""Every request passes here first, before a byte of its body is read. What is not listed is closed.

The token travels only in the `Authorization` header. There is no cookie, which a browser would also send
for another site, or hand to another port of this host.
"""

import re

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qd_errors import BadInput, NotAllowed, QuoteDispatchError
from qd_gateway.pages import console_page
from qd_gateway.paths import POSTED_TO_READ
from qd_gateway.problems import refusal
from qd_gateway.tokens import Tokens
from qd_messages import say

# The console's own files are the sign-in page, and hold no data.
_PAGES = re.compile(r"/|/console/.*|/docs")
_NEEDS_NO_TOKEN = re.compile(r"/|/console/.*|/catalogue|/health|/sign-in")

_CHALLENGE = {"WWW-Authenticate": "Bearer"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app = app
        self._tokens = tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope)
        try:
            answer = await self._refusal(request) or self._app
        except QuoteDispatchError as error:
            answer = refusal(error)
        await answer(scope, receive, send_with_headers)

    async def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if _from_another_site(request) and not _PAGES.fullmatch(path):
            raise NotAllowed(say("gateway.another_site"))
        if "\0" in path or b"%00" in request.scope["query_string"]:
            raise BadInput(say("gateway.nul_in_address"))
        if _NEEDS_NO_TOKEN.fullmatch(path):
            return None
        holder = request.state.holder = await self._tokens.holder_of(token_of(request))
        if holder is None:
            # A browser cannot put a token on a link, so it gets the page that signs in.
            return console_page(401, _CHALLENGE) if _PAGES.fullmatch(path) else unknown_token()
        reads = request.method in ("GET", "HEAD") or POSTED_TO_READ.fullmatch(path)
        if holder.role != "operator" and (not reads or path.startswith("/tokens")):
            raise NotAllowed(say("gateway.read_only", name=holder.name))
        return None


def token_of(request: Request) -> str:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def unknown_token() -> Response:
    return refusal(NotAllowed(say("gateway.unknown_token")), 401, _CHALLENGE)


def _from_another_site(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")
