"""What a reply costs, and how large a model's window is."""

import asyncio
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from stoic.kernel.usage import Usage


class Price(NamedTuple):
    """Dollars for a million tokens. Cached ones cost the same as others unless their price is given."""

    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None

    def of(self, usage: Usage) -> float:
        fresh = usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens
        return (
            fresh * self.input
            + usage.output_tokens * self.output
            + usage.cached_tokens * (self.input if self.cached is None else self.cached)
            + usage.cache_write_tokens * (self.input if self.cache_write is None else self.cache_write)
        ) / 1e6


class Listing(NamedTuple):
    """A model's row in the offline tables of genai-prices."""

    model: str
    vendor: str | None
    window: int | None

    def of(self, usage: Usage) -> float:
        return float(_calculate(self.model, self.vendor, usage).total_price)


async def look_up(model: str, vendor: str | None) -> Listing | None:
    # The tables take a third of a second to load.
    return await asyncio.to_thread(_look_up, model, vendor)


@cache
def _look_up(model: str, vendor: str | None) -> Listing | None:
    try:
        return Listing(model, vendor, _calculate(model, vendor, Usage(1, 1)).model.context_window)
    except LookupError:
        return None


def _calculate(model: str, vendor: str | None, usage: Usage) -> Any:
    prices = import_module("genai_prices")
    counts = prices.Usage(
        input_tokens=max(usage.input_tokens, usage.cached_tokens + usage.cache_write_tokens),
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    return prices.calc_price(counts, model, provider_id=vendor)
