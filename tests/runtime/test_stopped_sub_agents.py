import asyncio

import pytest

from stoic import Limits
from stoic.testing import call
from tests.support.agents import results, scripted
from tests.support.bank import Bank


def above(agent, depth):
    for level in range(depth):
        line = call(agent.name, goal="Pay.")
        agent = scripted(line, then="Done.", name=f"boss{level}", tools=[agent.as_tool()])
    return agent


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("stop", ["interrupt", "deadline", "interrupt after a crash", "goal after a crash"])
@pytest.mark.parametrize(("moment", "told"), [("after", '{"paid":5}'), ("before", "did not take effect")])
async def test_a_sub_agents_call_that_its_parents_stop_cuts_short_is_reconciled(depth, stop, moment, told):
    bank = Bank((moment, None))
    boss = above(bank.agent(name="payer"), depth)
    run = asyncio.ensure_future(
        boss.run("Go", session="s", limits=Limits(seconds=0.5 if stop == "deadline" else 60))
    )
    if "crash" in stop:
        await bank.crash(run)
    else:
        await bank.hangs.wait()
    if "interrupt" in stop:
        await boss.interrupt("s")
    if "crash" in stop:
        run = boss.wake("s") if "interrupt" in stop else boss.run("Never mind", session="s")
    assert told in results(await run)[0]
    assert (len(bank.tries), bank.asked) == (1, 1)
    assert [each.status for each in await boss.store.sessions() if each.parent] == ["user_abort"] * depth
