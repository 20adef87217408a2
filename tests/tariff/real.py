"""Tariffs that the built-in reader gets from the published sheets."""

import json

from quotedispatch import QuoteDispatch


def cases(folder):
    return json.loads((folder / "cases.json").read_text(encoding="utf-8"))


def tariff_of(folder, case):
    known = {"small_print": "ignore", "destination": "keep", "effective_date": "2020-01-01"}
    known |= {one["kind"]: one["answer"] for one in case.get("answers", [])}
    with QuoteDispatch() as dispatch:
        result = dispatch.run(folder / case["sheet"], pick=case.get("pick", []))
        if answers := {one.key: known.get(one.kind, one.suggested) for one in result.questions}:
            result = dispatch.answer(result.run_id, answers)
    assert result.status == "converged", result.questions or result.reason
    return result.tariff
