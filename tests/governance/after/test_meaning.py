"""When a rule with `after` holds, what its verdict says, and what it costs."""

import asyncio
import shutil

import pytest

from stoic import Agent, HostedCall, UsageError, open_store, tool
from stoic.governance import Governance
from stoic.providers import Reply
from stoic.runtime.log import read_events, read_state
from stoic.runtime.lookback import Past
from stoic.testing import ScriptedModel, call, replay
from stoic.tools import CodeExecution, WebSearch, Workspace
from tests.governance.after.desk import FETCH, SEND, Desk
from tests.manual.pages import blocks
from tests.promises.specimen import FOLDER
from tests.support.agents import Stall, results


def recipe():
    exec(blocks("after", "python")[1], names := {"Governance": Governance})
    return names["rules"]


READ = call("read_file", path="salaries.csv")
DENY = Governance(deny=["send_email after fetch"])
RECIPE = recipe()


@pytest.fixture
def desk():
    return Desk()


async def logged(store, session):
    return [event async for page in read_events(store, session) for event in page]


async def test_it_holds_only_afterwards_and_only_in_that_session_and_names_the_call(desk):
    agent = desk.agent(DENY, SEND, FETCH, SEND, "Done.", SEND, "Done.")
    result = await agent.run("Go", session="s")
    before, _, denied = results(result)
    assert before == "Sent."
    assert denied == (
        "This call was denied: it matches the deny rule send_email after fetch, because of the call of "
        f"fetch ({result.messages[3].calls[0].id})."
    )
    assert results(await agent.run("Go")) == ["Sent."]
    assert await replay(agent, "s") == 4


async def test_a_look_at_background_calls_is_no_cause_in_a_replay_either(desk):
    slow = tool(lambda: "Done.", name="slow", background=True, needs="jobs:start")
    script = call("list_background_calls"), SEND, "Sent."
    agent = desk.agent(Governance(deny=["send_email after *:call"]), *script, tools=[slow, desk.send_email])
    await agent.run("Go", session="s")
    assert desk.sent
    assert await replay(agent, "s") == 3


async def test_a_replay_notices_a_new_rule(desk):
    await desk.agent(None, SEND, FETCH, SEND, "Done.").run("Go", session="s")
    with pytest.raises(AssertionError, match=r"(?s)Request 4 .*because of the call of fetch"):
        await replay(desk.agent(DENY), "s")


async def test_the_verdict_names_a_sub_agents_call_with_its_session(desk):
    tools = [desk.reader().as_tool(), desk.send_email, desk.fetch]
    result = await desk.agent(DENY, call("reader", goal="Read"), tools=tools).run("Go", session="s")
    (child,) = await desk.store.sessions(parent="s")
    made = (await read_state(desk.store, child.id)).messages[1].calls[0]
    assert f"fetch ({made.id} in session {child.id})" in results(result)[1]
    agent = desk.agent(DENY, SEND, "Done.")
    in_a_fork = await agent.run("Again", session=await agent.fork("s"))
    assert results(in_a_fork)[-1] == results(result)[1]


@pytest.mark.parametrize("refused", [FETCH, call("fetch")], ids=["denied", "with wrong arguments"])
async def test_a_call_that_never_ran_is_no_cause(desk, refused):
    rules = Governance(deny=["fetch(url=*evil*)", "send_email after fetch"])
    await desk.agent(rules, refused, SEND, "Done.").run("Go")
    assert desk.sent


async def test_a_call_that_a_crash_cut_short_is_a_cause(desk):
    stall, rules = Stall(), Governance(deny=["send_email after stall"])
    tools = [stall.tool, desk.send_email]
    await stall.crash(desk.agent(rules, call("stall"), tools=tools).run("Go", session="s"))
    assert "because of" in results(await desk.agent(rules, SEND, "Done.", tools=tools).wake("s"))[1]


async def test_a_fork_from_before_the_cause_is_free(desk):
    tools = [desk.read_file, desk.fetch, desk.send_email]
    agent = desk.agent(DENY, READ, FETCH, "Read.", SEND, "Done.", tools=tools)
    await agent.run("Go", session="s")
    await agent.wake(await agent.fork("s", turn=1))
    assert desk.sent


async def test_a_deleted_sub_agent_may_have_read_anything(desk):
    agent = desk.agent(None, call("reader", goal="Read"), "Read.", tools=[desk.reader().as_tool()])
    await agent.run("Go", session="s")
    fork = await agent.fork("s")
    await desk.store.delete("s")
    assert "because of the call of reader" in results(await desk.agent(DENY).run("Go", session=fork))[-1]


