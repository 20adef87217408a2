"""Currencies by their codes, signs and names, which are listed in `currencies.txt`."""

from functools import cache
from pathlib import Path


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
