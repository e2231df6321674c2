import asyncio

import pytest

from stoic import (
    Done,
    Limits,
    ProviderError,
    StoicError,
    TextDelta,
    ThinkingDelta,
    ToolCall,
    ToolResult,
    Usage,
)
from stoic.providers import Reply
from stoic.storage import SessionBusy, SessionNotFound, StoreError
from stoic.testing import ScriptedModel, call
from tests.support.agents import Stall, add, results, scripted


async def test_a_stream_shows_each_step_in_order():
    agent = scripted(call("add", x=17, y=28), Reply("45", thinking="Easy."), tools=[add])
    events = [event async for event in agent.stream("Add.")]
    assert list(map(type, events)) == [ToolCall, ToolResult, ThinkingDelta, TextDelta, Done]
    assert events[1] == ToolResult(events[0].id, "45")
    assert (events[-1].status, events[-1].turns, events[-1].result.text) == ("completed", 2, "45")


async def test_fault_1_a_cancelled_call_is_answered_before_the_next_goal():
    stall = Stall()
    agent = scripted(call("stall"), "Next.", tools=[stall.tool])
    await stall.crash(agent.run("First", session="s"))
    result = await agent.run("Second", session="s")
    assert "outcome is unknown" in results(result)[0]
    assert (result.text, stall.runs) == ("Next.", 1)


@pytest.mark.parametrize("empty", ["", " "])
async def test_fault_6_an_empty_reply_does_not_poison_the_session(empty):
    agent = scripted(call("add", x=1, y=2), empty, "Hello.", tools=[add])
    assert (await agent.run("Add.", session="s")).status == "completed"
    assert (await agent.run("Hello?", session="s")).text == "Hello."


async def test_fault_11_an_unknown_tool_is_an_error_result():
    result = await scripted(call("ad", x=1), "Sorry.", tools=[add]).run("Add.")
    assert results(result) == ["Unknown tool 'ad'. Did you mean 'add'?"]


@pytest.mark.parametrize("idempotent, runs, text", [(True, 2, "Went on."), (False, 1, "outcome is unknown")])
async def test_a_call_that_was_cut_short_runs_again_only_if_idempotent(idempotent, runs, text):
    stall = Stall(idempotent=idempotent)
    agent = scripted(call("stall"), "Done.", tools=[stall.tool])
    await stall.crash(agent.run("Go", session="s"))
    stall.go_on.set()
    assert text in results(await agent.wake("s"))[0]
    assert stall.runs == runs


async def test_a_stream_that_is_left_starts_nothing_more_and_can_be_woken():
    stall = Stall()
    stall.go_on.set()
    agent = scripted(call("stall"), "Done.", tools=[stall.tool])
    async for _ in agent.stream("Go", session="s"):
        break
    assert stall.runs == 0
    assert results(await agent.wake("s")) == ["Went on."]


async def test_run_sync_can_follow_a_stream_that_was_just_left():
    agent = scripted(call("add", x=1, y=1), "Next.", tools=[add])
    async for _ in agent.stream("Go", session="s"):
        break
    assert agent.run_sync("More", session="s").text == "Next."


async def test_a_run_does_not_wake_on_another_model_unasked():
    agent, private = scripted("Wrong."), ScriptedModel(ProviderError("Down."), "Right.", name="private")
    with pytest.raises(ProviderError):
        await agent.run("Go", session="s", model=private)
    with pytest.raises(StoicError, match="Give it to wake too"):
        await agent.wake("s")
    assert (await agent.wake("s", model=private)).text == "Right."
    assert (await agent.wake("s")).text == "Right."


async def test_a_model_that_repeats_a_failing_call_is_warned_then_stopped():
    result = await scripted(then=call("absent")).run("Go")
    assert (result.status, result.turns) == ("looping", 5)
    assert [index for index, each in enumerate(result.messages) if "keep repeating" in each.text] == [7]


async def test_a_failing_call_between_successes_is_no_loop():
    agent = scripted(*[call("absent"), call("add", x=1, y=1)] * 6, "Done.", tools=[add])
    assert (await agent.run("Go")).status == "completed"


