"""The catalogue. The code `bills.no_lines` is the entry `no_lines` of `catalogue/bills.toml`."""

import tomllib
from functools import cache
from pathlib import Path

from qd_messages.language import Language

_CATALOGUE = Path(__file__).parent / "catalogue"


def areas() -> list[str]:
    return sorted(path.stem for path in _CATALOGUE.glob("*.toml"))


@cache
def templates_of(area: str) -> dict[str, dict[Language, str]]:
    """One file's templates, by name and then by language."""
    return tomllib.loads((_CATALOGUE / f"{area}.toml").read_text(encoding="utf-8"))


def template(code: str, language: Language) -> str:
    area, _, name = code.partition(".")
    return templates_of(area)[name][language]
