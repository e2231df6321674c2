import pytest

from stoic import Limits, UsageError, tool
from stoic.governance import Governance
from stoic.testing import call, replay
from stoic.tools import LocalToolset
from tests.support.agents import Stall, add, scripted


def refund(order: int) -> str:
    """Give a customer their money back."""
    return "Refunded."


def shop(**options):
    reports = [tool(lambda: "Rows.", name=f"report_{n}", description="Print a report.") for n in range(30)]
    return LocalToolset([*reports, refund], **{"search_above": 5} | options)


def offered(request):
    return {each.name for each in request.tools}


FIND, REFUND = call("search_tools", query="money back"), call("refund", order=7)


async def test_a_tool_is_offered_once_it_is_found_and_only_in_that_session():
    agent = scripted(REFUND, FIND, REFUND, then="Done.", tools=[add, shop()])
    early, _, late = [m for m in (await agent.run("Go", session="s")).messages if m.role == "tool"]
    assert early.is_error and late.text == "Refunded."
    await agent.run("Go")
    always = {"add", "search_tools"}
    assert list(map(offered, agent.model.requests)) == [always, always, *[always | {"refund"}] * 2, always]
    assert await replay(agent, "s") == 4


async def test_a_small_set_is_offered_whole():
    await (agent := scripted("Done.", tools=[shop(search_above=31)])).run("Go")
    assert len(offered(agent.model.requests[0]) - {"search_tools"}) == 31


async def test_rules_hold_for_a_tool_not_yet_found_and_only_a_real_slip_is_warned_of(recwarn):
    rules = Governance(default="deny", ask=["refund"], deny=["report_12", "launch"])
    agent = scripted(
        FIND, [call("search_tools", query="report"), REFUND], "Done.", tools=[shop()], governance=rules
    )
    (pending,) = (await agent.run("Go", session="s")).pending
    (warning,) = [str(each.message) for each in recwarn]
    assert "'launch'" in warning
    await agent.approve("s", pending.id)  # The search beside it has found five newer tools.
    assert (await agent.wake("s")).messages[-2].text == "Refunded."


async def test_what_was_found_outlives_a_crash_and_a_compaction():
    stall = Stall()
    agent = scripted(FIND, stall, tools=[shop(), add], limits=Limits(context=2000))
    await stall.crash(agent.run("Go", session="s"))
    lines = iter([*(["I think. " * 100, call("add", x=n, y=1)] for n in range(9)), REFUND, "Done."])
    woken = scripted(
        then=lambda r: next(lines) if r.tools else "A summary.", tools=[shop(), add], store=agent.store
    )
    result = await woken.wake("s")
    assert "compacted" in result.messages[0].text and result.messages[-2].text == "Refunded."


async def test_names_clash_before_anything_is_found():
    with pytest.raises(UsageError, match="Two tools are called 'refund'"):
        await scripted(tools=[shop(), LocalToolset([refund])]).run("Go")
    sums = LocalToolset([add], search_above=0)
    with pytest.raises(UsageError, match="Name the toolset"):
        await scripted(tools=[shop(), sums]).run("Go")
    await (agent := scripted("Done.", tools=[shop(name="shop"), sums])).run("Go")
    assert offered(agent.model.requests[0]) == {"shop_search_tools", "search_tools"}
