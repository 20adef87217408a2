"""Everything that a person is told: a code with values, worded in `catalogue/` in each language."""

from qd_messages.language import LANGUAGES, Language, current_language, language_named, speaking
from qd_messages.sentence import Sentence, joined, say, verbatim
from qd_messages.system_errors import cause_of

__all__ = [
    "LANGUAGES",
    "Language",
    "Sentence",
    "cause_of",
    "current_language",
    "joined",
    "language_named",
    "say",
    "speaking",
    "verbatim",
]
