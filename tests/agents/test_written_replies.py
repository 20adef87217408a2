"""Replies that a model wrote through benchmarks/relay.py, played again in their order."""

import json
import threading
from pathlib import Path

import pytest

from benchmarks.relay import Relay, completion
from qd_tariff.diff import field_changes
from tests.agents.playing import MAY_RECIPE
from tests.model_server import Raw

FOLDERS = sorted((Path(__file__).parent / "replies").glob("may*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_model_written_replies_read_may_in_two_rounds(folder, server, start, may):
    replies = sorted(folder.glob("*.reply.txt"))
    server.play([Raw(completion(path.read_text("utf-8").strip(), path.name[:3])) for path in replies])
    dispatch = start(model="compatible:relay")

    asking = dispatch.run(may, extractor="model")
    [question] = asking.questions
    result = dispatch.answer(asking.run_id, {question.key: "3kg"})

    assert (result.status, result.model_calls) == ("converged", len(replies))
    assert result.rounds <= 2
    by_reader = start(model="")
    right = by_reader.answer(by_reader.run(may).run_id, {"q1": "3kg"}).tariff
    assert field_changes(right, result.tariff) == []


def test_the_relay_writes_requests_and_answers_with_files(tmp_path, start, may):
    (tmp_path / "001.reply.txt").write_text('CALL reflect\n{"recipe": {"tables": 1}}\n')
    (tmp_path / "002.reply.txt").write_text(json.dumps(MAY_RECIPE))
    (tmp_path / "003.reply.txt").write_text('{"verdict": "ok"}')
    with Relay(tmp_path) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
        result = start(model="compatible:relay", base_url=relay.url).run(may, extractor="model")
        relay.shutdown()

    second = (tmp_path / "002.request.md").read_text("utf-8")
    assert (result.status, result.model_calls) == ("awaiting_answers", 3)
    assert "上海单带费" in second
    assert (
        'CALL reflect\n{"recipe": {"tables": 1}}\n\n======== tool ========\nthe recipe is not valid' in second
    )
