"""Trying the models, deciding on proposed rules, and exporting examples."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from qd_errors import BadInput
from qd_messages import say
from quotedispatch.cli.arguments import Options, Subcommands, account_of, add_account, add_by, add_command
from quotedispatch.cli.output import Exit, write, write_json, write_lines, write_result
from quotedispatch.cli.wording import helped, purpose_of

if TYPE_CHECKING:
    from qd_runtime.proposals import Proposal
    from quotedispatch.api import QuoteDispatch


def add_commands(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("doctor", help=purpose_of(doctor), description=purpose_of(doctor))
    parser.add_argument("--json", action="store_true", help=helped("json"))
    parser.set_defaults(act=doctor)

    purpose = helped("rules")
    group = subcommands.add_parser("rules", help=purpose, description=purpose).add_subparsers(required=True)
    add_command(group, "list", list_rules).add_argument(
        "--status", choices=("proposed", "accepted", "rejected", "withdrawn"), help=helped("only_these")
    )
    for act in (replay, accept, reject, withdraw):
        parser = add_command(group, act.__name__, act)
        parser.add_argument("rule", metavar="RULE", help=helped("rule"))
        if act is not replay:
            add_by(parser)

    parser = add_command(subcommands, "examples", examples, json=False)
    add_account(parser)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help=helped("standard_output"))


def doctor(options: Options) -> int:
    import asyncio

    from qd_runtime.settings import Settings

    settings = Settings.from_environment(os.environ)
    if not settings.agents_with_models:
        raise BadInput(say("command.no_model"))
    from qd_agents.doctor import check_models
    from quotedispatch.cli.views.models import checkup_lines

    checkups = asyncio.run(check_models(settings))
    write_result(checkups, checkup_lines, options.json)
    return Exit.DIFFERENCES if any(checkup.fault for checkup in checkups) else Exit.DONE


def list_rules(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.models import rule_list

    rules = dispatch.rules(status=options.status)
    write_result(rules, rule_list, options.json)
    return Exit.DONE


def replay(dispatch: QuoteDispatch, options: Options) -> int:
    from quotedispatch.cli.views.models import replay_lines

    rule = dispatch.replay_rule(options.rule)
    write_result(rule, replay_lines, options.json)
    return Exit.DIFFERENCES if rule.replay and rule.replay.differing else Exit.DONE


def accept(dispatch: QuoteDispatch, options: Options) -> int:
    return _decided(dispatch.decide_rule(options.rule, "accept", by=options.by), options)


def reject(dispatch: QuoteDispatch, options: Options) -> int:
    return _decided(dispatch.decide_rule(options.rule, "reject", by=options.by), options)


def withdraw(dispatch: QuoteDispatch, options: Options) -> int:
    return _decided(dispatch.decide_rule(options.rule, "withdraw", by=options.by), options)


def examples(dispatch: QuoteDispatch, options: Options) -> int:
    write(dispatch.examples(account=account_of(options)), options.output)
    return Exit.DONE


def _decided(rule: Proposal, options: Options) -> int:
    if options.json:
        write_json(rule)
    else:
        write_lines(say("command.rule_is", rule=rule.id, status=say(f"states.rule_{rule.status}")))
    return Exit.DONE
