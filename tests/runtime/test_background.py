"""A background call gives the model a receipt at once, and its result when that comes."""

import asyncio

import pytest

from stoic import Limits, ProviderError, ToolResult, Usage, UsageError, tool
from stoic.governance import Governance
from stoic.providers import Reply
from stoic.runtime.log import read_state
from stoic.runtime.views import audit_of
from stoic.storage import SQLiteStore, StoreError
from stoic.testing import call, replay
from tests.support.agents import Stall, add, results, scripted

WAIT, LIST = call("wait_for_background_calls"), call("list_background_calls")


def echo(request):
    return request.messages[-1].text


def release(stall, line):
    """Make a line that is said once the tool has started, and lets it end soon after."""

    async def say(request):
        await stall.started.wait()
        asyncio.get_running_loop().call_later(0.02, stall.go_on.set)
        return line

    return say


def cancel(stall=None):
    async def say(request):
        if stall:
            await stall.started.wait()
        return call("cancel_background_call", id=request.messages[1].calls[0].id)

    return say


async def crash(stall, agent):
    """Cancel a run once its tool has started and its model has answered."""
    task = asyncio.create_task(agent.run("Go", session="s"))
    await stall.started.wait()
    while not (await read_state(agent.store, "s")).run.answered:
        await asyncio.sleep(0.005)
    await stall.crash(task)


async def test_the_model_goes_on_and_the_run_waits_for_the_result():
    stall = Stall(background=True)
    script = call("stall"), call("add", x=1, y=2), release(stall, "Started."), echo
    events = [each async for each in scripted(*script, tools=[stall.tool, add]).stream("Go")]
    result = events[-1].result
    receipt, total = results(result)
    assert (result.status, total, stall.runs) == ("completed", "3", 1)
    assert "goes on in the background" in receipt
    assert result.text.endswith("not from the user.]\nWent on.")
    assert [each.content for each in events if isinstance(each, ToolResult)] == ["3", "Went on."]


async def test_the_controls_are_offered_only_beside_a_background_tool():
    def names(request):
        return " ".join(each.name for each in request.tools)

    assert (await scripted(names, tools=[add]).run("Go")).text == "add"
    offered = (await scripted(names, tools=[tool(add, background=True)]).run("Go")).text
    assert offered == "add list_background_calls wait_for_background_calls cancel_background_call"


async def test_the_model_lists_and_waits():
    stall = Stall(background=True)
    script = call("stall"), LIST, call(WAIT.name, seconds=0), release(stall, WAIT), echo
    result = await scripted(*script, tools=[stall.tool], governance=Governance(allow=["stall"])).run("Go")
    _, listed, impatient, waited = results(result)
    assert listed == impatient
    assert listed.endswith("stall {}: it is running.")
    assert "it has finished" in waited
    assert (result.turns, result.text[-8:]) == (5, "Went on.")


async def test_the_model_cancels_a_call_and_an_unknown_id_is_an_error():
    stall = Stall(background=True)
    script = call("stall"), call("cancel_background_call", id="x"), cancel(stall), echo
    result = await scripted(*script, tools=[stall.tool]).run("Go")
    assert results(result)[1].startswith("No background call 'x' is open.")
    assert "was cancelled. Its outcome is unknown" in result.text


async def test_cancelling_a_sub_agent_ends_its_session():
    stall = Stall()
    child = scripted(stall, name="child")
    lead = scripted(call("child", goal="Look."), cancel(stall), echo, tools=[child.as_tool(background=True)])
    assert "was cancelled" in (await lead.run("Go", session="s")).text
    assert [each.status for each in await lead.store.sessions(parent="s")] == ["user_abort"]


async def test_a_cancelled_sub_agents_call_is_reconciled():
    stall = Stall(reconcile=lambda: "It had happened.")
    child = scripted(call("stall"), name="child", tools=[stall.tool])
    lead = scripted(call("child", goal="Pay."), cancel(stall), echo, tools=[child.as_tool(background=True)])
    assert (await lead.run("Go")).text.endswith("stall {}: It had happened.")


