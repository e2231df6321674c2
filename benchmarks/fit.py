"""Fits the weights in stoic/memory/ranking.py on LoCoMo's conversations. See docs/journal.md.

It maximises the likelihood of each question's evidence, under a softmax over the scores of its candidates.
"""

import argparse
import asyncio
import json
from datetime import timedelta
from pathlib import Path

import numpy as np
from recall import DATA, add_turns, as_hosted

from stoic import open_store
from stoic.memory import Journal
from stoic.memory.engine import Engine, Search
from stoic.memory.index import Filter
from stoic.memory.models import Embedder
from stoic.memory.ranking import WEIGHTS, Discount

EMBEDDERS = (None, as_hosted, "local")
NAMES = list(WEIGHTS)
STEPS = 200


class Questions:
    """Every candidate of every question is a row of measures."""

    def __init__(self, asked):
        self.sizes = np.array([len(rows) for rows, _, _ in asked])
        self.starts = self.sizes.cumsum() - self.sizes
        self.measures = np.concatenate([rows for rows, _, _ in asked], dtype=np.float32)
        self.shares = np.concatenate([shares for _, shares, _ in asked])
        self.is_doubt = np.isin(NAMES, list(asked[0][2]))

    def scores(self, weights):
        """Return the rows' scores as ranking.py works them out, with their gradients."""
        signals, kept = self.measures * ~self.is_doubt, 1 - self.measures * weights * self.is_doubt
        share = kept.prod(axis=1)
        scores = signals @ weights * share
        return scores, signals * share[:, None] - self.measures * self.is_doubt * scores[:, None] / kept

    def fit(self):
        """Adam, on the logarithms of the weights, so that none turns negative."""
        logs, mean, square = np.where(self.is_doubt, -2.0, 0.5), 0, 0
        for step in range(STEPS):
            scores, gradients = self.scores(np.exp(logs, dtype=np.float32))
            odds = np.exp(scores)
            expected = odds * self._for_rows(self.shares) / self._for_rows(odds)
            slope = (self.shares - expected).astype(np.float32) @ gradients * np.exp(logs)
            mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
            logs += 0.05 * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-9)
            logs = np.where(self.is_doubt, np.minimum(logs, -0.1), logs)
        return np.exp(logs) * self.measures.any(axis=0)

    def recalls(self, weights):
        """Return each question's recall at 5 and at 10."""
        parts = (np.split(each, self.starts[1:]) for each in (self.scores(weights)[0], self.shares))
        ranked = [shares[np.argsort(-scores)] for scores, shares in zip(*parts, strict=True)]
        return [[100 * each[:k].sum() for k in (5, 10)] for each in ranked]

    def _for_rows(self, values):
        return np.repeat(np.add.reduceat(values, self.starts), self.sizes)


async def measured(conversation, embedder):
    """Give each question's candidates' measures, their shares of its evidence, and the doubts' names."""
    asked = []
    async with open_store(":memory:") as store:
        ids = await add_turns(Journal(store, "fit", embedder=embedder), conversation["turns"])
        engine = Engine(store, "fit", embedder and Embedder(embedder))
        for question in conversation["questions"]:
            search = Search(question["question"], Filter("fit"), 10, Discount(0, timedelta(1), 0))
            pool, evidence = await engine.gather(search), [ids[turn] for turn in question["evidence"]]
            signals, doubts, _ = pool.measure()
            found, measures = [each.id for each in pool.wanted()] or [0], signals | doubts
            rows = [[measures.get(name, {}).get(id, 0.0) for name in NAMES] for id in found]
            asked.append((rows, [(id in evidence) / len(evidence) for id in found], doubts.keys()))
    return asked


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    conversations, columns = json.loads(parser.parse_args().data.read_bytes()), []
    for embedder in EMBEDDERS:
        asked = [await measured(each, embedder) for each in conversations]
        weights = (every := Questions([one for each in asked for one in each])).fit()
        columns.append(np.where(every.is_doubt, weights, weights / weights[~every.is_doubt].sum()))
        held_out = []
        for own in asked:
            others = Questions([one for each in asked if each is not own for one in each])
            held_out += Questions(own).recalls(others.fit())
        fitted, unseen = (np.mean(each, axis=0).round(1) for each in (every.recalls(weights), held_out))
        print(f"Column {len(columns)}: recall at 5 and 10 is {fitted}, or {unseen} fitted on the others")
    for name, row in zip(NAMES, np.transpose(columns).round(2).tolist(), strict=True):
        print(f'    "{name}": {tuple(row)},')


if __name__ == "__main__":
    asyncio.run(main())
