"""Warnings for what is nearly a tool, a parameter, a permission or a hook's method."""

import pytest

from stoic import tool
from stoic.governance import Constraint, Governance, Permissions
from stoic.sandbox import Sandbox
from stoic.testing import call
from stoic.tools import LocalToolset, Tool
from tests.support.agents import results, scripted

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@tool(needs="fs:write")
def refund(order: str, usd: float):
    return "refunded"


REFUND = call("refund", order="A1", usd=5000)
SLIPS = [
    ({"deny": ["refnd"]}, "Did you mean 'refund'"),
    ({"allow": ["refu.*"]}, "Did you mean 'refund'"),
    ({"ask": ["mcp__shop__refund"]}, "Did you mean 'refund'"),
    ({"veto": ["rfund*"]}, "Did you mean 'refund'"),
    ({"rate_limits": {"refunds": (1, 60)}}, "Did you mean 'refund'"),
    ({"constraints": {"refnud": {"usd": Constraint(max=1)}}}, "Did you mean 'refund'"),
    ({"constraints": {"ref*": {"uds": Constraint(max=1)}}}, "Did you mean 'usd'"),
    ({"deny": ["wipe_everything"]}, "matches none of this agent's tools"),
    ({"ask": ["danger_*"]}, "matches none of this agent's tools"),
    ({"veto": ["wipe_everything"]}, "matches none of this agent's tools"),
    ({"permissions": Permissions("auto").revoke("disk", "*")}, "None of this agent's tools needs"),
    ({"ask": ["*(uds>100)"]}, "Did you mean 'usd'"),
    ({"ask": ["refund(order=A1,B2)"]}, r"write a\|b"),
    ({"ask": ["refund(usd: 5000)"]}, "read as a glob for 'order'"),
    ({"permissions": Permissions("auto").revoke("fs", "wrte")}, "Did you mean 'fs:write'"),
    ({"permissions": Permissions("auto").revoke("refund", "call")}, "Did you mean 'fs:write'"),
]


@pytest.mark.parametrize("rules, advice", SLIPS)
def test_an_agent_warns_at_the_line_that_made_it(rules, advice):
    with pytest.warns(UserWarning, match=advice) as said:
        scripted(tools=[refund], governance=Governance(**rules))
    assert [each.filename for each in said] == [scripted.__code__.co_filename]


@pytest.mark.parametrize("rules, advice", SLIPS)
def test_the_tools_of_a_sub_agent_count(rules, advice):
    with pytest.warns(UserWarning, match=advice):
        scripted(tools=[scripted(name="clerk", tools=[refund]).as_tool()], governance=Governance(**rules))


@pytest.mark.parametrize("rules, advice", SLIPS)
async def test_a_tool_that_arrives_late_is_checked_once(rules, advice):
    late = LocalToolset()
    agent = scripted(REFUND, "Done.", tools=[late], governance=Governance(**rules))
    late.register(refund)
    with pytest.warns(UserWarning, match=advice) as said:
        await agent.run("Go")
    assert len(said) == 1


@pytest.mark.parametrize("rule", ["refund(uds>100)", "refund(usd=>100)", "refund(order>5)"])
async def test_a_rule_that_cannot_work_on_a_late_tool_denies_its_calls(rule):
    late = LocalToolset()
    agent = scripted(REFUND, "Done.", tools=[late], governance=Governance(ask=[rule]))
    late.register(refund)
    with pytest.warns(UserWarning, match="cannot work"):
        assert "cannot work" in results(await agent.run("Go"))[0]


async def test_a_comparison_that_lacks_its_argument_denies():
    raw = Tool("raw", "", {"properties": {"usd": {"type": "number"}}}, lambda ctx, arguments: "ran")
    agent = scripted(call("raw"), "Done.", tools=[raw], governance=Governance(ask=["raw(usd>1)"]))
    assert "which is missing" in results(await agent.run("Go"))[0]


@pytest.mark.parametrize(
    "rule, advice",
    [("db_exce", "Did you mean 'db_exec'"), ("get_config", "the gate"), ("wipe", "matches none")],
)
def test_a_sandbox_warns_too(rule, advice):
    with pytest.warns(UserWarning, match=advice):
        Sandbox(capabilities=["database"], store=":memory:", governance=Governance(deny=[rule]))


@pytest.mark.parametrize(
    "option, right, wrong, meant",
    [
        ("hooks", "on_stop", "before_tol", "before_tool"),
        ("hooks", "on_stop", "beforeTool", "before_tool"),
        ("hooks", "before_tool", "after_call", "after_tool"),
        ("guardrails", "check_input", "check_ouput", "check_output"),
    ],
)
def test_a_misspelt_method_is_named(option, right, wrong, meant):
    given = type("Checks", (), dict.fromkeys((right, wrong), lambda *_: None))()
    with pytest.warns(UserWarning, match=f"Checks.{wrong} is never called. Did you mean '{meant}'"):
        scripted(**{option: [given]})


async def test_a_hooks_other_methods_and_the_tools_that_stoic_adds_are_left_alone():
    hook = type("Hook", (), dict.fromkeys(("before_tool", "stop", "check", "report"), lambda *_: None))()
    permissions = Permissions("auto").revoke("fs", "read").revoke("memory", "*")
    rules = Governance(deny=["skill(deploy)", "remember", "read_history"], permissions=permissions)
    agent = scripted(REFUND, "Done.", tools=[refund], governance=rules, hooks=[hook])
    assert results(await agent.run("Go")) == ["refunded"]


async def test_a_rule_for_a_tool_that_is_still_to_come_gives_no_warning():
    class Server:
        async def tools(self):
            return [refund]

    clerk = scripted(REFUND, "Done.", name="clerk", tools=[Server()])
    for tools, line in (([Server()], REFUND), ([clerk.as_tool()], call("clerk", goal="Refund."))):
        agent = scripted(line, "Done.", tools=tools, governance=Governance(ask=["refund"]))
        assert (await agent.run("Go")).status == "suspended"


async def test_to_allow_a_folder_does_not_allow_what_is_in_it():
    def remove(path: str):
        return "removed"

    lines = [call("remove", path=path) for path in ("build", "build/keys")]
    with pytest.warns(UserWarning, match=r"nothing in it. For all that is in it, write build/\*"):
        agent = scripted(
            lines, "Done.", tools=[remove], governance=Governance(allow="remove(build/)", default="deny")
        )
    assert ["removed" in each for each in results(await agent.run("Go"))] == [True, False]
