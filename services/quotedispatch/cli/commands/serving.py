"""Running the services, and looking after them."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from qd_errors import BadInput
from qd_messages import say, speaking
from quotedispatch.cli.arguments import Options, Subcommands
from quotedispatch.cli.output import Exit, write_json, write_lines
from quotedispatch.cli.wording import helped, purpose_of

if TYPE_CHECKING:
    import argparse

    from qd_cluster.cluster import Cluster

_NAMES = ("extractor", "reflector", "main", "auditor", "promotion", "gateway")


def add_commands(subcommands: Subcommands) -> None:
    parser = _add_command(subcommands, "serve", serve)
    parser.add_argument("name", metavar="NAME", choices=_NAMES, help=", ".join(_NAMES))

    purpose = helped("dead_letters")
    group = subcommands.add_parser("dead-letters", help=purpose, description=purpose)
    actions = group.add_subparsers(required=True)
    parser = _add_command(actions, "list", list_dead_letters)
    parser.add_argument("--json", action="store_true", help=helped("json"))
    parser = _add_command(actions, "replay", replay_dead_letters)
    parser.add_argument("numbers", metavar="NUMBER", type=int, nargs="+", help=helped("letter_numbers"))

    _add_command(subcommands, "asyncapi", print_asyncapi)


def _add_command(
    subcommands: Subcommands, name: str, act: Callable[[Options], Coroutine[None, None, None]]
) -> argparse.ArgumentParser:
    def run(options: Options) -> int:
        from quotedispatch.lifetime import run_listening

        if not find_spec("faststream"):
            raise BadInput(say("command.needs_services"))
        run_listening(act(options))
        return Exit.DONE

    parser = subcommands.add_parser(name, help=purpose_of(act), description=purpose_of(act))
    parser.set_defaults(act=run)
    return parser


async def serve(options: Options) -> None:
    from quotedispatch.serving import serve_gateway_on_cluster, serve_service

    # Events and prompts are English, whatever the server's locale.
    with speaking("en"):
        await (serve_gateway_on_cluster() if options.name == "gateway" else serve_service(options.name))


async def list_dead_letters(options: Options) -> None:
    from qd_cluster.dead_letters import dead_letters

    async with _cluster() as cluster:
        letters = [letter async for letter in dead_letters(cluster)]
    lines = [
        f"{letter.number}  {letter.at:%Y-%m-%d %H:%M:%S}Z  {letter.run_id[:8] or '-':8}  "
        f"{letter.type or letter.subject}: {' '.join(letter.cause.split())}"
        for letter in letters
    ]
    if options.json:
        write_json(letters)
    else:
        write_lines(*lines or [say("command.no_dead_letters")])


async def replay_dead_letters(options: Options) -> None:
    from qd_cluster.dead_letters import replay

    async with _cluster() as cluster:
        for number in options.numbers:
            letter = await replay(cluster, number)
            write_lines(
                say(
                    "command.replayed_of_run" if letter.run_id else "command.replayed",
                    number=number,
                    run=letter.run_id[:8],
                )
            )


async def print_asyncapi(_: Options) -> None:
    from qd_cluster.asyncapi import asyncapi

    write_lines(json.dumps(asyncapi(), indent=2))


def _cluster() -> AbstractAsyncContextManager[Cluster]:
    from qd_cluster.cluster import connect
    from qd_cluster.settings import ClusterSettings

    return connect(ClusterSettings.from_environment(os.environ), declare=False)
