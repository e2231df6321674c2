"""What a reply costs, and how large a model's window is."""

import asyncio
import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from msgspec import DecodeError, Struct, json

from stoic._util.folders import cache_folder
from stoic.kernel.usage import Usage

# The price tables lack Qwen. Each tier is (from this many prompt tokens, input, output, cached), in dollars
# for a million at Alibaba's international address.
_QWEN: dict[str, tuple[int, list[tuple[int, float, float, float | None]]]] = {
    "qwen-flash": (997_952, [(0, 0.05, 0.4, 0.01), (256_001, 0.25, 2, 0.05)]),
    "qwen-plus": (997_952, [(0, 0.4, 1.2, 0.08), (256_001, 1.2, 3.6, 0.24)]),
    "qwen-turbo": (129_024, [(0, 0.05, 0.2, None)]),
    "qwen-max": (30_720, [(0, 1.6, 6.4, 0.32)]),
    "qwen3-max": (258_048, [(0, 1.2, 6, None), (32_001, 2.4, 12, None), (128_001, 3, 15, None)]),
    "qwen3-coder-flash": (
        997_952,
        [(0, 0.3, 1.5, 0.06), (32_001, 0.5, 2.5, 0.1), (128_001, 0.8, 4, 0.16), (256_001, 1.6, 9.6, 0.32)],
    ),
    "qwen3-coder-plus": (
        997_952,
        [(0, 1, 5, 0.1), (32_001, 1.8, 9, 0.18), (128_001, 3, 15, 0.3), (256_001, 6, 60, 0.6)],
    ),
    "qwen3-next-80b-a3b-instruct": (262_144, [(0, 0.15, 1.2, None)]),
    "qwen3-next-80b-a3b-thinking": (262_144, [(0, 0.15, 1.2, None)]),
    "qwen3-vl-plus": (260_096, [(0, 0.2, 1.6, None), (32_001, 0.3, 2.4, None), (128_001, 0.6, 4.8, None)]),
    "qwen3.5-flash": (991_808, [(0, 0.1, 0.4, None)]),
    "qwen3.5-plus": (991_808, [(0, 0.4, 2.4, None), (256_001, 0.5, 3, None)]),
    "qwen3.6-flash": (991_808, [(0, 0.25, 1.5, None), (256_001, 1, 4, None)]),
    "qwen3.6-plus": (991_808, [(0, 0.5, 3, None), (256_001, 2, 6, None)]),
    "qwen3.7-flash": (991_808, [(0, 0.03, 0.13, 0.006), (32_001, 0.1, 0.4, 0.02), (256_001, 0.2, 0.8, 0.04)]),
    "qwen3.7-plus": (991_808, [(0, 0.4, 1.6, 0.08), (256_001, 1.2, 4.8, 0.24)]),
    "qwen3.7-max": (991_808, [(0, 2.5, 7.5, 0.5)]),
    "qwen3.8-flash": (991_808, [(0, 0.15, 0.47, 0.016)]),
    "qwen3.8-max": (991_808, [(0, 2, 6, 0.25)]),
    "qwen4-max": (991_808, [(0, 1.5, 4.5, 0.075)]),
    "qwq-plus": (98_304, [(0, 0.8, 2.4, None)]),
}


class Price(NamedTuple):
    """A price is in dollars for a million tokens.

    Cached ones cost the same as others unless their price is given.
    """

    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None

    def of(self, usage: Usage) -> float:
        """Give what this usage costs, in dollars."""
        fresh = max(0, usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens)
        return (
            fresh * self.input
            + usage.output_tokens * self.output
            + usage.cached_tokens * (self.input if self.cached is None else self.cached)
            + usage.cache_write_tokens * (self.input if self.cache_write is None else self.cache_write)
        ) / 1e6


class PriceRow(Struct, frozen=True):
    """A model has one row in the offline tables of genai-prices."""

    model: str
    vendor: str | None
    window: int | None
    tiers: tuple[tuple[int, Price], ...] = ()
    """Each price follows the number of prompt tokens from which it holds.

    There are none if `Price` cannot say it.
    """
    search: float | None = None
    """A hosted web search costs this many dollars."""

    def of(self, usage: Usage, hour_writes: int = 0) -> float:
        """Give the cost. `hour_writes` are the tokens that were cached for an hour, which costs more."""
        if self.vendor == "qwen" or (
            usage.input_tokens >= usage.cached_tokens + usage.cache_write_tokens and not hour_writes
        ):
            for start, price in reversed(self.tiers):
                if usage.input_tokens >= start:
                    return round(price.of(usage), 12)
        return float(_calculate(self.model, self.vendor, usage, hour_writes).total_price)

    def for_short_requests(self) -> Price:
        """Give the rates that a request of a thousand tokens pays."""
        n = 1000
        kinds = Usage(n), Usage(0, n), Usage(n, cached_tokens=n), Usage(n, cache_write_tokens=n)
        return Price(*(round(self.of(usage) * 1000, 6) for usage in kinds))


