import time

import pytest

from stoic import UsageError, tool
from stoic.governance import Constraint, Governance, Permissions
from stoic.runtime.views import audit_of
from stoic.testing import call
from stoic.tools import Tool, Workspace
from tests.support.agents import add, results, scripted


@tool(needs="bank:write")
def pay(to: str, cents: int = 500, memo: str | None = None):
    return "paid"


@tool(needs=[("bank", "read")])
def balance():
    return "100"


PAY = call("pay", to="ada")


async def ruling(line, tools=(pay, balance, add), store=":memory:", **rules):
    agent = scripted(line, "Done.", tools=tools, governance=Governance(**rules), store=store)
    (row,) = await audit_of(agent.store, (await agent.run("Go")).session)
    return f"{row.verdict} {row.stage}"


def broken(value):
    raise KeyError(value)


@pytest.mark.parametrize(
    "rules, expected",
    [
        ({}, "allow permission"),
        ({"default": "ask"}, "ask permission"),
        ({"allow": ["p*"], "default": "deny"}, "allow permission"),
        ({"allow": ["pay"], "ask": ["pay(to=a*)"]}, "ask permission"),
        ({"ask": ["pay"], "deny": ["pay(cents=500)"]}, "deny permission"),
        ({"deny": ["*(path=/etc/*)", "pay(to=bob)"]}, "allow permission"),
        ({"deny": ["pay"], "veto": ["pay"]}, "deny permission"),
        ({"ask": ["pay"], "veto": ["pay"], "rate_limits": {"pay": (0, 1)}}, "deny veto"),
        ({"veto": [lambda call: call.arguments["cents"] > 100 and "Too much."]}, "deny veto"),
        ({"veto": [broken]}, "deny veto"),
        (
            {"rate_limits": {"pay": (0, 1)}, "constraints": {"pay": {"cents": Constraint(max=1)}}},
            "deny rate_limit",
        ),
        ({"ask": ["pay"], "constraints": {"pay": {"cents": Constraint(max=1)}}}, "deny constraint"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*Unknown parameter 'path'")
async def test_the_stages_judge_in_order(rules, expected):
    assert await ruling(PAY, **rules) == expected


@pytest.mark.parametrize(
    "constraints, passes",
    [
        (
            {
                "cents": Constraint(min=1, max=500),
                "to": Constraint(one_of=["ada"], pattern="a.a", check=bool),
            },
            True,
        ),
        ({"cents": Constraint(min=501)}, False),
        ({"cents": Constraint(required=True)}, False),
        ({"to": Constraint(pattern="ad")}, False),
        ({"to": Constraint(one_of=["bob"])}, False),
        ({"to": Constraint(check=broken)}, False),
        ({"memo": Constraint(pattern=".*")}, False),
    ],
)
async def test_constraints(constraints, passes):
    assert await ruling(PAY, constraints={"pay": constraints}) == (
        "allow permission" if passes else "deny constraint"
    )


async def test_an_argument_is_judged_as_the_tool_will_get_it():
    assert await ruling(call("pay", to="ada", cents="0900"), deny=["pay(cents=900)"]) == "deny permission"


async def test_a_rule_that_lacks_its_argument_denies():
    raw = Tool("raw", "", {"properties": {"to": {"type": "string"}}}, lambda ctx, arguments: "ran")
    assert await ruling(call("raw"), tools=[raw], deny=["raw(bob)"]) == "deny permission"


@pytest.mark.parametrize(
    "permissions, verdicts",
    [
        (Permissions(), "deny deny deny"),
        (
            Permissions().grant("bank", "read").grant_with_approval("bank", "write", "Money."),
            "ask allow deny",
        ),
        (Permissions().grant("*", "*").revoke("bank", "write"), "deny allow allow"),
        (Permissions("auto").revoke("bank", "read"), "allow deny allow"),
        (Permissions("plan").grant("bank", "write"), "deny allow deny"),
    ],
)
async def test_permission_modes(permissions, verdicts):
    lines = (PAY, call("balance"), call("add", x=1, y=1))
    assert [(await ruling(line, permissions=permissions)).split()[0] for line in lines] == verdicts.split()


async def test_a_rate_limit_holds_across_stores_and_slides(tmp_path, monkeypatch):
    async def attempt():
        return await ruling(PAY, store=tmp_path / "db", rate_limits={"pay": (2, 600)})

    assert [await attempt() for _ in range(3)] == ["allow permission"] * 2 + ["deny rate_limit"]
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert await attempt() == "allow permission"


async def test_parallel_calls_do_not_overrun_a_rate_limit():
    agent = scripted([PAY] * 9, "Done.", tools=[pay], governance=Governance(rate_limits={"pay": (4, 600)}))
    assert results(await agent.run("Go")).count("paid") == 4


@pytest.mark.parametrize(
    "path, verdict",
    [
        ("docs/a", "allow"),
        ("./x/../docs//a", "allow"),
        ("docs/../a", "deny"),
        ("docs/link", "deny"),
        ("docs/a.env", "deny"),
    ],
)
async def test_a_path_is_resolved_before_it_is_matched(tmp_path, path, verdict):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/link").symlink_to(tmp_path / "secret")
    rules = {"allow": ["read_file(docs/*)"], "deny": ["read_file(*.env)"], "default": "deny"}
    line, tools = call("read_file", path=path), [Workspace(tmp_path).read_file]
    assert await ruling(line, tools, **rules) == f"{verdict} permission"


async def test_a_renamed_file_tool_reads_a_path_from_its_workspace(tmp_path):
    tools = [tool(Workspace(tmp_path).read_file, name="read_docs")]
    rule = f"read_docs({tmp_path}/private/*)"
    assert await ruling(call("read_docs", path="private/a"), tools, deny=[rule]) == "deny permission"


@pytest.mark.parametrize(
    "rules, message",
    [
        ({"deny": ["shell(rm *"]}, "not a rule"),
        ({"deny": ["pay(too=x)"]}, "Did you mean 'to'"),
        ({"deny": ["add(1)"]}, "no command, path or only string"),
        ({"default": "denny"}, "Did you mean 'deny'"),
        ({"rate_limits": {"pay": 5}}, "a count and its seconds"),
        ({"constraints": {"pay": {"cent": Constraint()}}}, "Did you mean 'cents'"),
    ],
)
def test_a_mistyped_rule_fails_at_once(rules, message):
    with pytest.raises(UsageError, match=message):
        scripted(tools=[pay, add], governance=Governance(**rules))


async def test_a_call_that_a_new_goal_declines_is_in_the_audit():
    agent = scripted(call("add", x=1, y=2), "Fine.", tools=[add], governance=Governance(ask=["add"]))
    for goal in ("Add.", "Any news?"):
        await agent.run(goal, session="s")
    assert [(row.verdict, row.by) for row in await audit_of(agent.store, "s")][1:] == [("deny", "Stoic")]


@pytest.mark.parametrize(
    ("line", "is_denied"), [("git push", True), ("git push origin", True), ("git pull", False)]
)
async def test_a_deny_rule_may_end_as_claude_code_writes_it(line, is_denied):
    def shell(command: str):
        return "Ran."

    agent = scripted(
        call("shell", command=line), "Done.", tools=[shell], governance=Governance(deny=["shell(git push:*)"])
    )
    assert (results(await agent.run("Go")) != ["Ran."]) == is_denied


async def test_each_of_a_sub_agents_declined_calls_is_in_the_audit():
    child = scripted([call("add", x=1, y=2), call("add", x=3, y=4)], name="child", tools=[add])
    script = [call("child", goal="Add."), "Fine."]
    agent = scripted(*script, tools=[child.as_tool()], governance=Governance(ask=["add"]))
    for goal in ("Add.", "Any news?"):
        await agent.run(goal, session="s")
    assert [row.arguments["x"] for row in await audit_of(agent.store, "s") if row.by == "Stoic"] == [1, 3]
