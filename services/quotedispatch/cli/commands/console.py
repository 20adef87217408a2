"""The console, and the tokens that open a gateway."""

from __future__ import annotations

import argparse
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from qd_messages import say
from quotedispatch.cli.arguments import Options, Subcommands
from quotedispatch.cli.output import Exit, tell, write_json, write_lines
from quotedispatch.cli.wording import helped, purpose_of

if TYPE_CHECKING:
    from qd_gateway.tokens import Tokens


def add_commands(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("console", help=purpose_of(console), description=purpose_of(console))
    parser.set_defaults(act=console)
    parser.add_argument("--host", help=helped("host"))
    parser.add_argument("--port", metavar="N", help=helped("port"))
    parser.add_argument("--no-browser", action="store_true", help=helped("no_browser"))

    purpose = helped("tokens")
    group = subcommands.add_parser("tokens", help=purpose, description=purpose).add_subparsers(required=True)
    parser = _add_token_command(group, "new", make_token)
    parser.add_argument("name", metavar="NAME", help=helped("token_name"))
    parser.add_argument("--role", choices=["read-only", "operator"], default="read-only")
    _add_token_command(group, "list", list_tokens)
    _add_token_command(group, "revoke", revoke_token).add_argument("name", metavar="NAME")


def console(options: Options) -> int:
    from quotedispatch.console import serve_console
    from quotedispatch.lifetime import run_listening

    given = {"QUOTEDISPATCH_HOST": options.host, "QUOTEDISPATCH_PORT": options.port}
    environment = {**os.environ, **{name: value for name, value in given.items() if value}}

    def announce(link: str) -> None:
        tell(say("command.console_link"))
        print(link, flush=True)

    with suppress(KeyboardInterrupt):
        run_listening(serve_console(environment, announce, open_browser=not options.no_browser))
    return Exit.DONE


async def make_token(keeper: Tokens, options: Options) -> None:
    grant = await keeper.make_token(options.name, options.role)
    tell(say("command.new_token", role=grant.role, name=grant.name))
    if options.json:
        write_json(grant)
    else:
        write_lines(grant.token)


async def list_tokens(keeper: Tokens, options: Options) -> None:
    found = await keeper.tokens()
    lines = [
        f"{token.made_at:%Y-%m-%d}  {'revoked' if token.revoked_at else token.role:9}  {token.name}"
        for token in found
    ]
    if options.json:
        write_json(found)
    else:
        write_lines(*lines or [say("command.no_tokens")])


async def revoke_token(keeper: Tokens, options: Options) -> None:
    revoked = await keeper.revoke_token(options.name)
    if options.json:
        write_json(revoked)
    else:
        write_lines(say("command.token_revoked", name=revoked.name))


def _add_token_command(
    group: Subcommands, name: str, act: Callable[[Tokens, Options], Awaitable[None]]
) -> argparse.ArgumentParser:
    def connected(options: Options) -> int:
        import asyncio

        asyncio.run(_with_keeper(act, options))
        return Exit.DONE

    parser = group.add_parser(name, help=purpose_of(act), description=purpose_of(act))
    parser.set_defaults(act=connected)
    parser.add_argument("--json", action="store_true", help=helped("json"))
    return parser


async def _with_keeper(act: Callable[[Tokens, Options], Awaitable[None]], options: Options) -> None:
    from qd_gateway.tokens import Tokens
    from qd_runtime.settings import Settings
    from quotedispatch.remote import connect
    from quotedispatch.wiring import embedded

    settings = Settings.from_environment(os.environ)
    if settings.server:
        async with connect(settings) as remote:
            await act(remote, options)
    else:
        async with embedded(settings) as operations:
            await act(Tokens(operations.store.documents, {}), options)