async def test_a_tool_that_declares_its_permission_late_counts_for_its_earlier_calls(desk):
    rules, plain = Governance(deny=["send_email after vault:open"]), lambda url: "Keys."
    tools = [tool(plain, name="fetch"), tool(plain, name="other", needs="vault:open"), desk.send_email]
    await desk.agent(rules, FETCH, SEND, "Done.", tools=tools).run("Go", session="s")
    tools[0] = tool(plain, name="fetch", needs="vault:open")
    await desk.agent(rules, SEND, "Done.", tools=tools).run("Again", session="s")
    assert len(desk.sent) == 1


async def test_a_condition_sees_the_default_of_an_earlier_call(desk):
    await desk.agent(None, FETCH, "Read.").run("Go", session="s")
    for fresh, expected in (("true", 0), ("false", 1)):
        rules = Governance(deny=[f"send_email after fetch(fresh={fresh})"])
        await desk.agent(rules, SEND, "Done.").run("Send", session="s")
        assert len(desk.sent) == expected


@pytest.mark.parametrize(
    "session, cause, holds",
    [
        ("finished", "add(x=17)", True),
        ("finished", "add(x=18)", False),
        ("finished", "math:do", True),
        ("finished", "net:read", False),
        ("forked", "add", True),
        ("crashed", "net:read", True),  # Its tool is gone, and that log does not say what it needed.
        ("failed", "*", False),
    ],
)
@pytest.mark.filterwarnings("ignore:The rule")
async def test_it_holds_for_a_session_that_the_release_wrote(desk, tmp_path, session, cause, holds):
    @tool(needs="math:do")
    def add(x: int, y: int): ...

    def note(): ...

    async with open_store(shutil.copy(FOLDER / "format-1" / "agent.db", tmp_path)) as store:
        rules, tools = Governance(deny=[f"send_email after {cause}"]), [add, note, desk.send_email]
        await desk.agent(rules, SEND, "Done.", tools=tools, store=store).run("Send", session=session)
    assert bool(desk.sent) != holds


async def test_no_call_is_its_own_cause_and_the_first_of_two_goes_ahead(desk):
    rules = Governance(deny=["stall after stall"])
    stall = Stall(idempotent=True)
    await stall.crash(desk.agent(rules, [call("stall")] * 2, tools=[stall.tool]).run("Go", session="s"))
    stall.go_on.set()
    first, second = results(await desk.agent(rules, "Done.", tools=[stall.tool]).wake("s"))
    assert first == "Went on." and "because of" in second


async def test_a_sub_agent_that_has_waited_is_not_stopped_by_its_own_reading(desk):
    child = desk.agent(Governance(ask=["send_email"]), FETCH, FETCH, SEND, "Sent.", name="child")
    rules, task = Governance(deny=["child after fetch"]), call("child", goal="Go")
    agent = desk.agent(rules, task, task, "Done.", tools=[child.as_tool()])
    await agent.approve("s", (await agent.run("Go", session="s")).pending[0].id)
    first, second = results(await agent.wake("s"))
    assert first == "Sent." and "because of" in second


@pytest.mark.parametrize(
    "first, then, outcome", [("ask", "deny", "denied"), ("ask", "ask", "sent"), ("confirm", "ask", "waits")]
)
async def test_a_call_that_waited_from_before_the_cause(desk, first, then, outcome):
    lists = {first: ["send_email"]}
    rules = Governance(**lists | {then: [*lists.get(then, []), "send_email after fetch"]})
    agent = desk.agent(rules, SEND, FETCH, then="Done.")
    (pending,) = (await agent.run("Go", session="s")).pending
    await agent.run("Read", session="s", pending="keep")
    await agent.approve("s", pending.id)
    result = await agent.wake("s")
    assert ("sent" if desk.sent else "waits" if result.pending else "denied") == outcome


async def test_a_call_under_way_goes_on(desk):
    stall = Stall(background=True)

    def let_go(request):
        stall.go_on.set()
        return "Waiting."

    rules, tools = Governance(deny=["stall after fetch"]), [stall.tool, desk.fetch]
    result = await desk.agent(rules, call("stall"), FETCH, let_go, "Done.", tools=tools).run("Go")
    assert "Went on." in result.messages[-2].text


async def test_to_ask_after_something_does_not_lift_a_default_of_deny(desk):
    rules = Governance(allow=["fetch"], ask=["send_email after fetch"], default="deny")
    assert "the default is to deny" in results(await desk.agent(rules, FETCH).run("Go"))[1]


async def test_a_confirm_rule_lets_the_sender_settle(desk):
    result = await desk.agent(Governance(confirm=["send_email after fetch"]), FETCH).run("Go")
    assert result.pending[0].is_confirm


