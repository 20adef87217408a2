"""Every check by code. To add one, write a function that yields doubts, and list it here."""

from collections.abc import Callable, Iterator, Sequence

from qd_auditor.checks import entries, money, weights, whole
from qd_auditor.checks.accounting import accounting
from qd_auditor.checks.bands import bands
from qd_auditor.checks.doubts import Doubt, findings_of
from qd_auditor.checks.evidence import Evidence
from qd_auditor.checks.fees import fees
from qd_auditor.checks.headings import headings
from qd_auditor.checks.places import places
from qd_auditor.checks.steps import step
from qd_recipe.draft import Recipe
from qd_recipe.hidden import settle_hidden
from qd_recipe.outcomes import Finding
from qd_recipe.questions import Answer
from qd_sheets.cells import Sheet
from qd_tariff.rows import Row, Tariff

ROW_CHECKS: dict[Callable[[Evidence, Row], Iterator[Doubt]], str] = {
    money.values: "Each amount is the one in its cited cell.",
    weights.cited_weights: "Each weight is the one in its cited cell or answer.",
    weights.first_weight: "Each first weight and formula is the one that the sheet states.",
    step: "Each step is the one that the sheet states, where it states one.",
    money.roles: "Each amount is used as what its label says it is.",
    money.increments: "No amount that is written as an addition is taken for a whole price.",
    fees: "Fees are on top of the freight, once, and on their own dates.",
    places: "Each price is for the places that it stands with.",
}
TARIFF_CHECKS: dict[Callable[[Evidence], Iterator[Doubt]], str] = {
    bands: "Each price is in the band that its label names.",
    accounting: "Every price in the tables and notes is in the tariff.",
    headings: "No heading sets a part of the freight apart from the rest.",
    entries.in_force: "Each entry is in force when the tariff is.",
    entries.basis: "No entry with a flat price says that it is by weight.",
    entries.one_currency: "Every entry is in the tariff's currency.",
    whole.currency: "The currency is the sheet's.",
    whole.divisor: "The volumetric divisor is the sheet's.",
    whole.effective_date: "The effective date is the cited one.",
    whole.replay: "The recipe gives this very tariff, and leaves no cell unexplained.",
}


def audit(recipe: Recipe, sheet: Sheet, answers: Sequence[Answer], tariff: Tariff) -> list[Finding]:
    evidence = Evidence(recipe, settle_hidden(sheet, answers)[0], answers, tariff)
    findings: list[Finding] = []
    for row_check, claim in ROW_CHECKS.items():
        doubts = (doubt for row in tariff.details for doubt in row_check(evidence, row))
        findings += findings_of(row_check.__name__, claim, doubts)
    for check, claim in TARIFF_CHECKS.items():
        findings += findings_of(check.__name__, claim, check(evidence))
    return findings
