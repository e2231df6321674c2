"""How well the journal finds notes and facts, which have no thread or author. See docs/journal.md.

The set is model-labelled, and no weight is fitted on it.
"""

import argparse
import asyncio
import json
import sys
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean

from recall import DATA, add_turns, as_hosted

from stoic.memory import Journal

NOTES = json.loads(Path(__file__).with_name("notes.json").read_text(encoding="utf-8"))
EMBEDDERS = {"defaults": "local", "vectors only": as_hosted, "keywords only": None}
AT_LEAST = {"defaults": 0.806, "vectors only": 0.806, "keywords only": 0.473}
"""These are the mean reciprocal ranks of the first release."""


async def rank_of(journal, query, wanted):
    found = [entry.id for entry in await journal.search(query, top_k=10)]
    return found.index(wanted) + 1 if wanted in found else float("inf")


async def measure(embedder, beside):
    """Return each question's rank, and whether each changed fact comes before the old one."""
    journal, now = Journal(":memory:", "notes", embedder=embedder), datetime.now()
    async with journal.store:
        await add_turns(journal, beside)
        ids = await journal.add_many(
            {"text": each["text"], "at": now - timedelta(days=each["days_old"])} for each in NOTES["notes"]
        )
        asked = zip(ids, NOTES["notes"], strict=True)
        ranks = [await rank_of(journal, query, id) for id, note in asked for query in note["asked_as"]]
        is_first = []
        for change in NOTES["changes"]:
            old, new = [await journal.add(change[which], kind="fact") for which in ("old", "new")]
            query = change["asked_as"]
            is_first.append(await rank_of(journal, query, new) < await rank_of(journal, query, old))
    return ranks, is_first


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--among-chats", action="store_true", help="add one of LoCoMo's conversations too")
    beside = json.loads(DATA.read_bytes())[0]["turns"] if parser.parse_args().among_chats else []
    is_worse = False
    for name, embedder in EMBEDDERS.items():
        ranks, is_first = await measure(embedder, beside)
        reciprocal = mean(1 / rank for rank in ranks)
        shares = "  ".join(f"at {k}: {100 * mean(rank <= k for rank in ranks):.1f}%" for k in (1, 5))
        changes = f"new fact first: {sum(is_first)} of {len(is_first)}"
        print(f"{name:14} {len(ranks)} questions  {shares}  MRR: {reciprocal:.3f}  {changes}")
        is_worse |= not beside and round(reciprocal, 3) < AT_LEAST[name]
    return is_worse


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
