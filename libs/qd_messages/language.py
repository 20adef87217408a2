"""The language of whoever is being answered: the command's locale, or a request's header."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")

_language: ContextVar[Language] = ContextVar("language", default="en")


def current_language() -> Language:
    return _language.get()


def language_named(tag: str) -> Language:
    """The language of a locale or an Accept-Language header, such as `zh_CN.UTF-8`. English for any other."""
    return "zh" if tag.strip().lower().startswith(("zh", "chinese")) else "en"


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    earlier = _language.set(language)
    try:
        yield
    finally:
        _language.reset(earlier)
