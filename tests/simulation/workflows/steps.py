"""What generated workflows call: steps of each kind, and an agent."""

import asyncio
from contextlib import suppress
from functools import cache

from stoic import Agent, ToolContext, tool
from stoic.governance import Governance
from tests.simulation.agents import TOOLS
from tests.simulation.clock import current_process
from tests.simulation.model import provider_for

RULES = Governance(
    deny=["denied", "wipe", *(f"{each.name}(amount<0)" for each in TOOLS)], ask=["approved", "send"]
)
_BEHAVIOURS = ("quick",) * 8 + ("slow", "hangs", "stubborn", "drops")


class Declined(Exception):
    pass


def _step(name, **options):
    async def act(ctx: ToolContext, label: int) -> str:
        process = current_process.get()
        process.stop_if_dead()
        world = process.world
        if name != "idempotent" or not world.witness.calls[ctx.key].runs:  # One start has several tries.
            world.witness.tool_started(process, ctx)
        await world.pause()
        process.stop_if_dead()
        if name == "reconciled" and world.witness.is_overtaken(process, ctx):
            raise Declined("The other side refuses a process that has lost its session")
        receipt = world.witness.step_acted(process, ctx, name, label)
        world.moment()
        await _behave(world, world.pick(_BEHAVIOURS))
        if name == "failing":
            raise Declined(receipt)
        return receipt

    return tool(act, name=name, description=name, timeout=3, **options)


async def _behave(world, behaviour):
    await world.pause()
    if behaviour == "slow":
        await asyncio.sleep(2)
    elif behaviour == "hangs":
        await asyncio.Event().wait()
    elif behaviour == "stubborn":
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(1)
        await asyncio.sleep(world.pick((0.1, 0.5, 1)))
    elif behaviour == "drops":
        raise Declined("It broke") from ConnectionError()


async def _find_receipt(ctx: ToolContext, label: int) -> str | None:
    world = current_process.get().world
    await world.pause()
    return next(iter(world.witness.receipts[label]), None)


STEPS = {
    each.name: each
    for each in (
        _step("plain"),
        _step("idempotent", idempotent=True),
        _step("reconciled", reconcile=_find_receipt),
        _step("sequential", sequential=True),
        _step("failing"),
        _step("approved"),
        _step("denied"),
    )
}


@cache
def helper(wire, *, has_tools=False):
    return Agent(provider_for(wire, 100_000), name="helper", store=":memory:", tools=TOOLS * has_tools)
