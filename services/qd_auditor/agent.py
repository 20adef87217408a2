"""The auditor as a model: a new session every time, which sees the sheet and the result and no recipe."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from qd_agents.calls import Calls
from qd_agents.prompts import prompt_of
from qd_agents.showing import block, joined, show_answers, show_sheet, show_tariff
from qd_recipe.outcomes import Finding, Reading
from qd_runtime.context import Context
from qd_runtime.messages.commands import Audit
from qd_runtime.messages.replies import Audited
from qd_sheets.cells import Sheet
from qd_text.spelling import fold
from qd_transport import Session, TransportError

_MOST_DOUBTS = 40
_MOST_FAULTS = 12
_LONGEST_FAULT = 600


class Fault(BaseModel):
    text: str
    cells: list[str] = []


class Confirmed(BaseModel):
    doubt: int
    quote: str


class AuditorReply(BaseModel):
    faults: list[Fault] = []
    confirmed: list[Confirmed] = []
    verdict: Literal["agree", "dissent"]


async def audit_by_model(context: Context, command: Audit, sheet: Sheet, by_code: list[Finding]) -> Audited:
    calls, prompt = Calls(context, command, "auditor"), prompt_of(context.settings, "auditor")
    doubts = [finding for finding in by_code if finding.outcome == "unverifiable"][:_MOST_DOUBTS]
    message = joined(
        show_answers(command.answers),
        block("doubts", (f"{n}. [{' '.join(d.cells)}] {d.text}" for n, d in enumerate(doubts, 1))),
        show_tariff(await context.store.get_record(Reading, command.reading)),
        show_sheet(sheet),
    )
    try:
        reply = (
            await Session(calls, calls.model, system=prompt).ask(message, AuditorReply, corrections=1)
        ).output
    except TransportError as error:
        raise await calls.failure(error) from error
    settled = _settled(doubts, reply.confirmed, sheet)
    findings = [_confirmed(finding) if finding in settled else finding for finding in by_code]
    return Audited(
        findings=[*findings, *_own_findings(reply, sheet)],
        by_model=True,
        prompt=prompt,
        usage=await calls.usage(),
    )


def _settled(doubts: Sequence[Finding], confirmations: Sequence[Confirmed], sheet: Sheet) -> list[Finding]:
    """A confirmation counts only with words that are really in one of the doubt's cells."""
    texts = {cell.address: _bare(f"{cell.text} {cell.comment}") for cell in sheet.cells}
    quotes = {given.doubt: _bare(given.quote) for given in confirmations}
    return [
        doubt
        for number, doubt in enumerate(doubts, 1)
        if any(
            _is_from(quotes.get(number, ""), texts.get(cell.partition("#")[0], "")) for cell in doubt.cells
        )
    ]


def _is_from(quote: str, text: str) -> bool:
    return bool(text) and quote in text and len(quote) >= min(len(text), 4)


def _bare(text: str) -> str:
    return "".join(fold(text).split())


def _confirmed(doubt: Finding) -> Finding:
    return doubt.model_copy(update={"outcome": "confirmed", "text": f"Confirmed by the model: {doubt.text}"})


def _own_findings(reply: AuditorReply, sheet: Sheet) -> list[Finding]:
    """A fault is a dissent whatever the verdict says, and so is a dissent that names none."""
    if reply.verdict == "agree" and not reply.faults:
        return [Finding(check="model", outcome="confirmed", text="The model agrees with the tariff.")]
    addresses = {cell.address for cell in sheet.cells}
    return [
        Finding(
            check="model",
            outcome="contradicted",
            text=fault.text[:_LONGEST_FAULT].strip() or "The model dissents, and gives no reason.",
            cells=[address for address in fault.cells if address in addresses],
        )
        for fault in reply.faults[:_MOST_FAULTS] or [Fault(text="")]
    ]
