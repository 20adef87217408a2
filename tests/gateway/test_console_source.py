import re
from typing import get_args

from qd_auditor.checks.audit import ROW_CHECKS, TARIFF_CHECKS
from qd_gateway.pages import CONSOLE
from qd_recipe.asking import FORMS
from qd_recipe.draft import Reason
from qd_recipe.grammar.reasons import NOT_PRICED

SCRIPTS = "".join(path.read_text(encoding="utf-8") for path in CONSOLE.rglob("*.js"))


def test_every_text_has_its_chinese_with_the_same_blanks():
    catalog = (CONSOLE / "language" / "chinese.js").read_text(encoding="utf-8")
    chinese = dict(re.findall(r'"(.+)":\s+"(.+)",', catalog))
    assert set(re.findall(r'\bt\(\s*"([^"]+)"', SCRIPTS)) == set(chinese)
    for english, translated in chinese.items():
        assert sorted(re.findall(r"\{\d\}", english)) == sorted(re.findall(r"\{\d\}", translated))


def test_every_check_option_and_reason_has_its_chinese():
    terms = (CONSOLE / "language" / "terms.js").read_text(encoding="utf-8")
    checks = [check.__name__ for check in (*ROW_CHECKS, *TARIFF_CHECKS)]
    options = [option for form in FORMS.values() for option in form.options if option[0].isalpha()]
    named = re.findall(r'^  "?([\w ]+)"?: "', terms, re.M)
    assert {*checks, *options, *get_args(Reason), *NOT_PRICED} - set(named) == set()


def test_no_script_makes_markup_from_text():
    assert not re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|\beval\(", SCRIPTS)
