"""A run that lacks the deps of a tool stops before the call, and the deps may hide a tool."""

import asyncio
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Optional

import pytest

from stoic import Flow, ToolContext, UsageError, tool, workflow
from stoic.governance import Governance
from stoic.kernel import events as ev
from stoic.runtime.log import read_events
from stoic.testing import call
from stoic.tools import LocalToolset, Tool
from tests.support.agents import add, results, scripted
from tests.support.serving import serving

if TYPE_CHECKING:
    from decimal import Decimal

CHARGE, ASK = call("charge"), Governance(ask=["charge"])


@dataclass
class Bank:
    is_open: bool = True
    charges: list = field(default_factory=list)


BankContext = ToolContext[Bank]


async def charge(ctx: ToolContext[Bank]) -> str:
    ctx.deps.charges.append(ctx.key)
    return "Charged."


charge_if_open = tool(charge, enabled=lambda bank: bank.is_open)


async def count(store, kind, session="s"):
    return sum([isinstance(each, kind) async for page in read_events(store, session) for each in page])


async def stops(run):
    with pytest.raises(
        UsageError, match=r"charge takes a ToolContext\[\w+\].*wake\(session, deps="
    ) as raised:
        await run
    assert raised.value.session == "s"


def declaring(hint):
    def charge(ctx):
        return "Charged."

    charge.__annotations__["ctx"] = hint
    return charge


@pytest.mark.parametrize(
    "hint",
    [
        ToolContext[Bank],
        ToolContext["Bank"],
        ToolContext["Decimal"],
        ToolContext[dict[str, Any]],
        ToolContext[Bank] | None,
        Annotated[ToolContext[Bank], "The bank."],
        "ToolContext[Bank]",
        "ToolContext[Decimal]",
        "BankContext",
    ],
)
async def test_the_run_stops_before_the_call_and_is_woken_with_deps(hint):
    agent = scripted(CHARGE, "Done.", tools=[declaring(hint)])
    await stops(agent.run("Go", session="s"))
    await stops(agent.wake("s"))
    assert await count(agent.store, ev.CallStarted) == 0
    assert results(await agent.wake("s", deps=Bank())) == ["Charged."]


@pytest.mark.parametrize(
    "hint",
    [
        ToolContext,
        ToolContext[None],
        ToolContext[Any],
        ToolContext[object],
        ToolContext[Bank | None],
        ToolContext[Optional["Decimal"]],
        "ToolContext",
        "ToolContext[None]",
        "ToolContext[Bank | None]",
        "ToolContext[Decimal | None]",
    ],
)
async def test_a_context_that_admits_none_needs_no_deps(hint):
    assert results(await scripted(CHARGE, "Done.", tools=[declaring(hint)]).run("Go")) == ["Charged."]


async def test_the_calls_beside_it_finish_and_a_handler_may_declare_deps():
    def handler(ctx: ToolContext[Bank], arguments: "dict[str, Decimal]"):
        return "Charged."

    agent = scripted([CHARGE, call("add", x=1, y=2)], "Done.", tools=[Tool("charge", "", {}, handler), add])
    await stops(agent.run("Go", session="s"))
    assert await count(agent.store, ev.CallFinished) == 1
    assert results(await agent.wake("s", deps=Bank())) == ["Charged.", "3"]


async def test_a_denied_call_needs_no_deps():
    result = await scripted(CHARGE, "Done.", tools=[charge], governance=Governance(deny=["charge"])).run("Go")
    assert result.status == "completed"


@pytest.mark.parametrize("is_below", [False, True])
async def test_an_approval_is_not_used_up(is_below):
    agent, bank = scripted(CHARGE, "Done.", tools=[charge], governance=ASK, name="clerk"), Bank()
    if is_below:
        agent = scripted(call("clerk", goal="Go"), "Done.", tools=[agent.as_tool()])
    await agent.approve("s", (await agent.run("Go", session="s")).pending[0].id)
    await stops(agent.wake("s"))
    assert (await agent.wake("s", deps=bank)).text == "Done."
    assert len(bank.charges) == 1


async def test_a_new_goal_without_deps_keeps_an_approved_call():
    agent, bank = scripted(CHARGE, "Done.", tools=[charge], governance=ASK), Bank()
    await agent.approve("s", (await agent.run("Go", session="s")).pending[0].id)
    await stops(agent.run("And?", session="s"))
    assert (await agent.run("And?", session="s", deps=bank)).text == "Done."
    assert len(bank.charges) == 1


@pytest.mark.parametrize("of_tool, of_reconciler", [(ToolContext, BankContext), (BankContext, ToolContext)])
async def test_a_reconciler_is_not_asked_without_deps(of_tool, of_reconciler):
    started = asyncio.Event()

    def find(ctx: of_reconciler):
        return ctx.deps.charges[0]

    @tool(reconcile=find)
    async def charge(ctx: of_tool):
        ctx.deps.charges.append("Charged.")
        started.set()
        await asyncio.Event().wait()

    agent, bank = scripted(CHARGE, "Done.", tools=[charge]), Bank()
    task = asyncio.create_task(agent.run("Go", session="s", deps=bank))
    await started.wait()
    task.cancel()
    await asyncio.wait([task])
    await stops(agent.wake("s"))
    assert results(await agent.wake("s", deps=bank)) == ["Charged."] == bank.charges


