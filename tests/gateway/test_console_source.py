import re
from string import Formatter

from qd_gateway.pages import CONSOLE
from qd_messages.templates import areas, templates_of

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


def test_no_script_makes_markup_from_text():
    assert not re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|\beval\(", SCRIPTS)
