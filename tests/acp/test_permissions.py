"""A denied call never runs, by any route. Each route is also shown to run the call when it is allowed."""

import asyncio

import pytest

from stoic.governance import Governance, Permissions
from stoic.testing import call
from tests.acp.helpers import ALLOWED, REFUSED, lent, own, result, say, shell
from tests.support.agents import add, scripted


@pytest.mark.parametrize("route", ["run", "think", "sub_agent"])
@pytest.mark.parametrize("denied, expected", [("moon", []), ("sun", ["moon"])])
async def test_a_denied_call_of_a_lent_tool_never_runs(agent_on, route, denied, expected):
    fired, rules = [], Governance(deny=[f"fire({denied})"])

    def fire(target: str):
        fired.append(target)

    steps = [lent("fire", target="moon"), result("Done.") if route == "think" else say("Done.")]
    if route == "run":
        await (await agent_on(steps, tools=[fire], governance=rules)).run("Go")
    elif route == "think":
        await (await agent_on(steps, governance=rules)).think(str).tool(fire)
    else:
        low = await agent_on(steps, name="low", tools=[fire])
        await scripted(call("low", goal="Go"), "Done.", tools=[low.as_tool()], governance=rules).run("Go")
    assert fired == expected


def edit(*paths):
    return own("edit", locations=[{"path": path} for path in paths])


GIT, SOURCE = {"allow": ["shell(git *)"]}, {"allow": ["edit_file(path=src/*)"]}
CASES = {
    "no rules": (None, shell("ls"), REFUSED),
    "the default is to allow": ({}, shell("ls"), REFUSED),
    "a command that a rule allows": (GIT, shell("git status"), ALLOWED),
    "a command as a list": (GIT, shell(["git", "status"]), ALLOWED),
    "a second command": (GIT, shell("git status; rm x"), REFUSED),
    "a command only in the title": (GIT, own("execute", title="git status"), REFUSED),
    "a missing command that a rule could deny": (
        {"allow": ["shell"], "deny": ["shell(rm *)"]},
        own("execute", title="ls"),
        REFUSED,
    ),
    "a command of another server's tool": (
        GIT,
        own("execute", name="mcp__db__run", rawInput={"command": "git status"}),
        REFUSED,
    ),
    "a path inside": (SOURCE, edit("src/a.py"), ALLOWED),
    "a path that leads out": (SOURCE, edit("src/../a.py"), REFUSED),
    "one path of two outside": (SOURCE, edit("src/a.py", "b.py"), REFUSED),
    "no path": (SOURCE, edit(), REFUSED),
    "a diff elsewhere": (
        SOURCE,
        own("edit", rawInput={"path": "src/a"}, content=[{"type": "diff", "path": "b", "newText": ""}]),
        REFUSED,
    ),
    "a rule against writing": (SOURCE | {"deny": ["write_file"]}, edit("src/a.py"), REFUSED),
    "a url": (
        {"allow": ["fetch(https://a.test/*)"]},
        own("fetch", rawInput={"url": "https://a.test/b"}),
        ALLOWED,
    ),
    "any other tool by name": (
        {"allow": ["agent_tool(mcp__db__*)"]},
        own("other", name="mcp__db__run"),
        ALLOWED,
    ),
    "a granted need": ({"permissions": Permissions().grant("fs", "read")}, own("read"), ALLOWED),
    "plan mode": (SOURCE | {"permissions": Permissions("plan")}, edit("src/a.py"), REFUSED),
    "only a lasting option": (GIT, [*shell("git log"), ["allow_always", "reject_always"]], "cancelled"),
}


@pytest.mark.parametrize("rules, step, expected", CASES.values(), ids=CASES)
async def test_the_agents_own_tools_need_a_rule(agent_on, script, rules, step, expected):
    agent = await agent_on([step, say("Done.")], governance=None if rules is None else Governance(**rules))
    assert (await agent.run("Go")).status == "completed"
    assert script.noted("answer") == [expected]


async def test_a_request_is_judged_with_what_was_announced_of_its_call(agent_on, script):
    announced = {"sessionUpdate": "tool_call", "toolCallId": "c1", "title": "Run", **shell("git log")[1]}
    steps = [["report", announced], ["ask", {}], ["ask", {}], say("Done.")]
    await (await agent_on(steps, governance=Governance(**GIT))).run("Go")
    assert script.noted("answer") == [ALLOWED, REFUSED]


@pytest.mark.parametrize(
    "choice, expected", [(True, ALLOWED), (False, REFUSED), ({"command": "ls"}, REFUSED)]
)
async def test_on_suspend_can_allow_a_call_but_not_change_it(agent_on, script, choice, expected):
    asked = []

    async def on_suspend(pending):
        asked.append((pending.name, pending.arguments["command"]))
        return choice

    await (await agent_on([shell("rm x"), say("Done.")], on_suspend=on_suspend)).run("Go")
    assert (asked, script.noted("answer")) == ([("shell", "rm x")], [expected])


async def test_nobody_is_kept_on_a_request_that_the_agent_has_withdrawn(agent_on, script):
    async def on_suspend(pending):
        if pending.arguments["command"] == "rm x":
            (script.folder / "asked").touch()
            await asyncio.Event().wait()
        return True

    steps = [["withdraw", shell("rm x")[1]], shell("ls"), say("Done.")]
    agent = await agent_on(steps, on_suspend=on_suspend)
    assert (await asyncio.wait_for(agent.run("Go"), 20)).text == "Done."
    assert script.noted("answer") == [ALLOWED]


OURS = "mcp__SERVER__add"


def from_gemini(server):
    return {"_meta": {"gemini-cli": {"mcp": {"server_name": server, "tool_name": "add"}}}}


def from_codex(server):
    return {"_meta": {"is_mcp_tool_call": True}, "rawInput": {"server": server, "tool": "add"}}


@pytest.mark.parametrize(
    "step, expected",
    [
        (own("other", title=OURS), ALLOWED),
        (own("other", title="Adding", name=OURS), ALLOWED),
        (own("other", **from_gemini("SERVER")), ALLOWED),
        (own("execute", **from_codex("SERVER")), ALLOWED),
        (own("other", title="mcp__stoic__add"), REFUSED),
        (own("other", title=f"{OURS}; rm x"), REFUSED),
        (own("execute", title=OURS), REFUSED),
        (own("other", title=OURS, name="Task"), REFUSED),
        (own("other", title=OURS, rawInput={"description": OURS}), REFUSED),
        (own("other", title=OURS, **from_gemini("db")), REFUSED),
        (own("other", title=OURS, **from_codex("db")), REFUSED),
        (own("other", rawInput={"server": "SERVER", "tool": "add"}), REFUSED),
    ],
)
async def test_a_model_that_knows_the_servers_name_cannot_pass_a_tool_off_as_lent(
    agent_on, script, step, expected
):
    await (await agent_on([step, say("Done.")], tools=[add])).run("Go")
    assert script.noted("answer") == [expected]


async def test_a_near_miss_of_the_agents_own_tool_is_warned_of(agent_on):
    agent = await agent_on([shell("rm x"), say("Done.")], governance=Governance(deny=["shel(rm *)"]))
    with pytest.warns(UserWarning, match="Did you mean 'shell'"):
        await agent.run("Go")
