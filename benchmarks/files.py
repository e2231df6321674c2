"""What a 20 MB PDF adds to a store, and to the time of a fold and a listing. See docs/benchmarks.md."""

import asyncio
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from stoic import Agent, Document
from stoic.runtime.log import read_state
from stoic.testing import ScriptedModel
from tests.support.padded_pdf import padded_pdf

FORKS, ROUNDS, BOUND = 10, 1000, 2


async def measure(folder: Path) -> list[float]:
    """Take turns between a store whose sessions hold the PDF and one whose sessions do not."""
    goals = {"plain": "Read.", "pdf": ["Read.", Document(padded_pdf(20_000_000), "application/pdf")]}
    agents = {name: Agent(ScriptedModel("Read."), store=folder / f"{name}.db") for name in goals}
    for name, agent in agents.items():
        await agent.run(goals[name], session="s")
        for _ in range(FORKS):
            await agent.fork("s")
        print(f"{name}: {sum(each.stat().st_size for each in folder.glob(f'{name}.db*')) / 1e6:.1f} MB")
    ratios = []
    steps = {"Fold": lambda store: read_state(store, "s"), "Listing": lambda store: store.sessions()}
    for label, step in steps.items():
        times: dict[str, list[float]] = {name: [] for name in agents}
        for _ in range(ROUNDS):
            for name, agent in agents.items():
                start = time.perf_counter()
                await step(agent.store)
                times[name].append(time.perf_counter() - start)
        plain, pdf = (1000 * median(each) for each in times.values())
        print(f"{label}: {plain:.3f} ms without the PDF, {pdf:.3f} ms with it: {pdf / plain:.2f}x")
        ratios.append(pdf / plain)
    for agent in agents.values():
        await agent.aclose()
    return ratios


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        worst = max(asyncio.run(measure(Path(made))))
    sys.exit(f"That is above {BOUND}x." if worst > BOUND else None)
