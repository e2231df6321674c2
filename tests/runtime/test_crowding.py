import asyncio
import gc

import pytest

from tests.support.agents import Stall, scripted
from tests.support.serving import eventually


@pytest.mark.parametrize("own", [None, 1234])
async def test_a_crowd_raises_the_collectors_threshold_for_its_time_unless_the_program_has_set_one(
    own, request
):
    usual = gc.get_threshold()
    request.addfinalizer(lambda: gc.set_threshold(*usual))
    gc.set_threshold(before := own or gc.get_threshold()[0])
    stall = Stall()
    agent = scripted(then=stall)

    async def all_have_started():
        return stall.runs == 40

    runs = asyncio.gather(*(agent.run("Go") for _ in range(40)))
    await eventually(all_have_started)
    assert (gc.get_threshold()[0] > before) == (own is None)
    stall.go_on.set()
    await runs
    assert gc.get_threshold()[0] == before
