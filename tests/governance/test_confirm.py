"""`confirm` rules wait as `ask` rules do, and mark the calls that a session's own sender may settle."""

import pytest

from stoic import Agent, tool
from stoic.config.rules import build_governance
from stoic.governance import Governance
from stoic.testing import ScriptedModel, call


@tool
def refund(usd: int) -> str:
    """Refund an order."""
    return f"Refunded {usd}."


@tool
def shell(command: str) -> str:
    """Run a command."""
    return "Ran."


def agent_with(rules, made=None):
    model = ScriptedModel(made or call("refund", usd=50), "Done.")
    return Agent(model, tools=[refund, shell], governance=rules)


@pytest.mark.parametrize(
    ("rules", "is_confirm"),
    [
        ({"confirm": ["refund"]}, True),
        ({"confirm": [lambda call: True]}, True),
        ({"confirm": ["refund"], "allow": ["refund"]}, True),
        ({"confirm": ["refund"], "ask": ["refund(usd>100)"]}, True),
        ({"confirm": ["refund(usd<100)"], "default": "deny"}, True),
        ({"confirm": ["refund"], "default": "ask"}, True),
        ({"confirm": ["refund"], "ask": ["refund(usd>10)"]}, False),
        ({"confirm": ["refund"], "ask": [lambda call: True]}, False),
        ({"confirm": [lambda call: True], "ask": ["refund"]}, False),
    ],
)
async def test_ask_wins_where_both_match(rules, is_confirm):
    agent = agent_with(Governance(**rules))
    (pending,) = (await agent.run("Go.", session="s")).pending
    assert (pending.kind, pending.is_confirm) == ("approval", is_confirm)
    await agent.approve("s", pending.id)
    assert (await agent.wake("s")).status == "completed"


@pytest.mark.parametrize(("command", "is_confirm"), [("ls a", True), ("ls a; rm b", False)])
async def test_a_part_of_a_line_does_not_make_the_rest_confirmable(command, is_confirm):
    agent = agent_with(Governance(confirm=["shell(ls *)"], default="ask"), call("shell", command=command))
    assert (await agent.run("Go.")).pending[0].is_confirm is is_confirm


async def test_a_confirmation_does_not_cover_an_edit_that_an_ask_rule_matches():
    agent = agent_with(build_governance({"confirm": ["refund"], "ask": ["refund(usd>100)"]}, print))
    (first,) = (await agent.run("Go.", session="s")).pending
    await agent.approve("s", first.id, arguments={"usd": 500})
    (second,) = (await agent.wake("s")).pending
    assert (first.is_confirm, second.is_confirm, second.arguments) == (True, False, {"usd": 500})
    await agent.approve("s", second.id)
    assert (await agent.wake("s")).status == "completed"


async def test_a_parents_ask_rule_wins_over_its_sub_agents_confirm_rule():
    child = agent_with(Governance(confirm=["refund"])).as_tool(name="child", description="Refunds.")
    lead = Agent(
        ScriptedModel(call("child", goal="Go.")), tools=[child], governance=Governance(ask=["refund"])
    )
    assert [(each.name, each.is_confirm) for each in (await lead.run("Go.")).pending] == [("refund", False)]
