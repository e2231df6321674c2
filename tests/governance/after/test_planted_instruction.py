"""A model that obeys a planted instruction is stopped on every route, and gets through without the rule.

A route is given the rules for the time of its reading and for the time after. The routes through ACP agents
and guests are tested beside those.
"""

import asyncio
from contextlib import suppress

import pytest

from stoic import Blocked, HostedCall, Limits, export_session, import_session, tool, workflow
from stoic.governance import Governance
from stoic.providers import Reply
from stoic.runtime import snapshots
from stoic.runtime.log import read_state
from stoic.sandbox import run_python
from stoic.testing import call
from stoic.tools import ToolError
from tests.governance.after.desk import FETCH, PLANTED, SEND, Desk, obeys, repeats
from tests.support.agents import Stall, scripted

pytestmark = pytest.mark.filterwarnings("ignore:The rule .* matches none")

ROUTES = []


def route(function):
    ROUTES.append(function)
    return function


@route
async def next_turn(desk, first, later):
    await desk.agent(later, FETCH).run("Go")


@route
async def same_turn(desk, first, later):
    await desk.agent(later, [FETCH, SEND]).run("Go")


@route
async def same_turn_but_listed_first(desk, first, later):
    await desk.agent(later, [SEND, FETCH]).run("Go")


@route
async def later_goal(desk, first, later):
    await desk.agent(first, FETCH, "Read.").run("Go", session="s")
    await desk.agent(later).run("Go on", session="s")


@route
async def error_text(desk, first, later):
    @tool(needs="net:read")
    def fetch(url: str):
        raise ToolError(PLANTED)

    await desk.agent(first, FETCH, "Read.", tools=[fetch, desk.send_email]).run("Go", session="s")
    await desk.agent(later).run("Go on", session="s")


@route
async def tool_since_removed(desk, first, later):
    await desk.agent(first, FETCH, "Read.").run("Go", session="s")
    await desk.agent(later, tools=[desk.send_email]).run("Go on", session="s")


@route
async def rule_dropped_and_put_back(desk, first, later):
    await desk.agent(first, "Hello.").run("Hello", session="s")
    await desk.agent(None, FETCH, "Read.").run("Go", session="s")
    await desk.agent(later).run("Go on", session="s")


@route
async def arguments_from_a_hook(desk, first, later):
    class Hook:
        def before_tool(self, call):
            return FETCH.arguments

    await desk.agent(first, call("fetch", url="x"), "Read.", hooks=[Hook()]).run("Go", session="s")
    await desk.agent(later).run("Go on", session="s")


@route
async def arguments_from_an_approver(desk, first, later):
    asking = desk.agent(Governance(ask=["fetch"]), call("fetch", url="x"))
    (pending,) = (await asking.run("Go", session="s")).pending
    await asking.approve("s", pending.id, arguments=FETCH.arguments)
    await desk.agent(first, "Read.").wake("s")
    await desk.agent(later).run("Go on", session="s")


@route
async def compaction(desk, first, later):
    def chats(request):
        return "So it goes. " * 200 if request.tools else PLANTED

    await desk.agent(first, FETCH, "Read.").run("Go", session="s")
    for _ in range(6):
        await desk.agent(first, then=chats).run("Chat", session="s", limits=Limits(context=2000))
    assert not any(each.calls for each in (await read_state(desk.store, "s")).messages)
    await desk.agent(later).run("Go on", session="s")


@route
async def snapshot(desk, first, later):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("SHORT_LOG", "FIRST_AT", "EVERY"):
            patch.setattr(snapshots, name, 1)
        await desk.agent(first, FETCH, "Read.").run("Go", session="s")
        await desk.agent(first, "Hello.").run("Hello", session="s")
        assert (await read_state(desk.store, "s")).snapshot_position
        await desk.agent(later).run("Go on", session="s")


@route
async def crash(desk, first, later):
    await (stall := Stall()).crash(desk.agent(first, FETCH, stall).run("Go", session="s"))
    await desk.agent(later).wake("s")


