"""Makes payments in forked children, and kills each child inside one. A fork saves each the imports.

python -m tests.crash.payer FOLDER KILLS SEED
"""

import asyncio
import json
import os
import random
import signal
import sys
from pathlib import Path

from stoic import Agent, Limits, ToolContext, tool
from stoic.testing import ScriptedModel, call

folder, kills, seed = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
steps = kills * 2
moments_left = float("inf")


def note(file, line):
    with (folder / file).open("a") as lines:
        lines.write(f"{line}\n")


def moment(name):
    global moments_left
    moments_left -= 1
    if moments_left == 0:
        note("kills", name)
        os.kill(os.getpid(), signal.SIGKILL)


def find_payment(ctx: ToolContext, order: str) -> str | None:
    moment("reconciling")
    return f"paid {order}" if f"{order} {ctx.key}\n" in (folder / "ledger").read_text() else None


@tool(reconcile=find_payment)
def pay(ctx: ToolContext, order: str) -> str:
    """The ledger refuses nothing, so a second payment would show."""
    moment("before")
    note("ledger", f"{order} {ctx.key}")
    moment("after")
    return f"paid {order}"


@tool(reconcile=find_payment)
async def pay_async(ctx: ToolContext, order: str) -> str:
    await asyncio.sleep(0)
    return pay(ctx, order)


def model(request):
    if not request.tools:
        return "A summary."
    # It goes by its last call, since a compaction takes the earlier ones.
    last = next((message.calls[0] for message in reversed(request.messages) if message.calls), None)
    step = int(last.arguments["order"].split(".")[0]) + 1 if last else 0
    calls = [call(("pay", "pay_async")[(step + n) % 2], order=f"{step}.{n}") for n in range(1 + step % 3)]
    return calls if step < steps else "Finished."


async def work():
    options = {"tools": [pay, pay_async], "limits": Limits(turns=steps + 1), "store": folder / "agent.db"}
    async with Agent(ScriptedModel(then=model), **options) as agent:
        exists = await agent.store.sessions(id="s")
        result = await (agent.wake("s") if exists else agent.run("Pay.", session="s"))
        events = map(json.loads, await agent.store.read("s", 0, 10**6))
        return [result.status, *(each["content"] for each in events if each["type"] == "call_finished")]


(folder / "ledger").touch()
(folder / "kills").touch()
chance = random.Random(seed)
while len([line for line in (folder / "kills").read_text().split() if line != "reconciling"]) < kills:
    moments = chance.randint(1, 8)
    if not (child := os.fork()):
        moments_left = moments
        asyncio.run(work())
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL, "It outlived its kill."
print(*asyncio.run(work()), sep="\n")
