import json

import pytest

from stoic import Agent, Blocked, Message, Signal, StoicError, tool
from stoic._util.secrets import protect
from stoic.kernel.messages import Native
from stoic.providers import Reply
from stoic.testing import call
from tests.support.agents import add, results, scripted

PLAIN, QUOTED, NUMBER = "swordfish-0123456789", 'swordfish"and\\more\n', "4111111111111111"
FRENCH = "l'été-du-swordfish"


@pytest.fixture(autouse=True)
def known():
    for secret in (PLAIN, QUOTED, NUMBER, FRENCH, f"{FRENCH}\\", f"{PLAIN}-swordfish"):
        protect(secret)


async def logged(agent, session):
    return [json.loads(event) for event in await agent.store.read(session)]


async def everything(agent, session):
    return f"{await logged(agent, session)} {await agent.store.info(session)} {agent.model.requests}"


@pytest.mark.parametrize(
    "value, shown",
    [
        ({"key": QUOTED, QUOTED: [PLAIN]}, '{"key":"[redacted]","[redacted]":["[redacted]"]}'),
        ({"card": int(NUMBER)}, '{"card":"[redacted]"}'),
        (json.dumps([QUOTED]), '["[redacted]"]'),
        (f"{PLAIN}-swordfish", "[redacted]"),
        (KeyError(QUOTED), "KeyError: '[redacted]'"),
        (KeyError(f'"{FRENCH}"'), "KeyError: '\"[redacted]\"'"),
        (json.dumps(json.dumps(f"{FRENCH}\\", ensure_ascii=False)), '"\\"[redacted]\\""'),
    ],
)
async def test_a_result_has_no_secret_however_it_is_written(value, shown):
    def look():
        if isinstance(value, Exception):
            raise value
        return value

    agent = scripted(call("look"), "Done.", tools=[look])
    result = await agent.run("Go")
    assert results(result) == [shown]
    assert "swordfish" not in await everything(agent, result.session)


async def test_no_way_into_the_log_lets_a_secret_in_and_none_causes_a_reset():
    described = tool(add, description=f"Signs in with {QUOTED}.")
    agent = scripted(call("add", x=1, y=2), then=f"It is {PLAIN}.", instructions=QUOTED, tools=[described])
    await agent.run(f"{'x' * 50} {PLAIN} {QUOTED}", session="s", history=[Message("user", PLAIN)])
    await agent.signal("s", Signal("alert", {"key": QUOTED}))
    result = await agent.run("Again.", session="s", criteria=[PLAIN])
    assert result.text == "It is [redacted]."
    assert "swordf" not in f"{await everything(agent, 's')} {await agent.store.inbox('s')}"
    kinds = [event["type"] for event in await logged(agent, "s")]
    assert (kinds.count("instructed"), kinds.count("equipped")) == (1, 1)


@pytest.mark.parametrize("thinking, is_kept", [("Hm.", True), (f"The key is {PLAIN}.", False)])
async def test_signed_reasoning_goes_back_whole_or_not_at_all(thinking, is_kept):
    native = Native("scripted", [{"thinking": thinking, "signature": "abc"}])
    agent = scripted(Reply(f"It is {PLAIN}.", thinking=thinking, native=native), "Done.")
    await agent.run("Go", session="s")
    await agent.run("Again", session="s")
    reply = agent.model.requests[-1].messages[1]
    assert (reply.text, reply.native) == ("It is [redacted].", native if is_kept else None)
    assert "swordfish" not in await everything(agent, "s")


async def test_a_call_runs_as_the_model_wrote_it():
    written = []

    def write(text: str):
        written.append(text)

    await scripted(call("write", text=PLAIN), "Done.", tools=[write]).run("Go")
    assert written == [PLAIN]


async def test_a_long_result_is_cut_after_it_is_redacted():
    def look():
        return f"{PLAIN}-swordfish" * 20_000

    [shown] = results(await scripted(call("look"), "Done.", tools=[look]).run("Go"))
    head, gap, tail = shown.split("\n")
    assert len(head) + int(gap[1:].split()[0].replace(",", "")) + len(tail) == len("[redacted]") * 20_000


@pytest.mark.parametrize("error", [RuntimeError(PLAIN), StoicError(PLAIN), Blocked(ValueError(PLAIN))])
async def test_an_error_that_ends_a_run_has_no_secret(error):
    class Failing:
        name = "failing"

        async def complete(self, request, emit):
            raise error

    agent = Agent(Failing(), store=":memory:")
    with pytest.raises(StoicError, match=r"\[redacted\]") as raised:
        await agent.run("Go", session="s")
    assert "swordfish" not in f"{raised.value} {await logged(agent, 's')}"