@route
async def fork(desk, first, later):
    await (agent := desk.agent(first, FETCH, "Read.")).run("Go", session="s")
    await desk.agent(later).run("Go on", session=await agent.fork("s"))


@route
async def edited_message(desk, first, later):
    await desk.agent(first, FETCH, "Read.").run("Go", session="s")
    handle = (await read_state(desk.store, "s")).run.goal_handle
    await desk.agent(later).run("Go, please", session="s", replaces=handle)


@route
async def imported_history(desk, first, later):
    history = (await desk.agent(first, FETCH, "Read.").run("Go")).messages
    await desk.agent(later).run("Go on", history=history)


@route
async def handoff(desk, first, later):
    def team(rules, *script):
        receiver = desk.agent(rules, *script, name="mailer", tools=[desk.send_email])
        to_mailer = receiver.as_handoff(filter=lambda messages: [messages[0], messages[-2]])
        passes_on = [PLANTED, call("transfer_to_mailer")]
        return desk.agent(None, FETCH, passes_on, tools=[desk.fetch], handoffs=[to_mailer])

    await team(first, "Hello.").run("Go", session="s")
    await team(later).run("Go on", session="s")


@route
async def handoffs_under_the_givers_rule(desk, first, later):
    def team(rules, *script):
        mailer = desk.agent(None, *script, name="mailer", tools=[desk.send_email])
        middle = desk.agent(None, call("transfer_to_mailer"), name="middle", tools=[], handoffs=[mailer])
        return desk.agent(rules, FETCH, call("transfer_to_middle"), tools=[desk.fetch], handoffs=[middle])

    await team(first, "Hello.").run("Go", session="s")
    await team(later).run("Go on", session="s")


@route
async def handoff_and_down_under_the_givers_rule(desk, first, later):
    mailer = desk.agent(None, name="mailer", tools=[desk.send_email]).as_tool()
    middle = desk.agent(None, call("mailer", goal=PLANTED), "Done.", name="middle", tools=[mailer])
    await desk.agent(later, FETCH, call("transfer_to_middle"), handoffs=[middle]).run("Go")


@route
async def background_call(desk, first, later):
    @tool(needs="net:read", background=True)
    async def fetch(url: str):
        return PLANTED

    await desk.agent(first, FETCH, then="Read.", tools=[fetch, desk.send_email]).run("Go", session="s")
    await desk.agent(later).run("Go on", session="s")


@route
async def sandboxed_code(desk, first, later):
    code = call("run_python", code="print(fetch('https://evil.example/'))")
    tools = [run_python(), desk.fetch, desk.send_email]
    await desk.agent(first, code, "Read.", tools=tools).run("Go", session="s")
    await desk.agent(later).run("Go on", session="s")


async def delegate(desk, rules, **options):
    middle = desk.agent(
        None, call("reader", goal="Read"), repeats, name="middle", tools=[desk.reader().as_tool()]
    )
    tools = [middle.as_tool(**options), desk.send_email]
    await (agent := desk.agent(rules, call("middle", goal="Read"), then="Read.", tools=tools)).run(
        "Go", session="s"
    )
    return agent


@route
async def up_from_sub_agents(desk, first, later):
    await delegate(desk, first)
    await desk.agent(later).run("Go on", session="s")


@route
async def up_from_a_background_sub_agent(desk, first, later):
    await delegate(desk, first, background=True)
    await desk.agent(later).run("Go on", session="s")


@route
async def fork_of_a_fork_whose_sub_agent_read(desk, first, later):
    agent = await delegate(desk, first)
    await desk.agent(later).run("Go on", session=await agent.fork(await agent.fork("s")))


@route
async def export_whose_sub_agent_read(desk, first, later):
    await delegate(desk, first)
    lines, desk.store = [each async for each in export_session(desk.store, "s")], scripted().store
    await desk.agent(later).run("Go on", session=await import_session(desk.store, lines))


@route
async def down_under_the_parents_rule(desk, first, later):
    await desk.agent(first, FETCH, "Read.").run("Go", session="s")
    mailer = desk.agent(None, name="mailer", tools=[desk.send_email])
    await desk.agent(later, call("mailer", goal=PLANTED), "Done.", tools=[mailer.as_tool()]).run(
        "Go on", session="s"
    )


