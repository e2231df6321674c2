"""A hybrid search among 100,000 entries, against its three bare parts in turn. See docs/journal.md.

The texts are made-up words with a natural language's frequencies. Embedding them all would take many minutes,
so stored vectors are random; queries go through the real local model on both sides.
"""

import argparse
import asyncio
import os
import random
import sqlite3
import sys
import tempfile
import time
from collections import defaultdict
from itertools import accumulate
from statistics import median
from unittest.mock import patch

import numpy as np

from stoic.memory import Journal, Scope
from stoic.memory.local_models import Embedding, embed

AT_MOST, QUERIES, THREAD, SENDERS = 2, 60, 20, 50
chance, NOISE = random.Random(0), np.random.default_rng(0)
WORDS = ["".join(chance.choices("bdfgklmnprtaeiou", k=7)) for _ in range(30_000)]
# Zipf's law, less the commonest words, which a query drops as stopwords.
FREQUENCIES = list(accumulate(1 / (rank + 30) for rank in range(len(WORDS))))


def sentence(length):
    return " ".join(chance.choices(WORDS, cum_weights=FREQUENCIES, k=length))


def random_vectors(count):
    return NOISE.standard_normal((count, 384), np.float32)


def made_up(texts, model):
    """Give what the local model would, in size: a vector for each text, and signs for each word."""
    words = [list(dict.fromkeys(text.split())) for text in texts]
    vectors = random_vectors(len(texts))
    return [Embedding(v, own, NOISE.bytes(48 * len(own))) for v, own in zip(vectors, words, strict=True)]


def bare_search(path, texts, *, with_neighbours):
    """The least code for the three parts: no filters, no fusion and no entries to fetch."""
    matrix = random_vectors(len(texts))
    db = sqlite3.connect(path)
    db.execute("CREATE VIRTUAL TABLE t USING fts5(text, neighbours, tokenize = 'porter unicode61')")
    with db:
        for n, text in enumerate(texts):
            beside = [texts[m] for m in (n - 1, n + 1) if m // THREAD == n // THREAD and m < len(texts)]
            db.execute("INSERT INTO t VALUES (?, ?)", (text, " ".join(beside) if with_neighbours else ""))

    async def search(query):
        np.argpartition(-np.vecdot(matrix, embed([query])[0].vector), 100)[:100]
        words = " OR ".join(query.split())
        return db.execute(
            "SELECT rowid FROM t WHERE t MATCH ? ORDER BY bm25(t) LIMIT 100", (words,)
        ).fetchall()

    return search


async def longest_wait(step, work):
    """The longest that `step` took while `work` ran, in ms."""
    task, longest = asyncio.ensure_future(work), 0
    while not task.done():
        start = time.perf_counter()
        await step()
        longest = max(longest, time.perf_counter() - start)
    await task
    return 1000 * longest


async def main(folder, size):
    texts = [sentence(chance.randint(5, 25)) for _ in range(size)]
    journal, start = Journal(f"{folder}/journal.db", "bench"), time.perf_counter()
    with patch("stoic.memory.local_models.embed", made_up):
        await journal.add_many(
            {"text": text, "thread": str(n // THREAD), "sender": str(n // THREAD % SENDERS)}
            for n, text in enumerate(texts)
        )
    print(f"Adding {size:,} entries, without their embedding: {time.perf_counter() - start:.1f} s")
    await journal.store.aclose()
    print(f"An entry's space: {os.path.getsize(f'{folder}/journal.db') / size:,.0f} bytes")
    embed(["Load the model."])
    start = time.perf_counter()
    await journal.search(sentence(5))
    print(f"The first search, which loads the vectors: {time.perf_counter() - start:.1f} s")

    one = Scope("bench", "7")
    ways = {
        "bare": bare_search(f"{folder}/bare.db", texts, with_neighbours=True),
        "bare, no neighbours": bare_search(f"{folder}/plain.db", texts, with_neighbours=False),
        "search": journal.search,
        "search, one sender": lambda query: journal.search(query, scope=one),
        "newest 20, one sender": lambda _: journal.entries(one, limit=20),
    }
    queries, wall, cpu = [sentence(5) for _ in range(QUERIES)], defaultdict(list), defaultdict(list)
    for query in queries:
        for name, way in chance.sample(list(ways.items()), len(ways)):
            start, start_cpu = time.perf_counter(), time.process_time()
            if not await way(query):
                sys.exit(f"{name} found nothing for {query!r}.")
            wall[name].append(1000 * (time.perf_counter() - start))
            cpu[name].append(1000 * (time.process_time() - start_cpu))
    ratios = {name: median(wall[name]) / median(wall["bare"]) for name in ways}
    for name in ways:
        print(f"{name:22} {median(wall[name]):6.1f} ms {median(cpu[name]):6.1f} CPU ms {ratios[name]:5.2f}")

    async def searches():
        for query in queries[:20]:
            await journal.search(query)

    for name, step in (("event loop", lambda: asyncio.sleep(0.001)), ("store", journal.store.sessions)):
        print(
            f"Longest wait for the {name} during 20 searches: {await longest_wait(step, searches()):.1f} ms"
        )
    start = time.perf_counter()
    print(f"Forgetting {await journal.forget('7'):,} entries: {time.perf_counter() - start:.1f} s")
    await journal.store.aclose()
    return ratios["search"] > AT_MOST


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(asyncio.run(main(temporary, parser.parse_args().entries)))
