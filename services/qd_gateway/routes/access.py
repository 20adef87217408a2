"""What a browser or a monitor needs before it has a token: health, pages, wording, and signing in."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Request, Response

from qd_errors import Unavailable
from qd_gateway.guard import token_of, unknown_token
from qd_gateway.pages import console_page
from qd_gateway.tokens import Grant, Tokens
from qd_messages import Language, current_language, say
from qd_messages.templates import areas, templates_of
from qd_runtime.store import Store
from qd_tariff.records import Record

_HEALTH_SECONDS = 2

router = APIRouter(tags=["access"])
open_router = APIRouter(tags=["access"])


class Health(Record):
    status: Literal["ok"]


@open_router.get("/health")
async def health(request: Request) -> Health:
    """Whether the gateway is up, and its store answers. If not, the status is 503."""
    store: Store = request.app.state.operations.store
    try:
        await asyncio.wait_for(store.run("health"), _HEALTH_SECONDS)
    except (Unavailable, TimeoutError):
        # The cause names the store's address, which is not for someone without a token.
        raise Unavailable(say("gateway.store_is_down")) from None
    return Health(status="ok")


@open_router.get("/catalogue")
async def catalogue(language: Language | None = None, area: str | None = None) -> dict[str, str]:
    """Each message's template by its code: of one area or of all, in this language or the request's."""
    return {
        f"{each}.{name}": templates[language or current_language()]
        for each in areas()
        if area in (None, each)
        for name, templates in templates_of(each).items()
    }


@open_router.get("/", include_in_schema=False)
@router.get("/docs", include_in_schema=False)
async def console() -> Response:
    return console_page()


@router.post("/sign-in", response_model=Grant)
async def sign_in(request: Request) -> Grant | Response:
    """The name and role of the token that is sent."""
    tokens: Tokens = request.app.state.tokens
    return await tokens.sign_in(token_of(request)) or unknown_token()
