"""Rules over tokens, written in the names of concepts and kinds of token.

    Rule("places:(place | list_comma)+ add amount:money (per parcel)?")

`a b` is a sequence and `a | b` a choice. `?`, `*` and `+` repeat, taking as much as they can. `.` is any
token, `!a` is one token at which `a` does not match, and `name:a` names a part. An f-string puts one rule
inside another.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from qd_text.lexicon import lexicon
from qd_text.values import Kind, Token

Parts = tuple[tuple[str, int, int], ...]
# From a position: each position at which the pattern can end, the preferred first, with its named parts.
Matcher = Callable[[Sequence[Token], int], dict[int, Parts]]

_SYMBOL = re.compile(r"\w+:?|\S")
_NOT_IN_THE_LEXICON = {*get_args(Kind), "negated", "quarter", "year", "weight_unit", "length_unit"}


@dataclass(frozen=True)
class Match:
    source: Sequence[Token]
    start: int
    end: int
    parts: Parts

    @property
    def tokens(self) -> tuple[Token, ...]:
        return tuple(self.source[self.start : self.end])

    def each(self, name: str) -> list[tuple[Token, ...]]:
        """The tokens of every part so named that is not empty."""
        return [
            tuple(self.source[start:end]) for part, start, end in self.parts if part == name and end > start
        ]

    def __getitem__(self, name: str) -> tuple[Token, ...]:
        """All the tokens in the parts so named; none if there is no such part."""
        return tuple(token for part in self.each(name) for token in part)

    def first(self, name: str) -> Token | None:
        return next(iter(self[name]), None)


class Rule:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __str__(self) -> str:
        return f"({self.pattern})"

    @cached_property
    def _matcher(self) -> Matcher:
        symbols = deque(_SYMBOL.findall(self.pattern))
        matcher = _parse_choice(symbols)
        if symbols:
            raise ValueError(f"{symbols[0]!r} is out of place in the rule {self.pattern!r}")
        return matcher

    def whole(self, tokens: Sequence[Token]) -> Match | None:
        """The match of all the tokens."""
        parts = self._matcher(tokens, 0).get(len(tokens))
        return None if parts is None else Match(tokens, 0, len(tokens), parts)

    def at(self, tokens: Sequence[Token], start: int = 0) -> Match | None:
        """The longest match that starts here, unless it is empty."""
        ends = self._matcher(tokens, start)
        end = max(ends, default=start)
        return Match(tokens, start, end, ends[end]) if end > start else None

    def all(self, tokens: Sequence[Token]) -> Iterator[Match]:
        """Matches from the left, none overlapping another."""
        start = 0
        while start < len(tokens):
            if match := self.at(tokens, start):
                yield match
            start = match.end if match else start + 1

    def search(self, tokens: Sequence[Token]) -> Match | None:
        return next(self.all(tokens), None)

    def take(self, tokens: Sequence[Token]) -> tuple[Match | None, tuple[Token, ...]]:
        """The first match, and the tokens without it."""
        match = self.search(tokens)
        return match, (*tokens[: match.start], *tokens[match.end :]) if match else tuple(tokens)


def _parse_choice(symbols: deque[str]) -> Matcher:
    choices = [_parse_sequence(symbols)]
    while symbols and symbols[0] == "|":
        symbols.popleft()
        choices.append(_parse_sequence(symbols))
    return choices[0] if len(choices) == 1 else _choice(choices)


def _parse_sequence(symbols: deque[str]) -> Matcher:
    steps = []
    while symbols and symbols[0] not in "|)":
        steps.append(_parse_step(symbols))
    return steps[0] if len(steps) == 1 else _sequence(steps)


def _parse_step(symbols: deque[str]) -> Matcher:
    if symbols[0].endswith(":"):
        name = symbols.popleft()[:-1]
        return _named(name, _parse_step(symbols))
    matcher = _parse_atom(symbols)
    repeat = symbols.popleft() if symbols and symbols[0] in "?*+" else ""
    if repeat == "?":
        return _choice([matcher, _sequence([])])
    if repeat == "+":
        return _sequence([matcher, _repeated(matcher)])
    return _repeated(matcher) if repeat else matcher


def _parse_atom(symbols: deque[str]) -> Matcher:
    symbol = symbols.popleft()
    if symbol == "(":
        matcher = _parse_choice(symbols)
        symbols.popleft()
        return matcher
    if symbol == "!":
        excluded = _parse_atom(symbols)
        return lambda tokens, at: {at + 1: ()} if at < len(tokens) and not excluded(tokens, at) else {}
    if symbol == ".":
        return lambda tokens, at: {at + 1: ()} if at < len(tokens) else {}
    known = lexicon().spellings
    if not (symbol in known or symbol.removeprefix("not_") in known or symbol in _NOT_IN_THE_LEXICON):
        raise ValueError(f"{symbol!r} is neither a concept of the lexicon nor a kind of token")
    return lambda tokens, at: {at + 1: ()} if at < len(tokens) and symbol in tokens[at].concepts else {}


def _choice(choices: list[Matcher]) -> Matcher:
    def match(tokens: Sequence[Token], at: int) -> dict[int, Parts]:
        ends: dict[int, Parts] = {}
        for choice in choices:
            for end, parts in choice(tokens, at).items():
                ends.setdefault(end, parts)
        return ends

    return match


def _advanced(states: dict[int, Parts], step: Matcher, tokens: Sequence[Token]) -> dict[int, Parts]:
    ends: dict[int, Parts] = {}
    for at, before in states.items():
        for end, parts in step(tokens, at).items():
            ends.setdefault(end, before + parts)
    return ends


def _sequence(steps: list[Matcher]) -> Matcher:
    def match(tokens: Sequence[Token], at: int) -> dict[int, Parts]:
        states: dict[int, Parts] = {at: ()}
        for step in steps:
            if not (states := _advanced(states, step, tokens)):
                break
        return states

    return match


def _repeated(step: Matcher) -> Matcher:
    def match(tokens: Sequence[Token], at: int) -> dict[int, Parts]:
        ends: dict[int, Parts] = {}
        newest: dict[int, Parts] = {at: ()}
        while newest:
            ends |= newest
            newest = {end: parts for end, parts in _advanced(newest, step, tokens).items() if end not in ends}
        return dict(sorted(ends.items(), reverse=True))

    return match


def _named(name: str, inner: Matcher) -> Matcher:
    return lambda tokens, at: {end: ((name, at, end), *parts) for end, parts in inner(tokens, at).items()}
