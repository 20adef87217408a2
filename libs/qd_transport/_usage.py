"""Tokens and money. None means unknown, never zero."""

from decimal import Decimal
from typing import TypeVar

from qd_transport._json import FrozenModel

Amount = TypeVar("Amount", int, Decimal)


class Usage(FrozenModel):
    """What calls of a model have used and cost.

    `Usage()` is that of no call at all. Input includes what was read from or written to the cache.
    """

    calls: int = 0
    input_tokens: int | None = 0
    cached_tokens: int | None = 0
    cache_write_tokens: int = 0
    output_tokens: int | None = 0
    cost_usd: Decimal | None = Decimal(0)

    @property
    def cache_hit_rate(self) -> float | None:
        if self.cached_tokens is None or not self.input_tokens:
            return None
        return self.cached_tokens / self.input_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=_sum(self.input_tokens, other.input_tokens),
            cached_tokens=_sum(self.cached_tokens, other.cached_tokens),
            cache_write_tokens=self.cache_write_tokens + other.cache_write_tokens,
            output_tokens=_sum(self.output_tokens, other.output_tokens),
            cost_usd=_sum(self.cost_usd, other.cost_usd),
        )


class Price(FrozenModel):
    """US dollars for a million tokens."""

    input: Decimal
    cached: Decimal
    output: Decimal
    cache_write_factor: Decimal = Decimal(1)
    long_input_tokens: int | None = None
    long_input_factor: Decimal = Decimal(1)

    def cost(self, usage: Usage) -> Decimal | None:
        """What one call cost. Where cache hits are not reported, none are assumed."""
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        cached, written = usage.cached_tokens or 0, usage.cache_write_tokens
        fresh = usage.input_tokens - cached - written
        total = (fresh + written * self.cache_write_factor) * self.input
        total += cached * self.cached + usage.output_tokens * self.output
        if self.long_input_tokens is not None and usage.input_tokens > self.long_input_tokens:
            total *= self.long_input_factor
        return total / 1_000_000


def _sum(one: Amount | None, other: Amount | None) -> Amount | None:
    return None if one is None or other is None else one + other
