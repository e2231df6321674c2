import asyncio

import pytest

from stoic import ToolContext, UsageError
from stoic.governance import Governance
from stoic.testing import call
from stoic.tools import ask_user
from tests.support.agents import add, results, scripted

ASK = Governance(ask=["send"])


@pytest.fixture
def sent():
    return []


@pytest.fixture
def send(sent):
    def send(to: str):
        sent.append(to)
        return "sent"

    return send


async def test_fault_13_parallel_approvals_are_settled_one_by_one(send, sent):
    calls = [*(call("send", to=to) for to in "abc"), call("add", x=1, y=1)]
    agent = scripted(calls, "Done.", tools=[send, add], governance=ASK)
    events = [event async for event in agent.stream("Go", session="s")]
    a, b, c = events[-1].result.pending
    assert events[-2].content == "2"
    await agent.approve("s", b.id)
    assert ((await agent.wake("s")).pending, sent) == ([a, c], ["b"])
    await agent.deny("s", a.id, "Not to a.")
    await agent.approve("s", c.id, arguments={"to": "z"})
    assert results(await agent.wake("s")) == [
        "This call was denied: Not to a.",
        "sent",
        'sent\n(Its approver changed the arguments to {"to":"z"}.)',
        "2",
    ]
    assert sent == ["b", "z"]


async def test_a_call_is_settled_once_and_in_the_right_way(send):
    agent = scripted(call("send", to="a"), tools=[send], governance=ASK)
    (pending,) = (await agent.run("Go", session="s")).pending
    with pytest.raises(UsageError, match="waits for approval"):
        await agent.answer("s", pending.id, "yes")
    await agent.deny("s", pending.id)
    with pytest.raises(UsageError, match="is settled"):
        await agent.approve("s", pending.id)


async def test_of_two_decisions_at_once_the_loser_is_told(send):
    agent = scripted(call("send", to="a"), tools=[send], governance=ASK)
    (pending,) = (await agent.run("Go", session="s")).pending
    outcomes = await asyncio.gather(
        agent.approve("s", pending.id), agent.deny("s", pending.id), return_exceptions=True
    )
    assert sorted(isinstance(each, UsageError) for each in outcomes) == [False, True]


async def test_a_new_goal_declines_a_call_that_still_waits(send, sent):
    agent = scripted(call("send", to="a"), "Fine.", tools=[send], governance=ASK)
    await agent.run("Go", session="s")
    assert "did not run" in results(await agent.run("Never mind", session="s"))[0]
    assert sent == []


@pytest.mark.parametrize(
    "outcome, status, expected",
    [
        (True, "completed", ["a"]),
        ({"to": "z"}, "completed", ["z"]),
        ("No.", "completed", []),
        (None, "suspended", []),
    ],
)
async def test_on_suspend_settles_on_the_spot(send, sent, outcome, status, expected):
    async def on_suspend(call):
        return outcome

    agent = scripted(call("send", to="a"), "Done.", tools=[send], governance=ASK, on_suspend=on_suspend)
    assert ((await agent.run("Go")).status, sent) == (status, expected)


async def test_on_suspend_may_call_approve(send, sent):
    agent = scripted(call("send", to="a"), "Done.", tools=[send], governance=ASK)
    agent.on_suspend = lambda call: agent.approve(call.session, call.id)
    assert ((await agent.run("Go")).status, sent) == ("completed", ["a"])


async def test_a_tool_asks_its_questions_in_turn():
    def order(ctx: ToolContext):
        return [ctx.ask("Size?"), ctx.ask("How many?")]

    agent = scripted([call("order"), call("ask_user", question="Name?")], "Done.", tools=[order, ask_user])
    answers = {"Size?": "large", "How many?": 2, "Name?": "Ada"}
    result = await agent.run("Go", session="s")
    for _ in range(2):
        for pending in result.pending:
            await agent.answer("s", pending.id, answers.pop(pending.reason))
        result = await agent.wake("s")
    assert results(result) == ['["large",2]', "Ada"]
