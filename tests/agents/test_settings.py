"""Choosing the models, the prompts, and `doctor`."""

import json
import re
from typing import get_args

import pytest

from qd_agents.models import model_for
from qd_agents.prompts import MAX_BASE_BYTES, MAX_EDITS_BYTES, extractor_bundle, prompt_of
from qd_auditor.agent import AuditorReply
from qd_main.agent.reply import MainReply
from qd_recipe.draft import Line, Reason, Recipe, Table, Zones, parse_recipe
from qd_runtime.accounts import PromptEdit
from qd_runtime.proposals import MAX_RULES_BYTES
from qd_runtime.settings import Settings
from quotedispatch import QuoteDispatch
from quotedispatch.cli import main as command
from tests.agents.playing import AGREE, competent
from tests.agents.sheets import RIGHT, SMALL
from tests.model_server import ModelServer, call, error

SHARED, OWN = "http://127.0.0.1:1/shared", "http://127.0.0.1:1/own"


@pytest.mark.parametrize(
    ("settings", "addresses"),
    [
        ({"model": "vllm:a"}, [SHARED, SHARED, SHARED]),
        ({"model": "vllm:a", "main_model": "vllm:b"}, [SHARED, SHARED, SHARED]),
        ({"model": "vllm:a", "auditor_model": "openai:b"}, [SHARED, SHARED, None]),
        ({"model": "vllm:a", "main_model": "openai:b"}, [SHARED, None, None]),
        ({"model": "vllm:a", "main_base_url": OWN}, [SHARED, OWN, OWN]),
        ({"model": "vllm:a", "main_base_url": OWN, "auditor_model": "openai:b"}, [SHARED, OWN, None]),
        ({"extractor_model": "vllm:a", "main_model": "vllm:b"}, [SHARED, SHARED, SHARED]),
    ],
)
def test_the_shared_address_is_for_one_provider(settings, addresses):
    given = Settings(base_url=SHARED, **settings)

    assert [given.address_of(agent) for agent in ("extractor", "main", "auditor")] == addresses


def test_each_key_goes_only_to_its_own_provider(server, start, monkeypatch, tmp_path):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "deepseek-secret")
    monkeypatch.setenv("OPENAI_API_KEY", "openai-secret")
    server.play(competent(RIGHT))
    with ModelServer([AGREE]) as other:
        dispatch = start(
            auditor_model="openai:gpt-4", auditor_base_url=other.url, dump_payloads=tmp_path / "dumps"
        )
        dispatch.run(SMALL, extractor="model")

    assert {request.headers["authorization"] for request in server.requests} == {"Bearer deepseek-secret"}
    assert [request.headers["authorization"] for request in other.requests] == ["Bearer openai-secret"]
    assert len([*(tmp_path / "dumps").iterdir()]) == 3
    assert not any(b"-secret" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_key_alone_turns_nothing_on(server, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "deepseek-secret")
    monkeypatch.setenv("QUOTEDISPATCH_BASE_URL", server.url)

    with QuoteDispatch() as dispatch:
        assert (dispatch.run(SMALL).status, server.requests) == ("converged", [])


def test_only_the_auditor_has_a_temperature():
    settings = Settings(model="vllm:a", auditor_temperature=0.7)

    assert [model_for(settings, agent).temperature for agent in ("main", "auditor")] == [None, 0.7]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": "deepseek"}, "provider:model"),
        ({"model": "nobody:x"}, "Unknown provider"),
        ({"base_url": ""}, "DEEPSEEK_API_KEY"),
        ({"model": "compatible:x", "base_url": ""}, "needs a base URL"),
        ({"model": "", "extractor_model": "vllm:a", "main_model": "openai:b"}, "MAIN_BASE_URL"),
        ({"model_price": "1,2"}, "QUOTEDISPATCH_MODEL_PRICE"),
        ({"prompts": "no-such-folder"}, "not a folder"),
    ],
)
def test_a_bad_setting_is_one_line_before_any_run(environment, may, capsys, tmp_path, settings, cause):
    environment(**settings)

    assert command(["run", str(may)]) == 2

    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(("content", "cause"), [(b" ", "empty"), (b"\xff", "UTF-8"), (b"x" * 7000, "limit")])
def test_an_unusable_prompt_is_refused(environment, may, capsys, tmp_path, content, cause):
    (tmp_path / "extractor.md").write_bytes(content)
    environment(prompts=tmp_path)

    assert (command(["run", str(may)]), cause in capsys.readouterr().err) == (2, True)


def test_the_fullest_extractor_prompt_is_under_10_kb(tmp_path):
    (tmp_path / "extractor.md").write_text("x" * MAX_BASE_BYTES)
    edits = [PromptEdit(id=str(n), kind="scratch", text="y" * (MAX_EDITS_BYTES // 10 - 3)) for n in range(99)]

    bundle = extractor_bundle(Settings(prompts=tmp_path), ["z" * MAX_RULES_BYTES], edits)

    assert 9_800 < len(bundle.system_prompt().text.encode()) < 10_000


def examples_in(agent):
    blocks = re.findall(r"```json\n(.*?)\n```", prompt_of(Settings(), agent), re.DOTALL)
    return [json.loads(line) for found in blocks for line in found.splitlines()]


def test_the_prompts_examples_parse():
    prompt = prompt_of(Settings(), "extractor")
    recipes = examples_in("extractor")
    recipes += [{"tables": [json.loads(table)]} for table in re.findall(r'`(\{"header".*?)`', prompt)]
    recipes += [{"zones": json.loads(zones)} for zones in re.findall(r'`(\[\{"body".*?)`', prompt)]

    assert len([*map(parse_recipe, recipes)]) == 5
    assert len([*map(MainReply.model_validate, examples_in("main"))]) == 3
    assert len([*map(AuditorReply.model_validate, examples_in("auditor"))]) == 2


def test_the_extractors_prompt_teaches_the_whole_language():
    names = {name for part in (Recipe, Table, Line, Zones) for name in part.model_fields}

    assert {*names, *get_args(Reason)} - set(re.findall(r"\w+", prompt_of(Settings(), "extractor"))) == set()


def a_sound_model(request):
    return call("get_number") if request.tools and len(request.messages) == 1 else {"number": 4271}


def test_doctor_tries_every_agent(server, environment, capsys):
    environment(vision_model="deepseek:deepseek-flash")
    server.play(a_sound_model)

    assert command(["doctor", "--json"]) == 0

    checkups = json.loads(capsys.readouterr().out)
    calls = {checkup["agent"]: checkup["usage"]["calls"] for checkup in checkups}
    assert calls == {"extractor": 2, "main": 1, "auditor": 1, "vision": 1}


@pytest.mark.parametrize(
    ("reply", "fault"),
    [(error(401, "Invalid key"), "Invalid key"), ("Hello!", "not the JSON"), ({"number": 1}, "simple task")],
)
def test_doctor_says_what_is_wrong(server, environment, capsys, reply, fault):
    environment(auditor_model="anthropic:claude-haiku-5-5")
    server.play(lambda _: reply)

    assert command(["doctor"]) == 1

    said = capsys.readouterr().out
    assert (said.count(fault), "ANTHROPIC_API_KEY" in said) == (2, True)


def test_doctor_needs_a_model(capsys):
    assert (command(["doctor"]), "QUOTEDISPATCH_MODEL" in capsys.readouterr().err) == (2, True)
