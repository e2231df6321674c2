"""How long one tenant's run waits behind another tenant's backlog.

    python benchmarks/fairness.py                               # on one supervisor
    python benchmarks/fairness.py --temporal 127.0.0.1:7233     # through a Temporal server of yours

One tenant queues its runs while the model is held. Then it queues one more, a second tenant queues one, and
the model is let go. For each of those two, this counts the runs that reached the model first.
"""

import argparse
import asyncio
import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from stoic import Agent
from stoic.config.schema import Capacity, Config, Temporal
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor
from stoic.testing import ScriptedModel

WORKERS = 10
MODEL_SECONDS = 0.05


async def measure(runs: int, temporal: str | None, folder: Path) -> dict[str, tuple[int, float]]:
    """Give the place in line and the seconds of waiting, for the tenant's `own` last run and the `other`."""
    go, done, order = asyncio.Event(), asyncio.Event(), []
    waits: dict[str, tuple[int, float]] = {}

    async def answer(request):
        await go.wait()
        if (goal := request.messages[0].text) != "backlog":
            waits[goal] = len(order), time.monotonic() - began
        order.append(goal)
        if len(waits) == 2:
            done.set()
        await asyncio.sleep(MODEL_SECONDS)
        return "Done."

    fleet, dispatch = Fleet.of([Agent(ScriptedModel(then=answer), store=folder / "fairness.db")]), None
    fleet.capacity = Capacity(concurrency=WORKERS, drain_seconds=1)
    if temporal:
        from stoic.service.temporal import TemporalDispatch

        settings = Temporal(address=temporal, task_queue=f"fairness-{os.urandom(4).hex()}")
        config = Config(folder, {}, {}, capacity=fleet.capacity, temporal=settings)
        dispatch = partial(TemporalDispatch, config, is_worker=True)
    async with Supervisor(fleet, dispatch) as supervisor:
        for goal in [*["backlog"] * runs, "own"]:
            await supervisor.scoped("large").start_run("agent", goal, {})
        await supervisor.scoped("small").start_run("agent", "other", {})
        began = time.monotonic()
        go.set()
        await done.wait()
    return waits


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--temporal", metavar="HOST:PORT")
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        found = asyncio.run(measure(given.runs, given.temporal, Path(folder)))
    for goal, whose in (("own", "The same tenant's"), ("other", "Another tenant's")):
        print(f"{whose} run came after {found[goal][0]} others, in {found[goal][1]:.2f} s.")
