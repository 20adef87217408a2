"""What a check could not confirm, and how many such doubts become few findings."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from qd_messages import Sentence, joined, say
from qd_recipe.outcomes import Finding
from qd_recipe.quoting import masked
from qd_sheets.cells import Quote

Outcome = Literal["contradicted", "unverifiable"]

_MOST_SAID = 3
_MOST_CELLS = 60


class Doubt(NamedTuple):
    outcome: Outcome
    text: Sentence
    cells: tuple[str, ...] = ()


def contradicted(text: Sentence, *cells: str) -> Doubt:
    """A cell that is wholly understood says otherwise."""
    return Doubt("contradicted", text, cells)


def unverifiable(text: Sentence, *cells: str) -> Doubt:
    """A doubt that code cannot settle, so the model auditor or a person must."""
    return Doubt("unverifiable", text, cells)


def findings_of(check: str, claim: Sentence, doubts: Iterable[Doubt], quote: Quote) -> Iterator[Finding]:
    """The findings of one check; `claim` is what holds when it has no doubt."""
    found = list(doubts)
    if not found:
        yield Finding(check=check, outcome="confirmed", text=claim)
    if contradictions := [doubt for doubt in found if doubt.outcome == "contradicted"]:
        yield _finding(check, contradictions, quote)
    # Each is settled on its own, so that one that is borne out does not carry another with it.
    for doubt in dict.fromkeys(doubt for doubt in found if doubt.outcome == "unverifiable"):
        yield _finding(check, [doubt], quote)


def _finding(check: str, doubts: list[Doubt], quote: Quote) -> Finding:
    texts = list(dict.fromkeys(doubt.text for doubt in doubts))
    if len(texts) > _MOST_SAID:
        texts[_MOST_SAID:] = [say("audit.more", count=len(texts) - _MOST_SAID)]
    addresses = list(dict.fromkeys(address for doubt in doubts for address in doubt.cells))
    wordings = sorted({masked(cell.text) for address in addresses if (cell := quote.get(address))})
    return Finding(
        check=check,
        outcome=doubts[0].outcome,
        text=joined(texts),
        cells=addresses[:_MOST_CELLS],
        topic=f"audit:{check} {doubts[0].outcome} {'|'.join(wordings)}".strip(),
    )
