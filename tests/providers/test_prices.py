"""Prices read once from the tables of genai-prices, and kept in the cache folder."""

import subprocess
import sys

import pytest
from genai_prices.data import providers

from stoic import Usage
from stoic.providers import prices

LOOK_UP = """
import asyncio, sys
from stoic import Usage
from stoic.providers.prices import look_up
listing = asyncio.run(look_up("gpt-4o-mini", "openai"))
print(listing.window, listing.of(Usage(1_000_000, 1_000_000)), "genai_prices" in sys.modules)
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STOIC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def look_up_in_a_new_process():
    return subprocess.run([sys.executable, "-c", LOOK_UP], capture_output=True, text=True, check=True).stdout


def test_every_model_costs_what_the_tables_say():
    rows = [(model.id, provider.id) for provider in providers for model in provider.models]
    listings = [listing for row in rows if (listing := prices._learn(*row))]
    assert sum(bool(listing.tiers) for listing in listings) > 0.9 * len(rows)
    for listing in listings:
        edges = [start + step for start, _ in listing.tiers[1:] for step in (-1, 0)]
        for usage in [Usage(10, 7, 300, 50), *(Usage(size, 70, 300, 50) for size in (1000, *edges))]:
            expected = prices._calculate(listing.model, listing.vendor, usage).total_price
            assert listing.of(usage) == pytest.approx(float(expected), abs=1e-12), listing


def test_a_later_process_does_not_load_the_tables_unless_the_cache_is_damaged(cache):
    assert look_up_in_a_new_process() == "128000 0.75 True\n"
    assert look_up_in_a_new_process() == "128000 0.75 False\n"
    (file,) = cache.rglob("*.json")
    file.write_bytes(file.read_bytes()[:20])
    assert look_up_in_a_new_process() == "128000 0.75 True\n"


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("A file, where a folder should be.")
    assert look_up_in_a_new_process() == "128000 0.75 True\n"
