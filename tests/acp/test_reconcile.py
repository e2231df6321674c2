import pytest

from stoic import tool
from tests.acp.helpers import lent, say
from tests.support.bank import Bank


@pytest.mark.parametrize("reconcile", [None, "ask"])
async def test_a_lent_tool_that_loses_its_connection_runs_again(agent_on, reconcile):
    bank = Bank(("before", ConnectionError()))
    tools = [tool(bank.pay, reconcile=reconcile or bank.find)]
    agent = await agent_on(
        [lent("pay", cents=5), say("Paid.")], tools=tools, on_suspend=lambda pending: {"happened": False}
    )
    assert ((await agent.run("Go")).status, len(bank.tries), len(bank.paid)) == ("completed", 2, 1)


@pytest.mark.parametrize(("moment", "told"), [("before", "It did not take effect."), ("after", '{"paid":5}')])
async def test_an_agent_that_was_cut_off_is_told_what_became_of_its_call(agent_on, moment, told):
    bank = Bank((moment, None))
    tools = [tool(bank.pay, reconcile=bank.find)]
    agent = await agent_on([lent("pay", cents=5)], tools=tools)
    await bank.crash(agent.run("Go", session="s"))
    result = await (await agent_on([say("Done.")], tools=tools, store=agent.store)).wake("s")
    assert result.messages[1].text.startswith("You were cut off.")
    assert (result.messages[1].text.endswith(told), len(bank.tries)) == (True, 1)
