import re
from string import Formatter
from typing import get_args

import pytest

from qd_gateway.pages import CONSOLE
from qd_messages.templates import areas, templates_of
from qd_notices.notice import Adjustment
from qd_reader.completing.inquiry import Inquiry
from qd_reader.completing.questions import about_items
from qd_reader.small_print.forms import FormKind
from qd_recipe.marks import Role
from qd_recipe.outcomes import Use
from qd_recipe.questions import Item, Kind
from qd_runtime.accounts import EvidenceKind
from qd_runtime.runs import Need
from qd_runtime.timeline import SheetState

SCRIPTS = "".join(path.read_text(encoding="utf-8") for path in CONSOLE.rglob("*.js"))
TEMPLATES = {f"{area}.{name}": entry for area in areas() for name, entry in templates_of(area).items()}
# The areas that only the console speaks from.
OWN_AREAS = ("console.", "run_page.", "account_page.", "bill_page.")
CALLS = re.findall(r'\bsay\(\s*"([^"]+)"(?=(,[^;]*)?)', SCRIPTS)
# say(`console.need_${need}`) may ask for any code that starts so.
STARTS = tuple(re.findall(r"\bsay\(\s*`([\w.]+)\$", SCRIPTS))


def test_every_code_is_in_the_catalogue_and_gets_its_values():
    assert [code for code, _ in CALLS if code not in TEMPLATES] == []
    assert [start for start in STARTS if not any(code.startswith(start) for code in TEMPLATES)] == []
    lacking = [
        (code, field)
        for code, values in CALLS
        for language in ("en", "zh")
        for _, field, _, _ in Formatter().parse(TEMPLATES[code][language])
        if field and not re.search(rf"\b{field}\b", values)
    ]
    assert lacking == []


def test_the_consoles_areas_hold_nothing_that_it_does_not_say():
    said = {code for code, _ in CALLS}
    own = [code for code in TEMPLATES if code.startswith(OWN_AREAS)]
    assert [code for code in own if code not in said and not code.startswith(STARTS)] == []


@pytest.mark.parametrize(
    ("start", "names"),
    [
        ("console.need_", get_args(Need)),
        ("console.evidence_by_", get_args(EvidenceKind)),
        ("states.kind_", get_args(Kind)),
        ("account_page.timeline_state_", get_args(SheetState)),
        ("run_page.role_name_", get_args(Role)),
        ("run_page.role_hint_", get_args(Role)),
        ("run_page.use_", get_args(Use)),
        ("run_page.meaning_name_", set(get_args(FormKind)) - {"ignore"}),
        ("run_page.adjustment_", set(Adjustment.model_fields) - {"places", "valid_from", "valid_to"}),
    ],
)
def test_every_name_that_a_record_may_carry_has_its_words(start, names):
    assert start in STARTS
    assert [name for name in names if start + name not in TEMPLATES] == []


def test_every_question_about_items_has_its_words_and_those_of_its_options():
    inquiry = Inquiry([])
    for about in re.findall(r'"(\w+)"', re.search("ITEM_TOPICS = (.*)", SCRIPTS)[1]):
        inquiry.items[about]["A1"] = Item(text="?", cells=["A1"], topic=f"{about}:A1")
    codes = [
        f"run_page.item_{code}"
        for about, question in zip(inquiry.items, about_items(inquiry), strict=True)
        for code in (
            f"question_{about}",
            f"words_{about}",
            *(f"option_{about}_{one}" for one in question.options),
        )
    ]
    assert codes
    assert [code for code in codes if code not in TEMPLATES] == []


def test_no_script_makes_markup_from_text():
    assert not re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|\beval\(", SCRIPTS)