@pytest.mark.parametrize("way", ["step", "child", "sub-agent", "tool"])
async def test_a_workflow_stops_before_the_step(way):
    clerk, bank = scripted(CHARGE, "Charged.", tools=[charge]), Bank()

    @workflow(store=":memory:")
    async def bill(flow: Flow) -> str:
        try:
            if way == "sub-agent":
                return await flow.step(clerk.as_tool(), goal="Go")
            return (await clerk.run("Go")).text if way == "child" else await flow.step(charge)
        except Exception:
            return "The code saw it."

    top = scripted(call("bill"), "Charged.", tools=[bill]) if way == "tool" else bill
    await stops(top.run(*["Go"] * (way == "tool"), session="s"))
    result = await top.wake("s", deps=bank)
    assert (result.output or result.text, len(bank.charges)) == ("Charged.", 1)


@pytest.mark.parametrize("way", ["background", "background sub-agent", "handoff"])
async def test_it_stops_wherever_in_a_team_the_call_is(way):
    clerk, bank = scripted(CHARGE, then="Done.", tools=[charge], name="clerk"), Bank()
    first, options = {
        "background": (CHARGE, {"tools": [tool(charge, background=True)]}),
        "background sub-agent": (call("clerk", goal="Go"), {"tools": [clerk.as_tool(background=True)]}),
        "handoff": (call("transfer_to_clerk"), {"handoffs": [clerk]}),
    }[way]
    agent = scripted(first, then="Done.", **options)
    await stops(agent.run("Go", session="s"))
    assert (await agent.wake("s", deps=bank)).status == "completed"
    assert len(bank.charges) == 1


async def test_a_server_leaves_the_run_for_a_program_that_has_the_deps():
    agent = scripted(CHARGE, "Done.", then="Hello.", tools=[charge], governance=ASK)
    async with serving(agent) as api:
        first = await api("POST /agents/agent/runs", {"goal": "Go", "session": "s", "wait": True})
        await api(f"POST /sessions/s/calls/{first['pending'][0]['id']}/approve")
        await api.reaches("s", "error")
        await asyncio.sleep(1.2)  # The server looks for work twice a second.
        failed = await api("GET /sessions/s")
    assert "has no deps" in failed["error"] and failed["wake_at"] is None
    assert await count(agent.store, ev.Woken) == 2  # Once for the queued goal, and once for the approval.
    assert results(await agent.wake("s", deps=Bank())) == ["Charged."]


async def test_the_deps_choose_the_tools_on_each_turn():
    async def is_open(bank):
        return bank.is_open

    def unlock(ctx: ToolContext[Bank]):
        ctx.deps.is_open = True

    bank = Bank(is_open=False)
    agent = scripted(CHARGE, call("unlock"), CHARGE, "Done.", tools=[tool(charge, enabled=is_open), unlock])
    refused, _, charged = results(await agent.run("Go", deps=bank))
    assert [len(request.tools) for request in agent.model.requests] == [1, 1, 2, 2]
    assert "charge" in refused and charged == "Charged." and len(bank.charges) == 1


async def test_a_search_does_not_find_what_is_hidden():
    clerk = scripted(name="clerk").as_tool(enabled=lambda bank: bank.is_open)
    tools = LocalToolset([add, charge_if_open, clerk], search_above=0)
    agent = scripted(call("search_tools", query="charge clerk"), "Done.", tools=tools)
    assert results(await agent.run("Go", deps=Bank(is_open=False)))[0].endswith("such as: add")


async def test_a_tool_that_is_hidden_during_its_turn_does_not_run():
    @tool(sequential=True)
    def lock(ctx: ToolContext[Bank]):
        ctx.deps.is_open = False

    agent, bank = scripted([call("lock"), CHARGE], "Done.", tools=[lock, charge_if_open]), Bank()
    assert "not available" in results(await agent.run("Go", deps=bank))[1]
    assert not bank.charges


@pytest.mark.parametrize("is_workflow", [False, True])
async def test_an_approved_call_waits_while_its_tool_is_hidden(is_workflow):
    @workflow(store=":memory:", governance=ASK)
    async def bill(flow: Flow, goal: str) -> str:
        return await flow.step(charge_if_open)

    top = bill if is_workflow else scripted(CHARGE, "Done.", tools=[charge_if_open], governance=ASK)
    bank = Bank()
    await top.approve("s", (await top.run("Go", session="s", deps=bank)).pending[0].id)
    bank.is_open = False
    (waiting,) = (await top.wake("s", deps=bank)).pending
    assert "deps" in waiting.reason and not bank.charges
    bank.is_open = True
    assert (await top.wake("s", deps=bank)).status == "completed"
    assert len(bank.charges) == 1


async def test_an_enabled_function_that_fails_stops_the_run():
    agent = scripted(CHARGE, "Done.", tools=[charge_if_open])
    with pytest.raises(UsageError, match=r"enabled= function of the tool charge failed.*has no deps"):
        await agent.run("Go", session="s")
    assert results(await agent.wake("s", deps=Bank())) == ["Charged."]
    with pytest.raises(UsageError, match="enabled= of charge takes a function"):
        tool(charge, enabled=False)
