import asyncio
from dataclasses import dataclass
from types import SimpleNamespace as Hooks

import pytest

from stoic import Blocked, Limits, TextDelta, tool
from stoic.governance import Governance
from stoic.testing import call, replay
from tests.support.agents import Stall, add, scripted


@dataclass
class Ticket:
    number: int
    title: str


@tool(ends_run=True)
async def say(text: str, after: float = 0) -> str:
    await asyncio.sleep(after)
    if text == "fail":
        raise ValueError("No.")
    return text


@tool(ends_run=True)
def file(title: str) -> Ticket:
    return Ticket(7, title)


async def test_the_result_is_the_answer_and_a_later_goal_follows_it():
    agent = scripted(call("say", text="Bye."), "Hello again.", tools=[say], limits=Limits(turns=1))
    *events, done = [each async for each in agent.stream("Go", session="s")]
    assert (done.status, done.result.text, done.turns, events[-1]) == (
        "completed",
        "Bye.",
        1,
        TextDelta("Bye."),
    )
    assert (await agent.wake("s")).text == "Bye."
    later = await agent.run("More", session="s")
    assert [each.role for each in later.messages] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "user",
        "assistant",
    ]
    assert await replay(agent, "s") == 2


async def test_the_turns_other_calls_finish_and_the_first_that_worked_wins():
    calls = [call("say", text="fail"), call("say", text="One", after=0.02), call("say", text="Two")]
    result = await scripted([*calls, call("add", x=1, y=2)], tools=[say, add]).run("Go")
    assert (result.text, result.messages[-2].text) == ("One", "3")


async def test_the_model_goes_on_after_a_failure_or_a_denial():
    rules = Governance(deny=["say(text=no)"])
    agent = scripted(
        call("say", text="fail"), call("say", text="no"), "Sorry.", tools=[say], governance=rules
    )
    assert (await agent.run("Go")).text == "Sorry."


async def test_it_waits_for_approvals_and_gives_the_edited_calls_result():
    calls = [call("say", text="One"), call("add", x=1, y=2)]
    agent = scripted(calls, tools=[say, add], governance=Governance(ask=["say", "add"]))
    first, second = (await agent.run("Go", session="s")).pending
    await agent.approve("s", first.id, arguments={"text": "Edited"})
    assert (await agent.wake("s")).status == "suspended"
    await agent.deny("s", second.id)
    assert (await agent.wake("s")).text == "Edited"


async def test_a_result_too_long_for_the_window_is_given_whole():
    page = tool(lambda: "word " * 5000, name="page", ends_run=True)
    agent = scripted(call("page"), then="Short.", tools=[page], limits=Limits(context=2000))
    assert (await agent.run("Go", session="s")).text == "word " * 5000
    assert (await agent.run("More", session="s")).text == "Short."


async def test_a_typed_run_reads_the_result_as_its_type_or_goes_on():
    script = call("say", text="No ticket."), call("file", title="Leak")
    guard = Hooks(check_output=str.upper)
    result = await scripted(*script, tools=[say, file], output=Ticket, guardrails=[guard]).run("Go")
    assert (result.output, result.turns) == (Ticket(7, "LEAK"), 2)
    assert await scripted(call("say", text="[1]"), tools=[say]).think(str).text("Go") == "[1]"


async def test_an_output_guardrail_can_block_it():
    def check_output(text):
        raise Blocked("Private.")

    agent = scripted(call("say", text="Bye."), tools=[say], guardrails=[Hooks(check_output=check_output)])
    result = await agent.run("Go")
    assert (result.status, result.text) == ("blocked", "")


@pytest.mark.parametrize("output", [None, Ticket])
async def test_a_crash_just_after_it_asks_neither_tool_nor_model_again(output):
    stall, filed = Stall(), []
    once = tool(lambda: filed.append(1) or Ticket(7, "Leak"), name="file", ends_run=True)
    agent = scripted(call("file"), tools=[once], output=output, guardrails=[Hooks(check_output=stall)])
    await stall.crash(agent.run("Go", session="s"))
    result = await scripted(tools=[once], output=output, store=agent.store).wake("s")
    assert (result.text, filed) == ('{"number":7,"title":"Leak"}', [1])


async def test_it_ends_only_a_sub_agents_own_run():
    child = scripted(call("say", text="Found."), name="child", tools=[say])
    result = await scripted(call("child", goal="Find"), "Thanks.", tools=[child.as_tool()]).run("Go")
    assert [each.text for each in result.messages[2:]] == ["Found.", "Thanks."]


async def test_beside_a_handoff_it_ends_the_run_and_the_receiver_takes_the_next_goal():
    billing = scripted("Billing here.", name="billing")
    agent = scripted([call("transfer_to_billing"), call("say", text="Bye.")], tools=[say], handoffs=[billing])
    assert [(await agent.run(each, session="s")).text for each in ("Go", "More")] == ["Bye.", "Billing here."]


async def test_a_conversation_gives_it_as_the_reply():
    talk = scripted(call("say", text="Bye."), "Hi.", tools=[say]).conversation("ann")
    assert [(await talk.complete(each)).text for each in ("Go", "Back")] == ["Bye.", "Hi."]