async def test_a_failed_run_raises_after_done_and_can_be_woken():
    agent = scripted(ProviderError("Down.", "overloaded"), "Up.")
    events = []
    with pytest.raises(ProviderError, match="Down"):
        async for event in agent.stream("Go", session="s"):
            events.append(event)
    assert events[-1].status == "error"
    assert (await agent.wake("s")).text == "Up."
    assert (await agent.wake("s")).text == "Up."


async def test_any_cause_is_raised_as_a_stoic_error():
    with pytest.raises(StoicError, match="KeyError") as raised:
        await scripted(KeyError("x")).run("Go", session="s")
    assert (raised.value.session, type(raised.value.__cause__)) == ("s", KeyError)


async def test_a_failed_write_stops_the_run_before_the_tool():
    stall = Stall()
    agent = scripted(call("stall"), tools=[stall.tool])
    append = agent.store.append

    async def failing(session, epoch, events, info):
        if any(b"call_started" in event for event in events):
            raise StoreError("The disk is full.")
        await append(session, epoch, events, info)

    agent.store.append = failing
    with pytest.raises(StoreError, match="disk is full"):
        await agent.run("Go")
    assert stall.runs == 0


@pytest.mark.parametrize(
    "limits, status, turns",
    [
        (Limits(turns=3), "max_turns", 3),
        (Limits(tokens=25), "token_budget", 2),
        (Limits(usd=2), "cost_budget", 4),
    ],
)
async def test_a_limit_ends_the_run(limits, status, turns):
    agent = scripted(then=Reply(calls=[call("add", x=1, y=1)], usage=Usage(10, 5, usd=0.5)), tools=[add])
    result = await agent.run("Go", limits=limits)
    assert (result.status, result.turns, len(results(result))) == (status, turns, turns)


@pytest.mark.parametrize("stop, status", [("length", "truncated"), ("refusal", "refused")])
async def test_the_models_reason_for_stopping_is_the_status(stop, status):
    assert (await scripted(Reply("Part", stop=stop)).run("Go")).status == status


@pytest.mark.parametrize("where", ["model", "tool"])
@pytest.mark.parametrize("status", ["timeout", "user_abort"])
async def test_the_deadline_and_an_interrupt_fire_in_the_middle(where, status):
    stall = Stall()
    agent = scripted(stall if where == "model" else call("stall"), "Again.", tools=[stall.tool])
    limits = Limits(seconds=1 if status == "timeout" else None)
    running = asyncio.create_task(agent.run("Go", session="s", limits=limits))
    await stall.started.wait()
    if status == "user_abort":
        await agent.interrupt("s")
    assert (await running).status == status
    assert (await agent.run("More", session="s")).text == "Again."


async def test_an_interrupt_of_an_idle_session_spares_the_next_run():
    agent = scripted(then="Done.")
    await agent.run("Go", session="s")
    await agent.interrupt("s")
    assert (await agent.run("Go", session="s")).status == "completed"


async def test_a_runs_limits_and_settings_hold_on_wake():
    stall = Stall()
    agent = scripted(
        stall, then=call("absent"), settings={"a": 1, "b": 1}, limits=Limits(turns=9, context=9000)
    )
    await stall.crash(agent.run("Go", session="s", limits=Limits(turns=2), settings={"b": 2}))
    assert (await agent.wake("s")).turns == 2
    assert (agent.model.requests[-1].settings, agent.model.requests[-1].window) == ({"a": 1, "b": 2}, 9000)


async def test_a_running_or_missing_session_cannot_be_woken():
    stall = Stall()
    agent = scripted(stall)
    running = asyncio.create_task(agent.run("Go", session="s"))
    await stall.started.wait()
    with pytest.raises(SessionBusy):
        await agent.wake("s")
    with pytest.raises(SessionNotFound):
        await agent.wake("other")
    stall.go_on.set()
    assert (await running).status == "completed"
