"""A think that waits for an approval is continued with its own type and tools."""

from dataclasses import dataclass

import pytest

from stoic import OutputError, UsageError
from stoic.governance import Governance
from stoic.testing import call
from tests.support.agents import scripted


@dataclass
class Receipt:
    cents: int


def pay(cents: int) -> str:
    """Pay."""
    return "Paid."


def answer(value):
    return call("return_result", result=value)


@pytest.fixture
def start(tmp_path):
    """Each agent that this makes stands for a new process on the same store."""
    rules = Governance(ask=["pay"])
    return lambda *script, **options: scripted(*script, store=tmp_path / "db", governance=rules, **options)


async def approved(agent, think):
    with pytest.raises(OutputError) as raised:
        await think
    assert raised.value.status == "suspended"
    session = raised.value.session
    await agent.approve(session, (await agent.pending(session))[0].id)
    return session


@pytest.mark.parametrize("is_restarted", [False, True])
async def test_a_woken_think_keeps_its_own_type_on_an_agent_with_another(start, is_restarted):
    rest = [answer("seven"), answer(7)]
    agent = start(call("pay", cents=7), *rest, tools=[pay], output=str)
    session = await approved(agent, agent.think(int, job="j").text("Pay."))
    agent = start(*rest, tools=[pay], output=str) if is_restarted else agent
    assert (await agent.wake(session)).output == 7
    assert (await agent.wake(session)).output == 7
    assert await agent.think(int, job="j").text("Pay.") == 7


async def test_a_think_with_no_job_is_woken_with_its_tools_and_validators(start):
    agent = start(call("pay", cents=7), answer({"cents": 0}), answer({"cents": 7}))
    think = agent.think(Receipt).tool(pay).validate(lambda receipt: receipt.cents > 0)
    result = await agent.wake(await approved(agent, think))
    assert (result.status, result.output) == ("completed", Receipt(7))
    assert result.messages[2].text == "Paid."


async def test_another_process_wakes_a_think_with_no_job_from_its_log(start):
    agent = start(call("pay", cents=7), tools=[pay])
    session = await approved(agent, agent.think(Receipt).text("Pay."))
    result = await start(answer({"cents": "many"}), answer({"cents": 7}), tools=[pay]).wake(session)
    assert (result.status, result.output) == ("completed", {"cents": 7})


async def test_a_think_with_its_own_tools_is_continued_elsewhere_only_by_its_program(start):
    agent = start(call("pay", cents=7))
    session = await approved(agent, agent.think(Receipt).tool(pay))
    agent = start(answer({"cents": 7}))
    with pytest.raises(UsageError, match="session="):
        await agent.wake(session)
    assert await agent.think(Receipt, session=session).tool(pay) == Receipt(7)
    assert agent.model.requests[0].messages[-1].text == "Paid."


async def test_a_job_asks_again_if_its_logged_answer_does_not_fit_the_type(start):
    @dataclass
    class Positive:
        cents: int

        def __post_init__(self):
            if self.cents <= 0:
                raise ValueError("It must be above zero.")

    agent = start(call("pay", cents=7), tools=[pay])
    session = await approved(agent, agent.think(Positive, job="j").text("Pay."))
    agent = start(answer({"cents": 0}), answer({"cents": 7}), tools=[pay])
    await agent.wake(session)  # The schema cannot say what the class checks.
    assert await agent.think(Positive, job="j").text("Pay.") == Positive(7)
