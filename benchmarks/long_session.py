"""The CPU of one more run after 20,000 earlier ones, over that after 200. See docs/benchmarks.md."""

import asyncio
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from stoic import Agent, open_store
from stoic.testing import ScriptedModel
from tests.support.long_session import fill
from tests.support.serving import serving

SHORT, LONG = 200, 20_000
BOUND = 2
# The long session's history grows and is compacted every few hundred runs, so the mean spans that cycle.
RUNS, PROCESSES = 700, 5
RUNS_A_SHORT_SESSION = 20

_numbers = count()


def agent_on(path: Path | str) -> Agent:
    return Agent(ScriptedModel(then="Done."), store=path)


async def new_session(agent: Agent, runs: int, *, keys: bool) -> str:
    """Its first run is left out of the measurement, since that one folds the log that `fill` wrote."""
    session = f"s{next(_numbers)}"
    await fill(agent.store, session, runs - 1, keys=keys)
    await agent.run("Go.", session=session)
    return session


async def compare(label: str, agent: Agent, step, times: int, *, keys: bool = False) -> float:
    """Take turns between the two sizes. `step` gives its own CPU seconds, or None to be timed here."""
    sessions, totals = {LONG: await new_session(agent, LONG, keys=keys)}, {SHORT: 0.0, LONG: 0.0}
    for number in range(times):
        if number % RUNS_A_SHORT_SESSION == 0:
            sessions[SHORT] = await new_session(agent, SHORT - RUNS_A_SHORT_SESSION // 2, keys=keys)
        for size, session in sessions.items():
            agent.model.requests.clear()
            start = time.process_time()
            totals[size] += await step(session) or time.process_time() - start
    short, long = (1000 * total / times for total in totals.values())
    print(f"{label}: {short:.1f} ms after {SHORT} runs, {long:.1f} ms after {LONG:,}: {long / short:.2f}x")
    return long / short


async def first_run(path: str, session: str) -> None:
    async with agent_on(path) as agent:
        start = time.process_time()
        await agent.run("Go.", session=session)
        print(time.process_time() - start)


async def measure(path: Path) -> list[float]:
    async def run(session: str) -> None:
        await agent.run("Go.", session=session)

    async def run_elsewhere(session: str) -> float:
        return float(subprocess.check_output([sys.executable, __file__, path, session]))

    async def post(session: str) -> None:
        body, key = {"goal": "Go.", "session": session, "wait": True}, f"new-{next(_numbers)}"
        ended = await api("POST /agents/agent/runs", body, headers={"idempotency-key": key})
        assert ended["status"] == "completed"

    async def look(session: str) -> None:
        await api(f"GET /sessions/{session}")

    async with open_store(path) as store, agent_on(store) as agent:
        ratios = [
            await compare("agent.run", agent, run, RUNS),
            await compare("The first run of a process", agent, run_elsewhere, PROCESSES),
        ]
        async with serving(agent) as api:
            ratios.append(await compare("A run through the server", agent, post, RUNS // 2, keys=True))
            ratios.append(await compare("GET /sessions/ID", agent, look, 20, keys=True))
    return ratios


if __name__ == "__main__":
    if len(sys.argv) > 1:
        sys.exit(asyncio.run(first_run(*sys.argv[1:])))
    with tempfile.TemporaryDirectory() as folder:
        worst = max(asyncio.run(measure(Path(folder) / "log.db")))
    sys.exit(f"That is above {BOUND}x." if worst > BOUND else None)
