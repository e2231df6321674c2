import asyncio
import gc

from tests.support.agents import Stall, scripted
from tests.support.serving import eventually


async def test_a_crowd_of_runs_leaves_the_garbage_collector_alone():
    before, stall = gc.get_threshold(), Stall()
    agent = scripted(then=stall)

    async def all_have_started():
        return stall.runs == 40

    runs = asyncio.gather(*(agent.run("Go") for _ in range(40)))
    await eventually(all_have_started)
    assert gc.get_threshold() == before
    stall.go_on.set()
    await runs
    assert gc.get_threshold() == before
