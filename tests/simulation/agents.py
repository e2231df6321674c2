"""The agents under test: a root, a helper and the helper's helper. Only the root has rules."""

import asyncio
from contextlib import suppress
from copy import copy
from functools import cache

from stoic import Agent, Quota, ToolContext, tool
from stoic.governance import Governance
from tests.simulation.clock import current_process
from tests.simulation.decisions import QUESTIONS
from tests.simulation.model import provider_for
from tests.simulation.witness import ASKS, SECRET

RULES = Governance(deny=["wipe"], ask=["send"], rate_limits={"look": (3, 1)})
_BEHAVIOURS = ("quick",) * 5 + ("long", "long", "long", "hangs", "stubborn", "raises", "leaks")
_CONNECTIONS = ("quick",) * 5 + ("hangs", "stubborn", "drops", "drops")


def simulated_tool(name, faults=(), **options):
    async def act(ctx: ToolContext, amount: int) -> str:
        process = current_process.get()
        process.stop_if_dead()
        world = process.world
        world.witness.tool_started(process, ctx)
        if name in ASKS:
            world.witness.decisions.answered(ctx.key, list(map(ctx.ask, QUESTIONS)))
        if name == "consult":
            await _consult(process, amount)
        world.witness.tool_acted(ctx, amount)
        world.moment()
        ctx.scratch.set(name, amount)
        behaviour = world.pick(_BEHAVIOURS + faults)
        world.note(f"tool {behaviour}")
        await _behave(world, behaviour)
        output = f"Did {name} {amount} at {world.loop.now * 1000:.0f}"
        world.witness.calls[ctx.key].outputs.append(output)
        return f"{output}.{ {'long': ' And so on.' * 150, 'leaks': SECRET}.get(behaviour, '') }"

    return tool(act, name=name, description=name, timeout=3, **options)


@cache
def _thinker(wire):
    return Agent(provider_for(wire, 100_000), name="thinker", store=":memory:")


async def _consult(process, amount):
    """Think three times at once. In a job, a think that was made before is answered from its log."""
    thinker = copy(_thinker(process.world.plan.wires[0]))
    thinker.store, job = process.store, "job" if amount % 2 else None
    thinks = (thinker.think(int, job=job).text(f"What is {amount} and {n}?") for n in range(3))
    await asyncio.gather(*thinks, return_exceptions=True)


def payment(name, reconcile, **options):
    """Unlike the other tools, it can be cut short before it acts as well as after."""

    async def act(ctx: ToolContext, amount: int) -> str:
        process = current_process.get()
        process.stop_if_dead()
        world = process.world
        world.witness.tool_started(process, ctx)
        world.moment()
        await _behave(world, before := world.pick(_CONNECTIONS))
        process.stop_if_dead()
        output = f"Did {name} {amount} at {world.loop.now * 1000:.0f}"
        if not world.witness.is_overtaken(process, ctx):
            world.witness.tool_acted(ctx, amount)
            world.witness.calls[ctx.key].outputs.append(output)
        world.moment()
        # Having ignored its timeout, it would hang for ever.
        await _behave(world, "quick" if before == "stubborn" else world.pick(_CONNECTIONS))
        return f"{output}."

    return tool(act, name=name, description=name, timeout=3, reconcile=reconcile, **options)


async def find_payment(ctx: ToolContext) -> str | None:
    world = current_process.get().world
    receipt = world.witness.receipt(ctx.key)
    world.moment()
    behaviour = world.pick(("quick",) * 6 + ("hangs", "stubborn", "raises", "drops"))
    world.note(f"reconciler {behaviour}")
    await _behave(world, behaviour)
    return receipt


async def _behave(world, behaviour):
    await world.pause()
    if behaviour == "hangs":
        await asyncio.Event().wait()
    elif behaviour == "stubborn":
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(5)
        await asyncio.sleep(world.pick((0.1, 0.5, 1)))
    elif behaviour == "drops":
        raise ConnectionResetError(f"It dropped, with {SECRET}.")
    elif behaviour == "raises":
        raise RuntimeError(f"It broke, with {SECRET}.")


TOOLS = [
    simulated_tool("look", idempotent=True),
    simulated_tool("consult", idempotent=True),
    simulated_tool("charge"),
    simulated_tool("send"),
    simulated_tool("confirm"),
    simulated_tool("migrate", sequential=True),
    simulated_tool("wipe"),
    payment("pay", find_payment),
    payment("wire", "ask"),
]


class Hook:
    async def before_tool(self, call):
        await current_process.get().world.pause()
        if call.arguments.get("amount") == -1:
            raise RuntimeError("The hook broke.")

    async def after_tool(self, call, result):
        await current_process.get().world.pause()


async def on_suspend(pending):
    process = current_process.get()
    world = process.world
    await world.pause()
    process.stop_if_dead()
    if world.pick((True, False)):
        return None
    verdict, value = world.choose_for(pending)
    if pending.kind == "outcome":
        return verdict != "deny" and {"happened": verdict == "answer", "result": value}
    return {"approve": value or True, "deny": False, "answer": value}[verdict]


@cache
def _root(wire, window, depth, is_typed):
    """Seeds share these, because making an agent costs as much as running it."""
    model, tools = provider_for(wire, window), TOOLS
    shared = {"store": ":memory:", "instructions": "Work."}
    for _ in range(depth):
        tools = [*TOOLS, Agent(model, name="helper", tools=tools, **shared).as_tool()]
    return Agent(
        model,
        name="root",
        tools=tools,
        output=int if is_typed else None,
        governance=RULES,
        hooks=[Hook()],
        quota=Quota(subagents=2),
        **shared,
    )


def agent_in(process):
    world, plan = process.world, process.world.plan
    wire = world.pick(plan.wires)  # A new process sometimes brings a new model.
    agent = copy(_root(wire, plan.window, plan.depth, plan.is_typed))
    agent.store, agent.limits = process.store, plan.limits
    agent.on_suspend = on_suspend if plan.settles_on_the_spot else None
    return agent
