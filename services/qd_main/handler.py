"""Main's I/O: load a run, step it, save it by compare-and-set, then send what it holds."""

from datetime import datetime

from qd_errors import NotFound
from qd_main.machine.revisions import revision_of
from qd_main.machine.step import start, step
from qd_main.verdict import verdict_by_rules
from qd_messages import say
from qd_runtime.context import Context
from qd_runtime.messages.commands import Judge, StartRevision
from qd_runtime.messages.message import BusMessage
from qd_runtime.messages.replies import CommandReply, Judged, RevisionStarted
from qd_runtime.messages.requests import GiveAnswers, SubmitSheet
from qd_runtime.runs import Policy, Run
from qd_runtime.settings import Settings


async def handle(context: Context, message: BusMessage) -> CommandReply | None:
    if isinstance(message, Judge):
        return await _judge(context, message)
    if isinstance(message, StartRevision):
        return await _start_revision(context, message)
    while True:
        before = await context.store.run(message.run_id)
        after = await _advanced(context, before, message)
        if after is before or await context.store.save_run(after):
            # A repeat sends too: its first delivery may have died between saving and sending.
            await _send_outbox(context, after)
            return None


async def _judge(context: Context, command: Judge) -> Judged:
    if not command.use_model:
        return Judged(turn=verdict_by_rules(command))
    from qd_main.agent.session import judge_by_model

    return await judge_by_model(context, command)


async def _start_revision(context: Context, command: StartRevision) -> RevisionStarted:
    store = context.store
    original = await store.run_starting(command.run_id)
    quote = await store.get_quote(original.sheet)
    # A repeat finds the revision already saved, and sends what it still holds.
    await store.save_run(revision_of(original, command.request, datetime.now().astimezone(), quote))
    await _send_outbox(context, await store.run_starting(original.revised_in))
    return RevisionStarted()


async def _advanced(context: Context, run: Run | None, message: BusMessage) -> Run:
    now = datetime.now().astimezone()
    if run is None:
        if not isinstance(message, SubmitSheet):
            raise NotFound(say("operations.no_run", start=message.run_id))
        return start(message, _policy(context.settings), now)
    needs_sheet = isinstance(message, GiveAnswers) and run.worksheet
    return step(run, message, now, await context.store.get_quote(run.sheet) if needs_sheet else None)


async def _send_outbox(context: Context, run: Run) -> None:
    for round_ in run.unsaved_rounds:
        await context.store.save_round(round_, run.version)
    events = run.events[run.events_published :]
    for event in events:
        await context.bus.publish(event)
    if events or run.unsaved_rounds:
        sent = {"version": run.version + 1, "events_published": len(run.events), "unsaved_rounds": []}
        # If another step got there first, it has carried these along and sends them itself.
        await context.store.save_run(run.model_copy(update=sent))
    for command in run.pending:
        await context.bus.send(command)


def _policy(settings: Settings) -> Policy:
    return Policy(
        extractor_has_model=bool(settings.model_of("extractor")),
        main_has_model=bool(settings.model_of("main")),
        auditor_has_model=bool(settings.model_of("auditor")),
        max_rounds=settings.max_rounds,
        max_turns=settings.max_turns,
        max_dissents=settings.max_dissents,
        max_cost_usd=settings.max_cost_usd,
    )