_listings: dict[tuple[str, str | None], PriceRow | None] = {}


async def look_up(model: str, vendor: str | None) -> PriceRow | None:
    """The tables take a third of a second to load, so a model's row is kept in the cache folder."""
    if vendor == "qwen":
        return _of_qwen(model)
    if (model, vendor) not in _listings:
        _listings[model, vendor] = _recall(model, vendor) or await asyncio.to_thread(_learn, model, vendor)
    return _listings[model, vendor]


def _of_qwen(model: str) -> PriceRow | None:
    if not (row := _QWEN.get(re.sub(r"-(latest|preview|[\d-]{4,})$", "", model))):
        return None
    return PriceRow(model, "qwen", row[0], tuple((tier[0], Price(*tier[1:])) for tier in row[1]))


def _recall(model: str, vendor: str | None) -> PriceRow | None:
    with suppress(OSError, DecodeError):
        listing = json.decode(_file_for(model, vendor).read_bytes(), type=PriceRow)
        if (listing.model, listing.vendor) == (model, vendor):
            return listing
    return None


@cache
def _learn(model: str, vendor: str | None) -> PriceRow | None:
    try:
        row = _calculate(model, vendor, Usage(1, 1))
    except LookupError:
        return None
    searches = row.model_price.web_searches_kcount
    fee = None if searches is None else float(searches) / 1000
    listing = PriceRow(model, vendor, row.model.context_window, _tiers(row), fee)
    if listing.tiers and not row.auto_update_timestamp:
        with suppress(OSError):  # A file that is missing or cut short only costs the next process time.
            file = _file_for(model, vendor)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(json.encode(listing))
    return listing


def _file_for(model: str, vendor: str | None) -> Path:
    """Its name changes whenever the tables are installed again, or a row gets a new field."""
    package = find_spec("genai_prices")
    installed = os.stat(package.origin or "" if package else "")
    key = ascii((vendor, model, PriceRow.__struct_fields__))
    name = f"{installed.st_ctime_ns:x}-{crc32(key.encode()):x}.json"
    return cache_folder() / "prices" / name


def _tiers(row: Any) -> tuple[tuple[int, Price], ...]:
    """Give no tiers if the model's price will change, as by the hour, or it has a fee for each request."""
    conditional = row.model.prices if isinstance(row.model.prices, list) else []
    if not all(_has_begun(each.constraint) for each in conditional) or row.model_price.requests_kcount:
        return ()
    kinds = ("input", "output", "cache_read", "cache_write")
    rates = [getattr(row.model_price, f"{kind}_mtok") for kind in kinds]
    starts = {0} | {tier.start + 1 for rate in rates for tier in getattr(rate, "tiers", ())}
    tiers = []
    for start in sorted(starts):
        fresh, output, cached, cache_write = (_rate_at(rate, start) for rate in rates)
        tiers.append((start, Price(fresh or 0, output or 0, cached, cache_write)))
    return tuple(tiers)


def _has_begun(constraint: Any) -> bool:
    return constraint is None or (hasattr(constraint, "start_date") and constraint.active(datetime.now(UTC)))


def _rate_at(rate: Any, tokens: int) -> float | None:
    if hasattr(rate, "tiers"):
        rate = [rate.base, *(tier.price for tier in rate.tiers if tokens > tier.start)][-1]
    return None if rate is None else float(rate)


def _calculate(model: str, vendor: str | None, usage: Usage, hour_writes: int = 0) -> Any:
    prices = import_module("genai_prices")
    counts = prices.Usage(
        input_tokens=max(usage.input_tokens, usage.cached_tokens + usage.cache_write_tokens),
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        **({"cache_write_1h_tokens": min(hour_writes, usage.cache_write_tokens)} if hour_writes else {}),
    )
    return prices.calc_price(counts, model, provider_id=vendor)