async def test_wrong_arguments_and_a_denial_come_at_once():
    script = [call("add", x="one", y=2), call("add", x=7, y=2)], "Oh."
    agent = scripted(*script, tools=[tool(add, background=True)], governance=Governance(deny=["add(x=7)"]))
    wrong, denied = results(await agent.run("Go"))
    assert "arguments are wrong" in wrong
    assert "was denied" in denied


async def test_hooks_see_the_call_once_and_its_result():
    seen = []

    class Hooks:
        def before_tool(self, call):
            seen.append(call.name)

        def after_tool(self, call, result):
            return "Hidden."

    agent = scripted(call("add", x=1, y=2), then=echo, tools=[tool(add, background=True)], hooks=[Hooks()])
    assert (await agent.run("Go")).text.endswith("\nHidden.")
    assert seen == ["add"]


async def test_a_call_that_needs_approval_lets_the_model_go_on():
    script = call("add", x=1, y=2), WAIT, "Asked."
    agent = scripted(
        *script, then=echo, tools=[tool(add, background=True)], governance=Governance(ask=["add"])
    )
    result = await agent.run("Go", session="s")
    assert (result.status, result.text) == ("suspended", "Asked.")
    assert all("waits for a person's approval" in each for each in results(result))
    await agent.approve("s", result.pending[0].id)
    assert (await agent.wake("s")).text.endswith("\n3")


async def test_on_suspend_is_asked_while_another_call_runs():
    stall = Stall(background=True)

    def approve(pending):
        stall.go_on.set()
        return True

    options = {"governance": Governance(ask=["add"]), "on_suspend": approve}
    agent = scripted([call("stall"), call("add", x=1, y=2)], then=echo, tools=[stall.tool, add], **options)
    result = await agent.run("Go")
    assert (result.status, results(result)[1]) == ("completed", "3")


async def test_a_sub_agents_call_waits_through_the_lead():
    child = scripted(
        call("add", x=1, y=2), echo, name="child", tools=[add], governance=Governance(ask=["add"])
    )
    lead = scripted(call("child", goal="Add."), then=echo, tools=[child.as_tool(background=True)])
    (waiting,) = (await lead.run("Go", session="s")).pending
    await lead.approve("s", waiting.id)
    assert (await lead.wake("s")).text.endswith("\n3")


@pytest.mark.parametrize(("idempotent", "heard"), [(False, "outcome is unknown"), (True, "Went on.")])
async def test_a_crash_loses_no_call(idempotent, heard):
    stall = Stall(background=True, idempotent=idempotent)
    agent = scripted(call("stall"), "Started.", echo, tools=[stall.tool])
    await crash(stall, agent)
    stall.go_on.set()
    assert heard in (await agent.wake("s")).text
    assert stall.runs == 1 + idempotent


async def test_a_call_that_a_crash_cut_short_is_reconciled():
    stall = Stall(background=True, reconcile=lambda: "It had happened.")
    agent = scripted(call("stall"), "Started.", echo, tools=[stall.tool])
    await crash(stall, agent)
    assert (await agent.wake("s")).text.endswith("It had happened.")
    assert stall.runs == 1


async def test_a_sub_agent_resumes_after_a_crash_even_under_a_goal_that_keeps_it():
    stall = Stall()
    child = scripted(call("add", x=1, y=2), stall, "It is 3.", name="child", tools=[add])
    lead = scripted(call("child", goal="Add."), "Started.", then=echo, tools=[child.as_tool(background=True)])
    await crash(stall, lead)
    assert (await lead.run("Well?", session="s", pending="keep")).text.endswith("It is 3.")


@pytest.mark.parametrize("status", ["user_abort", "timeout"])
async def test_a_stop_cuts_it_short_and_the_next_goal_hears_that(status):
    stall = Stall(background=True)
    agent = scripted(call("stall"), "Started.", "Oh.", tools=[stall.tool])
    limits = Limits(seconds=0.5) if status == "timeout" else None
    run = asyncio.create_task(agent.run("Go", session="s", limits=limits))
    await stall.started.wait()
    if status == "user_abort":
        await agent.interrupt("s")
    assert (await run).status == status
    assert "outcome is unknown" in (await agent.run("Well?", session="s")).messages[-3].text


