"""A text's sentences, each read whole or not at all."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from qd_text.clauses.meanings import Meaning
from qd_text.clauses.neighbours import Part, may_limit_each_other, read_together, stands_alone
from qd_text.clauses.parts import read_part
from qd_text.tokens import Token, Tokens, tokens_in

CLAUSE_TOPICS = ("marks", "units", "negation", "bands", "notes", "plain")
# A longer sentence is shown, and no statement runs over more pieces.
_MOST_TOKENS, _MOST_PIECES = 150, 10
_WIDE_GAP = 3


class Clause(NamedTuple):
    tokens: Tokens
    # Where it is not whole, only those that nothing beside them can limit: the sheet's dates and currency.
    meanings: tuple[Meaning, ...]
    is_whole: bool
    # Which line or numbered item of the text it is in, and that item's number as it is written.
    item: int = 0
    list_mark: str = ""
    ends_in_a_stop: bool = False


def clause_tokens(text: str) -> Tokens:
    return tokens_in(text, topics=CLAUSE_TOPICS)


@lru_cache(maxsize=1 << 12)
def clauses_in(text: str, *, is_at_the_top: bool = False) -> tuple[Clause, ...]:
    """`is_at_the_top` is for text above the tables, where titles and bare names are expected."""
    clauses = []
    for item, tokens in enumerate(_items(clause_tokens(text))):
        mark = tokens[0].text if tokens[0].kind == "list_mark" else ""
        sentences = [
            Clause(sentence, *_read(sentence, is_at_the_top=is_at_the_top), item, mark, has_stop)
            for sentence, has_stop in _sentences(tokens[1:] if mark else tokens)
        ]
        clauses += _with_what_limits_them(sentences)
    return tuple(clauses)


def sentences_in(tokens: Tokens) -> Iterator[Tokens]:
    """The sentences of every line, without the numbers of a list."""
    for item in _items(tokens):
        yield from (sentence for sentence, _ in _sentences(item[1:] if item[0].kind == "list_mark" else item))


def _with_what_limits_them(sentences: list[Clause]) -> list[Clause]:
    """A sentence that may limit its neighbour's price is joined to it, and the two are not read."""
    joined = sentences[:1]
    for before, sentence in pairwise(sentences):
        parts = [Part(one.tokens, list(one.meanings) if one.is_whole else []) for one in (before, sentence)]
        if not may_limit_each_other(*parts):
            joined.append(sentence)
            continue
        first = joined.pop()
        alone = tuple(meaning for meaning in first.meanings + sentence.meanings if stands_alone(meaning))
        joined.append(
            sentence._replace(tokens=first.tokens + sentence.tokens, meanings=alone, is_whole=False)
        )
    return joined


def _items(tokens: Tokens) -> Iterator[Tokens]:
    """Lines and numbered items. A line that ends in a comma goes on in the next."""
    item: list[Token] = []
    for token in tokens:
        goes_on = token.kind == "line_break" and item and item[-1].is_a("comma", "list_comma", "open")
        if item and token.kind in ("line_break", "list_mark") and not goes_on:
            yield tuple(item)
            item = []
        if token.kind != "line_break":
            item.append(token)
    if item:
        yield tuple(item)


def _sentences(tokens: Tokens) -> Iterator[tuple[Tokens, bool]]:
    """Each sentence, and whether a stop ends it."""
    start = 0
    for at, token in enumerate(tokens):
        if token.is_a("semicolon") or (token.is_a("stop") and not _is_inside_a_sentence(tokens, at)):
            if at > start:
                yield tokens[start:at], True
            start = at + 1
    if start < len(tokens):
        yield tokens[start:], False


def _is_inside_a_sentence(tokens: Tokens, at: int) -> bool:
    """A point between two places, or between letters with no space after it: 广东.浙江, A.M."""
    if tokens[at].text != "." or not 0 < at < len(tokens) - 1:
        return False
    before, after = tokens[at - 1], tokens[at + 1]
    is_in_a_word = after.start == tokens[at].end and before.text.isascii() and after.text.isascii()
    return is_in_a_word or before.kind == after.kind == "place"


def _cuts(tokens: Tokens) -> list[int]:
    """Where one statement may end and another start."""
    cuts = [0]
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        is_spaced = token.start - before.end >= (_WIDE_GAP if (before.text + token.text).isascii() else 1)
        follows_an_amount = before.is_a("money", "counter", "weight_unit") and token.is_a(
            "place", "every", "plus"
        )
        is_marked = before.is_a("comma", "colon", "close", "bullet") or token.is_a("open", "linking")
        if (is_spaced or follows_an_amount or is_marked) and not token.is_a("comma", "colon", "close"):
            cuts.append(at)
    return [*cuts, len(tokens)]


def _read(tokens: Tokens, *, is_at_the_top: bool) -> tuple[tuple[Meaning, ...], bool]:
    parts = best_parts(tokens, partial(read_part, is_at_the_top=is_at_the_top))
    if all(part.meanings for part in parts) and (meanings := read_together(parts)) is not None:
        return tuple(meanings), True
    return tuple(meaning for part in parts for meaning in part.meanings if stands_alone(meaning)), False


def best_parts(tokens: Tokens, read: Callable[[Tokens], list[Meaning] | None]) -> list[Part]:
    """The way to cut the sentence that leaves the fewest pieces unread, and then has the fewest parts."""
    if len(tokens) > _MOST_TOKENS:
        return [Part(tokens, [])]
    cuts = _cuts(tokens)
    best: dict[int, tuple[tuple[int, int], list[Part]]] = {len(cuts) - 1: ((0, 0), [])}
    for first in reversed(range(len(cuts) - 1)):
        choices = []
        for last in range(min(first + _MOST_PIECES, len(cuts) - 1), first, -1):
            run = tokens[cuts[first] : cuts[last]]
            meanings = read(_trimmed(run))
            if meanings or last == first + 1:
                (unread, count), following = best[last]
                choices.append(
                    ((unread + (not meanings), count + 1), [Part(run, meanings or []), *following])
                )
        best[first] = min(choices, key=lambda choice: choice[0])
    return best[0][1]


def _trimmed(tokens: Tokens) -> Tokens:
    """Without the marks around it, but for a bracket whose other half is inside."""
    start, end = 0, len(tokens)
    while start < end and tokens[start].is_a("comma", "bullet", "colon", "quote", "linking"):
        start += 1
    while start < end and tokens[end - 1].is_a("comma", "bullet", "colon"):
        end -= 1
    is_in_brackets = end - start > 1 and tokens[start].is_a("open") and tokens[end - 1].is_a("close")
    if is_in_brackets and not any(token.is_a("open", "close") for token in tokens[start + 1 : end - 1]):
        return tokens[start + 1 : end - 1]
    return tokens[start:end]
