"""Promotions and assets as text."""

import json

from qd_messages import Sentence, say
from qd_operations.accounts import AssetView
from qd_operations.results import Promotion
from qd_runtime.accounts import Asset, AssetHistory
from quotedispatch.cli.views.lines import by_whom, first_few, section, table

_MOST_LISTED = 30


def promotion_lines(promotion: Promotion) -> list[str]:
    run, report = promotion.run_id[:8], promotion.report
    done = say("command.promoted", run=run, version=promotion.asset_version)
    lines: list[str] = [
        done if promotion.promoted else say("command.not_promoted", run=run),
        *promotion.remarks,
    ]
    if promotion.confirmed_too:
        lines.append(say("command.confirmed_too", runs=[later[:8] for later in promotion.confirmed_too]))
    if report:
        lines += [
            report.reason,
            *section(say("command.differences"), first_few(report.differences, _MOST_LISTED)),
        ]
        lines += section(say("command.untested"), first_few(report.untested, _MOST_LISTED))
    return lines


def asset_list(histories: list[AssetHistory]) -> list[str]:
    if not histories:
        return [say("command.no_assets")]
    rows = [
        (
            *dict(found.account).values(),
            str(found.current_version) if found.current else say("loop.none"),
            _confirmed(found.current) if found.current else "-",
        )
        for found in histories
    ]
    return table(say("command.asset_columns"), rows)


def history_lines(history: AssetHistory) -> list[str]:
    current = say("command.current_version", version=history.current_version)
    versions = (
        say(
            "command.version_line",
            version=asset.version,
            run=asset.run_id[:8],
            marks=[_confirmed(asset), *([] if asset.is_usable else [_state(asset)])],
        )
        for asset in history.assets
    )
    changes = (
        say(
            "command.change_line",
            at=f"{change.at:%Y-%m-%d %H:%M}",
            action=say(f"states.asset_{change.action}"),
            version=change.version,
            by=change.by,
        )
        for change in history.changes
    )
    return [
        say(
            "command.pair",
            name=history.account,
            text=current if history.current else say("command.none_current"),
        ),
        *section(say("command.versions"), versions),
        *section(say("command.changes"), changes),
    ]


def asset_lines(view: AssetView) -> list[str]:
    asset, lesson = view.asset, view.asset.lesson
    state = say("states.asset_current") if view.current else _state(asset)
    return [
        say(
            "command.asset_heading",
            account=view.account,
            version=asset.version,
            state=state,
            run=asset.run_id[:8],
        ),
        say("command.confirmed", how=_confirmed(asset)),
        *section(say("command.pick"), lesson.pick),
        *section(
            say("command.kept_answers"), (f"{answer.topic}: {answer.value}" for answer in lesson.answers)
        ),
        *section(say("command.kept_prompt"), (edit.text for edit in lesson.edits)),
        *section(say("command.recipe"), [json.dumps(view.layout.get("recipe"), ensure_ascii=False)]),
    ]


def _state(asset: Asset) -> Sentence:
    if asset.revoked:
        return say("states.asset_revoked")
    return say("states.asset_outdated") if asset.outdated else say("states.asset_earlier")


def _confirmed(asset: Asset) -> Sentence:
    given = asset.confirmation
    evidence = say(f"command.on_{given.evidence}", filename=given.filename) if given.filename else ""
    return say("command.confirmation", day=given.at.date(), by=by_whom(given.by), evidence=evidence)