async def test_the_turn_limit_lets_it_finish():
    stall = Stall(background=True)
    agent = scripted(call("stall"), release(stall, "Started."), "Oh.", tools=[stall.tool])
    assert (await agent.run("Go", session="s", limits=Limits(turns=2))).status == "max_turns"
    assert (await agent.run("Well?", session="s")).messages[-3].text.endswith("Went on.")


async def test_a_failing_model_lets_it_finish():
    stall = Stall(background=True)

    async def fail(request):
        await release(stall, "")(request)
        raise ProviderError("Down.")

    agent = scripted(call("stall"), fail, echo, tools=[stall.tool])
    with pytest.raises(ProviderError):
        await agent.run("Go", session="s")
    assert (await agent.wake("s")).text.endswith("Went on.")


async def test_a_failed_write_below_is_not_hidden_by_a_failing_model():
    stall = Stall()

    class Failing(SQLiteStore):
        async def append(self, session, *rest):
            if session in doomed:
                doomed.clear()
                raise StoreError("The disk is full.")
            return await super().append(session, *rest)

    async def fail(request):
        await release(stall, "")(request)
        doomed.extend(each.id for each in await lead.store.sessions() if each.agent == "helper")
        raise ProviderError("Down.")

    doomed = []
    helper = scripted(call("stall"), then="Helped.", name="helper", tools=[stall.tool])
    tools = [helper.as_tool(background=True)]
    child = scripted(call("helper", goal="Help."), fail, then=echo, name="child", tools=tools)
    lead = scripted(call("child", goal="Work."), echo, tools=[child.as_tool()], store=Failing(":memory:"))
    with pytest.raises(StoreError, match="disk is full"):
        await lead.run("Go", session="s")
    assert (await lead.wake("s")).text.endswith("Helped.")


async def test_a_sub_agent_whose_failure_cannot_be_logged_stops_its_parent():
    class Failing(SQLiteStore):
        async def append(self, session, epoch, events, info):
            if session != "s" and b'"run_ended"' in events[-1] and b"Down." in events[-1]:
                raise StoreError("The disk is full.")
            return await super().append(session, epoch, events, info)

    def fail(request):
        raise ProviderError("Down.")

    child = scripted(fail, "Helped.", name="child")
    lead = scripted(call("child", goal="Work."), echo, tools=[child.as_tool()], store=Failing(":memory:"))
    with pytest.raises(StoreError, match="disk is full"):
        await lead.run("Go", session="s")
    assert (await lead.wake("s")).text == "Helped."


@pytest.mark.parametrize("crashes", [False, True])
async def test_a_sub_agent_that_fails_leaves_none_below_it_waiting(crashes):
    async def fail(request):
        while not await lead.store.sessions(status="suspended"):
            await asyncio.sleep(0.005)
        raise ProviderError("Down.")

    helper = scripted(call("add", x=1, y=2), name="helper", tools=[add], governance=Governance(ask=["add"]))
    tools = [helper.as_tool(background=True)]
    child = scripted(call("helper", goal="Add."), fail, name="child", tools=tools)
    stall = Stall()
    calls = [call("child", goal="Work."), *[call("stall")] * crashes]
    lead = scripted(calls, "Done.", tools=[child.as_tool(), stall.tool])
    run = asyncio.create_task(lead.run("Go", session="s"))
    if crashes:
        await stall.started.wait()
        while not any(step.result for step in (await read_state(lead.store, "s")).turn.values()):
            await asyncio.sleep(0.005)
        await stall.crash(run)
    assert results(await (lead.wake("s") if crashes else run))[0].startswith("child failed: Down.")
    statuses = {each.agent: each.status for each in await lead.store.sessions()}
    assert statuses == {lead.name: "completed", "child": "error", "helper": "user_abort"}