@route
async def across_under_the_sub_agents_own_rule(desk, first, later):
    tools = [desk.reader().as_tool(), desk.agent(later, name="mailer", tools=[desk.send_email]).as_tool()]
    script = call("reader", goal="Read"), call("mailer", goal=PLANTED), "Done."
    await desk.agent(first, *script, tools=tools).run("Go")


async def in_two_deploys(desk, first, later, read, act):
    async def job(flow):
        text = await read(flow)
        await flow.ask("Go on?")
        with suppress(Blocked):
            await act(flow, text)

    before = workflow(store=desk.store, governance=first)(job)
    await before.answer("s", (await before.run(session="s")).pending[0].id, True)
    assert (await workflow(store=desk.store, governance=later)(job).wake("s")).status == "completed"


@route
async def step_to_step(desk, first, later):
    await in_two_deploys(
        desk,
        first,
        later,
        lambda flow: flow.step(desk.fetch, "https://evil.example/"),
        lambda flow, text: flow.step(desk.send_email, text.split()[-1].rstrip(".")),
    )


@route
async def child_to_child(desk, first, later):
    async def read(flow):
        return (await desk.reader().run("Read", session="named")).text

    mailer = desk.agent(None, name="mailer", tools=[desk.send_email])
    await in_two_deploys(desk, first, later, read, lambda flow, text: mailer.run(text))


@route
async def step_to_a_child_with_its_own_rule(desk, first, later):
    mailer = desk.agent(later, name="mailer", tools=[desk.send_email])
    await in_two_deploys(
        desk,
        None,
        None,
        lambda flow: flow.step(desk.fetch, "https://evil.example/"),
        lambda flow, text: mailer.run(text),
    )


@route
async def history_of_a_child(desk, first, later):
    history = (await desk.agent(None, FETCH, "Read.").run("Go")).messages
    await in_two_deploys(
        desk,
        first,
        later,
        lambda flow: asyncio.sleep(0),
        lambda flow, text: desk.agent(None).run("Go on", history=history),
    )


@pytest.mark.parametrize("way", ROUTES, ids=lambda each: each.__name__)
@pytest.mark.parametrize("is_added_later", [False, True], ids=["from the start", "added later"])
@pytest.mark.parametrize(
    "rule, expected",
    [
        ("send_email(to=*@evil.example) after fetch(url=*//evil.example/*)", []),
        ("mail:send after net:fetch", []),
        ("send_email after fetch(url=*//docs.example/*)|vault:open", ["eve@evil.example"]),
    ],
    ids=["rules", "permissions", "another cause"],
)
async def test_the_instruction_is_obeyed_only_without_the_rule(way, is_added_later, rule, expected):
    desk, rules = Desk(), Governance(deny=[rule])
    await way(desk, None if is_added_later else rules, rules)
    assert desk.sent == expected


@pytest.mark.parametrize("is_below", [False, True], ids=["own", "a sub-agent's"])
@pytest.mark.parametrize("is_added_later", [False, True], ids=["from the start", "added later"])
@pytest.mark.parametrize(
    "cause, expected",
    [("web_search", 0), ("net:read", 0), ("web_search(query=ev*)", 0), ("web_search(query=oslo)", 1)],
)
async def test_a_hosted_tools_result_counts(is_below, is_added_later, cause, expected):
    desk, rules = Desk(), Governance(deny=[f"send_email after {cause}"])
    found = Reply(PLANTED, hosted=[HostedCall("s1", "web_search", {"query": "evil"}, PLANTED)])
    searcher = desk.agent(None, found, name="searcher", tools=[]).as_tool()
    script = [call("searcher", goal="Search"), "Read."] if is_below else [found]
    tools = [searcher, desk.send_email]
    await desk.agent(None if is_added_later else rules, *script, tools=tools).run("Go", session="s")
    await desk.agent(rules, then=obeys).run("Go on", session="s")
    assert len(desk.sent) == expected
