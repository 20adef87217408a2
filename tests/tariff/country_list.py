"""Writes libs/qd_text/places/countries.tsv from Babel's copy of the Unicode CLDR.

Run `python -m tests.tariff.country_list` after Babel is updated.
Loading Babel's locales takes longer than reading a whole sheet, so the product reads this extract.
"""

from pathlib import Path

from babel import Locale
from babel.core import get_global

import qd_text.places

PATH = Path(qd_text.places.__file__).with_name("countries.tsv")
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


if __name__ == "__main__":
    PATH.write_text(country_list(), encoding="utf-8")
