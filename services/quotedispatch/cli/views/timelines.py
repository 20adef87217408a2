"""An account's timeline, and its log, as text."""

from datetime import date

from qd_messages import Sentence, say
from qd_operations.deeds import Deed
from qd_operations.rechecks import Recheck
from qd_runtime.timeline import Period, Timeline
from quotedispatch.cli.views.lines import section, table


def timeline_lines(timeline: Timeline, title: Sentence) -> list[str]:
    filenames = {sheet.run_id: sheet.filename for sheet in timeline.sheets}
    periods = [
        (_day(period.first_day), _day(period.last_day), _holder(period, filenames))
        for period in timeline.periods
    ]
    others = [
        (sheet.run_id[:8], _day(sheet.first_day), say(f"states.sheet_{sheet.state}"), sheet.filename)
        for sheet in timeline.sheets
        if sheet.state != "in_force"
    ]
    remarks = dict.fromkeys(period.remark.worded() for period in timeline.periods if period.remark)
    return [
        *section(title, [*table(say("command.period_columns"), periods), *(f"! {text}" for text in remarks)]),
        *section(say("command.not_in_force"), table(say("command.sheet_columns"), others) if others else []),
    ][1:]


def log_lines(deeds: list[Deed]) -> list[str]:
    rows = [(f"{deed.at:%Y-%m-%d %H:%M}", deed.run_id[:8], deed.by or "-", deed.text) for deed in deeds]
    return table(say("command.log_columns"), rows)


def recheck_lines(recheck: Recheck) -> list[str]:
    lines: list[str] = [say("command.rechecked", checked=recheck.checked, doubtful=len(recheck.doubtful))]
    for each in recheck.doubtful:
        title = " · ".join(
            filter(None, (each.run.run_id[:8], each.run.filename, str(each.run.account or "")))
        )
        lines += section(title, each.doubts)
    return [*lines, *section(say("command.next"), ["quotedispatch reread RUN"] if recheck.doubtful else [])]


def _day(day: date | None) -> str:
    return str(day or "-")


def _holder(period: Period, filenames: dict[str, str]) -> str:
    return f"{period.run_id[:8]} {filenames[period.run_id]}" if period.run_id else say("command.no_tariff")
