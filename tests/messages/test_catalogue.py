import ast
import copy
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

from qd_errors import BadInput
from qd_messages import LANGUAGES, Sentence, joined, say, speaking
from qd_messages.templates import areas, templates_of
from qd_operations.upload import as_upload
from qd_runtime.settings import Settings
from qd_tariff.records import Record

ROOT = Path(__file__).parents[2]
TEMPLATES = {f"{area}.{name}": entry for area in areas() for name, entry in templates_of(area).items()}


def fields_of(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def calls_of_say():
    for path in [*ROOT.glob("libs/**/*.py"), *ROOT.glob("services/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            is_say = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say"
            if is_say and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def test_every_message_is_worded_in_every_language():
    assert [code for code, entry in TEMPLATES.items() if set(entry) != set(LANGUAGES)] == []


def test_no_chinese_wording_is_english_prose():
    prose = re.compile(r"(?:\b[a-z]{2,} ){4}")
    unquoted = {code: re.sub("`.*?`|“.*?”", "", entry["zh"]) for code, entry in TEMPLATES.items()}
    assert [code for code, text in unquoted.items() if prose.search(text)] == []


def test_every_code_in_the_source_is_in_the_catalogue_and_gets_its_values():
    calls = list(calls_of_say())
    assert [code for code, _ in calls if code not in TEMPLATES] == []
    lacking = [
        (code, language)
        for code, given in calls
        for language in LANGUAGES
        if None not in given and not fields_of(TEMPLATES[code][language]) <= given
    ]
    assert lacking == []


def test_every_message_in_the_catalogue_is_used():
    paths = [*ROOT.glob("libs/**/*.py"), *ROOT.glob("services/**/*.py"), *ROOT.glob("services/**/*.js")]
    source = "".join(path.read_text(encoding="utf-8") for path in paths)
    literal = set(re.findall(r"\w+\.\w+", source))
    # A code that is built, as in f"states.rule_{status}", may be any that starts in that way.
    built = tuple(re.findall(r"""say\((?:f"|`)(\w+\.\w+)\$?\{""", source))
    # Elsewhere the whole name is a value, so it must at least be a word of the source.
    open_areas = set(re.findall(r"""(?:f"|`)(\w+)\.\$?\{""", source))
    words = set(re.findall(r"\w+", source))
    words |= {f"{word}s" for word in words}

    def is_used(code):
        area, _, name = code.partition(".")
        if code in literal or code.startswith(built):
            return True
        # A name may start with its group, as the help of a command does with its module.
        ending = name.partition("_")[2]
        is_named = name in words or ending in words or f'"{ending.replace("_", " ")}"' in source
        return area in open_areas and is_named

    assert [code for code in TEMPLATES if not is_used(code)] == []


class Told(Record):
    reason: Sentence


NESTED = joined(
    [say("general.and_more", names=["北京", say("general.quoted", words="{x}", cells="A1")], count=1200)]
)


def test_a_sentence_is_english_as_text_and_worded_for_whoever_reads_it():
    assert NESTED == "北京, “{x}” (A1) and 1,200 more"
    assert Told(reason=NESTED).model_dump(mode="json") == {"reason": str(NESTED)}
    with speaking("zh"):
        assert Told(reason=NESTED).model_dump(mode="json") == {
            "reason": "北京、“{x}”（A1）等（另有 1,200 个）"
        }


@pytest.mark.parametrize(
    "carry",
    [
        lambda told: Told.model_validate_json(told.model_dump_json(round_trip=True)),
        lambda told: pickle.loads(pickle.dumps(told)),
        copy.deepcopy,
    ],
)
def test_a_sentence_keeps_its_code_wherever_it_is_carried(carry):
    assert carry(Told(reason=NESTED)).reason.worded("zh") == NESTED.worded("zh")


def test_a_stored_code_that_the_catalogue_has_lost_stays_in_english():
    stored = {"reason": {"code": "general.gone", "values": {}, "english": "as it was"}}
    assert Told.model_validate(stored).reason.worded("zh") == "as it was"


def test_a_missing_file_and_a_bad_variable_are_refused_in_chinese(tmp_path):
    with pytest.raises(BadInput) as missing:
        as_upload(tmp_path / "none.xlsx")
    with pytest.raises(BadInput) as unset:
        Settings.from_environment({"QUOTEDISPATCH_SERVER": "x"})
    assert "不存在" in missing.value.sentence.worded("zh")
    assert "开头的地址" in unset.value.sentence.worded("zh")
