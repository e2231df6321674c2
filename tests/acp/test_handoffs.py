"""An agent with a loop of its own gives a handoff, and takes one."""

from stoic import Agent
from stoic.acp import ACP
from stoic.testing import call
from tests.acp.helpers import lent, say
from tests.support.agents import add, scripted


async def test_its_turn_ends_when_it_has_handed_over(script):
    script([lent("transfer_to_billing"), lent("add", x=1, y=2), say("Over to them.")])
    billing = scripted("Billing here.", name="billing")
    async with Agent(ACP(script.command), tools=[add], handoffs=[billing], store=":memory:") as triage:
        result = await triage.run("Go.", session="c")
        assert (result.text, result.agent) == ("Billing here.", "billing")
        assert b'"name":"add","arguments"' not in b"".join(await triage.store.read("c"))
    assert billing.model.requests[0].messages[-1].role == "user"


async def test_it_is_told_the_conversation_that_it_is_handed(script):
    coder = Agent(ACP(script([say("Fixed.")]).command), name="coder", store=":memory:")
    async with scripted(call("transfer_to_coder"), handoffs=[coder]) as triage:
        assert (await triage.run("The build is red.")).text == "Fixed."
    assert "The build is red." in script.noted("prompt")[0]
