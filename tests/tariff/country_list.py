"""Writes countries.tsv and country_translations.txt of qd_text.places from Babel's copy of the Unicode CLDR.

Run `python -m tests.tariff.country_list` after Babel is updated.
Loading Babel's locales takes longer than reading a whole sheet, so the product reads this extract.
"""

from pathlib import Path

from babel import Locale
from babel.core import get_global

import qd_text.places

PATH = Path(qd_text.places.__file__).with_name("countries.tsv")
TRANSLATIONS_PATH = PATH.with_name("country_translations.txt")
LANGUAGES = ["cs", "da", "de", "es", "fr", "it", "nl", "pl", "pt", "pt_PT", "ro", "ru", "sv", "tr", "vi"]
NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
# The CLDR maps the codes of states that no longer exist onto their successors.
DEFUNCT = {"ANT", "BUR", "DDR", "FXX", "NTZ", "SCG", "SUN", "TMP", "YMD", "YUG", "ZAR"}


def country_list():
    english, chinese = Locale("en").territories, Locale("zh").territories
    long_codes = {
        codes[0]: alias
        for alias, codes in get_global("territory_aliases").items()
        if len(alias) == 3 and alias.isalpha() and alias not in DEFUNCT
    }
    codes = sorted(code for code in english if code.isalpha() and code not in NOT_COUNTRIES)
    return "".join(
        f"{code}\t{long_codes.get(code, '')}\t{english[code]}\t{chinese[code]}\n" for code in codes
    )


def translations():
    locales = [Locale.parse(language).territories for language in LANGUAGES]
    lines = ["# Countries in other languages, extracted from the Unicode CLDR.\n"]
    for code, _, english, _ in (line.split("\t") for line in country_list().splitlines()):
        if names := sorted({locale.get(code, english) for locale in locales} - {english}):
            lines.append(f"{code}: {' | '.join(names)}\n")
    return "".join(lines)


if __name__ == "__main__":
    PATH.write_text(country_list(), encoding="utf-8")
    TRANSLATIONS_PATH.write_text(translations(), encoding="utf-8")
