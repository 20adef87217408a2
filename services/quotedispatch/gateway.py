"""The gateway's settings, and serving it."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from os import environ
from typing import Annotated

import uvicorn
from pydantic import Field, SecretStr

from qd_errors import BadInput, Unavailable
from qd_gateway.app import create_app
from qd_gateway.tokens import Holder, Tokens
from qd_messages import cause_of, say
from qd_operations.operations import Operations
from qd_runtime.settings import EnvironmentSettings, Settings

FIRST_HOLDER = Holder(name="operator", role="operator")

_SECRET = re.compile(r"[!-~]{16,}")
_NAMED = re.compile(r"([^:]+):(read-only|operator):(.+)")
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
# A request that is still in hand after this long is cut.
_SHUTDOWN_SECONDS = 3
# Longer than clients and proxies keep an idle connection, or a request could be sent just as it is closed.
_IDLE_SECONDS = 120


class GatewaySettings(EnvironmentSettings):
    host: str = "127.0.0.1"
    # 0 takes any free port.
    port: Annotated[int, Field(ge=0, le=65535)] = 8470
    # Further names that a gateway on loopback answers to, such as a proxy's, with commas between them.
    host_names: str = ""
    # NAME:ROLE:SECRET, with commas between them.
    tokens: SecretStr = SecretStr("")

    def fixed_tokens(self, first: str) -> dict[str, Holder]:
        holders = {first: FIRST_HOLDER}
        for entry in _listed(self.tokens.get_secret_value()):
            named = _NAMED.fullmatch(entry)
            if not named or named[3] in holders:
                raise BadInput(say("gateway.tokens_setting"))
            holders[named[3]] = Holder.model_validate({"name": named[1], "role": named[2]})
        for secret, holder in holders.items():
            if not _SECRET.fullmatch(secret):
                raise BadInput(say("gateway.weak_token", name=holder.name))
        return holders


async def serve_gateway(operations: Operations, settings: Settings) -> None:
    """Serve until cancelled. Nothing is written to the local disk."""
    if not settings.token:
        raise BadInput(say("gateway.needs_first_token"))
    own = GatewaySettings.from_environment(environ)
    tokens = Tokens(operations.store.documents, own.fixed_tokens(settings.token.get_secret_value()))
    async with listening(operations, tokens, own):
        await asyncio.Event().wait()


@asynccontextmanager
async def listening(operations: Operations, tokens: Tokens, settings: GatewaySettings) -> AsyncIterator[str]:
    """Serves within the block, and yields the address at which a browser on this machine finds it."""
    with _listener(settings) as listener:
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        host = "localhost" if address.is_unspecified else f"[{bound}]" if address.version == 6 else bound
        # A foreign name that resolves to loopback is another site's way in.
        names = (
            [*_LOOPBACK_NAMES, host, *_listed(settings.host_names.lower())] if address.is_loopback else ["*"]
        )
        app = create_app(operations, tokens, names)
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        server = _Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://{host}:{port}"
        finally:
            app.state.stopping.set()
            server.should_exit = True
            await serving


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Captures none. Signals belong to the process, which has more to stop than this server."""
        yield


def _listener(settings: GatewaySettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise Unavailable(
            say("gateway.cannot_listen", host=settings.host, port=settings.port, cause=cause_of(error))
        ) from None
    # Connections inherit this. Without it each reply waits some 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]
