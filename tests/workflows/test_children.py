"""Thinks, runs and other workflows inside a workflow, and a workflow as an agent's tool."""

import asyncio
from datetime import timedelta

import pytest

from stoic import Agent, Limits, ProviderError, Signal, StoicError, Usage, UsageError, tool, workflow
from stoic.governance import Governance
from stoic.providers import Reply
from stoic.testing import ScriptedModel, call
from tests.support.agents import add, results, scripted


def flow_of(function, **options):
    return workflow(store=":memory:", **options)(function)


@pytest.mark.parametrize("part", ["hook", "instructions"])
async def test_a_child_is_tried_again_after_a_part_of_it_has_failed(part):
    failures = [ConnectionError("The database is down.")]

    def instructions(deps):
        if failures:
            raise failures.pop()
        return "Be brief."

    class Hook:
        def before_model(self, request):
            instructions(None)

    agent = scripted("Hello.", **({"hooks": [Hook()]} if part == "hook" else {part: instructions}))

    async def body(flow):
        return (await agent.run("Hi.")).text

    flow = flow_of(body)
    with pytest.raises(StoicError, match="database is down"):
        await flow.run(session="s")
    assert (await flow.wake("s")).output == "Hello."


async def test_children_are_answered_from_the_log_and_counted():
    agent = scripted(call("return_result", result=[1, 2]), "Hello.")

    async def body(flow):
        numbers = await agent.think(tuple[int, int], job="j").text("Two numbers.")
        greeting = await agent.run("Greet.")
        await flow.wait("go")
        return [type(numbers).__name__, greeting.text, len(greeting.messages)]

    made = flow_of(body)
    first = await made.run(session="s")
    await made.signal("s", Signal("go"))
    result = await made.wake("s")
    assert (result.output, len(agent.model.requests)) == (["tuple", "Hello.", 2], 2)
    children = await made.store.sessions(parent="s")
    assert result.usage == first.usage == children[0].usage + children[1].usage


async def test_a_childs_pending_call_surfaces_under_the_workflows_rules():
    agent = scripted(call("add", x=1, y=2), "Three.", tools=[add])

    async def body(flow):
        return results(await agent.run("Add."))

    made = flow_of(body, governance=Governance(ask=["add"]))
    (pending,) = (await made.run(session="s")).pending
    await made.approve("s", pending.id)
    assert (await made.wake("s")).output == ["3"]


async def test_one_limit_bounds_a_whole_batch():
    class Dear:
        name, calls = "dear", 0

        async def complete(self, request, emit):
            self.calls += 1
            return Reply("Done.", usage=Usage(1, 1, usd=1.0))

    agent = Agent(Dear(), store=":memory:")

    async def body(flow):
        for number in range(20):
            await agent.run(f"Item {number}")

    result = await flow_of(body, limits=Limits(usd=3)).run()
    assert (result.status, result.usage.usd, agent.model.calls) == ("cost_budget", 3, 3)


async def test_a_model_that_is_down_stops_the_run_and_fails_no_step():
    agent, ran = scripted(ProviderError("Down.", "overloaded"), "Up."), []

    async def body(flow):
        try:
            return (await agent.run("Go.")).text
        finally:
            await flow.step(ran.append, 1)

    made = flow_of(body)
    with pytest.raises(ProviderError):
        await made.run(session="s")
    assert ran == []
    assert ((await made.wake("s")).output, ran) == ("Up.", [1])


async def test_a_think_cannot_block():
    async def body(flow):
        return scripted("1").think(int).text("One.").sync()

    with pytest.raises(UsageError, match="await"):
        await flow_of(body).run()


async def inner_body(flow, start: int) -> int:
    """Add what comes."""
    await flow.sleep(0.01)
    return start + await flow.wait("more", int, timeout=timedelta(days=1)) + await flow.ask("And?", int)


async def test_a_child_workflow_waits_through_its_parent():
    inner = flow_of(inner_body)

    async def body(flow):
        return (await inner.run(1)).output

    made = flow_of(body)
    assert (await made.run(session="s")).wake_at
    (child,) = await made.store.sessions(parent="s")
    with pytest.raises(UsageError, match="topmost session, 's'"):
        await made.signal(child.id, Signal("more", 2))
    await made.signal("s", Signal("more", 2))
    (pending,) = (await made.wake("s")).pending
    await made.answer("s", pending.id, 4)
    assert (await made.wake("s")).output == 7


async def test_an_interrupt_reaches_a_child_workflow():
    ran = []

    async def child(flow):
        try:
            await flow.wait("never")
        finally:
            await flow.step(ran.append, "child")

    inner = flow_of(child)

    async def body(flow):
        try:
            await asyncio.gather(inner.run())
        finally:
            await flow.step(ran.append, "parent")

    made = flow_of(body)
    await made.run(session="s")
    await made.interrupt("s")
    assert ((await made.wake("s")).status, ran) == ("user_abort", ["child", "parent"])


async def test_a_workflow_is_an_agents_tool():
    model = ScriptedModel(call("inner_body", start=1), "Done.")
    agent = Agent(model, tools=[flow_of(inner_body).as_tool()], store=":memory:")
    result = await agent.run("Go.", session="s")
    assert (result.status, bool(result.wake_at)) == ("suspended", True)
    assert model.requests[0].tools[0].description == "Add what comes."
    await agent.signal("s", Signal("more", 2))
    (pending,) = (await agent.wake("s")).pending
    await agent.answer("s", pending.id, 4)
    assert results(await agent.wake("s")) == ["7"]


@pytest.mark.parametrize("kind", ["run", "workflow", "sub-agent"])
async def test_a_parent_that_is_taken_over_waits_for_its_childs_lease_to_end(kind):
    """A dead worker's lease on a child is younger than that on its parent, and so can end later."""
    started, may_end = asyncio.Event(), asyncio.Event()

    async def work(request=None):
        started.set()
        await may_end.wait()
        return "Done."

    async def inner(flow):
        return await flow.step(tool(work, idempotent=True))

    async def body(flow):
        return (await (agent.run("Go.") if kind == "run" else flow_of(inner).run())).status

    agent = Agent(ScriptedModel(then=work), name="child", store=":memory:")
    if kind == "sub-agent":
        parent = scripted(call("child", goal="Go."), "Over.", tools=[agent.as_tool()])
        first = asyncio.create_task(parent.run("Go.", session="s"))
    else:
        first = asyncio.create_task((parent := flow_of(body)).run(session="s"))
    await started.wait()
    first.cancel()
    await asyncio.wait([first])

    (child,) = await parent.store.sessions(parent="s")
    epoch = await parent.store.acquire(child.id)
    may_end.set()
    woken = asyncio.create_task(parent.wake("s"))
    assert not (await asyncio.wait([woken], timeout=0.2))[0]
    await parent.store.release(child.id, epoch)
    assert (await woken).status == (await parent.store.info(child.id)).status == "completed"