async def test_a_sub_agent_spends_the_leads_budget():
    child = scripted(then=Reply("", [call("add", x=1, y=2)], usage=Usage(400, 0)), name="child", tools=[add])
    lead = scripted(call("child", goal="Add."), then="Started.", tools=[child.as_tool(background=True)])
    result = await lead.run("Go", limits=Limits(tokens=2000))
    assert result.status == "token_budget"
    assert 2000 <= result.usage.total_tokens < 2800


async def test_a_typed_answer_from_before_the_result_is_asked_for_again():
    stall = Stall(background=True)
    early, late = (call("return_result", result=each) for each in (0, 1))
    agent = scripted(call("stall"), release(stall, early), late, tools=[stall.tool], output=int)
    assert (await agent.run("Go")).output == 1


async def test_it_outlives_a_compaction_and_a_long_result_is_cut():
    go_on, seen = asyncio.Event(), []

    @tool(background=True)
    async def survey():
        await go_on.wait()
        return "Word. " * 5000

    lines = iter([call("survey"), *(["I read on. " * 60, call("add", x=n, y=1)] for n in range(12))])

    def line(request):
        if not request.tools:
            return "A summary."
        seen.append(request.messages[0].text)
        return next(lines, None) or go_on.set() or echo(request)

    result = await scripted(then=line, tools=[survey, add]).run("Go", limits=Limits(context=3000))
    assert any("survey {}: it is running" in each for each in seen)
    assert "characters are cut. See read_history" in result.text


async def test_it_goes_on_across_a_handoff_and_a_crash():
    stall = Stall(background=True, idempotent=True)
    tech = scripted("Hello.", echo, name="tech", governance=Governance(deny=["*"]))
    agent = scripted(call("stall"), call("transfer_to_tech"), tools=[stall.tool], handoffs=[tech])
    await crash(stall, agent)
    stall.go_on.set()
    result = await agent.wake("s")
    assert (result.agent, result.text[-8:]) == ("tech", "Went on.")


@pytest.mark.parametrize("keep", [lambda messages: messages[:1], lambda messages: messages[1:]])
async def test_a_result_that_comes_during_a_handoff_gets_past_its_filter_once(keep):
    stall, tech = Stall(background=True), scripted(echo, name="tech")
    script = call("stall"), release(stall, [WAIT, call("transfer_to_tech")])
    result = await scripted(*script, tools=[stall.tool], handoffs=[tech.as_handoff(filter=keep)]).run("Go")
    assert (result.agent, result.text[-8:]) == ("tech", "Went on.")
    assert sum("Went on." in each.text for each in result.messages if each.role == "user") == 1


def test_a_tool_cannot_run_both_alone_and_in_the_background():
    with pytest.raises(UsageError, match="both alone and in the background"):
        tool(add, background=True, sequential=True)


async def test_a_session_replays():
    stall = Stall(background=True)
    script = call("stall"), release(stall, WAIT), "Done."
    agent = scripted(*script, tools=[stall.tool])
    await agent.run("Go", session="s")
    assert await replay(agent, "s") == 3


async def test_the_audit_shows_that_the_model_withdrew_a_waiting_call():
    options = {"tools": [tool(add, background=True)], "governance": Governance(ask=["add"])}
    agent = scripted(call("add", x=1, y=2), cancel(), echo, **options)
    result = await agent.run("Go", session="s")
    assert (result.status, result.text[-24:]) == ("completed", "This call was cancelled.")
    rows = [(row.verdict, row.reason) for row in await audit_of(agent.store, "s") if row.tool == "add"]
    assert rows[-1] == ("deny", "the model cancelled the call.")


async def test_a_tool_that_became_a_background_one_while_its_call_waited_runs_once():
    agent = scripted(call("add", x=1, y=2), tools=[add], governance=Governance(ask=["add"]))
    await agent.approve("s", (await agent.run("Go", session="s")).pending[0].id)
    later = scripted(then=echo, tools=[tool(add, background=True)], store=agent.store)
    assert (await later.wake("s")).text.endswith("\n3")
