"""What rests on a model's word alone. It is obeyed, but converges only once someone else bears it out."""

from collections.abc import Iterator

from qd_auditor.checks.doubts import Doubt, unverifiable
from qd_auditor.checks.evidence import AuditEvidence
from qd_messages import Sentence, say
from qd_recipe.draft import Band, Recipe, references
from qd_recipe.quoting import quoted
from qd_recipe.references import Area, Reference
from qd_recipe.sources import CellSource
from qd_text.numbers import parse_number
from qd_text.spelling import fold
from qd_text.tokens import tokens_in

_MOST_CELLS = 6

# What the recipe takes some cells for, and their addresses.
Claim = tuple[Sentence, list[str]]


def statements(evidence: AuditEvidence) -> Iterator[Doubt]:
    if evidence.author != "model":
        return
    draft = evidence.draft
    for claim, cells in (*_claims_of_notes(evidence), *_claims_of_tables(draft), *_claims_of_words(evidence)):
        words = " ".join(cell.text for address in cells[:1] if (cell := evidence.quote.get(address)))
        text = say("audit.models_word", words=quoted(words, cells[:1]), claim=claim)
        yield unverifiable(text, *cells[:_MOST_CELLS])
    for area, reason in draft.dismissed.items():
        if _has_numbers(area, evidence) and not (reason == "not_picked" and _has_pick(evidence)):
            yield unverifiable(say("audit.dismissed", cells=area, reason=reason), *_addresses([area]))


def _claims_of_notes(evidence: AuditEvidence) -> Iterator[Claim]:
    draft = evidence.draft
    for line in draft.lines:
        claim = _band_claim(line) if line.served else say("audit.not_served")
        places = line.places or line.destinations or say("audit.everywhere")
        yield say("audit.for_places", claim=claim, places=places), _addresses(references(line))
    for charge in draft.charges:
        cells = _addresses(references(charge))
        # A charge with no figure changes no price, unless its words do give one.
        if charge.figure or any(_has_a_figure(address, evidence) for address in cells):
            yield say("audit.charge", name=charge.name), cells
    for rule in draft.weighing:
        yield say("audit.weighing"), _addresses(references(rule))
    facts = [
        (say("audit.weighing"), draft.divisor),
        (say("audit.first_day"), draft.effective_date),
        (say("audit.last_day"), draft.end_date),
        (say("audit.currency", currency=draft.currency), draft.currency_cell),
    ]
    yield from ((claim, _addresses([pointer])) for claim, pointer in facts if pointer)


def _claims_of_tables(draft: Recipe) -> Iterator[Claim]:
    """What the tables say beyond where their entries and prices are."""
    for table in draft.tables:
        header = _addresses([table.header or table.body], table.worksheet)
        for band in filter(_is_unusual, table.bands):
            yield _band_claim(band), [*_addresses(references(band), table.worksheet), *header]
        if table.skip:
            yield say("audit.skipped", parts=table.skip), header


def _claims_of_words(evidence: AuditEvidence) -> Iterator[Claim]:
    for wording, statement in evidence.draft.statements.items():
        values = list(statement.model_dump(mode="json", exclude_defaults=True).values())
        yield say("audit.stating", values=values or say("loop.none")), _cells_saying(wording, evidence)
    for wording, places in evidence.draft.places.items():
        yield say("audit.naming", places=places or wording), _cells_saying(wording, evidence)


def _band_claim(band: Band) -> Sentence:
    cells = references(band.model_copy(update={"destinations": None}))
    return say("audit.fee", name=band.fee, cells=cells) if band.fee else say("audit.freight", cells=cells)


def _is_unusual(band: Band) -> bool:
    """Whether it is a fee, does arithmetic, or takes something from one cell for all its entries."""
    points_at_a_cell = any(spot.top and spot.left for found in references(band) for spot in found.spots)
    return (
        bool(band.fee) or points_at_a_cell or any(len(amount.spots) > 1 for amount in band.amounts.values())
    )


def _has_a_figure(address: str, evidence: AuditEvidence) -> bool:
    cell = evidence.quote.get(address)
    return any(token.is_a("money", "percentage", "factor") for token in tokens_in(cell.text if cell else ""))


def _addresses(pointers: list[Reference], worksheet: str = "") -> list[str]:
    """The first cell of each pointer that is not a whole row or column."""
    spots = [spot for pointer in pointers for spot in pointer.spots if spot.top and spot.left]
    sources = (CellSource(spot.top, spot.left, worksheet=spot.worksheet or worksheet) for spot in spots)
    return list(dict.fromkeys(source.address for source in sources))


def _cells_saying(wording: str, evidence: AuditEvidence) -> list[str]:
    return [cell.address for cell in evidence.quote.sheet.cells if fold(wording) in fold(cell.text)]


def _has_numbers(area: Area, evidence: AuditEvidence) -> bool:
    sheet = evidence.quote.worksheet(area.spot.worksheet)
    inside = (cell for cell in (sheet.cells if sheet else ()) if area.spot.holds(cell.row, cell.column))
    return any(parse_number(cell.text) is not None for cell in inside)


def _has_pick(evidence: AuditEvidence) -> bool:
    return any(answer.kind == "table" for answer in evidence.answers)
