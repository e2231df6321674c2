"""How much of a question's evidence the journal finds in LoCoMo's conversations. See docs/journal.md."""

import argparse
import asyncio
import json
import sys
import tempfile
import uuid
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from statistics import mean

from stoic import open_store
from stoic.memory import Journal
from stoic.memory.local_models import embed

DATA = Path(__file__).resolve().parents[2] / "shared" / "locomo" / "conversations.json"
AT_LEAST = {5: 76, 10: 82}


def as_hosted(texts):
    """The local model without its words' vectors, which no endpoint gives."""
    return [each.vector for each in embed(texts)]


async def add_turns(journal, turns):
    """Add a conversation's turns, and return each one's entry by its id."""
    entries = await journal.add_many(
        {
            "text": f"{turn['speaker']}: {turn['text']}",
            "author": turn["speaker"],
            "at": datetime.strptime(turn["date"], "%I:%M %p on %d %B, %Y"),
            "thread": turn["id"].partition(":")[0],
        }
        for turn in turns
    )
    return {turn["id"]: entry for turn, entry in zip(turns, entries, strict=True)}


async def recall(journal, question, ids):
    found = [entry.id for entry in await journal.search(question["question"], top_k=max(AT_LEAST))]
    return {k: 100 * mean(ids[turn] in found[:k] for turn in question["evidence"]) for k in AT_LEAST}


async def measure(store, conversation, rerank_every, rows):
    name = f"recall-{uuid.uuid4().hex}"
    journal, hosted = Journal(store, name), Journal(store, f"{name}-hosted", embedder=as_hosted)
    ids, hosted_ids = [await add_turns(each, conversation["turns"]) for each in (journal, hosted)]
    keywords, reranking = Journal(store, name, embedder=None), Journal(store, name, reranker="local")
    for question in conversation["questions"]:
        number = len(rows["defaults"])
        rows["defaults"].append(await recall(journal, question, ids))
        rows["vectors only"].append(await recall(hosted, question, hosted_ids))
        rows["keywords only"].append(await recall(keywords, question, ids))
        if rerank_every and number % rerank_every == 0:
            rows["sample, defaults"].append(rows["defaults"][-1])
            rows["sample, re-ranked"].append(await recall(reranking, question, ids))


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", nargs="?", help="a path or URL; by default a temporary file")
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--rerank-every", type=int, default=0, metavar="N", help="re-rank every Nth question")
    options = parser.parse_args()
    if not options.data.is_file():
        parser.error(f"There is no file {options.data}. Give the conversations with --data.")
    rows = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        async with open_store(options.store or f"{folder}/recall.db") as store:
            for conversation in json.loads(options.data.read_text(encoding="utf-8")):
                await measure(store, conversation, options.rerank_every, rows)
    for name, scores in rows.items():
        figures = "  ".join(f"at {k}: {mean(each[k] for each in scores):.1f}%" for k in AT_LEAST)
        print(f"{name:18} {len(scores):4} questions  {figures}")
    return any(mean(each[k] for each in rows["defaults"]) < least for k, least in AT_LEAST.items())


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
