"""Text in which each token is one capital letter, so that a rule reads like the text: `首重(W):M/票`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from qd_recipe.grammar.tokens import Token, tokens_in
from qd_recipe.grammar.words import Words
from qd_sheets.cells import Cell
from qd_text.places.mentions import find_places
from qd_text.spelling import fold

_LISTED_PLACES = re.compile(r"[\s、,/和及与&]*(?:以及|and)?\s*")
_EXCEPTED_LAST = re.compile(r"\(([^()\d]{1,60})除外\)")
# As a database names its columns: first_weight, FirstWeight.
_COLUMN_NAME = re.compile("[A-Za-z]{2}[A-Za-z_]{3,40}")
_WORD_BREAK = re.compile("_|(?<=[a-z]{2})(?=[A-Z][a-z])")
_SPACES = re.compile(r"\s+")
_WORDS = re.compile(r"[^\s|,.。;:、()\[\]【】=\"'“”!*·]")


@dataclass(frozen=True, slots=True)
class Passage:
    shape: str = ""
    # One for each character of the shape.
    tokens: tuple[Token | None, ...] = ()

    def __getitem__(self, span: slice) -> "Passage":
        return Passage(self.shape[span], self.tokens[span])

    def __add__(self, other: "Passage") -> "Passage":
        return Passage(self.shape + other.shape, self.tokens + other.tokens)

    def __str__(self) -> str:
        pairs = zip(self.shape, self.tokens, strict=True)
        return "".join(token.text if token else letter for letter, token in pairs).strip()

    @property
    def is_blank(self) -> bool:
        return not _WORDS.search(self.shape)

    def all(self, kinds: str) -> list[Token]:
        return [token for token in self.tokens if token and token.kind in kinds]

    def first(self, kinds: str) -> Token | None:
        return next(iter(self.all(kinds)), None)

    def last(self, kinds: str) -> Token | None:
        return next(reversed(self.all(kinds)), None)

    def has(self, pattern: Words) -> bool:
        return pattern.pattern.search(self.shape) is not None

    def take(self, pattern: Words) -> tuple["Passage | None", "Passage"]:
        """The first match, and the passage with a space in its place."""
        found = pattern.pattern.search(self.shape)
        if not found:
            return None, self
        return self[found.start() : found.end()], joined([self[: found.start()], self[found.end() :]], " ")

    def each(self, pattern: Words) -> list["Passage"]:
        return [self[found.start() : found.end()] for found in pattern.pattern.finditer(self.shape)]

    def without(self, *patterns: Words) -> "Passage":
        shape, tokens = self.shape, list(self.tokens)

        def blank(found: re.Match[str]) -> str:
            tokens[found.start() : found.end()] = [None] * len(found[0])
            return " " * len(found[0])

        for pattern in patterns:
            shape = pattern.pattern.sub(blank, shape)
        return Passage(shape, tuple(tokens))

    def cut_after(self, pattern: Words) -> Iterator["Passage"]:
        start = 0
        for found in pattern.pattern.finditer(self.shape):
            yield self[start : found.end()]
            start = found.end()
        if start < len(self.shape):
            yield self[start:]


@lru_cache(maxsize=1 << 12)
def passage_of(text: str, address: str = "", *, places: bool = False) -> Passage:
    text = _WORD_BREAK.sub(" ", text) if _COLUMN_NAME.fullmatch(text) else text
    folded = fold(text)
    tokens = [token._replace(source=address + token.source) for token in tokens_in(text)]
    if places:
        folded = exception_first(folded)
        tokens = _with_places(folded, tokens, address)
    shape: list[str] = []
    slots: list[Token | None] = []
    at = 0
    for token in [*tokens, None]:
        between = _SPACES.sub(_one_space, folded[at : token.start if token else None])
        shape += between, token.kind if token else ""
        slots += [*[None] * len(between), token]
        at = token.end if token else at
    return Passage("".join(shape), tuple(slots[:-1]))


def _one_space(spaces: re.Match[str]) -> str:
    """None at all within Chinese, which is often spaced out: 首 重."""
    around = (
        spaces.string[spaces.start() - 1 : spaces.start()] + spaces.string[spaces.end() : spaces.end() + 1]
    )
    return "\n" if "\n" in spaces[0] else "" if len(around) == 2 and min(around) >= "一" else " "


def exception_first(folded: str) -> str:
    """广东(深圳除外) as 广东(除深圳外), which is as long, since 广东(深圳 alone names just the city."""
    return _EXCEPTED_LAST.sub(r"(除\1外)", folded)


def passage_in(cells: Iterable[Cell], *, places: bool = False) -> Passage:
    """Several cells as one text, with `|` between them."""
    return joined([passage_of(cell.text, cell.address, places=places) for cell in cells], "|")


def joined(parts: Sequence[Passage], between: str = "") -> Passage:
    if len(parts) == 1:
        return parts[0]
    tokens = [token for part in parts for token in (*[None] * len(between), *part.tokens)]
    return Passage(between.join(part.shape for part in parts), tuple(tokens[len(between) :]))


def _with_places(folded: str, tokens: list[Token], address: str) -> list[Token]:
    """A list of places is one token. A number that is part of a name (Zone 2) is none."""
    lists: list[Token] = []
    for start, end, named in find_places(folded):
        if lists and _LISTED_PLACES.fullmatch(folded, lists[-1].end, start):
            before = lists.pop()
            start, named = before.start, before.places + named
        lists.append(Token("P", start, end, folded[start:end], source=address, places=named))
    kept: list[Token] = []
    for token in sorted([*lists, *tokens], key=lambda token: (token.start, token.kind != "P")):
        if not kept or token.start >= kept[-1].end:
            kept.append(token)
    return kept
