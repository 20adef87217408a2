"""Each request is answered in the language that it asks for."""

import re

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from qd_messages import LANGUAGES, Language, speaking

_CHOICE = re.compile(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?\s*")


class RequestLanguage:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        accepted = Headers(scope=scope).get("accept-language", "") if scope["type"] == "http" else ""
        with speaking(preferred_language(accepted)):
            await self._app(scope, receive, send)


def preferred_language(accept_language: str) -> Language:
    """The best-liked of the header's languages that the catalogue has, or else English."""
    choices = filter(None, map(_CHOICE.fullmatch, accept_language.lower().split(",")))
    liked = sorted(choices, key=lambda choice: -float(choice[2] or 1))
    return next((known for choice in liked for known in LANGUAGES if choice[1] == known), "en")
