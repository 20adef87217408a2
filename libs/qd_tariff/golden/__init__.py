"""The truth gate's verdict on a golden file."""

import re
from pathlib import Path

from qd_messages import Sentence, say
from qd_sheets.text import TextBook
from qd_sheets.workbook import open_workbook
from qd_tariff.coverage import Coverage, coverage_of
from qd_tariff.gate import MOST_DIFFERENCES, GateReport
from qd_tariff.golden.evidence import Evidence
from qd_tariff.golden.tables import against_table, read_table
from qd_tariff.golden.tariffs import against_tariff, read_tariff
from qd_tariff.rows import Tariff

OWN_EXPORT = say("golden.own_output")


def compare_golden(tariff: Tariff, source: Path | bytes, filename: str, *, run_id: str) -> GateReport:
    """The gate's report on a golden file.

    It passes when every price agrees, enough of the tariff was tested, and the file is not our own.
    """
    with open_workbook(source, filename) as book:
        content, text = book.content(), book.reader.text if isinstance(book.reader, TextBook) else ""
    if re.match(r"\s*(?:\{|\[\s*[{\]])", text):
        evidence = against_tariff(tariff, *read_tariff(text, filename), is_own=run_id in text)
    elif table := read_table(content, filename, tariff):
        evidence = against_table(tariff, table, filename)
    else:
        return GateReport(passed=False, reason=OWN_EXPORT)
    coverage = coverage_of(tariff, evidence.tested)
    failure = _failure(evidence, coverage)
    return GateReport(
        passed=not failure,
        reason=failure or say("golden.agreed", checked=evidence.checked),
        checked=evidence.checked,
        coverage=coverage.share,
        differences=evidence.differences[:MOST_DIFFERENCES],
        untested=[*coverage.untested, *evidence.untested_terms],
    )


def _failure(evidence: Evidence, coverage: Coverage) -> Sentence | None:
    if evidence.differing:
        return say("golden.differing", differing=evidence.differing, checked=evidence.checked)
    if evidence.is_own:
        return OWN_EXPORT
    return say("golden.too_little", shortfall=coverage.shortfall) if coverage.shortfall else None
