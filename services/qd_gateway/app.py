"""The gateway as an ASGI application."""

import asyncio
from collections.abc import Sequence
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.staticfiles import StaticFiles

from qd_gateway.bodies import BodyLimits
from qd_gateway.guard import Guard
from qd_gateway.language import RequestLanguage
from qd_gateway.pages import CONSOLE
from qd_gateway.problems import answer_failures_as_problems
from qd_gateway.routes import access, events
from qd_gateway.routes.declared import router_of
from qd_gateway.tokens import Tokens
from qd_gateway.wire import Problem
from qd_operations.operations import Operations


def create_app(operations: Operations, tokens: Tokens, host_names: Sequence[str] = ("*",)) -> FastAPI:
    """The gateway's application, which answers only to `host_names`."""
    app = FastAPI(
        title="quotedispatch",
        summary="Turns a courier's quote sheet into a checked WMS tariff.",
        version=version("quotedispatch"),
        # FastAPI's own pages load scripts from other hosts; the console draws the document instead.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Problem}, 503: {"model": Problem}},
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    # Set when the gateway is about to stop, so that streams of events end first.
    app.state.stopping = asyncio.Event()
    app.state.operations, app.state.tokens = operations, tokens
    # The guard does the checking. This only tells the OpenAPI document.
    bearer = Depends(HTTPBearer(auto_error=False))
    for router in (
        router_of(Operations, operations),
        events.router,
        router_of(Tokens, tokens),
        access.router,
    ):
        app.include_router(router, dependencies=[bearer])
    app.include_router(access.open_router)
    app.mount("/console", StaticFiles(directory=CONSOLE))
    answer_failures_as_problems(app)
    # A request meets these from the last to the first.
    app.add_middleware(BodyLimits)
    app.add_middleware(Guard, tokens=tokens)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=host_names, www_redirect=False)
    app.add_middleware(RequestLanguage)
    return app
