"""Currencies by their codes, signs and names, which are listed in `currencies.txt`."""

import re
from functools import cache
from pathlib import Path

from qd_text.spelling import fold


@cache
def currency_spellings() -> dict[str, tuple[str, ...]]:
    """Each folded spelling, with the codes that it can mean, the most usual first."""
    spellings: dict[str, tuple[str, ...]] = {}
    for line in Path(__file__).with_name("currencies.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        code, _, others = line.partition(":")
        for spelling in filter(None, [code.lower(), *others.strip().split(", ")]):
            spellings[spelling] = (*spellings.get(spelling, ()), code)
    return spellings


def currency_code(text: str) -> str | None:
    """The one currency that a person means by this code, sign or name. A code need not be in the list."""
    typed = fold(text)
    codes = currency_spellings().get(typed, ())
    if len(codes) == 1:
        return codes[0]
    return typed.upper() if not codes and re.fullmatch("[a-z]{3}", typed) else None
