import asyncio

import pytest

from stoic import Done, Limits, ProviderError, Quota, Usage, UsageError
from stoic.governance import Governance
from stoic.providers import Reply
from stoic.storage import LeaseLost
from stoic.testing import call
from stoic.tools import LocalToolset
from tests.support.agents import Stall, add, results, scripted
from tests.support.postgres import postgres  # noqa: F401
from tests.support.stores import each_store  # noqa: F401

DELEGATE, ADD = call("child", goal="Work"), call("add", x=1, y=1)


def family(*script, then=None, child_tools=(add,), first=DELEGATE, **options):
    child = scripted(*script, then=then, name="child", tools=child_tools)
    return scripted(first, then="Done.", tools=[child.as_tool()], **options), child


async def test_a_child_has_its_own_context_and_streams_through_the_parent():
    parent, child = family(ADD, "Two.")
    events = [event async for event in parent.stream("Secret plan")]
    assert [type(event).__name__ for event in events if event.origin == "child"] == [
        "ToolCall",
        "ToolResult",
        "TextDelta",
    ]
    assert [isinstance(event, Done) for event in events].count(True) == 1
    assert (results(events[-1].result), child.model.requests[0].messages[0].text) == (["Two."], "Work")


async def test_children_spend_the_parents_budget():
    parent, child = family(
        then=Reply(calls=[ADD], usage=Usage(1000, 0)), first=Reply(calls=[DELEGATE] * 2, usage=Usage())
    )
    result = await parent.run("Go", limits=Limits(tokens=5000))
    assert (result.status, result.usage.input_tokens) == ("token_budget", 1000 * len(child.model.requests))
    assert len(child.model.requests) <= 6


async def test_fault_14_a_childs_approval_does_not_restart_it():
    parent, child = family([ADD, ADD], "Two.", governance=Governance(ask=["add"]))
    child.on_suspend = lambda call: True
    first, second = (await parent.run("Go", session="s")).pending
    with pytest.raises(UsageError, match="Wake its parent"):
        await scripted(name="child", store=parent.store).wake(first.session)
    await parent.approve("s", first.id)
    assert (await parent.wake("s")).pending == [second]
    await parent.approve(second.session, second.id)
    assert results(await parent.wake("s")) == ["Two."]
    assert (len(child.model.requests), len(parent.model.requests)) == (2, 2)


async def test_the_parents_on_suspend_settles_a_childs_call():
    parent, child = family(
        [ADD, ADD], "Two.", governance=Governance(ask=["add"]), on_suspend=lambda call: True
    )
    await parent.run("Go")
    assert [each.text for each in child.model.requests[1].messages[-2:]] == ["2", "2"]


async def test_a_crash_resumes_the_child_where_it_was():
    stall = Stall()
    parent, child = family(Reply(calls=[ADD], usage=Usage(10_000)), stall, "Two.")
    await stall.crash(parent.run("Go", session="s"))
    result = await parent.wake("s")
    assert (results(result), child.model.requests[-1].messages[-1].text) == (["Two."], "2")
    assert 10_000 < result.usage.input_tokens < 11_000


async def test_an_interrupt_ends_the_child_too():
    stall = Stall()
    parent, _ = family(stall)
    running = asyncio.create_task(parent.run("Go", session="s"))
    await stall.started.wait()
    await parent.interrupt("s")
    await running
    assert [info.status for info in await parent.store.sessions()] == ["user_abort"] * 2


async def test_a_childs_failure_is_told_to_the_parent():
    parent, _ = family(ProviderError("Down."))
    assert results(await parent.run("Go")) == ["child failed: Down."]


async def test_the_quota_bounds_children_at_once():
    at_once, most = set(), []

    async def work(request):
        at_once.add(id(request))
        await asyncio.sleep(0.02)
        most.append(len(at_once))
        at_once.remove(id(request))
        return "Worked."

    parent, _ = family(then=work, first=[DELEGATE] * 6, quota=Quota(subagents=2))
    assert results(await parent.run("Go")) == ["Worked."] * 6
    assert max(most) <= 2


async def test_the_quota_bounds_depth():
    tools = LocalToolset()
    agent = scripted(
        then=lambda r: r.messages[-1].text if r.messages[1:] else DELEGATE, name="child", tools=tools
    )
    tools.register(agent.as_tool())
    assert "quota allows no sub-agent" in (await agent.run("Go")).text
    assert len(await agent.store.sessions()) == 3


async def test_a_process_that_has_lost_its_lease_ends_no_later_runs_sub_agent(store, monkeypatch):
    frozen, acquire, sessions, epochs = Stall(), store.acquire, store.sessions, {}

    async def note_epoch(session):
        epochs[session] = await acquire(session)
        return epochs[session]

    async def freeze_once(**filters):
        if filters.get("parent") == "s" and not frozen.runs:
            await frozen()
        return await sessions(**filters)

    helper = scripted(then=call("add", x=1, y=2), name="helper", tools=[add])
    rules = Governance(ask=["add"])
    lead = scripted(then=call("helper", goal="Add."), tools=[helper.as_tool()], governance=rules, store=store)
    await lead.run("First.", session="s")
    monkeypatch.setattr(store, "acquire", note_epoch)
    monkeypatch.setattr(store, "sessions", freeze_once)
    stale = asyncio.create_task(lead.run("Second.", session="s"))
    await frozen.started.wait()
    await store.release("s", epochs["s"])
    (waiting,) = (await lead.run("Third.", session="s")).pending
    frozen.go_on.set()
    with pytest.raises(LeaseLost):
        await stale
    assert (await store.info(waiting.session)).status == "suspended"
