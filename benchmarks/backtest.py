"""The time and memory of `stoic rules test` on 100,000 logged calls, over 10,000. See docs/benchmarks.md."""

import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from stoic import Agent
from stoic.governance import Governance
from stoic.storage import SessionInfo, Store, open_store
from stoic.testing import ScriptedModel, call

FEW, MANY = 10_000, 100_000
TIME_BOUND, MEMORY_BOUND = 15, 1.1
CALLS_A_RUN, LONG_SESSIONS = 5, 2
CALL_ID = re.compile(rb"call_(?=[0-9a-f]{20})")
RULES = ["--deny", "refund(usd>100)", "--ask", "send_email after browse", "--without", "shell"]


def refund(order: str, usd: int) -> str:
    return "Refunded."


def browse(url: str) -> str:
    return "A page. " * 100


def send_email(to: str) -> str:
    return "Sent."


def shell(command: str) -> str:
    return "Ran."


SCRIPT = [
    call("browse", url="https://example.com/a"),
    [call("refund", order="A1", usd=5), call("refund", order="A2", usd=500)],
    call("shell", command="git status && git log -3"),
    call("send_email", to="ann@example.com"),
]
agent = Agent(
    ScriptedModel(*SCRIPT, "Done."),
    tools=[refund, browse, send_email, shell],
    governance=Governance(ask=["shell"]),
    on_suspend=lambda pending: True,
    store=":memory:",
)


async def fill(store: Store, run: list[bytes], sessions: int, calls: int) -> None:
    """Copy one real run, with new ids for its calls, until the sessions have that many between them."""
    for number in range(sessions):
        info = SessionInfo(id=f"s{number}", agent=agent.name, status="completed", updated=time.time())
        copies = range(calls // CALLS_A_RUN // sessions)
        events = [CALL_ID.sub(b"call_%x_" % copy, event) for copy in copies for event in run]
        epoch = await store.acquire(info.id)
        await store.append(info.id, epoch, events, info)
        await store.release(info.id, epoch)


def measure(path: Path, calls: int) -> tuple[float, float]:
    """Give the command's CPU seconds, less those of its imports, and its peak of memory in MB."""
    arguments = ["rules", "test", "--agent", "backtest:agent", "--store", path, "--json", *RULES]
    here = Path(__file__).resolve()
    done = subprocess.run(
        [sys.executable, here, *arguments], cwd=here.parent, capture_output=True, check=True
    )
    report = json.loads(done.stdout)
    assert [each["calls"] for each in report["changes"]] == [calls // CALLS_A_RUN] * 3, report["summary"]
    seconds, megabytes = map(float, done.stderr.split()[-2:])
    return seconds, megabytes


def run_command() -> None:
    import stoic.backtest.changes  # noqa: F401
    from stoic.cli import main

    start = time.process_time()
    try:
        main()
    finally:
        # A child's `ru_maxrss` starts from its parent's, so it would hide a rise.
        peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
        print(time.process_time() - start, int(peak) / 1024, file=sys.stderr)


async def compare(folder: Path) -> bool:
    run, holds = await agent.store.read((await agent.run("Go.")).session), True
    for label in ("Sessions of 5 calls", f"{LONG_SESSIONS} long sessions"):
        found = []
        for calls in (FEW, MANY):
            async with open_store(path := folder / f"{label} {calls}.db") as store:
                await fill(store, run, LONG_SESSIONS if "long" in label else calls // CALLS_A_RUN, calls)
            found.append(measure(path, calls))
        (few, small), (many, large) = found
        print(f"{label}: {few:.1f} s and {many:.1f} s, {many / few:.1f}x; {small:.0f} MB and {large:.0f} MB")
        holds &= many / few <= TIME_BOUND and large / small <= MEMORY_BOUND
    return holds


if __name__ == "__main__":
    if len(sys.argv) > 1:
        run_command()
    with tempfile.TemporaryDirectory() as folder:
        holds = asyncio.run(compare(Path(folder)))
    sys.exit(None if holds else f"That is above {TIME_BOUND}x the time or {MEMORY_BOUND}x the memory.")
