"""The agents under test: a root, a helper and the helper's helper. Only the root has rules."""

import asyncio
from contextlib import suppress

from stoic import Agent, Quota, ToolContext, tool
from stoic.governance import Governance
from tests.simulation.model import provider_for
from tests.simulation.witness import SECRET

RULES = Governance(deny=["wipe"], ask=["send"], rate_limits={"look": (3, 1)})
_BEHAVIOURS = ("quick",) * 5 + ("long", "long", "long", "hangs", "stubborn", "raises", "leaks")


def _tool(name, **options):
    async def act(ctx: ToolContext, amount: int) -> str:
        process = ctx.deps
        process.stop_if_dead()
        world = process.world
        world.witness.tool_started(process, ctx)
        if name == "confirm":
            ctx.ask("Sure?")
        world.witness.tool_acted(ctx, amount)
        world.moment()
        ctx.scratch.set(name, amount)
        behaviour = world.pick(_BEHAVIOURS)
        world.note(f"tool {behaviour}")
        await _behave(world, behaviour)
        output = f"Did {name} {amount} at {world.loop.now * 1000:.0f}"
        world.witness.calls[ctx.key].outputs.append(output)
        return f"{output}.{ {'long': ' And so on.' * 150, 'leaks': SECRET}.get(behaviour, '') }"

    return tool(act, name=name, description=name, timeout=3, **options)


async def _behave(world, behaviour):
    await world.pause()
    if behaviour == "hangs":
        await asyncio.Event().wait()
    elif behaviour == "stubborn":
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(5)
        await asyncio.sleep(world.pick((0.1, 0.5, 1)))
    elif behaviour == "raises":
        raise RuntimeError(f"It broke, with {SECRET}.")


TOOLS = [
    _tool("look", idempotent=True),
    _tool("charge"),
    _tool("send"),
    _tool("confirm"),
    _tool("migrate", sequential=True),
    _tool("wipe"),
]


class _Hook:
    def __init__(self, world):
        self._world = world

    async def before_tool(self, call):
        await self._world.pause()
        if call.arguments.get("amount") == -1:
            raise RuntimeError("The hook broke.")

    async def after_tool(self, call, result):
        await self._world.pause()


def agent_in(process):
    world, plan = process.world, process.world.plan
    # A new process sometimes brings a new model.
    model = provider_for(process, world.pick(plan.wires))
    shared = {"store": process.store, "instructions": "Work."}
    tools = TOOLS
    for _ in range(plan.depth):
        tools = [*TOOLS, Agent(model, name="helper", tools=tools, **shared).as_tool()]

    async def on_suspend(pending):
        await world.pause()
        process.stop_if_dead()
        verdict, value = world.choose_for(pending)
        return (
            {"approve": value or True, "deny": False, "answer": value}[verdict]
            if world.pick((0, 1))
            else None
        )

    return Agent(
        model,
        name="root",
        tools=tools,
        limits=plan.limits,
        output=int if plan.is_typed else None,
        governance=RULES,
        hooks=[_Hook(world)],
        quota=Quota(subagents=2),
        on_suspend=on_suspend if plan.settles_on_the_spot else None,
        **shared,
    )
