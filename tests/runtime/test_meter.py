from stoic import Agent, Error, Limits, TextDelta, Usage
from stoic.kernel.stream import StreamEvent
from stoic.providers import Reply
from stoic.testing import ScriptedModel, call
from tests.support.agents import scripted


async def test_a_summary_is_priced_and_counts_against_a_dollar_limit():
    writer = ScriptedModel(then=Reply("So far, so good.", usage=Usage(usd=5)))
    long = Reply("Words. " * 600, usage=Usage(usd=0.01))
    agent = scripted(then=long, compaction_model=writer, limits=Limits(context=3000, usd=2))
    while not writer.requests:
        result = await agent.run("Go on.", session="s")
    assert writer.requests[0].needs_cost
    assert (result.status, result.usage.usd) == ("cost_budget", 5)


async def test_a_sub_agents_calls_are_priced_for_its_parents_limit():
    child = scripted(Reply("Yes.", usage=Usage(usd=1)), name="child")
    ask = Reply(calls=[call("child", goal="Look.")], usage=Usage(usd=0.5))
    result = await scripted(ask, tools=[child.as_tool()], limits=Limits(usd=1)).run("Go.")
    assert child.model.requests[0].needs_cost
    assert (result.status, result.usage.usd) == ("cost_budget", 1.5)


async def test_an_output_guardrail_holds_back_a_kind_of_delta_that_it_has_never_seen():
    class AudioDelta(StreamEvent, frozen=True):
        words: str

    class Speaking:
        name = "speaking"

        async def complete(self, request, emit):
            emit(AudioDelta("rude"))
            emit(Error("Trying again."))
            return Reply("rude")

    class Guard:
        def check_output(self, text):
            return "kind"

    agent = Agent(Speaking(), guardrails=[Guard()], store=":memory:")
    assert [event async for event in agent.stream("Go.")][:-1] == [Error("Trying again."), TextDelta("kind")]
