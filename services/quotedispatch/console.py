"""The gateway and the five services in one process, for one desk."""

import asyncio
import os
import threading
import webbrowser
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

from qd_errors import BadInput, Unavailable, WrongState
from qd_gateway.tokens import Tokens, new_secret
from qd_messages import cause_of, say
from qd_operations.operations import Operations
from qd_operations.runs import MOST_LISTED
from qd_runtime.settings import Settings
from quotedispatch.gateway import GatewaySettings, listening
from quotedispatch.lifetime import until_signalled
from quotedispatch.wiring import embedded

TOKEN_FILE = "console-token"


async def serve_console(
    environment: Mapping[str, str], announce: Callable[[str], None], *, open_browser: bool
) -> None:
    """Serve until a signal stops it. `announce` is given the link that signs in."""
    settings, own = Settings.from_environment(environment), GatewaySettings.from_environment(environment)
    if settings.server:
        raise BadInput(say("gateway.server_is_set", server=settings.server))
    async with embedded(settings) as operations:
        secret = settings.token.get_secret_value() if settings.token else _kept_token(settings.home_folder)
        tokens = Tokens(operations.store.documents, own.fixed_tokens(secret))
        async with listening(operations, tokens, own) as address:
            await _take_up_runs(operations)
            link = f"{address}/#token={quote(secret, safe='')}"
            invitation = f"{address}/#token={tokens.invite(secret)}" if open_browser else None
            await until_signalled(_announced(announce, link, invitation))


async def _announced(announce: Callable[[str], None], link: str, invitation: str | None) -> None:
    """Tells the user where the console is, and then waits for ever."""
    announce(link)
    if invitation:
        # Some launchers return only when the browser closes.
        threading.Thread(target=webbrowser.open, args=[invitation], daemon=True).start()
    await asyncio.Event().wait()


def _kept_token(home: Path) -> str:
    path = home / TOKEN_FILE
    try:
        with open(path, "a+", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
            file.seek(0)
            if not (secret := file.read().strip()):
                file.write(secret := new_secret())
        return secret
    except OSError as error:
        raise Unavailable(say("gateway.cannot_keep_token", path=path, cause=cause_of(error))) from None


async def _take_up_runs(operations: Operations) -> None:
    for run in await operations.runs(status="running", limit=MOST_LISTED):
        # A command in another process may have finished it meanwhile.
        with suppress(WrongState):
            await operations.resume(run.run_id)
