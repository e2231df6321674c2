"""A conversation's channel reaches its tools, its hooks and the lists of sessions."""

import pytest

from stoic import ToolContext, open_store
from stoic.governance import Governance
from stoic.testing import call
from tests.support.agents import results, scripted
from tests.support.command_line import stoic
from tests.support.postgres import postgres, url  # noqa: F401
from tests.support.serving import serving


def where(ctx: ToolContext) -> str:
    return f"{ctx.sender} on {ctx.channel}"


class Hooks:
    def __init__(self):
        self.seen = []

    def before_tool(self, call, ctx):
        self.seen.append((ctx.channel, ctx.key == call.id))

    async def after_tool(self, call, result, *, ctx):
        self.seen.append((ctx.channel, ctx.key == call.id))

    def on_stop(self, result, ctx):
        self.seen.append((ctx.channel, result.status))


async def test_tools_and_hooks_see_it_after_a_wake_too():
    hooks = Hooks()
    agent = scripted(
        call("where"), "Done.", tools=[where], hooks=[hooks], governance=Governance(ask=["where"])
    )
    waiting = await agent.conversation("ann", "sms").complete("Hi")
    await agent.approve(waiting.session, waiting.pending[0].id)
    assert results(await agent.wake(waiting.session)) == ["ann on sms"]
    assert set(hooks.seen) == {("sms", True), ("sms", "suspended"), ("sms", "completed")}


async def test_a_plain_run_has_none_and_a_hook_may_call_its_call_ctx():
    class Old:
        def before_tool(self, ctx):
            assert ctx.name == "where"

    result = await scripted(call("where"), "Done.", tools=[where], hooks=[Old()]).run("Go")
    assert results(result) == ["None on None"]


async def test_sub_agents_thinks_and_forks_have_it():
    async def ponder() -> int:
        return await agent.think(int).text("How many?")

    clerk = scripted(call("where"), lambda request: request.messages[-1].text, name="clerk", tools=[where])
    script = call("clerk", goal="Go"), call("ponder"), call("return_result", result=1), "Done."
    agent = scripted(*script, tools=[clerk.as_tool(), ponder])
    result = await agent.conversation("ann", "sms").complete("Hi")
    await agent.fork(result.session)
    assert results(result) == ["ann on sms", "1"]
    assert [each.channel for each in await agent.store.sessions()] == ["sms"] * 4


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
async def test_sessions_are_listed_by_it(database, request, tmp_path):
    place = str(tmp_path / "agent.db") if database == "sqlite" else request.getfixturevalue("url")
    async with open_store(place) as store:
        agent = scripted(then="Hello.", store=store)
        await agent.run("Hi")
        await agent.conversation("ann", "web").complete("Hi")
        async with serving(agent) as api:
            body = {"sender": "ann", "channel": "sms", "message": "Hi", "wait": True}
            session = (await api("POST /agents/agent/conversations", body))["session"]
            (listed,) = (await api("GET /sessions?channel=sms"))["sessions"]
        assert (listed["id"], listed["channel"]) == (session, "sms")
        assert [each.channel for each in await store.sessions()] == ["sms", "web", None]
        assert [each.id for each in await store.sessions(channel="sms")] == [session]
    if database == "sqlite":
        table = stoic("sessions", "--store", place, "--channel", "sms", cwd=tmp_path).stdout.splitlines()
        assert [line.split()[2] for line in table] == ["CHANNEL", "sms"]
