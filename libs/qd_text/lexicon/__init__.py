"""The one list of words. `LANGUAGE/TOPIC.txt` has lines of `concept: spelling, spelling`.

Spellings are literal and folded. Any file may add to any concept, and a spelling may have several concepts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from qd_text.currencies import currency_spellings

# What words are matched by: a Chinese character or a kana, a run of other letters or of digits, or one mark.
ATOM = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+|\d+|[^\s_]|\n")

Atoms = tuple[str, ...]


class Lexicon:
    def __init__(self, entries: Iterator[tuple[str, list[str]]]) -> None:
        self.spellings: dict[str, list[str]] = defaultdict(list)
        self.concepts: dict[Atoms, frozenset[str]] = {}
        self.starts: set[Atoms] = set()
        for concept, spellings in entries:
            self.spellings[concept] += spellings
            for spelling in spellings:
                atoms = tuple(ATOM.findall(spelling))
                self.concepts[atoms] = self.concepts.get(atoms, frozenset()) | {concept}
                self.starts.update(atoms[:length] for length in range(1, len(atoms) + 1))


@cache
def lexicon(topics: tuple[str, ...] = ()) -> Lexicon:
    """Every word, or the currencies and the words in the files of these topics."""
    return Lexicon(_entries(topics))


def spellings_of(concept: str) -> list[str]:
    return lexicon().spellings.get(concept, [])


def concepts_of(folded: str) -> frozenset[str]:
    """The concepts of a text that is one spelling; none for any other."""
    return lexicon().concepts.get(tuple(ATOM.findall(folded)), frozenset())


def concepts_in(folded: str) -> frozenset[str]:
    """The concepts of every spelling in a text, also of those inside a longer one."""
    words, atoms = lexicon(), tuple(ATOM.findall(folded))
    found: set[str] = set()
    for first in range(len(atoms)):
        end = first + 1
        while end <= len(atoms) and atoms[first:end] in words.starts:
            found |= words.concepts.get(atoms[first:end], frozenset())
            end += 1
    return frozenset(found)


def _entries(topics: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    yield "currency", list(currency_spellings())
    for path in sorted(Path(__file__).parent.glob("*/*.txt")):
        if topics and path.stem not in topics:
            continue
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.strip() and not line.startswith("#"):
                concept, _, spellings = line.partition(": ")
                yield concept, spellings.strip().split(", ")
