import runpy

import pytest

from stoic import Agent, StoicError, ToolContext, UsageError
from stoic.governance import Governance
from stoic.kernel import events as ev
from stoic.testing import call, replay
from tests.support.agents import Stall, results, scripted
from tests.support.command_line import stoic
from tests.support.serving import eventually, serving

ASK = {"governance": Governance(ask=["refund"])}


def refund(ctx: ToolContext) -> str:
    return ctx.deps.upper()


class Factory:
    def __init__(self):
        self.is_down, self.seen = False, []

    async def __call__(self, session):
        self.seen.append(session.id)
        if self.is_down:
            raise OSError("No bank.")
        return f"of {session.id}"


def answer(request):
    return request.messages[-1].text


@pytest.mark.parametrize("is_down", [False, True])
async def test_a_server_gives_an_approved_refund_its_deps(is_down):
    factory = Factory()
    async with serving(scripted(call("refund"), answer, tools=[refund], deps_factory=factory, **ASK)) as api:
        waiting = await api("POST /agents/agent/runs", {"goal": "Go", "session": "s", "wait": True})
        factory.is_down = is_down
        await api(f"POST /sessions/s/calls/{waiting['pending'][0]['id']}/approve", {})
        if is_down:
            assert "No bank." in (await api.reaches("s", "error"))["error"]
            factory.is_down = False
            await api("POST /sessions/s/wake", {})
        assert (await api.reaches("s", "completed"))["text"] == "OF S"


@pytest.mark.parametrize("is_below", [False, True])
async def test_a_factory_that_fails_uses_up_no_approval(is_below):
    factory = Factory()
    agent = scripted(call("refund"), answer, name="bank", tools=[refund], deps_factory=factory, **ASK)
    if is_below:
        agent = scripted(call("bank", goal="Go"), answer, tools=[agent.as_tool()], deps_factory=lambda s: "x")
    await agent.approve("s", (await agent.run("Go", session="s")).pending[0].id)
    factory.is_down = True
    with pytest.raises(StoicError, match="deps_factory of bank failed: OSError: No bank"):
        await agent.wake("s")
    factory.is_down = False
    assert (await agent.wake("s")).text == f"OF {factory.seen[0].upper()}"


async def test_every_way_into_a_run_has_deps_made_once_of_its_own_session():
    factory = Factory()
    agent = scripted(then=lambda request: request.system, instructions=str, deps_factory=factory)
    assert (await agent.run("Go", session="a")).text == "of a"
    assert (await agent.run("Go", session="b", deps="given")).text == "given"
    assert (await (await agent.start("Go", session="c")).result()).text == "of c"
    assert (await agent.wake("a")).text == "of a"
    assert factory.seen == ["a", "c"]
    await agent.fork("a", name="d")
    assert factory.seen[-1] == "d"
    said = await agent.conversation("ann").complete("Hi")
    assert said.text.startswith(f"of {said.session}")
    assert await replay(agent, "a") == 1
    await agent.aclose()


async def test_a_job_is_known_by_the_instructions_that_its_deps_give():
    name = "Ann"
    lines = [call(ev.ANSWER, result=each) for each in (1, 2)]
    agent = scripted(*lines, instructions=str, deps_factory=lambda session: name)
    assert [await agent.think(int, job="j").text("N?") for _ in range(2)] == [1, 1]
    name = "Bob"
    assert await agent.think(int, job="j").text("N?") == 2


@pytest.mark.parametrize(("own", "expected"), [(None, "FIRST"), (lambda session: "own", "OWN")])
async def test_a_receiver_has_the_first_agents_deps_unless_it_makes_its_own(own, expected):
    billing = scripted(call("refund"), "Done.", name="billing", tools=[refund], deps_factory=own)
    agent = scripted(call("transfer_to_billing"), handoffs=[billing], deps_factory=lambda session: "first")
    assert results(await agent.run("Go"))[-1] == expected


async def test_a_queued_goal_outlasts_a_factory_that_is_down(caplog):
    factory, stall = Factory(), Stall()

    async def has_failed():
        return "stays queued" in caplog.text

    async with serving(agent := scripted(stall, answer, deps_factory=factory)) as api:
        await api("POST /agents/agent/runs", {"goal": "one", "session": "s"})
        await stall.started.wait()
        factory.is_down = True
        second = await api("POST /agents/agent/runs", {"goal": "two", "session": "s", "if_busy": "queue"})
        stall.go_on.set()
        await eventually(has_failed)
        factory.is_down = False
        await api.app.state.supervisor.nudge("s")
        assert (await (await agent.attach("s", second["run"])).result()).text == "two"


def test_a_factory_is_a_function():
    with pytest.raises(UsageError, match="deps_factory= takes a function"):
        Agent("local", deps_factory={"bank": 1}, store=":memory:")


SHOP = """
from stoic import Agent, ToolContext
from stoic.governance import Governance
from stoic.testing import ScriptedModel, call

def refund(ctx: ToolContext):
    return f"Refunded {ctx.deps}."

def answer(request):
    return request.messages[-1].text if request.messages[-1].role == "tool" else call("refund")

agent = Agent(
    ScriptedModel(then=answer),
    tools=[refund],
    governance=Governance(ask=["refund"]),
    deps_factory=lambda session: f"{session.sender} of {session.tenant} on {session.metadata['plan']}",
    store="shop.db",
)
"""


async def test_the_command_line_gives_an_approved_refund_its_customer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.py").write_text(SHOP)
    async with runpy.run_path("shop.py")["agent"] as agent:
        waiting = await agent.run("Go", session="s", tenant="acme", sender="ann", metadata={"plan": "pro"})
        await agent.approve("s", waiting.pending[0].id, tenant="acme")
    done = stoic("wake", "s", "--agent", "shop:agent", "--tenant", "acme", cwd=tmp_path)
    assert done.stdout.strip() == "Refunded ann of acme on pro.", done.stderr
