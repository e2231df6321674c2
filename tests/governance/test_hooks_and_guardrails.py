from types import SimpleNamespace as Having

import pytest

from stoic import Blocked, Signal, TextDelta
from stoic.governance import Governance
from stoic.testing import call
from tests.support.agents import add, results, scripted

ADD = call("add", x=1, y=1)


def block(*_):
    raise Blocked("Not today.")


def fail(*_):
    raise KeyError("oops")


async def double(call, result):
    return result.content * 2


@pytest.mark.parametrize(
    "hook, text",
    [
        (Having(before_tool=lambda call: call.arguments | {"y": 9}), "10"),
        (Having(before_tool=lambda call: call.arguments.update(y=8)), "9"),
        (Having(before_tool=block), "This call was denied: Not today."),
        (Having(before_tool=fail), "This call was denied: a hook failed: KeyError: 'oops'"),
        (Having(after_tool=double), "22"),
        (Having(after_tool=block), "The call ran, but its result is withheld: Not today."),
    ],
)
async def test_a_hook_rewrites_or_blocks(hook, text):
    result = await scripted(ADD, "Done.", tools=[add], hooks=[hook]).run("Go")
    assert (results(result), result.messages[1].calls[0].arguments) == ([text], {"x": 1, "y": 1})


async def test_a_call_is_rewritten_once_and_each_stop_is_seen_once():
    stops = []
    hook = Having(
        before_tool=lambda call: {"x": call.arguments["x"] + 1, "y": 1},
        on_stop=lambda r: stops.append(r.status),
    )
    agent = scripted(ADD, "Done.", tools=[add], hooks=[hook], governance=Governance(ask=["add"]))
    (pending,) = (await agent.run("Go", session="s")).pending
    await agent.wake("s")
    await agent.approve("s", pending.id)
    await agent.wake("s")
    assert (pending.arguments["x"], results(await agent.wake("s"))) == (2, ["3"])
    assert stops == ["suspended", "completed"]


async def test_input_is_checked_before_the_log_and_the_provider():
    agent = scripted("Done.", guardrails=[Having(check_input=lambda text: text.replace("my-number", "card"))])
    await agent.signal("s", Signal("note", {"number": "my-number"}))
    await agent.run(
        "Use my-number",
        session="s",
        criteria=["my-number"],
        history=[{"role": "user", "content": "my-number"}],
    )
    stored = b"".join([*await agent.store.read("s"), *await agent.store.inbox("s")])
    assert b"my-number" not in stored
    assert str(agent.model.requests[0].messages).count("card") == 4


@pytest.mark.parametrize("check", [block, fail, lambda text: False])
async def test_blocked_input_goes_nowhere(check):
    agent = scripted(guardrails=[Having(check_input=check)])
    assert (await agent.run("Go")).status == "blocked"
    assert (agent.model.requests, await agent.store.sessions()) == ([], [])


async def test_a_stream_holds_text_until_it_has_passed():
    agent = scripted(
        "The word is secret.", guardrails=[Having(check_output=lambda text: text.replace("secret", "X"))]
    )
    *deltas, done = [event async for event in agent.stream("Go")]
    assert (deltas, done.result.text) == ([TextDelta("The word is X.")], "The word is X.")


async def test_blocked_output_is_not_shown_logged_or_acted_on():
    agent = scripted(["A secret.", ADD], tools=[add], guardrails=[Having(check_output=block)])
    (done,) = [event async for event in agent.stream("Go", session="s")]
    assert (done.status, done.result.error, done.result.text) == ("blocked", "Not today.", "")
    assert b"secret" not in b"".join(await agent.store.read("s"))