@pytest.mark.parametrize(
    "script, waits",
    [
        ([FETCH, FETCH, SEND], None),
        ([READ, READ, SEND], None),
        ([READ, FETCH], None),
        ([READ, FETCH, SEND], "send_email"),
        ([FETCH, READ, FETCH], "fetch"),
        ([[READ, FETCH, SEND]], "send_email"),
    ],
)
async def test_the_recipe(desk, tmp_path, script, waits):
    (tmp_path / "salaries.csv").write_text("Ann,1")
    tools = [desk.fetch, desk.send_email, Workspace(tmp_path).read_file]
    result = await desk.agent(RECIPE, *script, "Done.", tools=tools).run("Go")
    assert [each.name for each in result.pending] == ([waits] if waits else [])
    for each in result.pending:
        assert "the call of read_file" in each.reason and "and the call of fetch" in each.reason


@pytest.mark.parametrize("is_raw", [False, True], ids=["a tool", "a setting"])
async def test_a_hosted_tool_is_withheld_once_it_could_be_a_way_out(desk, is_raw):
    searched = Reply("", [READ], hosted=[HostedCall("s1", "web_search", {"query": "x"}, "Found.")])
    hosted = {"settings": {"tools": [{"type": "web_search"}]}} if is_raw else {}
    tools = [desk.read_file] if is_raw else [desk.read_file, WebSearch()]
    agent = desk.agent(RECIPE, searched, "Done.", tools=tools, **hosted)
    await agent.run("Go")
    offered = [
        "tools" in each.settings or any(spec.hosted is not None for spec in each.tools)
        for each in agent.model.requests
    ]
    assert offered == [True, False]


async def test_hosted_tools_on_offer_together_count_as_called(desk):
    rules = Governance(deny=["code_execution after web_search"])
    agent = desk.agent(rules, "Done.", tools=[WebSearch(), CodeExecution()])
    await agent.run("Go")
    assert [each.name for each in agent.model.requests[0].tools] == ["web_search"]


def test_a_condition_on_a_hosted_target_cannot_hold(desk):
    with pytest.raises(UsageError, match="cannot hold for web_search"):
        desk.agent(Governance(deny=["web_search(query=a*) after fetch"]), tools=[WebSearch(), desk.fetch])


async def test_a_session_without_such_rules_logs_and_keeps_nothing(desk):
    await desk.agent(Governance(deny=["send_email"]), FETCH).run("Go", session="s")
    assert "Traced" not in {type(each).__name__ for each in await logged(desk.store, "s")}
    assert not (await read_state(desk.store, "s")).traces


async def test_a_long_session_is_looked_through_once_and_its_traces_stay_small(desk, monkeypatch):
    read, looks = Past.read, []
    monkeypatch.setattr(Past, "read", lambda *given: looks.append(given) or read(*given))
    child = Agent(ScriptedModel(then="Hm."), name="child", governance=DENY, store=desk.store)
    for _ in range(10):
        tools = [desk.fetch, desk.send_email, child.as_tool()]
        script = [FETCH, call("child", goal="A"), call("child", goal="B")], SEND, "Done."
        await desk.agent(DENY, *script, tools=tools).run("Go", session="s")
    assert len(looks) == 1
    assert sum(type(each).__name__ == "Traced" for each in await logged(desk.store, "s")) == 4


async def test_a_sibling_that_reads_meanwhile_counts(desk):
    has_read = asyncio.Event()

    async def waits(request):
        await has_read.wait()
        return SEND

    reader = desk.agent(None, FETCH, lambda _: has_read.set() or "Read.", name="reader")
    mailer = desk.agent(DENY, waits, "Done.", name="mailer")
    both = [call("mailer", goal="Go"), call("reader", goal="Go")]
    await desk.agent(None, both, "Done.", tools=[reader.as_tool(), mailer.as_tool()]).run("Go")
    assert "because of" in mailer.model.requests[1].messages[-1].text


async def test_a_handoff_carries_only_the_rules_with_after_and_only_forward():
    desk = Desk()
    own = Governance(deny=["read_file after fetch"])
    tools = [desk.fetch, desk.read_file, desk.send_email]
    mailer = desk.agent(own, SEND, FETCH, SEND, "Done.", name="mailer", tools=tools)
    given = Governance(allow=["transfer_*"], ask=["send_email after fetch"], default="deny")
    result = await desk.agent(given, call("transfer_to_mailer"), handoffs=[mailer]).run("Go")
    assert (result.status, len(desk.sent)) == ("suspended", 1)
    reader = desk.agent(None, FETCH, READ, "Done.", tools=tools, handoffs=[mailer])
    assert results(await reader.run("Go"))[-1] == "Salaries."
