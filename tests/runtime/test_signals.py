import asyncio
import time

import pytest

from stoic import Agent, Discard, Signal, SignalGateway, TextDelta, UsageError
from stoic.providers import OpenAI
from stoic.testing import call
from tests.support.agents import Stall, scripted
from tests.support.model_server import ModelServer, sse


def heard(result):
    return [line for each in result.messages for line in each.text.splitlines() if line.startswith("[Signal")]


async def test_waiting_signals_come_highest_first_and_once_for_a_key():
    agent = scripted(then="Done.")
    for signal in (Signal("low"), Signal("high", {"n": 1}, 5, key="k"), Signal("again", key="k")):
        await agent.signal("s", signal)
    await agent.run("Go", session="s")
    await agent.signal("s", Signal("later", key="k"))
    assert heard(await agent.run("More", session="s")) == ['[Signal: high] {"n":1}', "[Signal: low]"]


async def test_a_stop_withdraws_the_messages_before_it_and_no_other_signal():
    agent = scripted(stall := Stall(), then="Done.")
    running = asyncio.create_task(agent.run("Go", session="s"))
    await stall.started.wait()
    for signal in (Signal("message", "before"), Signal("alert")):
        await agent.signal("s", signal)
    await agent.interrupt("s")
    await agent.signal("s", Signal("message", "after"))
    assert (await running).status == "user_abort"
    assert heard(await agent.run("More", session="s")) == ["[Signal: alert]", '[Signal: message] "after"']


async def test_an_urgent_signal_cuts_the_model_call_short():
    with ModelServer(sse({"choices": [{"delta": {"content": "Slow"}}]}, then="stall"), "Seen.") as server:
        agent, events = Agent(OpenAI("m", base_url=server.url), store=":memory:"), []
        async for event in agent.stream("Go", session="s"):
            events.append(event)
            if event == TextDelta("Slow"):
                await agent.signal("s", Signal("alert", priority=10))
    assert events[:-1] == [TextDelta("Slow"), Discard(), TextDelta("Seen.")]
    assert server.requests[1]["messages"][-1]["content"] == "[Signal: alert]"


@pytest.mark.parametrize("where, priority", [("model", 9), ("tool", 10)])
async def test_other_signals_wait_for_the_next_turn(where, priority):
    stall, gateway = Stall(), SignalGateway()
    agent = scripted(
        stall if where == "model" else call("stall"), "Seen.", tools=[stall.tool], signals=gateway
    )
    running = asyncio.create_task(agent.run("Go"))
    await stall.started.wait()
    await asyncio.to_thread(gateway.ingest, Signal("news", priority=priority))
    await asyncio.sleep(0.01)  # Lets the loop deliver it.
    stall.go_on.set()
    assert [each.text for each in (await running).messages[-3:]] == ["Went on.", "[Signal: news]", "Seen."]


async def test_a_scheduled_prompt_arrives_and_the_kind_interrupt_ends_the_run():
    first, second, gateway = Stall(), Stall(), SignalGateway()
    running = asyncio.create_task(scripted(first, second, signals=gateway).run("Go"))
    await first.started.wait()
    gateway.schedule("Check.", at=time.time() + 0.05, priority=10)
    await second.started.wait()
    gateway.ingest(Signal("interrupt"))
    result = await running
    assert (result.status, heard(result)) == ("user_abort", ['[Signal: scheduled] "Check."'])
    gateway.close()
    with pytest.raises(UsageError, match="closed"):
        gateway.ingest(Signal("late"))


async def test_a_targeted_signal_reaches_its_idle_session_alone_and_once():
    gateway = SignalGateway()
    agent = scripted(then="Done.", signals=gateway)
    await agent.run("Go", session="mine")
    gateway.ingest(Signal("news", session="mine"))
    assert len(await agent.store.receive("mine", 0)) == 1
    assert heard(await agent.run("Go", session="other")) == []
    assert heard(await agent.run("Go", session="mine")) == ["[Signal: news]"]


async def test_anything_with_subscribe_is_a_source():
    class Source:
        async def subscribe(self):
            yield Signal("mine")
            yield Signal("theirs", session="other")

    assert heard(await scripted("Done.", signals=Source()).run("Go")) == ["[Signal: mine]"]


@pytest.mark.parametrize(
    "signal",
    ["text", Signal("x", object()), Signal("x", priority="high"), Signal("x", "y" * 200_000)],
    ids=range(4),
)
async def test_a_signal_that_cannot_be_logged_is_refused(signal):
    with pytest.raises(UsageError, match="ignal"):
        await scripted().signal("s", signal)
