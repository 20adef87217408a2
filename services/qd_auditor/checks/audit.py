"""Every check by code. To add one, write a function that yields doubts, and list it here."""

from collections.abc import Sequence

from qd_auditor.checks.citations import cited_places, cited_weights
from qd_auditor.checks.doubts import findings_of
from qd_auditor.checks.evidence import AuditEvidence
from qd_auditor.checks.labels import labels
from qd_auditor.checks.statements import statements
from qd_auditor.checks.values import accounting, values
from qd_messages import say
from qd_recipe.draft import Recipe
from qd_recipe.figures import with_corrections
from qd_recipe.outcomes import Finding, Reading
from qd_recipe.questions import Answer
from qd_runtime.rounds import Author
from qd_sheets.cells import Quote


def audit(
    draft: Recipe, author: Author, quote: Quote, answers: Sequence[Answer], reading: Reading
) -> list[Finding]:
    assert reading.full_recipe
    evidence = AuditEvidence(
        with_corrections(quote, reading.full_recipe.corrections),
        draft,
        author,
        answers,
        reading,
        reading.full_recipe,
    )
    claims = {
        values: say("audit.values_hold"),
        accounting: say("audit.accounting_holds"),
        cited_weights: say("audit.weights_hold"),
        cited_places: say("audit.places_hold"),
        labels: say("audit.labels_hold"),
        statements: say("audit.statements_hold"),
    }
    return [
        finding
        for check, claim in claims.items()
        for finding in findings_of(check.__name__, claim, check(evidence), evidence.quote)
    ]
