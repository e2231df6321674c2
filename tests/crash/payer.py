"""Makes payments in forked children, and kills each child. A fork saves each the imports.

python -m tests.crash.payer agent|workflow|server STORE FOLDER KILLS SEED
"""

import asyncio
import json
import os
import random
import signal
import sys
import threading
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import httpx

import stoic.server.app  # noqa: F401
from stoic import Agent, Limits, ToolContext, open_store, tool, workflow
from stoic.governance import Governance
from stoic.server import create_app
from stoic.storage import SessionBusy
from stoic.testing import ScriptedModel, call

kind, location, folder, kills, seed = *sys.argv[1:3], Path(sys.argv[3]), *map(int, sys.argv[4:])
steps = kills * 3 + 10
place, moments_left, delay = None, 0, 0


def note(file, line):
    with (folder / file).open("a") as lines:
        lines.write(f"{line}\n")


def die(where):
    note("kills", where)
    os.kill(os.getpid(), signal.SIGKILL)


def moment(name):
    """A kill comes here, or a little later, when it may land in a commit, the gate or the next turn."""
    global moments_left
    if place not in (name, "first", "anywhere"):
        return
    moments_left -= 1
    if moments_left == 0 and place == "anywhere":
        threading.Timer(delay, die, [place]).start()
    elif moments_left == 0:
        die(name)
    elif moments_left < -8:  # The timer is late, and the work must outlast the kills.
        time.sleep(60)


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


def payments(step):
    return [((pay, pay_async)[(step + n) % 2], f"{step}.{n}") for n in range(1 + step % 3)]


def model(request):
    if not request.tools:
        return "A summary."
    # It goes by its last call, since a compaction takes the earlier ones.
    last = next((message.calls[0] for message in reversed(request.messages) if message.calls), None)
    step = int(last.arguments["order"].split(".")[0]) + 1 if last else 0
    return [call(each.name, order=order) for each, order in payments(step)] if step < steps else "Finished."


def payer(store, **options):
    limits = Limits(turns=steps + 1)
    return Agent(ScriptedModel(then=model), tools=[pay, pay_async], limits=limits, store=store, **options)


async def as_agent(store):
    agent = payer(store)
    exists = await store.sessions(id="s")
    return (await (agent.wake("s") if exists else agent.run("Pay.", session="s"))).status


async def as_workflow(store):
    @workflow(store=store)
    async def pay_all(flow):
        for step in range(steps):
            await asyncio.gather(*(flow.step(each, order) for each, order in payments(step)))

    return (await pay_all.run(session="s")).status


async def as_server(store):
    """The server finds the run by itself. Its client repeats the start, and approves what waits."""
    app = create_app([payer(store, governance=Governance(ask=["pay(*5.0)"]))], token=(token := "t" * 20))
    headers, transport = {"authorization": f"Bearer {token}"}, httpx.ASGITransport(app)
    async with (
        app.router.lifespan_context(app),
        httpx.AsyncClient(transport=transport, base_url="http://localhost/v1", headers=headers) as http,
    ):
        goal, key = {"goal": "Pay.", "session": "s"}, {"idempotency-key": "once"}
        (await http.post("/agents/agent/runs", json=goal, headers=key)).raise_for_status()
        while (session := (await http.get("/sessions/s")).json())["status"] not in ("completed", "error"):
            for each in session["pending"]:
                await http.post(f"/sessions/s/calls/{each['id']}/approve")
            await asyncio.sleep(0.2)
        return session["status"]


async def work():
    async with open_store(location) as store:
        while True:
            with suppress(SessionBusy):  # In PostgreSQL, a dead process's lease has to run out.
                status = await {"agent": as_agent, "workflow": as_workflow, "server": as_server}[kind](store)
                break
            await asyncio.sleep(0.2)
        events = map(json.loads, await store.read("s", 0, 10**6))
        return [status, *(each["content"].strip('"') for each in events if each["type"] == "call_finished")]


(folder / "ledger").touch()
chance = random.Random(seed)
# After a kill inside a payment, the first moment is its reconciler's.
for where in islice(cycle(["before", "anywhere", "after", "first", "anywhere"]), kills):
    plan = where, 1 if where == "first" else chance.randint(1, 4), chance.uniform(0, 0.005)
    if not (child := os.fork()):
        place, moments_left, delay = plan
        asyncio.run(work())
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL, "It outlived its kill."
print(*asyncio.run(work()), sep="\n")
